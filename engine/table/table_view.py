"""The table as one viewer sees it, as plain data that JSON can hold."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from ...dsl.support.errors import IllegalMove, RuleError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import title
from ...dsl.terms import Attribute, Rule
from ..game.effects import things_in
from ..game.flow import Stage
from ..game.game import Game
from ..machine.chance import Rolled
from ..machine.things import Thing, Value, entries, show
from ..views.board import end_of_track
from ..views.changes import for_good, in_words
from ..views.guide import figures, is_bookkeeping
from ..views.view import View
from . import controls, pace
from .lobby import ORDERS
from .private_view import printed_on, secrets_known_to
from .seats import FOR_GOOD, this_game, this_turn
from .table import Table
from .undo import last_own_move, plan_undo

_SHOWN_ELSEWHERE = ("name", "aliases")


class Question(TypedDict):
    key: str  # It stays the same while other players give their answers.
    players: list[str]
    prompt: str
    dice: list[list[int]]  # The rolls that the prompt names.
    countdown: float | None  # Seconds until the table gives the viewer's default.


class Secret(TypedDict):
    holder: str
    name: str
    about: str
    items: list[controls.Choice]


class Own(TypedDict):
    secrets: list[Secret]
    private_moves: list[str]
    standing: list[str]
    standing_in_words: list[str]
    is_on_auto: bool
    last_entry: int | None


class Fact(TypedDict):
    name: str
    value: str | int | bool
    about: str  # The rule's name, by which the guide knows it.
    sentence: str
    details: list[str]
    sign: str
    top: int | None  # Where a track ends.
    cards: list[controls.Choice]  # If it is a list of things with a sign, which lie face up.


class OpenPacket(TypedDict):
    name: str
    title: str
    story: str
    is_repealed: bool


class Packets(TypedDict):
    open: list[OpenPacket]  # In the order opened.
    sealed: list[str]  # The labels of those that are in sight.


class UndoRequest(TypedDict):
    id: int
    player: str
    move: str
    text: str  # The move in words.
    others: list[str]  # The names of those whose moves it wipes.
    saw_chance: bool
    waiting_for: list[str]


class Dice(TypedDict):
    """Real dice that must be rolled."""

    sides: list[int]
    mistake: str | None


class TableView(TypedDict):
    revision: int
    you: str | None
    mover: str | None
    over: bool
    game: int
    round: int | None  # None in the set-up.
    phase: str | None
    is_decided: bool  # The game has ended, and only such things as the reward are left.
    bots: list[str]
    bot_is_playing: bool
    is_paused: bool
    question: Question | None
    moves: list[controls.Move]
    own: Own | None
    facts: dict[str, list[Fact]]
    game_facts: list[Fact]
    target: int | None  # The score that ends the game.
    for_good: list[str]  # Once it has ended: what this game has changed for the next.
    packets: Packets
    epilogue: list[str] | None
    undo: UndoRequest | None
    undo_passes_chance: bool  # Of the viewer's own last move, or for the whole table, of any person's.
    dice: Dice | None
    pace: pace.PaceName
    deadline: float | None  # In seconds.
    last_remark: float  # The time of the newest that the viewer may read, or 0.


class Seat(TypedDict):
    name: str
    colour: str | None
    is_bot: bool
    level: str


class Named(TypedDict):
    id: str
    name: str


class LobbyView(TypedDict):
    seats: list[Seat]
    people: list[str]
    colours: list[Named]
    orders: dict[str, str]
    order: str
    level: str  # For a new bot.


def view(table: Table, id: str | None) -> TableView:
    """For the player with this id, or with None, for the whole table."""
    with table.lock:
        game, viewer = table.game, table.player(id)
        is_on = table.is_playing and not game.is_over
        mover, target = game.mover if is_on else None, game.book.roles.get("target")
        can_play = is_on and not table.dice_needed and not (viewer is mover and table.bot_must_move)
        return {
            "revision": table.revision,
            "you": id,
            "mover": mover and mover.id,
            "over": not is_on and game["game_number"] > 0,
            "game": game["game_number"],
            "round": game["round"] if game["under_way"] else None,
            "phase": title(game.phase) if is_on and game.phase else None,
            "is_decided": is_on and game.stage is Stage.ENDED,
            "bots": sorted(table.seats.bots),
            "bot_is_playing": table.bot_must_move,
            "is_paused": table.is_paused and is_on,
            "question": _question(table, viewer),
            "moves": controls.moves(table, viewer) if viewer and can_play else [],
            "own": viewer and _own(table, viewer, can_play),
            "facts": {player.id: list(facts(game, viewer, player)) for player in game.players},
            "game_facts": list(facts(game, viewer, game.world.root)),
            "target": game[target.word] if isinstance(target, Attribute) and game.players else None,
            "for_good": in_words(for_good(game)) if game.stage is Stage.ENDED else [],
            "packets": packets(game),
            "epilogue": list(game.epilogue) if game.campaign_is_over else None,
            "undo": _undo_request(table),
            "undo_passes_chance": _undo_passes_chance(table, viewer),
            "dice": _dice(table),
            "pace": table.seats.pace.name,
            "deadline": table.seats.pace.deadline,
            "last_remark": max((each.time for each in table.talk.seen_by(id)), default=0),
        }


def everything(table: Table, id: str | None) -> dict[str, Value]:
    """Every attribute that the viewer sees. It is large, and no screen needs it."""
    with table.lock:
        return View(table.game, table.player(id)).state()


def _question(table: Table, viewer: Thing | None) -> Question | None:
    asked = table.asked()
    if not asked:
        return None
    own, record = table.question_for(viewer), table.game.record
    prompt = View(table.game, viewer).prompt(own or asked[0])
    rolls = sum(isinstance(each, Rolled) for each in record.chance_of(len(record.entries) - 1))
    named: list[Value] = [getattr(it, "value", None) for it in getattr(prompt, "arguments", {}).values()]
    return {
        "key": f"{len(record.entries)} {rolls} {prompt}",
        "players": [each.player.id for each in asked],
        "prompt": prompt,
        "dice": [[*each] for each in named if rolls and {*map(type, things_in(each))} == {int}],
        "countdown": own and table.countdown(own),
    }


def _own(table: Table, player: Thing, can_play: bool) -> Own:
    game, seats = table.game, table.seats
    lasting = FOR_GOOD, this_game(game), this_turn(game)
    standing = [each.answer for each in seats.standing_of(game, player) if each.during in lasting]
    return {
        "secrets": [
            {
                "holder": each.holder,
                "name": title(each.attribute),
                "about": f"player.{each.attribute}",
                "items": [controls.choice(game, value) for value in each.values if value is not None],
            }
            for each in secrets_known_to(game, player)
        ],
        "private_moves": controls.private_moves(table, player) if can_play else [],
        "standing": standing,
        "standing_in_words": [controls.move_in_words(game, line) for line in standing],
        "is_on_auto": player.id in seats.auto,
        "last_entry": last_own_move(game, player),
    }


class OptionalQuestion(TypedDict):
    id: str
    details: list[str]  # The labels of its answers.
    choices: dict[str, str]  # Labels by line. The empty line leaves it to the pace.
    chosen: str


def optional_questions(table: Table, player: Thing) -> Iterator[OptionalQuestion]:
    game, seats, ask_me = table.game, table.seats, Sentence("Ask me")
    usual = (
        {"": Sentence("The usual answer"), pace.ASK_ME: ask_me} if seats.pace.name == "days" else {"": ask_me}
    )
    standing = [each.answer for each in seats.standing_of(game, player) if each.during == FOR_GOOD]
    for id, answers in pace.optional_questions(game).items():
        own = [line for line in standing if line.partition(" ")[0] in [each.name for each in answers]]
        is_asked = (player.id, id) in seats.asking and pace.ASK_ME in usual
        labels = {line: label for each in answers for line, label in pace.presets(each).items()}
        yield {
            "id": id,
            "details": [title(each.name) for each in answers],
            "choices": {**usual, **{line: line for line in own}, **labels},
            "chosen": own[0] if own else pace.ASK_ME if is_asked else "",
        }


def facts(game: Game, viewer: Thing | None, holder: Thing) -> Iterator[Fact]:
    """What there is to know of a player or of the game, besides what the board shows."""
    seen = View(game, viewer)
    for attribute in game.book.attributes.get(holder.kind, {}).values():
        if not _is_a_fact(game, holder, attribute) or attribute.origin in seen.sealed:
            continue
        value = getattr(holder, attribute.slot)
        # How many items a hidden list holds is no secret.
        if attribute.type.is_list and (attribute.is_secret or attribute.form == "deck"):
            value = len(value)
        elif not seen.sees(holder, attribute) or (
            holder is viewer and not View(game, None).sees(holder, attribute)
        ):
            continue
        value, top = (
            entries(attribute, value) if attribute.type.pair else value,
            end_of_track(game, holder, attribute),
        )
        cards = (
            things_in(value)
            if attribute.sign and attribute.type.is_list and attribute.type.item.is_thing
            else ()
        )
        if value or top:
            yield {
                **_fact(attribute, value if isinstance(value, int) else show(value)),
                "details": printed_on(game, value),
                "sign": attribute.sign,
                "top": top,
                "cards": [controls.choice(game, each) for each in cards],
            }
    has_figures = holder in game.players and game["under_way"] and game.stage is Stage.PLAYING
    for rule in figures(game.book) if has_figures else ():
        with suppress(RuleError):
            if not game.world.machine.program.analysis.has_secrets(rule):
                yield _fact(rule, game.value(rule.name, holder))


def _fact(rule: Rule, value: str | int) -> Fact:
    name, text = title(rule.name.rpartition(".")[2]), rule.sentence
    return Fact(
        name=name, value=value, about=rule.name, sentence=text, details=[], sign="", top=None, cards=[]
    )


def _is_a_fact(game: Game, holder: Thing, attribute: Attribute) -> bool:
    """Of the game's own: decks, what has a sign, and what a packet has added. The rest is bookkeeping."""
    is_left_out = attribute.form != "deck" and is_bookkeeping(game.book, attribute)
    if attribute.form == "setting" or attribute.word in _SHOWN_ELSEWHERE or is_left_out:
        return False
    if holder is game.world.root:
        is_added = attribute.origin is not None and attribute.lifetime != "turn"
        return attribute.form == "deck" or bool(attribute.sign) or is_added
    return attribute.word not in ("seat", "colour") and attribute is not game.book.roles.get("score")


def _undo_request(table: Table) -> UndoRequest | None:
    request = table.undo_request
    return request and {
        "id": request.id,
        "others": request.others,
        "saw_chance": bool(request.plan.chance),
        "player": request.player.id,
        "move": request.plan.first.line,
        "text": controls.move_in_words(table.game, request.plan.first.line),
        "waiting_for": sorted(each.id for each in request.waiting_for),
    }


def _undo_passes_chance(table: Table, viewer: Thing | None) -> bool:
    record = table.game.record
    try:
        entry = last_own_move(table.game, viewer) if viewer else plan_undo(table.game, table.seats).entry
    except IllegalMove:
        return False
    return entry is not None and len(record.chance) > record.entries[entry].chance_before


def _dice(table: Table) -> Dice | None:
    needed = table.dice_needed
    return needed and {"sides": list(needed.sides), "mistake": needed.mistake and needed.mistake.message}


def lobby_view(table: Table) -> LobbyView:
    """What the host needs to seat the next game."""
    lobby, level = table.lobby, table.seats.level("")
    seats: list[Seat] = [
        {
            "name": seat.name,
            "colour": seat.colour,
            "is_bot": lobby.is_bot(seat),
            "level": lobby.level(seat),
        }
        for seat in lobby.proposed_seats()
    ]
    missing = lobby.bots - sum(seat["is_bot"] for seat in seats)
    return {
        "seats": [*seats, *[Seat(name="", colour=None, is_bot=True, level=level)] * missing],
        "people": lobby.known_people(),
        "colours": [{"id": id, "name": each.name} for id, each in table.game.world.things["colour"].items()],
        "orders": dict(ORDERS),
        "order": lobby.order,
        "level": level,
    }


def packets(game: Game) -> Packets:
    box, amended = game.box, game.book.amended
    return {
        "open": [
            {
                "name": name,
                "title": box.packets[name].title,
                "story": box.packets[name].text,
                "is_repealed": name in amended.repealed_packets,
            }
            for name in game.opened
        ],
        "sealed": [each.label for each in game.sealed_packets],
    }
