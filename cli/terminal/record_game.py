"""`riskctl campaign record`: asks what happened on the real board, or takes it from flags."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from ...dsl.packets import Packet
from ...dsl.support.errors import InputError, RiskctlError, did_you_mean
from ...dsl.support.messages import Message, Sentence
from ...dsl.terms import Local
from ...dsl.transcript import Typed, Word, spell, words_of
from ...engine.campaign import Campaign
from ...engine.game.commands import Change, move_line
from ...engine.game.effects import facts_needed
from ...engine.game.notation import typed_as, verbs
from ...engine.machine.things import Value
from ...engine.table.errors import without_spoilers
from ...engine.table.lobby import Setup
from ...engine.table.next_move import default_line
from ...engine.table.real_board import RealBoardGame, begins_with_a_packet
from ...engine.table.real_board_questions import questions_about_play
from ...engine.views.view import View
from ..output import shell_word
from .ask_players import confirm_people
from .keyboard import Keyboard, Prompt
from .screen import Screen, worded
from .show_events import show_item, show_packet
from .standard_input import open_keyboard
from .status import move_grid

_READ_OUT = ("sentence", "score", "notice", "problems")


class Results(NamedTuple):
    """What the flags tell. With `standings`, nothing is asked that can be left out."""

    standings: str
    packets: Sequence[str]
    cards: Sequence[str]
    changes: Sequence[str]
    choices: Sequence[str]


def record(path: Path, setup: Setup, results: Results) -> None:
    screen = Screen(is_live=sys.stdin.isatty() and sys.stdout.isatty())
    with (
        open_keyboard(screen, skips_empty_lines=False) as keyboard,
        Campaign.open(path, create_if_missing=True) as campaign,
    ):
        screen.report(campaign.take_warnings())
        before, board = campaign.start, None
        try:
            board = RealBoardGame(campaign, setup)
            interview = _Interview(board, keyboard, results)
            interview.run()
        except (EOFError, KeyboardInterrupt):
            raise RiskctlError("not_recorded", "Stopped. Nothing has been recorded.") from None
        except RiskctlError as failure:
            problems = without_spoilers(failure, board and board.game)
            failure.problems = [each._replace(span=None) for each in problems]
            raise failure.noting(Sentence("Nothing has been recorded.")) from None
        backup = campaign.keep_a_copy(before) if before else None
        campaign.save()
        screen.report([*board.runner.warnings, *campaign.take_warnings()])
        interview.read_out()
        interview.hand_over_messages()
        screen.say(
            Sentence("Game {number} is recorded in {path}", number=board.game["game_number"], path=path)
        )
        if backup:
            screen.say(Sentence("The campaign as it was is kept in `{backup}`.", backup=backup))
    if begins_with_a_packet(path):
        template = (
            "A packet opens as the next game begins. To read it first, start `{command}`, and then quit."
        )
        screen.say(Sentence(template, command=f"riskctl play --campaign {shell_word(str(path))}"), "bold")


class _Interview:
    def __init__(self, board: RealBoardGame, keyboard: Keyboard, results: Results) -> None:
        self.board = board
        self.game = board.game
        self.keyboard = keyboard
        self.screen = keyboard.screen
        self.results = results
        board.confirm_negative = self._confirm_negative
        self.asks = not results.standings
        self._choices = [line for text in results.choices if (line := Typed(text).line())]
        self._packets: dict[Packet, list[Word]] = {}  # Those whose label was met, with any facts given.
        self._start = self._shown = board.feed.last_number

    def run(self) -> None:
        board, results = self.board, self.results
        self._note_packets(words_of(Typed(" ".join(results.packets))))
        if self.asks:
            self._ask(
                Sentence("Who played game {number}?", number=self.game["game_number"] + 1),
                self._seat,
                Sentence("Type the names from the winner to the last, such as `Alice, Bob, Carol`."),
                offers=[*map(spell, board.lobby.known_people())],
                is_needed=True,
            )
        else:
            self._seat(results.standings)
        self._make_choices(questions_only=True)
        board.begin()
        self._make_choices()
        self._open_packets()
        self._enter_changes()
        board.finish()
        self._make_choices(questions_only=True)
        for packet in list(self._packets):
            self._open(packet)
        self._make_choices()
        if self._choices:
            line = self._choices[0]
            known = verbs(self.game)
            template = "There was no moment for `{move}` in this game."
            advice = "" if line.verb.key in known else did_you_mean(line.verb.key, known)
            raise InputError("unused_choice", template, move=line.span.text, advice=advice)

    def _seat(self, names: str) -> None:
        lobby = self.board.lobby
        self.board.seat(confirm_people(self.keyboard, lobby, lobby.checked(lobby.read_names(Typed(names)))))

    # Asking and telling

    def _ask(
        self,
        question: str,
        take: Callable[[str], object],
        tip: str = "",
        offers: Iterable[str] = (),
        is_needed: bool = False,
    ) -> bool:
        """Asks until `take` accepts the answer. Says whether there was one: Enter gives none."""
        self._tell_so_far()
        self.screen.say(question, "bold")
        words = list(offers)
        while True:
            try:
                text = self.keyboard.read(
                    Prompt(Text("> "), worded(tip, "dim"), lambda _: words)
                ).text.strip()
            except EOFError:
                if self.screen.is_live or is_needed:
                    raise
                return False
            if not text and not is_needed:
                return False
            self.screen.say(f"> {text}")
            try:
                take(text)
                return True
            except RiskctlError as failure:
                if not self.screen.is_live:  # The lines after this one would answer the wrong questions.
                    raise
                self.screen.report(without_spoilers(failure, self.game))

    def _tell_so_far(self) -> None:
        """Without questions, nothing is read out until all has held, so that a mistake spoils no packet."""
        self.board.collect_news()
        if self.asks:
            self.read_out()

    def read_out(self) -> None:
        feed = self.board.feed
        self.board.collect_news()
        for item in feed.read(None, self._shown, is_host=True):
            if item.kind == "packet":
                show_packet(
                    self.keyboard, item.data, Sentence("`riskctl rules --campaign FILE` has every detail.")
                )
            elif item.kind in _READ_OUT:
                show_item(self.game, self.keyboard, item)
        self._shown = feed.last_number

    def hand_over_messages(self) -> None:
        """What the rules have told to some players only. It cannot be read later."""
        feed, screen = self.board.feed, self.screen
        public = {item.number for item in feed.read(None, self._start)}
        for player in self.game.players:
            if messages := [
                each.text for each in feed.read(player, self._start) if each.number not in public
            ]:
                if not screen.is_live:
                    template = "There is a message for {player} alone. Only a terminal shows it."
                    screen.say(Sentence(template, player=player.name))
                    continue
                self.keyboard.pause(Sentence("Enter shows a message for {player} alone.", player=player.name))
                with screen.privately():
                    screen.explain(messages)
                    self.keyboard.pause("Enter hides this.")

    # Choices

    def _make_choices(self, questions_only: bool = False) -> None:
        board, game = self.board, self.game
        while (game.question or not questions_only) and board.needs_a_choice():
            if questions_only and not game.question:
                return
            if line := next(filter(board.is_for_now, self._choices), None):
                self._choices.remove(line)
                board.choose(line)
            elif not self._ask_for_choice() and (guess := board.decline()):
                template = "No answer was given for {player}, so a bot chose `{answer}`."
                assert guess.player
                board.feed.add(
                    "notice", Sentence(template, player=guess.player.name, answer=move_line(guess))
                )
            board.collect_news()

    def _ask_for_choice(self) -> bool:
        game = self.game
        question, player = game.question, game.mover
        assert player
        if not (self.asks or (self.screen.is_live and question and not question.default)):
            return False
        self.read_out()
        if question is None and (phase := game.flow.phase()) and phase.sentence:
            self.screen.say(phase.sentence)
        rules = [verb.rule for verb, _ in game.open_verbs() if not verb.rule.repealed]
        self.screen.show(move_grid([(typed_as(game.book, rule), rule.sentence) for rule in rules]))
        if question is None:
            words = Sentence("What did {player} choose?", player=player.name)
            tip = Sentence("Enter: nothing.")
        else:
            words = Sentence(
                "{question} What did {player} answer?",
                question=View(game, player).prompt(question),
                player=player.name,
            )
            default = default_line(game)
            tip = (
                Sentence("Enter: `{answer}`.", answer=default)
                if default
                else Sentence("Enter lets a bot choose.")
            )
        return self._ask(words.strip(), self._choose, tip, [rule.name for rule in rules])

    def _choose(self, text: str) -> None:
        if line := Typed(text).line():
            self.board.choose(line)

    # Packets

    def _note_packets(self, words: Sequence[Word]) -> None:
        """Each number may be followed by facts about how its label was met."""
        noted: dict[Packet, list[Word]] = {}
        facts: list[Word] | None = None
        for word in words:
            if facts is None or (word.number is not None and not (facts and facts[-1].is_mark("="))):
                facts = noted.setdefault(self.board.packet(word), [])
                self._require(self.board.packet(word).name not in self.game.opened, word.text)
            else:
                facts.append(word)
        self._packets |= noted

    def _require(self, is_sealed: bool, number: object) -> None:
        if not is_sealed:
            raise InputError(
                "packet_not_sealed", "Packet {number} is not waiting to be opened.", number=number
            )

    def _open_packets(self) -> None:
        """An open packet may bring more labels into sight. Those about the game's end wait for it."""
        board, seen = self.board, set[int]()
        while fresh := {number: each for number, each in board.labels().items() if number not in seen}:
            seen |= fresh.keys()
            labels = {number: each.label for number, each in fresh.items() if each.label}
            if self.asks and labels:
                self._tell_so_far()
                for number, label in labels.items():
                    self.screen.say(f"  {number}. {label}")
                self._ask(
                    Sentence("Which of these labels were met?"),
                    lambda text: self._note_packets(words_of(Typed(text))),
                    Sentence("Type their numbers. Enter: none."),
                )
            for packet in fresh.values():
                if packet in self._packets and board.facts.opens_in_play(packet.name):
                    self._open(packet)

    def _open(self, packet: Packet) -> None:
        game, given = self.game, self._packets.pop(packet)
        if packet.name in game.opened:  # The rules have opened it by themselves.
            return
        number = list(game.box.packets).index(packet.name) + 1
        self._require(packet in game.sealed_packets, number)
        needed = facts_needed(game.flow, packet.name)
        facts = self.board.read_facts(needed, given)
        for local in needed:
            if local.name not in facts:
                self._ask_for_fact(number, local, facts)
        self.board.open_packet(packet.name, facts)
        self.board.collect_news()
        self._make_choices(questions_only=True)

    def _ask_for_fact(self, number: int, local: Local, facts: dict[str, Value]) -> None:
        kind = local.type.name.replace("_", " ")
        if not (self.asks or self.screen.is_live):
            template = "Packet {number} needs to know which {kind} met its label."
            advice = Sentence(
                "Write `--open {number} {fact}`.",
                number=number,
                fact=f"{local.name}={local.type.name.upper()}",
            )
            raise InputError("packet_needs_facts", template, number=number, kind=kind, advice=advice)
        self._ask(
            Sentence("Which {kind} met label {number}?", kind=kind, number=number),
            lambda text: facts.update(self.board.read_facts([local], words_of(Typed(text)))),
            Sentence("The rules call it `{name}`.", name=local.name),
            self.game.world.things.get(local.type.name, ()),
            is_needed=True,
        )

    # What was drawn, spent or changed

    def _confirm_negative(self, change: Change) -> None:
        """A count below zero is nearly always a slip."""
        template = "`{name}` would be {value}, which is below zero."
        words = Sentence(template, name=change.attribute, value=change.value)
        if not (
            self.screen.is_live and self.keyboard.confirm(Sentence("{words} Is that right?", words=words))
        ):
            advice = Sentence(
                "If that is right, enter it at a terminal, which asks. Or use `correct` afterwards."
            )
            raise InputError.saying(Message.of("negative_count", words), None, advice)

    def _enter_changes(self) -> None:
        board = self.board
        if cards := words_of(Typed(" ".join(self.results.cards))):
            board.draw_from_any_deck(cards)
        for changes in self.results.changes:
            board.set(*board.read_changes(changes))
        for question in questions_about_play(board) if self.asks else ():
            while self._ask(question.words, question.take, question.tip) and question.repeats:
                pass
