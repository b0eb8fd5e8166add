"""All that has happened at a table, in order. Each screen reads on from the last item that it showed."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile
from types import MappingProxyType
from typing import Literal, NamedTuple

from ...dsl.support.messages import Sentence, fill, joined
from ...dsl.support.text import listing
from ..game.flow import Stage
from ..game.game import Game
from ..machine.events import Ended, Entered, Event, Happened, Opened, Said
from ..machine.things import Thing, Value, show
from ..views.board import Board, board_of
from ..views.guide import guide
from ..views.view import is_cooperative
from .next_move import move_list

Kind = Literal[
    "sentence",  # The rules said it.
    "dice",  # Data: `red` and `blue`. The text is the outcome.
    "score",  # Data: `player`, `points`, and the reason as `label`.
    "setup",  # A phase of the set-up begins. Data: `phase`.
    "turn",  # Data: `round` and `player`.
    "choices",  # A phase after the game begins. Data: `player`, and `moves` as usages with sentences.
    "packet",  # Data: `name`, `title`, `label`, `story`, `is_house_rule`, `effects` and `changes`.
    "standings",  # The text names the winners. Data: `players` from the best, and `columns` of figures.
    "game_over",  # Data: `number`, and `was_the_last` of the campaign.
    "move",  # The table moved for someone, and the rules said nothing. Data: `has_arguments`.
    "summary",  # What a bot's turn came to. Data: `player`.
    "default",  # A question took its default.
    "notice",  # From the table itself.
    "aside",  # A notice of little importance.
    "output",  # What a statement shows. Data: `lines`.
    "problems",  # Data: `problems`, and the `origin` of the line at fault.
]
_MOST_PLACES_NAMED = 3
FOR_THE_HOST: tuple[Kind, ...] = ("aside", "output", "problems")  # Replies to the host's own lines.


class FeedItem(NamedTuple):
    """One item as a viewer reads it. `entry` is the place in the game's record of the move behind it."""

    number: int
    game: int
    entry: int
    kind: Kind
    text: str
    data: Mapping[str, Value]


class _Stored(NamedTuple):
    item: FeedItem
    said: Sequence[Said]  # Its text, or a packet's effects. They are put into words for each viewer.


class Feed:
    """Keeps this game and the one before."""

    def __init__(self) -> None:
        self.last_number = 0
        self._stored: deque[_Stored] = deque()
        self._record: object = None
        self._collected = 0  # How many of the game's events have been turned into items.
        self._game_number = self._entry = 0
        self._heading: object = None
        self._move: object = None
        self._said_in_move: set[str] = set()
        self._turn: tuple[object, str, Board] | None = None  # A bot's, with the board that it began with.

    def read(self, viewer: Thing | None, since: int, is_host: bool = False) -> list[FeedItem]:
        """The items after number `since` that a player may know, or with None, the whole table."""
        count = min(self.last_number - since, len(self._stored))
        fresh = (self._stored[index] for index in range(-count, 0))
        items = (_worded(each, viewer) for each in fresh if is_host or each.item.kind not in FOR_THE_HOST)
        return [item for item in items if item.text or item.kind != "sentence"]

    def add(
        self,
        kind: Kind,
        text: str = "",
        data: Mapping[str, Value] = MappingProxyType({}),
        said: Sequence[Said] = (),
    ) -> None:
        self.last_number += 1
        item = FeedItem(self.last_number, self._game_number, self._entry, kind, text, data)
        self._stored.append(_Stored(item, said))

    def has_private_words(self, since: int) -> bool:
        """Whether anyone has been told something alone. Who that was is not for the table to know."""
        fresh = islice(reversed(self._stored), self.last_number - since)
        return any(said.audience is not None for each in fresh for said in each.said)

    def follow_turn(self, game: Game, is_watched: bool) -> None:
        """Sums up a turn that `is_watched`, once it is over."""
        current = game["current"] if game["under_way"] and game.stage is Stage.PLAYING else None
        key = current and (game["game_number"], game["round"], current)
        if self._turn and self._turn[0] != key:
            (_, player, board), self._turn = self._turn, None
            if text := _summary(player, board, board_of(game)):
                self.add("summary", text, {"player": player})
        if current and is_watched and self._turn is None:
            self._turn = key, current.id, board_of(game)

    def skip(self, game: Game) -> None:
        """Passes over the events that are not collected yet, since their move failed."""
        self._record, self._collected = game.record, len(game.runtime.events)

    def restart(self, game: Game) -> None:
        """Goes on from where an undo has put the game."""
        self.skip(game)
        self._move = self._turn = None
        self._heading = (game["round"], game["current"]) if game["under_way"] else game.phase

    def collect(self, game: Game, in_mid_move: bool = False) -> bool:
        """Turns the game's new events into items. Says whether the rules had words of their own.

        A move that needs real dice is tried several times, so `in_mid_move` remembers how far it got.
        """
        if self._record is not game.record:
            self._record, self._collected, self._game_number = game.record, 0, game["game_number"]
            while self._stored and self._stored[0].item.game < self._game_number - 1:
                self._stored.popleft()
        events, entries, start = game.runtime.events, game.record.entries, self._collected
        self._collected = max(len(events), start) if in_mid_move else len(events)
        first = max(bisect_right(entries, start, key=lambda entry: entry.events_before) - 1, 0)
        for index in range(first, len(entries)):
            entry, self._entry = entries[index], index
            if (index, entry.done) != self._move:
                self._move, self._said_in_move = (index, entry.done), set()
            end = entries[index + 1].events_before if index + 1 < len(entries) else None
            self._add_move(game, deque(events[max(entry.events_before, start) : end]))
        return any(isinstance(event, Said) and event.audience is None for event in events[start:])

    def _add_move(self, game: Game, events: deque[Event]) -> None:
        has_dice = any(_plays_role(game, event, "clash") for event in events)
        while events:
            match event := events.popleft():
                case Said():
                    # A move of many rolls announces itself only once.
                    words = event.for_viewer(None)
                    if not (has_dice and words and words in self._said_in_move):
                        self.add("sentence", said=[event])
                    self._said_in_move.add(words)
                case Happened(_, (red, blue, *_)) if _plays_role(game, event, "clash"):
                    said = _next_public(events)
                    self.add("dice", data={"red": red, "blue": blue}, said=_take(events, said))
                case Happened(_, (player, points, reason, *_)) if _plays_role(game, event, "scoring"):
                    self._add_score(game, player, points, reason, events)
                case Happened():
                    pass
                case Entered():
                    self._add_phase(game, event)
                case Opened(name):
                    self._add_packet(game, name, _take_all_said(events))
                case Ended(winner):
                    self.add("standings", _victory(game, winner), _standings(game))

    def _add_score(self, game: Game, player: Thing, points: int, reason: str, rest: deque[Event]) -> None:
        data: dict[str, Value] = {"player": player and player.id, "points": points, "label": reason}
        said = _next_public(rest)
        if said and reason in said.for_viewer(None).arguments.values():
            is_secret = getattr(game.book.roles.get("score"), "is_secret", False)
            data |= {"points": None, "label": ""} if is_secret else {}
            self.add("score", data=data, said=_take(rest, said))
        elif not getattr(game.book.roles.get("score"), "is_secret", False):
            template = "{player} scores {points} for {reason}."
            self.add("score", Sentence(template, player=show(player), points=points, reason=reason), data)

    def _add_phase(self, game: Game, entered: Entered) -> None:
        phase, player, round = entered
        rule = game.world.machine.program.phases.get(phase)
        stage = rule.stage if rule else "turn"
        if phase == "over":
            self._heading = None
            self.add("game_over", data={"number": game["game_number"], "was_the_last": game.campaign_is_over})
        elif player is None:
            return
        elif stage == "setup" and self._heading != phase:
            self._heading = phase
            self.add("setup", data={"phase": phase})
        elif stage == "turn" and self._heading != (round, player):
            self._heading = round, player
            self.add("turn", data={"round": round, "player": player.id})
        elif stage == "ending" and phase == game.phase and not game.question:
            self.add("choices", data={"player": player.id, "moves": move_list(game)})

    def _add_packet(self, game: Game, name: str, effects: Sequence[Said]) -> None:
        if packet := game.box.packets.get(name):  # It may have been retired since.
            data = {
                "name": name,
                "title": packet.title,
                "label": packet.label,
                "story": packet.text,
                "is_house_rule": packet.opens_at_once,
                "changes": [] if packet.opens_at_once else [*_new_rules(game, name)],
            }
            self.add("packet", data=data, said=effects)


def _plays_role(game: Game, event: Event, role: str) -> bool:
    return isinstance(event, Happened) and event.event == getattr(game.book.roles.get(role), "name", None)


def _next_public(events: deque[Event]) -> Said | None:
    """The sentence for the event just before. A private message must not change what others are shown."""
    sentences = takewhile(lambda event: isinstance(event, Said), events)
    return next((each for each in sentences if isinstance(each, Said) and each.audience is None), None)


def _take(events: deque[Event], said: Said | None) -> list[Said]:
    if said is None:
        return []
    events.remove(said)
    return [said]


def _take_all_said(events: deque[Event]) -> list[Said]:
    """The sentences that come next, which belong to the event before them."""
    taken: list[Said] = []
    while events and isinstance(said := events[0], Said):
        taken.append(said)
        events.popleft()
    return taken


def _worded(stored: _Stored, viewer: Thing | None) -> FeedItem:
    item, sentences = stored.item, [said.for_viewer(viewer) for said in stored.said]
    if item.kind == "packet":
        return item._replace(data={**item.data, "effects": [each for each in sentences if each]})
    return item._replace(text=sentences[0]) if sentences else item


def after_the_dice(sentence: str, dice: Sequence[Sequence[int]]) -> str:
    """For a screen that draws the dice: a sentence that starts by listing them, without that start."""
    if not isinstance(sentence, Sentence):
        return sentence
    arguments = sentence.arguments
    holes = [f"{{{hole}}}" for hole, text in arguments.items() if getattr(text, "value", None) in dice]
    if len(holes) != len(dice) or not sentence.template.startswith(tuple(holes)):
        return sentence
    end = max(sentence.template.find(hole) + len(hole) for hole in holes)
    return fill(sentence.template[end:].lstrip(" :,.;"), arguments)


def _victory(game: Game, winner: Thing | None) -> Sentence:
    if is_cooperative(game):
        return Sentence("You all win together.") if winner else Sentence("You all lose together.")
    winners: Sequence[Thing] = game.value("winners")
    if len(winners) > 1:
        return Sentence("{players} win the game.", players=listing([each.name for each in winners]))
    if winner:
        return Sentence("{player} wins the game.", player=winner.name)
    return Sentence("The game ends with no winner.")


def _standings(game: Game) -> dict[str, Value]:
    if is_cooperative(game):
        return {"players": [], "columns": {}}
    board, roles = board_of(game), game.book.roles
    by_id = {side.id: side for side in board.sides}
    sides = [by_id[player.id] for player in game.value("standings") if player in game.players]
    columns = {
        getattr(roles.get("score"), "word", ""): [side.score for side in sides],
        "held": [board.held(side) for side in sides],
        getattr(roles.get("strength"), "word", ""): [board.strength(side) for side in sides],
    }
    return {
        "players": [side.id for side in sides],
        "columns": {word: figures for word, figures in columns.items() if word and None not in figures},
    }


class ViewerFeed:
    """It has its own numbers, since a gap in the table's numbers would betray a private message."""

    def __init__(self, is_host: bool) -> None:
        self._is_host = is_host
        self._items: deque[FeedItem] = deque()
        self._read_up_to = 0
        self._count = 0

    def items(self, feed: Feed, viewer: Thing | None) -> deque[FeedItem]:
        """Those of this game and the one before."""
        for item in feed.read(viewer, self._read_up_to, self._is_host):
            self._count += 1
            self._items.append(item._replace(number=self._count))
        self._read_up_to = feed.last_number
        while self._items and self._items[0].game < self._items[-1].game - 1:
            self._items.popleft()
        return self._items


def _summary(player: str, before: Board, after: Board) -> Sentence | None:
    """One short line, or None if the rules have no board."""
    start, end = (next((side for side in each.sides if side.id == player), None) for each in (before, after))
    if not (start and end and after.places):
        return None
    held = {id for id, place in before.places.items() if place.owner == start}
    taken = [place.name for id, place in after.places.items() if place.owner == end and id not in held]
    if len(taken) > _MOST_PLACES_NAMED:
        named = _MOST_PLACES_NAMED - 1
        taken = [*taken[:named], Sentence("{count} more", count=len(taken) - named)]
    places = listing(taken) if taken else Sentence("nothing")
    if isinstance(start.score, int) and isinstance(end.score, int) and start.score != end.score:
        template = "{player} took {places}. Score {change:+}, now {score}."
        return Sentence(
            template, player=end.name, places=places, change=end.score - start.score, score=end.score
        )
    return Sentence("{player} took {places}.", player=end.name, places=places)


def _new_rules(game: Game, packet: str) -> Iterator[str]:
    """A packet's lines in the guide, and the moves that it takes away."""
    for line in guide(game):
        if line.packet == packet and line.section != "packets":
            yield joined([line.sign, line.text])
    for rule in game.book.rules.values():
        if rule.repealed and rule.sentence and rule.draft and rule.draft.amended_by == packet:
            yield Sentence("This no longer holds: {rule}", rule=rule.sentence)
