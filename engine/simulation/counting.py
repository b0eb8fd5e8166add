"""What is counted of a game. It knows the rule set through its roles alone.

Wins are counted by seat, and by trait: an attribute of a player, or a value of one player.
"""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import InputError, RuleError, did_you_mean
from ...dsl.support.text import name_key
from ...dsl.terms import Attribute, Rule
from ...dsl.types import Type
from ..box.box import Box
from ..game.commands import written
from ..game.game import Game
from ..machine.events import Happened, Opened
from ..machine.moves import Move
from ..machine.state import PLAYER
from ..machine.things import Thing, Value, show
from ..views.view import is_cooperative
from .statistics import FINISHED, Counts


class Scorekeeper:
    """Follows one game, and drops the history that it has counted, which makes the game run faster."""

    def __init__(self, game: Game, keeps_record: bool, counts_moves: bool, by: tuple[str, ...]) -> None:
        self.game = game
        game.runtime.clashes = 0
        self.counts: Counts = Counter()
        self.openings: Counts = Counter()
        self._keeps_record = keeps_record or counts_moves
        self._counts_moves = counts_moves
        self._achievers: set[Thing] = set()
        self._taken: list[Thing] = []
        self._by = by
        self._labels: dict[tuple[Thing, str], list[str]] = {}
        self._turn_order: list[Thing] = []
        self.failed_lines: list[str] = []  # For a transcript, if a trait could not be worked out.

    def note_start(self) -> None:
        """Call it when the set-up is over. Later, a trait could be the result of winning, not its cause."""
        game = self.game
        to_come = (game["current"], *game["waiting"])
        passed_over = [player for player in game.value("turn_order") if player not in to_come]
        self._turn_order = [each for each in dict.fromkeys((*passed_over, *to_come)) if each in game.players]
        self._labels = {
            (player, trait): self._labels_now(player, trait) for player in game.players for trait in self._by
        }

    def catch_up(self) -> None:
        """Between moves only. Those before it can no longer be undone."""
        self._count_news()
        self._count_takeovers()
        self.game.runtime.events.clear()
        self.game.world.journal.clear()
        if not self._keeps_record:
            del self.game.record.entries[1:]

    def finish(self) -> None:
        self.catch_up()
        game, counts = self.game, self.counts
        winners = game.value("winners") if game["winner"] else ()
        counts[FINISHED] += 1
        counts["rounds", ""] += game["round"]
        counts["length", str(game["round"])] += 1
        for seat, player in enumerate(game.players, 1):
            counts["wins", str(seat)] += player in winners
        for place, player in enumerate(self._turn_order, 1):
            counts["turn order", str(place)] += player in winners
        counts["draws", ""] += not any(player in winners for player in game.players)
        counts.update([("together", "")] if is_cooperative(game) else [])
        counts.update([("taken", place.id) for place in self._taken])
        self._count_goals(winners)
        self._count_traits(winners)
        if self._counts_moves:
            moves = (move for entry in game.record.entries for move in (entry.what, *entry.answers))
            counts.update(("moves", move.verb) for move in moves if isinstance(move, Move))

    def _event(self, role: str) -> str | None:
        rule = self.game.book.roles.get(role)
        return rule.name if isinstance(rule, Rule) else None

    def _count_news(self) -> None:
        clash, scoring, achievement = map(self._event, ("clash", "scoring", "achievement"))
        clashes = self.game.runtime.clashes if self.game.world.is_fast else 0
        self.game.runtime.clashes = 0
        for news in self.game.runtime.events:
            if type(news) is Happened:
                if news.event == clash:
                    clashes += 1
                elif news.event == scoring:
                    self.counts["points", news.arguments[2]] += news.arguments[1] or 0
                elif news.event == achievement:
                    self._achievers.add(news.arguments[0])
            elif type(news) is Opened:
                self._count_opening(*news)
        self.counts["rolls", ""] += clashes

    def _count_opening(self, packet: str, round: int) -> None:
        counts, number = self.openings, self.game["game_number"]
        counts["opened", packet] = counts["openings", packet] = counts[f"opened in game {number}", packet] = 1
        counts["opening game", packet] = number
        counts["opening round", packet] = round

    def _count_goals(self, winners: tuple[Thing, ...]) -> None:
        goal = self.game.book.roles.get("goal")
        if not isinstance(goal, Attribute):
            return
        for player in self.game.players:
            if held := getattr(player, goal.slot, None):
                self.counts["goal held", held.id] += 1
                self.counts["goal met", held.id] += player in self._achievers
                self.counts["goal won", held.id] += player in winners

    def _count_traits(self, winners: tuple[Thing, ...]) -> None:
        for (player, trait), at_start in self._labels.items():
            for label in at_start or self._labels_now(player, trait):
                self.counts["trait held", f"{trait} {label}"] += 1
                self.counts["trait won", f"{trait} {label}"] += player in winners

    def _labels_now(self, player: Thing, trait: str) -> list[str]:
        try:
            return labels(self.game, player, trait)
        except RuleError:
            self.failed_lines = [f"print {trait}({written(player)})"]
            raise

    def _count_takeovers(self) -> None:
        """Each time that a place got a new owner once the set-up was over."""
        world, owner = self.game.world, self.game.book.roles.get("owner")
        if not (isinstance(owner, Attribute) and world.root.game__under_way):
            return
        slot = owner.slot
        later: dict[Thing, Thing | None] = {}
        for place, changed, before in reversed(world.journal):
            if changed == slot:
                if later.get(place, getattr(place, slot)) not in (None, before):
                    self._taken.append(place)
                later[place] = before
            elif changed == "game__under_way":
                break


def read_traits(box: Box, words: Sequence[str]) -> tuple[str, ...]:
    """The traits that were asked for, and those that are counted without asking, such as a faction."""
    books = [box.book(), *(box.book(box.way_to(name)) for name in box.packets)]
    known = [trait for book in books for trait in _every_trait(book)]
    for word in words:
        if name_key(word) not in known:
            template = "A player has no attribute or value `{name}`."
            raise InputError("unknown_trait", template, name=word, advice=did_you_mean(name_key(word), known))
    return tuple(dict.fromkeys([*map(name_key, words), *(word for book in books for word in _usual(book))]))


def _every_trait(book: Rulebook) -> list[str]:
    values = [
        rule.name for rule in book.of_form("value") if [each.type for each in rule.locals] == [Type(PLAYER)]
    ]
    return [*book.attributes[PLAYER], *values]


def _usual(book: Rulebook) -> list[str]:
    """Attributes that hold one thing for a whole game. Goals have figures of their own."""
    return [
        word
        for word, attribute in book.attributes[PLAYER].items()
        if attribute.type.is_thing
        and attribute.type.name not in (PLAYER, "colour", book.roles.get("place"))
        and attribute.lifetime in ("game", "campaign")
        and attribute is not book.roles.get("goal")
    ]


def labels(game: Game, player: Thing, trait: str) -> list[str]:
    """What a player's trait is now: each item of a list, and nothing for `none` or a sealed packet's."""
    if attribute := game.book.attribute(PLAYER, trait):
        value = getattr(player, attribute.slot)
    else:
        value = game.value(trait, player) if trait in _every_trait(game.book) else None
    items = cast("tuple[Value, ...]", value) if isinstance(value, tuple) else (value,)
    found = (item.id if isinstance(item, Thing) else show(item) for item in items if item not in (None, ""))
    return list(dict.fromkeys(found))
