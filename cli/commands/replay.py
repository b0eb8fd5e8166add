"""`riskctl replay`: a game as one web page."""

import typer

from ...dsl.support.errors import InputError
from ..pictures.files import Number, Output, Subject, deliver, unless_piped

app = typer.Typer()


@app.command()
def replay(file: Subject = None, number: Number = None, output: Output = None) -> None:
    """Write one self-contained HTML page that steps through a game, with a chart of its points.

    With no --output it goes to replay.html, or to standard output if that is not a terminal.
    """
    from ..pictures.find_game import game_in, latest_campaign, title_of
    from ..pictures.replay_page import page

    file = file or latest_campaign()
    if file is None:
        template = "There is no campaign yet."
        raise InputError("no_campaign", template, advice="Give a transcript, or begin with `riskctl play`.")
    game = game_in(file, number, for_replay=True)
    deliver(page(game, title_of(file, game)), output or unless_piped("replay.html"))
