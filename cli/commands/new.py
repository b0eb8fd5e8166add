"""`riskctl new`: writes a packet and its transcript to start from."""

from __future__ import annotations

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ...dsl.sources import SUFFIX, read
from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.files import write_output
from ...dsl.support.text import clean, name_key, title
from ...engine.box import loading
from ...engine.transcript.runner import TranscriptRunner
from ..output import say, shell_word

app = typer.Typer()

_STARTER = Path(__file__).parent.parent / "starter" / "my_packet"
_ENDINGS = (SUFFIX, ".game")


@app.command()
def new(
    name: Annotated[
        str, typer.Argument(help="The packet's name, such as toll_roads. A folder may come first.")
    ],
) -> None:
    """Write a commented, working packet and a transcript that tests it."""
    path = Path(clean(name))
    packet = name_key(path.stem if path.suffix.lower() in _ENDINGS else path.name)
    texts = {f"{packet}{ending}": _filled(ending, packet) for ending in _ENDINGS}
    _try_out(packet, texts)
    rules, game = files = [path.parent / file for file in texts]
    if taken := next((file for file in files if os.path.lexists(file)), None):
        raise InputError(
            "file_exists",
            "There is already a file `{taken}`.",
            taken=taken,
            advice="Pick another name, or move it away.",
        )
    for file in files:
        write_output(file, texts[file.name])
    steps = {
        f"riskctl check {shell_word(rules)}": "find mistakes, and try it in random games",
        f"riskctl run {shell_word(game)}": "play its transcript",
        f"riskctl campaign add CAMPAIGN {shell_word(rules)}": "seal it into a campaign",
    }
    say(f"Wrote {rules} and {game}. Edit them, and then:\n")
    for command, purpose in steps.items():
        say(f"  {command:{max(map(len, steps))}}  # {purpose}")


def _filled(ending: str, packet: str) -> str:
    text = _STARTER.with_suffix(ending).read_text(encoding="utf-8")
    return text.replace(title(_STARTER.name), title(packet)).replace(_STARTER.name, packet)


def _try_out(packet: str, texts: dict[str, str]) -> None:
    """A name will do if the transcript holds with it, and no packet of the rule set has it."""
    advice = "A name starts with a letter, and holds letters, digits and `_`. Try one such as `toll_roads`."
    if packet in [each.name for each in loading.own_packets(loading.find_rules(loading.DEFAULT_RULES))]:
        raise InputError(
            "packet_exists",
            "The rules already come with a packet `{packet}`.",
            packet=packet,
            advice="Pick another name.",
        )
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
