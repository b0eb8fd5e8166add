"""The story of a campaign, as far as the whole table may know it."""

from collections.abc import Sequence
from datetime import date

from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import name_key
from ...dsl.terms import Attribute
from ..box.frozen_sources import wrap
from ..game.commands import move_line
from ..game.game import Game
from ..machine.moves import Move
from ..machine.things import Thing, Value, plain_data, shortened
from ..views.redaction import redacted
from ..views.view import View
from . import lasting_state
from .save_file import encoded
from .schema import PastGame, PlayerResult, Reward

_NOT_TOLD: Value = {"record": True, "start": True, "standings": {"__all__": {"id"}}}


def past_game(game: Game, lines: Sequence[str], start: str) -> PastGame:
    """What the history keeps of a game that is over."""
    world, number = game.world, game["game_number"]
    return PastGame(
        number=number,
        ended=date.today(),
        rounds=game["round"],
        winners=[each.name for each in _players(game, "winners", [game["winner"]]) if game["winner"]],
        standings=[
            PlayerResult(
                name=each.name, score=_score(game, each), id="" if each.id == name_key(each.name) else each.id
            )
            for each in _players(game, "standings", game.players)
        ],
        opened=[
            name for name in game.opened if world.get(world.things["packet"][name], "opened_in") == number
        ],
        rewards=rewards(game),
        real_board=bool(game.flow.recorded_standings),
        record=encoded(wrap("\n".join(lines))),
        start=start,
    )


def _reward_verbs(game: Game) -> set[str]:
    """The actions that only the phases after a game allow."""
    program = game.world.machine.program

    def verbs(*stages: str) -> set[str]:
        phases = (phase for stage in stages for phase in program.stages[stage])
        return {action.name for phase in phases for action in program.actions_by_phase[phase.name]}

    return verbs("ending") - verbs("setup", "turn")


def rewards(game: Game) -> list[Reward]:
    verbs = _reward_verbs(game)
    return [
        # By seat, since the player may have been renamed since.
        Reward(
            player=game.players[move.player.index - 1].name, move=shortened(redacted(game, move_line(move)))
        )
        for entry in game.record.entries
        if isinstance(move := entry.what, Move) and move.verb in verbs and move.player
    ]


def _players(game: Game, value: str, otherwise: Sequence[Thing | None]) -> list[Thing]:
    """A rule that goes wrong here must not keep the game from being saved."""
    try:
        players: Sequence[Thing | None] = game.value(value)
    except RiskctlError:
        players = otherwise
    return [player for player in players if player]


def _score(game: Game, player: Thing) -> int | None:
    score = game.book.roles.get("score")
    if (
        game.flow.recorded_standings
        and isinstance(score, Attribute)
        and not any(getattr(each, score.slot) for each in game.players)
    ):
        return None  # Nobody has entered the scores.
    try:
        return View(game, None).get(player, score) if isinstance(score, Attribute) else None
    except RiskctlError:
        return None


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
        "games": [each.model_dump(mode="json", exclude=_NOT_TOLD) for each in history],
        "in_progress": in_progress if game.record.is_seated and not game.is_over else None,
        "over": game.campaign_is_over,
        "epilogue": list(game.epilogue),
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
        label = packet.label or (Sentence("Open when the next game begins.") if packet.opens_at_once else "")
        gone = {"destroyed": True} if name in game.destroyed else {}
        return {"opened": False, "label": label if packet in game.sealed_packets else None} | gone
    opened_in = game.world.get(game.world.things["packet"][name], "opened_in")
    told = {"name": name, "title": packet.title, "text": packet.text, "opened_in": opened_in}
    return {"opened": True, "label": packet.label, **told}
