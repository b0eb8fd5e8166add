"""`riskctl draw`: the board as a picture."""

from pathlib import Path
from typing import Annotated

import typer

from ...dsl.support.errors import InputError, Problem
from ...engine.box import loading
from ...engine.game.game import Game
from ...engine.views.board import board_of
from ..output import report
from ..pictures.files import Number, Output, Subject, deliver, save, unless_piped

app = typer.Typer()


@app.command()
def draw(
    file: Subject = None,
    number: Number = None,
    map: Annotated[
        str | None, typer.Option("--map", metavar="PATH", help="A map: by itself, or for the transcript.")
    ] = None,
    output: Output = None,
) -> None:
    """Draw the board as SVG or PNG, showing only what the whole table may see.

    A name that ends in .png gives a PNG, which chat apps can show.
    With no --output it goes to board.svg, or to standard output if that is not a terminal.
    """
    from ..pictures.find_game import game_in, latest_campaign, state_of, title_of
    from ..pictures.picture import picture

    file = file or (None if map else latest_campaign())
    if file:
        game = game_in(file, number, map)
    elif number:
        raise InputError("flag_needs_game", "`--game` needs a campaign or a transcript.")
    else:
        notices: list[Problem] = []
        game = Game(loading.pack(packets=["none"], map=map, notices=notices))
        report(notices)
    board = board_of(game)
    if not board.places:
        template = "These rules have no board to draw."
        raise InputError("no_board", template, advice="A `role place` line says what it is made of.")
    title = title_of(file or Path(map or "world"), game)
    svg = f"{picture(board, title, state_of(game))}\n"
    if output and output.suffix.lower() == ".png":
        from ..pictures.png import png

        save(png(svg), output)
    else:
        deliver(svg, output or unless_piped("board.svg"))
