"""The rules in brief, for players. It picks among the rule files' own sentences, so it works for any box.

A rule's sentence is trusted to cover its own steps. What it cannot cover is told beside it: steps that were
added from elsewhere, steps that score or win, and the figures in force.
"""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.step_order import DraftStep
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.support.text import title
from ...dsl.terms import Attribute, Rule
from ...dsl.types import FLAG, NUMBER
from .document import ITEM, Block, authored, noun
from .known_rules import KnownRules
from .phrases import Phrases

_STAGES = {
    "turn": Sentence("Your turn"),
    "setup": Sentence("Setting up"),
    "ending": Sentence("After the game"),
}
# The events that every game has, whose own sentences are for authors.
_MOMENTS = {
    "game_start": Sentence("As the set-up begins"),
    "setup_end": Sentence("After the set-up"),
    "round_start": Sentence("Before each round"),
    "turn_start": Sentence("Before each turn"),
    "turn_end": Sentence("After each turn"),
    "round_end": Sentence("After each round"),
    "game_end": Sentence("When the game ends"),
}


class Summary:
    def __init__(self, rules: KnownRules) -> None:
        self.rules = rules
        self.told: set[Rule] = set(rules.for_bots)

    def sections(self) -> Iterator[Block]:
        victory = self.rules.book.rules["victory_check"]
        yield Block(Sentence("Winning"), joined([*self._notable_steps(victory)]), [*self._values(victory)])
        for stage, heading in _STAGES.items():
            phases = self.rules.phases(stage)
            for number, phase in enumerate(phases, 1):
                name = joined(
                    [Sentence("{number}.", number=number) if len(phases) > 1 else "", _label(phase)]
                )
                items = [*self._values(phase), *map(self.item, self._moves(phase))]
                text = joined([authored(phase.sentence), *self._notable_steps(phase)])
                yield Block(Sentence("{label}: {text}", label=heading, text=name), text, items)
        events = self.rules.book.of_form("event")
        played = [self.item(each) for each in events if each.name not in (*_MOMENTS, victory.name)]
        yield Block(Sentence("What else happens"), under=[item for item in played if item.under])
        moments = [
            self.item(self.rules.book.rules[name])._replace(label=label, text="")
            for name, label in _MOMENTS.items()
        ]
        yield Block(Sentence("From start to end"), under=[item for item in moments if item.under])

    def _moves(self, phase: Rule) -> list[Rule]:
        """The contest comes first, and giving up last."""
        book = self.rules.book
        names = [
            each.name for each in self.rules.next_game.world.machine.program.actions_by_phase[phase.name]
        ]
        moves = [rule for rule in book.of_form("action") if rule.name in names]
        contest, concession = book.roles.get("contest"), book.roles.get("concession")
        return sorted(moves, key=lambda move: (move is not contest, move is concession))

    def item(self, rule: Rule) -> Block:
        item = Block(_label(rule), authored(rule.sentence))
        if rule in self.told:
            return item
        self.told.add(rule)
        values = [joined([each.text, *(detail.text for detail in each.under)]) for each in self._values(rule)]
        return item._replace(under=_items([*self._notable_steps(rule), *values]))

    def _values(self, rule: Rule) -> Iterator[Block]:
        """The values behind a rule that state a figure or a rule, and do not only name something."""
        waiting = [*t.walk([rule.parameters, *self._steps(rule).values()])]
        for part in waiting:
            if isinstance(part, t.Ask):
                waiting += t.walk([answer.parameters for answer in part.answers])
            elif isinstance(part, t.Compute) and part.rule not in self.told:
                self.told.add(value := part.rule)
                waiting += t.walk([value.start, *self._steps(value).values()])
                if item := self._value(value):
                    yield item

    def _value(self, value: Rule) -> Block | None:
        steps = self._steps(value)
        details = [self._told(step, parts) for step, parts in steps.items() if step.sentence]
        figures = self._figures([value.start, *(parts for step, parts in steps.items() if not step.sentence)])
        reason, start = self.rules.reason_for_start(value), ""
        if isinstance(value.start, t.Constant) and value.type == NUMBER and value.start.value:
            start = Sentence("It is {value}.", value=self.rules.in_words(value.start.value))
        is_a_test = value.type == FLAG and value.sentence
        if not (details or figures or reason or start or is_a_test):
            return None
        # A packet that replaces a value may have made its first sentence untrue.
        is_stale = value.draft and value.draft.amended_by
        if is_stale and not reason and not start and value.start:
            reason = Sentence("It is {value}.", value=Phrases(self.rules, value).whether(value.start))
        sentence = (
            joined([_label(value), ":"], "") if is_stale or not value.sentence else authored(value.sentence)
        )
        return Block(_label(value), joined([sentence, reason, start, figures]), _items(details))

    def _steps(self, rule: Rule) -> dict[DraftStep, list[object]]:
        """Each step that is in force, with its conditions and statements."""
        steps: dict[DraftStep, list[object]] = {}
        for clause in rule.clauses_of("require", "until"):
            steps.setdefault(clause.site.step, []).extend([clause.when, clause.value])
        for site, body in rule.steps:
            steps.setdefault(site.step, []).append(body)
        return steps

    def _notable_steps(self, rule: Rule) -> Iterator[str]:
        assert rule.draft
        own = rule.draft.declared.span
        refusals = {each.site.step: each.message for each in rule.clauses_of("require")}
        for step, parts in self._steps(rule).items():
            is_added = step.span.source is not own.source or not own.start <= step.span.start < own.end
            if step.sentence and (is_added or self._figures(parts) or self._decides(parts)):
                yield self._told(step, parts)
            elif is_added and isinstance(refusal := refusals.get(step), t.Constant):
                yield authored(str(refusal.value))

    def _decides(self, parts: list[object]) -> bool:
        """Whether a step scores points or ends the game."""
        scoring = self.rules.book.roles.get("scoring")
        return any(
            (isinstance(part, t.Run) and part.rule is scoring)
            or (isinstance(part, t.Apply) and part.function == "end_game")
            for part in t.walk(parts)
        )

    def _told(self, step: DraftStep, parts: list[object]) -> str:
        return joined([authored(step.sentence), self._figures(parts)])

    def _figures(self, parts: object) -> str:
        read = dict.fromkeys(part.attribute for part in t.walk(parts) if isinstance(part, t.Read))
        figures = [
            Sentence("{label}: {text}", label=noun(each.word), text=self._figure(each, each.start))
            for each in read
            if each.form == "setting" and each.start
        ]
        return joined(["(", with_commas(figures), ")"], "") if figures else ""

    def _figure(self, setting: Attribute, start: t.Term) -> str:
        """One that depends on the table is given as its formula."""
        return self.rules.setting(setting) or Phrases(self.rules, setting).say(start)


def _items(texts: list[str]) -> list[Block]:
    return [Block(text=text, bullet=ITEM) for text in texts]


def _label(rule: Rule) -> str:
    return authored(title(rule.name))
