"""The people of a saved campaign: its seats, and their names in its history."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...dsl.support.errors import InputError
from ...dsl.support.text import QUOTED, loose_key, name_key, unquote
from ...dsl.transcript import Typed
from ..box.encoding import Decoder, wrap
from ..game.record import NEW, Record, Seat
from ..machine.state import PLAYER
from ..machine.things import Thing
from ..machine.world import World
from ..transcript.header import check_player_name, check_seat_name
from ..transcript.rename_line import RENAME
from .save_file import Saved, encoded
from .schema import PastGame, PlayerResult, SavedSeating

_NAME_SET_BY_HAND = re.compile(rf"\bname=({QUOTED})")


def saved_seats(saved: Saved, world: World) -> tuple[Seat, ...]:
    """They may have been edited by hand, so they get the checks of a `players` line."""
    seats: list[Seat] = []
    for row in saved.seats.players:
        name = row.name.strip()
        try:
            # Someone who has played stays welcome, even if a packet has since taken their name.
            check_seat_name(name, [each.name for each in seats])
            if name_key(name) not in world.people:
                check_player_name(world, name, [])
        except InputError as failure:
            raise failure.at(saved.locate(["seating", "players"])) from None
        colour = row.colour and world.by_name("colour", row.colour)
        seats.append(Seat(name, colour.id if colour else row.colour, row.new))
    return tuple(seats)


def game_together(history: Sequence[PastGame], one: Thing, other: Thing) -> int | None:
    both = {one.id, other.id}
    return next((game.number for game in history if both <= {each.person for each in game.standings}), None)


def with_renames(history: Sequence[PastGame], record: Record) -> tuple[PastGame, ...]:
    """The history after the `campaign rename` lines of a record."""
    for entry in record.entries:
        if (
            isinstance(entry.done, str)
            and entry.done.startswith(RENAME)
            and (line := Typed(entry.done).line())
        ):
            _, old, new = line.words
            history = [_renamed(game, old.key, new.text) for game in history]
    return tuple(history)


def _renamed(game: PastGame, id: str, name: str) -> PastGame:
    def is_meant(result: PlayerResult) -> bool:
        return result.person in (id, name_key(name)) or name_key(result.name) == name_key(name)

    old_names = {each.name for each in game.standings if is_meant(each)}
    return game.model_copy(
        update={
            "standings": [
                PlayerResult(name=name, score=each.score) if is_meant(each) else each
                for each in game.standings
            ],
            "winners": [name if each in old_names else each for each in game.winners],
            "rewards": game.rewards
            and [
                each.model_copy(update={"player": name}) if each.player in old_names else each
                for each in game.rewards
            ],
        }
    )


def keep_people_apart(saved: Saved) -> Saved:
    """In format 1, `Jose` was never `José`. Marking such a name as new makes its games replay that way."""
    ids, look_alikes, history = set[str](), set[str](), list[PastGame]()
    for game in saved.history:
        record = Decoder().unwrap(game.record)
        header = re.search("^players .*", record, re.MULTILINE)
        names, marked = _marked(header[0], ids, look_alikes) if header else ([], "")
        if header and marked != header[0]:
            text = record[: header.start()] + marked + record[header.end() :]
            game = game.model_copy(update={"record": encoded(wrap(text))})
        history.append(game)
        ids.update(map(name_key, names))
        look_alikes.update(map(loose_key, [*names, *map(unquote, _NAME_SET_BY_HAND.findall(record))]))
    people = saved.world.things.get(PLAYER, {})
    look_alikes.update(loose_key(str(row.get("name", id))) for id, row in people.items())
    rows = [
        row.model_copy(
            update={"new": name_key(row.name) not in people and loose_key(row.name) in look_alikes}
        )
        for row in saved.seats.players
    ]
    # Between games, a seat that the world does not know was typed in by hand.
    seats = (
        saved.seats if saved.hidden.moves is None else SavedSeating(players=rows, options=saved.seats.options)
    )
    return saved._replace(history=tuple(history), seats=seats)


def _marked(header: str, ids: set[str], look_alikes: set[str]) -> tuple[list[str], str]:
    """The names of a `players` line, and the line with each newcomer marked who could pass for another."""
    names: list[str] = []

    def mark(seat: re.Match[str]) -> str:
        names.append(name := unquote(seat[1]) if seat[1].startswith('"') else seat[1])
        is_mistakable = name_key(name) not in ids and loose_key(name) in look_alikes
        return f"{seat[0]}:{NEW}" if is_mistakable else seat[0]

    return names, re.sub(rf'(?<= )({QUOTED}|[^\s:"]+)(?::\S+)?', mark, header)
