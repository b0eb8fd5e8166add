"""The story of a campaign, as far as the whole table may know it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from ...dsl.errors import RiskctlError
from ...dsl.terms import Attribute
from ..box.encoding import wrap
from ..game.game import Game
from ..machine.things import Thing, Value, plain_data
from ..views.view import View
from . import lasting_state
from .disk import Disk
from .save_file import encoded, load
from .schema import PastGame, PlayerResult


def past_game(game: Game, lines: Sequence[str]) -> PastGame:
    """What the history keeps of a game that is over."""
    world, number = game.world, game["game_number"]
    return PastGame(
        number=number,
        ended=date.today(),
        rounds=game["round"],
        winners=[each.name for each in _players(game, "winners", [game["winner"]])],
        standings=[
            PlayerResult(name=each.name, score=_score(game, each))
            for each in _players(game, "standings", game.players)
        ],
        opened=[
            name for name in game.opened if world.get(world.things["packet"][name], "opened_in") == number
        ],
        record=encoded(wrap("\n".join(lines))),
    )


def _players(game: Game, value: str, otherwise: Sequence[Thing | None]) -> list[Thing]:
    """A rule that goes wrong here must not keep the game from being saved."""
    try:
        players: Sequence[Thing | None] = game.value(value)
    except RiskctlError:
        players = otherwise
    return [player for player in players if player]


def _score(game: Game, player: Thing) -> int | None:
    score = game.book.roles.get("score")
    try:
        return View(game, None).get(player, score) if isinstance(score, Attribute) else None
    except RiskctlError:
        return None


def glance(path: Path) -> dict[str, Value]:
    """What a list of campaigns says of one. Nothing is replayed."""
    try:
        saved, problem = load(Disk(path)), None
    except RiskctlError as failure:
        saved, problem = None, failure.problems[0].message
    return {
        "file": str(path),
        "games": saved and len(saved.history),
        "in_progress": saved and saved.hidden.moves is not None,
        "players": [row.name for row in saved.seats.players] if saved else [],
        "problem": problem,
    }


def story(game: Game, history: Sequence[PastGame]) -> dict[str, Value]:
    """As plain data. `world` and `game` hold what play has changed for good."""
    world = game.world
    changed, _ = lasting_state.taken_from(world)
    people: dict[Thing, dict[str, Value]] = {person: {} for person in world.people.values()}
    marks: dict[str, dict[str, dict[str, Value]]] = {}
    own: dict[str, Value] = {}
    for thing, attribute in lasting_state.lasting_slots(world):
        word, value = attribute.word, plain_data(getattr(thing, attribute.slot))
        if thing in people:
            if word != "aliases" and lasting_state.is_public(world, thing, attribute):
                people[thing][word] = value
        elif thing is world.root:
            own |= {word: value} if word in changed.game and attribute.origin else {}
        elif word in changed.things.get(thing.kind, {}).get(thing.id, ()):
            marks.setdefault(thing.kind, {}).setdefault(thing.id, {})[word] = value
    in_progress = {
        "number": game["game_number"],
        "players": [player.name for player in game.players],
        "round": game["round"],
        "phase": game.phase,
    }
    return {
        "games": [each.model_dump(mode="json", exclude={"record", "start"}) for each in history],
        "in_progress": in_progress if game.record.is_seated and not game.is_over else None,
        "players": list(people.values()),
        "world": marks,
        "game": own,
        "packets": [
            {"number": number, **_packet(game, name)} for number, name in enumerate(game.box.packets, 1)
        ],
    }


def _packet(game: Game, name: str) -> dict[str, Value]:
    packet = game.box.packets[name]
    if name not in game.opened:
        label = packet.label or ("Open when the next game begins." if packet.opens_at_once else "")
        gone = {"destroyed": True} if name in game.destroyed else {}
        return {"opened": False, "label": label if packet in game.sealed_packets else None} | gone
    opened_in = game.world.get(game.world.things["packet"][name], "opened_in")
    told = {"name": name, "title": packet.title, "text": packet.text, "opened_in": opened_in}
    return {"opened": True, "label": packet.label, **told}
