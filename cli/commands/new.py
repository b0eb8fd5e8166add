"""`riskctl new`: writes a packet and its transcript, or a whole box, to start from."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ...dsl.sources import SHIPPED, SUFFIX, read
from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.files import write_output
from ...dsl.support.text import clean, name_key, title
from ...engine.box import archive, loading
from ...engine.transcript.runner import TranscriptRunner
from ..output import say, shell_word

app = typer.Typer()

_STARTER, _STARTER_BOX = SHIPPED / "starter" / "my_packet", SHIPPED / "starter" / "my_box"
_ENDINGS = (SUFFIX, ".game")


@app.command()
def new(
    name: Annotated[
        str, typer.Argument(help="The packet's name, such as toll_roads. A folder may come first.")
    ],
    box: Annotated[bool, typer.Option("--box", help="Write the folder of a small game instead.")] = False,
) -> None:
    """Write a commented, working packet and a transcript that tests it."""
    (_new_box if box else _new_packet)(Path(clean(name)))


def _new_box(folder: Path) -> None:
    name = archive.box_name(folder.name)
    _refuse_if_taken([folder])
    for file in _STARTER_BOX.rglob("*.*"):
        write_output(folder / file.relative_to(_STARTER_BOX), _filled(file, _STARTER_BOX.name, name))
    steps = {
        f"riskctl check {shell_word(folder)}": "find mistakes, and try it in random games",
        f"riskctl run {shell_word(folder)}": "play its transcript",
        f"riskctl serve --rules {shell_word(folder)}": "play it in a browser",
        f"riskctl box pack {shell_word(folder)}": "make one file of it for a friend",
    }
    _tell(f"Wrote the folder {folder}. Edit its files, and then:", steps)


def _new_packet(path: Path) -> None:
    packet = name_key(path.stem if path.suffix.lower() in _ENDINGS else path.name)
    texts = {
        f"{packet}{ending}": _filled(_STARTER.with_suffix(ending), _STARTER.name, packet)
        for ending in _ENDINGS
    }
    _try_out(packet, texts)
    rules, game = files = [path.parent / file for file in texts]
    _refuse_if_taken(files)
    for file in files:
        write_output(file, texts[file.name])
    steps = {
        f"riskctl check {shell_word(rules)}": "find mistakes, and try it in random games",
        f"riskctl run {shell_word(game)}": "play its transcript",
        f"riskctl campaign add CAMPAIGN {shell_word(rules)}": "seal it into a campaign",
    }
    _tell(f"Wrote {rules} and {game}. Edit them, and then:", steps)


def _refuse_if_taken(paths: list[Path]) -> None:
    if taken := next(filter(os.path.lexists, paths), None):
        advice = "Pick another name, or move it away."
        raise InputError("file_exists", "There is already a file `{taken}`.", taken=taken, advice=advice)


def _tell(heading: str, steps: dict[str, str]) -> None:
    say(f"{heading}\n")
    for command, purpose in steps.items():
        say(f"  {command:{max(map(len, steps))}}  # {purpose}")


def _filled(file: Path, old: str, name: str) -> str:
    return file.read_text(encoding="utf-8").replace(title(old), title(name)).replace(old, name)


def _try_out(packet: str, texts: dict[str, str]) -> None:
    """A name will do if the transcript holds with it, and no packet of the rule set has it."""
    advice = "A name starts with a letter, and holds letters, digits and `_`. Try one such as `toll_roads`."
    if packet in [each.name for each in loading.own_packets(loading.find_rules(loading.DEFAULT_RULES))]:
        template = "The rules already come with a packet `{packet}`."
        raise InputError("packet_exists", template, packet=packet, advice="Pick another name.")
    try:
        with TemporaryDirectory() as folder:
            for file, text in texts.items():
                Path(folder, file).write_text(text, encoding="utf-8")
            TranscriptRunner(Path(folder)).run(read(Path(folder, f"{packet}.game")))
    except (RiskctlError, OSError, ValueError):
        advice = (
            "It is a word of the language. Pick another name."
            if packet.isidentifier() and len(packet) < 20
            else advice
        )
        raise InputError(
            "bad_packet_name", "A packet cannot be called `{packet}`.", packet=packet, advice=advice
        ) from None
