"""`riskctl box`: packs a game as one file, and installs those of others."""

from pathlib import Path
from typing import Annotated

import typer

from ...dsl.support.errors import InputError
from ...dsl.support.files import write_output
from ...engine.box import archive, loading
from ...engine.box.loading import BoxLabel
from ..flags import Json
from ..output import say, say_json, shell_word

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Pack a whole game for a friend, or install one.")
app.add_typer(group, name="box")

_TRIALS = 4  # Random games, of the rules and of each packet.


@group.command()
def pack(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It holds main.rules, and names the box.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: NAME.box")
    ] = None,
) -> None:
    """Check a box, and write it as one file, with its packets, translations and pictures."""
    from .check import check_all

    data, label = archive.packed(folder), archive.label_in(folder)
    if check_all([str(folder / loading.MAIN)], games=_TRIALS):
        raise InputError("box_has_errors", "The box is not packed, since it has errors.")
    output = output or Path(f"{archive.box_name(folder.resolve().name)}.box")
    write_output(output, data, archive.is_packed_box)
    say(f"Wrote `{output}`: {_described(label)}.")
    say(f"Your friend installs it with `riskctl box add {shell_word(output.name)}`.")


@group.command()
def add(file: Annotated[Path, typer.Argument(metavar="FILE", help="A packed box.")]) -> None:
    """Install a box, or a newer version of it."""
    new, old = archive.install(file)
    say(f"Installed {_described(new)}. Play it with `riskctl serve`, or `riskctl play --rules {new.name}`.")
    if old:
        say(f"It replaces version {old.version}. A campaign adopts it with `riskctl campaign upgrade FILE`.")


@group.command("list")
def list_(json: Json = False) -> None:
    """Show the shipped and the installed boxes."""
    boxes = loading.known_boxes()
    if json:
        return say_json({"boxes": [each._asdict() for each in boxes]})
    width = max(len(each.name) for each in boxes)
    lines = (f"{each.name:{width}}  {_described(each)}{' (installed)' * each.is_installed}" for each in boxes)
    return say("\n".join(lines))


@group.command()
def remove(name: Annotated[str, typer.Argument(metavar="NAME", help="An installed box.")]) -> None:
    """Uninstall a box. Campaigns keep their frozen copy."""
    archive.remove(name)
    say(f"Removed `{name}`. Its campaigns can still be played.")


def _described(label: BoxLabel) -> str:
    return f"{label.title}, version {label.version}" + (f", by {label.author}" if label.author else "")
