"""Enters a game that was played on a real board. Each step is a recorded line, so an export replays it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...dsl.packets import Packet
from ...dsl.support.errors import IllegalMove, InputError, RiskctlError, RuleError, Span
from ...dsl.support.messages import Sentence
from ...dsl.terms import Attribute, Local
from ...dsl.transcript import Line, Setting, Typed, Word, settings, words_of
from ...dsl.types import NUMBER, Type
from ..bots.bots import DefaultBot
from ..campaign import Campaign
from ..campaign.move_log import has_moves
from ..game.commands import Change, Correct, Finish, Give, Open, PlayedOnBoard, Seat, Skip
from ..game.effects import things_in
from ..game.flow import Stage
from ..game.game import Game
from ..game.match import require_free_names
from ..game.notation import read_changes, read_move, read_setting
from ..machine.moves import Move
from ..machine.things import Thing, Value
from .feed import Feed
from .lobby import Lobby, Setup
from .real_board_facts import RealBoardFacts
from .seats import SeatControl, bot_seed, forced_answer
from .short_forms import in_full, read_named
from .table import set_up_for_people

_MOST_STEPS = 1_000  # Of a set-up or an ending. After that, the rules are going round in a circle.


class RealBoardGame:
    """Nothing is on the disk until the campaign is saved."""

    def __init__(self, campaign: Campaign, setup: Setup) -> None:
        _require_no_game_in_progress(campaign)
        self.feed, self.runner = Feed(), campaign.runner()
        self.lobby = Lobby(campaign, self.runner, self.feed, SeatControl.read(campaign.notes))
        self.lobby.take_flags(setup)
        self.runner.compare_boxes()
        self.match = self.runner.match
        set_up_for_people(self.game)
        self.game.require_more_games()
        self._seats_before = self.match.seating.seats
        self._facts_of = cache(RealBoardFacts)
        self._steps = 0
        self.confirm_negative: Callable[[Change], None] = lambda change: None  # It raises for a no.

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def facts(self) -> RealBoardFacts:
        return self._facts_of(self.game.world.machine.program)

    def collect_news(self) -> None:
        """Puts what the rules have said into the feed."""
        self.feed.collect(self.game)

    def seat(self, standings: Sequence[Seat]) -> None:
        """Seats the players in the order in which they finished."""
        self.lobby.choose(standings)
        self.lobby.sit_down()
        self.lobby.seats.save(self.lobby.campaign.notes)

    def begin(self) -> None:
        self.match.apply(PlayedOnBoard(self.game.players))

    def finish(self) -> None:
        self.match.apply(Finish())
        # The next game should not start with the winner just because the standings did.
        seating, before = self.match.seating, [seat.name for seat in self._seats_before]
        seats = sorted(seating.seats, key=lambda seat: [*before, seat.name].index(seat.name))
        self.match.seating = seating._replace(seats=tuple(seats))

    # Choices, in the set-up and after the game

    def needs_a_choice(self) -> bool:
        """Goes on until a player must choose or answer. It skips the phases that fill the board."""
        game = self.game
        while True:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise RuleError("endless_phase", "The phase `{phase}` never ends.", phase=game.phase)
            phase = game.flow.phase()
            if answer := forced_answer(game):
                self.match.apply(answer)
            elif game.question or (phase and (game.stage is Stage.ENDED or self.facts.is_played(phase))):
                return True
            elif phase:
                nobody_waits = Correct((Change(game.world.root, "waiting", ()),))
                self.match.apply(nobody_waits if game["waiting"] else Skip("phase"))
            else:
                return False

    def is_for_now(self, line: Line) -> bool:
        """Whether a line starts with a move that is open now, for the player who signed it if one did."""
        game = self.game
        signer = line.signer and game.world.by_name("player", line.signer.text)
        is_movers = line.signer is None or signer is game.mover
        return is_movers and line.verb.key in (verb.rule.name for verb, _ in game.open_verbs())

    def choose(self, line: Line) -> None:
        game = self.game
        move = read_move(game, in_full(game, line, with_secrets=True))
        if game.question:
            self.match.apply(move)
        else:
            self._on_held_land(move.arguments, move.player or game.mover, lambda: self.match.apply(move))

    def decline(self) -> Move | None:
        """Chooses nothing. If a question must have an answer, a bot gives one, and that is returned."""
        game = self.game
        if game.question:
            guess = None if game.question.default else DefaultBot(bot_seed(game)).choose(game)
            answer = game.question.default or guess
            assert answer
            self.match.apply(answer)
            return guess
        for verb, _ in game.open_verbs():
            if not verb.rule.parameters and self.facts.changes_nothing(verb.rule):
                step = game.phase, game.mover
                self.match.apply(Move(verb.rule.name))
                if game.question or step != (game.phase, game.mover):
                    return None
                break
        self.match.apply(Skip("phase"))
        return None

    def _on_held_land(
        self, values: Sequence[Value], player: Thing | None, attempt: Callable[[], None]
    ) -> None:
        """Nobody knows who held what. So if the rules object, the places named count as the player's."""
        game, size = self.game, len(self.game.record.entries)
        try:
            attempt()
        except (IllegalMove, RuleError):
            if not (
                player and (places := [each for each in self._places_in(values) if not self._owner(each)])
            ):
                raise
            try:
                self.give_places(player, places)
                attempt()
            except RiskctlError:
                if len(game.record.entries) > size:
                    game.undo(size)
                raise

    def _places_in(self, values: Sequence[Value]) -> list[Thing]:
        roles = self.game.book.roles
        things = (item for value in values for item in things_in(value))
        return [each for each in things if each.kind == roles.get("place")] if "owner" in roles else []

    def _owner(self, place: Thing) -> Value:
        owner = self.game.book.roles["owner"]
        assert isinstance(owner, Attribute)
        return getattr(place, owner.slot)

    # What happened in play

    def labels(self) -> dict[int, Packet]:
        """The sealed packets that are in sight, by their numbers."""
        numbered = enumerate(self.game.box.packets.values(), 1)
        return {number: packet for number, packet in numbered if packet in self.game.sealed_packets}

    def packet(self, word: Word) -> Packet:
        """The one with that number."""
        packets = list(self.game.box.packets.values())
        if word.number is None or not 1 <= word.number <= len(packets):
            advice = Sentence("`riskctl campaign show` gives each packet's number.")
            raise InputError(
                "unknown_packet", "There is no packet {number}.", number=word.text, advice=advice
            )
        return packets[word.number - 1]

    def read_facts(self, needed: Sequence[Local], words: Sequence[Word]) -> dict[str, Value]:
        """From `name=value` words. The first fact may do without its name."""
        unnamed, named = settings(words)
        types = {local.name: local.type for local in needed}
        if unnamed and needed:
            named.insert(0, Setting(unnamed[0]._replace(text=needed[0].name), tuple(unnamed), False))
        if stray := [each.name for each in named if each.name.key not in types] or (
            [] if needed else unnamed
        ):
            raise InputError("unneeded_fact", "The packet needs no `{name}`.", name=stray[0].text)
        return {each.name.key: self._fact(each, types[each.name.key]) for each in named}

    def _fact(self, fact: Setting, type: Type) -> Value:
        """The first letters of a name are enough."""
        if type.is_thing and not type.depth and fact.words[0].key != "none":
            things = read_named(self.game, type.name, fact.words)
            if len(things) == 1:
                return things[0]
        return read_setting(self.game.world, fact, type, True)

    def open_packet(self, packet: str, facts: dict[str, Value]) -> None:
        game = self.game
        players = [each for each in facts.values() if each in game.players] or game.players
        self._on_held_land([*facts.values()], players[0], lambda: self.match.apply(Open(packet, facts)))

    def read_changes(self, text: str) -> tuple[Change, ...]:
        """What follows `given` in a transcript."""
        typed = Typed(text)
        return read_changes(self.game.world, Line(Word("given", Span(typed, 0, 0)), words_of(typed)))

    def set(self, *changes: Change) -> None:
        for change in changes:
            if isinstance(change.value, int) and change.value < 0:
                self.confirm_negative(change)
        require_free_names(self.game.world, changes)
        self.match.apply(Give(changes) if self.game.stage is Stage.STAGING else Correct(changes))

    def set_to(self, targets: Sequence[Thing], attribute: Attribute, text: str) -> None:
        """The value is as someone has typed it."""
        typed = Typed(text)
        words = [word for word in words_of(typed) if word.sort != "mark"]
        setting = Setting(Word(attribute.word, Span(typed, 0, 0)), tuple(words), bool(attribute.type.pair))
        if not (words or attribute.type.depth):
            raise InputError("usage", "Write it as `NAME = VALUE`.")
        value = read_setting(self.game.world, setting, attribute.type, attribute.may_be_none)
        self.set(*(Change(target, attribute.word, value) for target in targets))

    def give_places(self, player: Thing, places: Sequence[Thing]) -> None:
        roles = self.game.book.roles
        values = [
            (each.word, value)
            for each, value in ((roles["owner"], player), (roles.get("strength"), 1))
            if isinstance(each, Attribute)
        ]
        self.set(*(Change(place, *value) for place in places for value in values))

    def draw(self, deck: Attribute, words: Sequence[Word]) -> None:
        """Takes cards out of a lasting deck. Each is given by its name, or by the number that it shows."""
        world = self.game.world
        left: list[Thing] = list(getattr(world.root, deck.slot))
        figure = self.figure_on(deck)
        if figure and all(word.number is not None for word in words):
            for word in words:
                card = next((each for each in left if getattr(each, figure.slot) == word.number), None)
                left.remove(card or _not_in_deck(word.text))
        else:
            for card in read_named(self.game, deck.type.name, words):
                left.remove(card if card in left else _not_in_deck(card.name))
        self.set(Change(world.root, deck.word, tuple(left)))

    def draw_from_any_deck(self, words: Sequence[Word]) -> None:
        """Each card leaves the first lasting deck that holds it."""
        decks = [each for each in self.facts.asked_for if each.form == "deck"]
        for word in words:
            for deck in decks:
                with suppress(InputError):
                    self.draw(deck, [word])
                    break
            else:
                _not_in_deck(word.text)

    def figure_on(self, deck: Attribute) -> Attribute | None:
        """The one number that a deck's cards show, if there is just one."""
        attributes = self.game.book.attributes.get(deck.type.name, {}).values()
        numbers = [each for each in attributes if each.type == NUMBER]
        return numbers[0] if len(numbers) == 1 else None


def begins_with_a_packet(path: Path) -> bool:
    """Whether a sealed packet opens as the saved campaign's next game begins, with the same players."""
    runner = Campaign.read(path).runner()
    sealed = [each.name for each in runner.game.sealed_packets if not each.opens_at_once]
    with suppress(RiskctlError):  # The next game tells what is wrong, if there is one.
        runner.under_way()
    return any(name in runner.game.opened for name in sealed)


def _not_in_deck(name: str) -> Thing:
    raise InputError("not_in_deck", "The deck has no `{name}` left.", name=name)


def _require_no_game_in_progress(campaign: Campaign) -> None:
    """One in which nobody has moved yet gives way."""
    saved = campaign.start
    if saved is None or saved.hidden.moves is None:
        return
    if has_moves(saved.hidden.moves):
        raise IllegalMove(
            "game_in_progress",
            "Game {number} is still in progress.",
            number=len(saved.history) + 1,
            advice=Sentence(
                "Play it to its end first. In `riskctl play`, `finish` makes this round the last."
            ),
        )
    campaign.go_back_to(saved.changed(moves=None))
