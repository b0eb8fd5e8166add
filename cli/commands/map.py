"""`riskctl map`: looks at a community map, or writes it in the rule language."""

from pathlib import Path
from typing import Annotated

import typer

from ...dsl import maps
from ...dsl.sources import read
from ...dsl.support.errors import Problem
from ...dsl.support.files import nothing
from ...engine.box import loading
from ...engine.game.game import Game
from ...engine.views.board import board_of
from ..flags import Json
from ..output import report, say, say_json
from ..pictures.files import deliver

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Look at a community map, or import it for editing.")
app.add_typer(group, name="map")


@group.command()
def info(
    file: Annotated[Path, typer.Argument(help="A map: Domination's, Conquest's, or a rule file.")],
    json: Json = False,
) -> None:
    """Count a map's territories, continents and borders, and list the borders that run one way."""
    notices = list[Problem]()
    board = board_of(Game(loading.pack(packets=["none"], map=str(file), notices=notices)))
    report(notices)
    places = board.places
    one_way = [
        [start.name, places[end].name]
        for start in places.values()
        for end in start.neighbours
        if start.id not in places[end].neighbours
    ]
    counts = {
        "territories": len(places),
        "continents": len(board.every_group),
        "borders": sum(len(place.neighbours) for place in places.values()),
    }
    if json:
        say_json(counts | {"one_way": one_way})
        return
    say(
        "{territories} territories, {continents} continents, {borders} borders as directed pairs".format(
            **counts
        )
    )
    for each in board.every_group:
        say(f"  {each.name}: {len(board.groups.get(each, ()))} territories, bonus {each.worth}")
    say(f"One-way borders: {len(one_way) or 'none'}")
    for start, end in one_way:
        say(f"  {start} -> {end}")


@group.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A map in Domination's or Conquest's format.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it here, not to standard output."),
    ] = None,
) -> None:
    """Write a community map in the rule language."""
    community_map = maps.read_map(read(file))
    report(community_map.warnings)
    deliver(loading.converted(community_map, file.name), output, replaces=nothing)
