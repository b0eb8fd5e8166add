"""Checks a whole outline, rule by rule, and goes on after each problem to find them all."""

from collections.abc import Generator, Hashable
from contextlib import contextmanager
from itertools import chain
from typing import cast

from .. import terms as t
from ..amendments import STORED, AmendedRules
from ..rulebook import GAME, LIFETIMES, OVER, Rulebook, TooManyProblems
from ..step_order import Draft
from ..support import limits
from ..support.errors import InputError, Span, did_you_mean
from ..syntax import nodes as s
from ..terms import UNIVERSAL, Attribute, Parameter, Rule
from ..transcript import RESERVED_WORDS
from ..types import NOTHING, NUMBER, PLAYER, UNKNOWN, Type, blank
from .declarations import DeclarationChecker
from .dependencies import check_whole
from .expressions import BROKEN, ExpressionChecker, Names
from .guide import check_guide
from .reuse import Reuse, has_inferred_type, holding, words_in
from .scope import Scope
from .statements import StatementChecker, facts_of

_VERBS = ("action", "answer")


def check(amended: AmendedRules) -> Rulebook:
    """The checked rules. They may be run only if their `problems` are empty."""
    book = Rulebook(amended)
    checker = _Checker(book)
    try:
        checker.run()
    except TooManyProblems:
        pass
    except RecursionError:
        template = "These rules depend on one another too deeply to follow."
        advice = "Use fewer values within values."
        raise InputError("nested_too_deeply", template, at=checker.rule_at_hand(), advice=advice) from None
    book.problems = list({problem.key: problem for problem in book.problems}.values())
    return book


class _Checker(Names):
    def __init__(self, book: Rulebook) -> None:
        super().__init__(book)
        self.amended = book.amended
        self.declarations = DeclarationChecker(self)
        self.scopes: dict[Rule, Scope] = {}
        self.preparing: list[Rule] = []
        self.reuse: Reuse
        # By each rule that must be checked: the rules whose types it uses, and the words that are not in it.
        self.looked_up: dict[Rule, set[Hashable]] = {}
        self.finishing: Rule | None = None

    def run(self) -> None:
        self._declare_things()
        self.reuse = Reuse(self.book)
        self._declare_rules()
        self.looked_up = {
            rule: set() for rule in self.book.every_rule() if rule.draft not in self.reuse.found
        }
        for rule in self.looked_up:
            self._prepare(rule)
        answers: dict[Rule, list[Rule]] = {}
        for rule in self.book.every_rule():
            if rule in self.looked_up:
                self.finishing, start = rule, len(self.book.answers)
                self._finish(rule, self.scopes[rule])
                answers[rule] = self.book.answers[start:]
                for number, answer in enumerate(answers[rule]):
                    answer.key = *rule.key, str(number)
            else:
                self.book.answers += self.reuse.found[rule.draft].answers
        self.finishing = None
        self._check_facts()
        check_whole(self.book, [*answers, *chain(*answers.values())])
        if not self.book.problems:
            self.reuse.keep((rule, answers[rule], self.looked_up[rule]) for rule in answers)
            check_guide(self.book, self.reuse)

    def rule_at_hand(self) -> Span | None:
        """The rule that was being prepared, or else the last one declared."""
        rules = self.preparing[:1] or [*self.book.rules.values()][-1:]
        return rules[0].span if rules else None

    @contextmanager
    def _reporting(self) -> Generator[None]:
        try:
            yield
        except InputError as failure:
            self.book.report(failure)

    def _declare_things(self) -> None:
        things = [(each, origin) for each, origin in self.amended.contents if isinstance(each, s.Things)]
        for declared, origin in sorted(things, key=lambda pair: not pair[0].new_kind):
            with self._reporting():
                self.declarations.declare(declared, origin)
        self.book.things["phase"] = {phase.name: phase.origin for phase in self.amended.phases} | {OVER: None}
        self.book.things["packet"] = dict.fromkeys(self.amended.packets)

    def _declare_rules(self) -> None:
        stored = 0
        for draft in self.amended.rules.values():
            if draft.form not in STORED:
                self.book.rules[draft.name] = self._rule(draft)
                continue
            with self._reporting():
                name, holder = draft.declared.name, draft.declared.holder
                kind = self.declarations.kind(holder) if holder else GAME
                if holder and name.text in UNIVERSAL:
                    template = "Every thing already has `{name}`."
                    raise InputError("built_in_attribute", template, name=name.text, at=name.span)
                stored += len(self.book.things.get(kind, ()))
                if stored > limits.STORED_VALUES:
                    raise InputError(
                        "too_many_attributes",
                        "All things together have at most {limit:,} attributes.",
                        limit=limits.STORED_VALUES,
                        at=name.span,
                    )
                self.book.attributes.setdefault(kind, {})[name.text] = cast("Attribute", self._rule(draft))
        self.book.phases = [self._rule(draft) for draft in self.amended.phases]
        self.book.openings = {name: self._rule(draft) for name, draft in self.amended.openings.items()}
        for name, opening in self.book.openings.items():
            opening.key = "opening", name

    def _rule(self, draft: Draft) -> Rule:
        if found := self.reuse.found.get(draft):
            return found.rule
        if draft.form in STORED:
            name, holder = draft.declared.name, draft.declared.holder
            return Attribute(holder.text if holder else GAME, name.text, draft)
        return Rule(draft.form, draft.name, draft)

    def _check_facts(self) -> None:
        """Most facts are the rule set's own, and they hold for as long as their words mean the same."""
        book, declarations = self.book, self.declarations
        own = [each for each, origin in self.amended.contents if not (origin or isinstance(each, s.Role))]
        kept = self.reuse.facts(own)
        if known := kept.value:  # Another thread may fill it in meanwhile.
            declarations.facts_told, facts = known
            book.facts = {key: dict(told) for key, told in facts.items()}
        for declared, origin in self.amended.contents:
            if not origin and (isinstance(declared, s.Role) or not known):
                self._tell(declared)
        if not (book.problems or known):
            kept.value = declarations.facts_told, {key: dict(told) for key, told in book.facts.items()}
        for declared, origin in self.amended.contents:
            if origin:
                self._tell(declared)

    def _tell(self, declared: s.Things | s.Given | s.Borders | s.Role) -> None:
        match declared:
            case s.Things(kind, rows):
                for row in rows if kind.text in self.book.things else ():
                    with self._reporting():
                        self.declarations.tell(row, kind.text)
            case s.Given(row):
                with self._reporting():
                    self.declarations.tell(row, None)
            case s.Borders(borders):
                for border in borders:
                    with self._reporting():
                        self.declarations.border(border)
            case s.Role():
                with self._reporting():
                    self.declarations.role(declared)

    def _note(self, *used: Hashable) -> None:
        """What an answer uses counts for the rule that asks."""
        if user := next((each for each in reversed(self.preparing) if each.form != "answer"), self.finishing):
            self.looked_up[user].update(used)

    def holding(self, holder: str, kind: str) -> list[Attribute]:
        attributes = self.book.attributes.get(holder, {}).values()
        inferred = (each for each in attributes if each.draft and has_inferred_type(each.draft))
        self._note(holding(kind), holding(None), *inferred)
        return super().holding(holder, kind)

    def ready(self, rule: Rule, used_at: Span) -> None:
        if rule in self.preparing:
            circle = " -> ".join(each.name for each in [*self.preparing[self.preparing.index(rule) :], rule])
            raise InputError(
                "circular_rule", "`{rule}` depends on itself.", rule=rule.name, at=used_at, advice=circle
            )
        self._note(rule)
        self._prepare(rule)

    def _prepare(self, rule: Rule, scope: Scope | None = None) -> None:
        """Works out a rule's parameters and type, which is all that its callers need."""
        if rule in self.scopes or rule.draft is None or rule.draft in self.reuse.found:
            return
        self.preparing.append(rule)
        scope = scope or Scope()
        with self._reporting():
            self._parameters(rule, rule.draft, scope)
        with self._reporting():
            if isinstance(rule, Attribute):
                self._stored(rule, rule.draft, scope)
            if rule.form in ("value", *STORED):
                self._type(rule, rule.draft, scope)
        self.preparing.pop()
        self.scopes[rule] = scope

    def _parameters(self, rule: Rule, draft: Draft, scope: Scope) -> None:
        if rule.form in _VERBS:
            # Within an answer, `actor` stays the player whose action asked.
            rule.actor = (
                scope.bind("actor", PLAYER, fixed=True) if rule.form == "action" else t.Local("", PLAYER)
            )
        if rule in self.book.openings.values():
            rule.parameters = [Parameter(scope.bind(*fact)) for fact in self._facts(draft.origin or "")]
        if len(draft.parameters) > limits.PARAMETERS:
            self.book.report(
                InputError(
                    "too_many_parameters",
                    "A rule has at most {limit} parameters.",
                    limit=limits.PARAMETERS,
                    at=rule.span,
                )
            )
            raise TooManyProblems
        for written in draft.parameters:
            type, default = UNKNOWN, written.default and BROKEN
            with self._reporting():
                type = self._parameter_type(rule, written, scope)
                before = ExpressionChecker(self, scope.before_steps(len(scope.locals)))
                default = written.default and before.typed(written.default, type)
                if isinstance(default, t.Constant) and default.value is None:
                    advice = "Make a second action without it, or `ask` for it in a step."
                    template = "A move cannot leave a parameter as none."
                    raise InputError("default_is_none", template, at=written.name.span, advice=advice)
                if default is None and any(parameter.default for parameter in rule.parameters):
                    raise InputError(
                        "defaults_not_last", "Parameters with a default come last.", at=written.name.span
                    )
                if any(local.name == written.name.text for local in rule.locals):
                    raise InputError(
                        "repeated_parameter",
                        "`{rule}` already has a `{name}`.",
                        rule=rule.name,
                        name=written.name.text,
                        at=written.name.span,
                    )
            rule.parameters.append(Parameter(scope.bind(written.name.text, type), default))
        if rule.form in _VERBS and rule.name in RESERVED_WORDS:
            template = "`{rule}` is a word of transcripts, so no move can have it."
            raise InputError("reserved_word", template, rule=rule.name, at=rule.span)

    def _parameter_type(self, rule: Rule, written: s.Parameter, scope: Scope) -> Type:
        span = written.name.span
        if rule.form not in _VERBS and (written.domain or written.default):
            template = "Only an action or an answer has ranges and defaults."
            raise InputError("range_outside_move", template, at=span, advice="Write `name: TYPE`.")
        if written.type:
            type = self.type(written.type)
        else:
            assert written.domain
            before = ExpressionChecker(self, scope.before_steps(len(scope.locals)))
            type = before.loop(s.Loop(written.name, written.domain, None)).local.type
        if rule.form in _VERBS and (type.depth > 1 or type.name == NOTHING.name):
            template = "A move's argument is one value, or a plain list of values."
            advice = "For a list, write it like `cards in subsets(actor.hand, 3)`."
            raise InputError("list_parameter", template, at=span, advice=advice)
        if rule.form == "always" and not type.is_thing:
            template = "An `always` speaks of every thing of a kind, so this must be a kind."
            raise InputError("invariant_needs_kind", template, at=span)
        return type

    def _facts(self, packet: str) -> list[tuple[str, Type]]:
        """The names that every event on which a packet opens can hand to its `on opening`."""
        offers: list[list[tuple[str, Type]]] = []
        for opens in self.amended.packets[packet].opens:
            event = (
                self.book.rules.get(opens.event.names[0].text)
                if opens.event and not opens.event.prefix
                else None
            )
            self._note(*words_in(opens.event))
            if event:
                self.ready(event, opens.span)
            offers.append([(local.name, local.type) for local in facts_of(event)] if event else [])
        return [fact for first in offers[:1] for fact in first if all(fact in offer for offer in offers)]

    def _stored(self, attribute: Attribute, draft: Draft, scope: Scope) -> None:
        lifetime = draft.declared.lifetime
        attribute.actor = t.Local("viewer", PLAYER)
        if attribute.holder != GAME:
            attribute.parameters = [Parameter(scope.bind("it", Type(attribute.holder), fixed=True))]
        attribute.lifetime = lifetime.text if lifetime else "game"
        if lifetime and lifetime.text not in LIFETIMES:
            advice = did_you_mean(lifetime.text, LIFETIMES)
            template = "Something lasts for the turn, round, game or campaign."
            raise InputError("bad_lifetime", template, at=lifetime.span, advice=advice)

    def _type(self, rule: Rule, draft: Draft, scope: Scope) -> None:
        declared = draft.declared
        if declared.type:
            rule.type = self.type(declared.type)
        elif declared.start:
            rule.type = ExpressionChecker(self, scope).term(declared.start).type
        else:
            rule.type = NUMBER
        if rule.type.name == NOTHING.name:
            rule.type = UNKNOWN
            template = "What will `{rule}` hold?"
            advice = "Put `: TYPE` before the `=`."
            raise InputError("missing_type", template, rule=rule.name, at=rule.span, advice=advice)
        if rule.form == "deck" and not rule.type.item.is_thing:
            raise InputError("bad_deck", "A deck holds things of a kind.", at=declared.span)

    def _finish(self, rule: Rule, scope: Scope) -> None:
        draft = rule.draft
        assert draft
        with self._reporting():
            if isinstance(rule, Attribute) and rule.type.pair:
                rule.first_entry = self._first_entry(rule.type.entry, draft.start, scope)
            elif rule.form in STORED and isinstance(draft.start, s.Literal) and draft.start.value is None:
                rule.start = t.Constant(None, NOTHING)
            elif draft.start:
                rule.start = ExpressionChecker(self, scope).typed(draft.start, rule.type)
            elif rule.form == "deck":
                rule.start = t.Every(rule.type.name)
        if rule.form in ("value", *STORED):
            rule.result = scope.bind("result", rule.type.entry, fixed=True)
        StatementChecker(self, rule, scope, self._answer).steps(draft.steps)

    def _first_entry(self, type: Type, written: s.Expression | None, scope: Scope) -> object:
        if written is None:
            return blank(type)
        start = ExpressionChecker(self, scope).typed(written, type)
        if not isinstance(start, t.Constant):
            template = "What is kept `for each` starts as a plain number, flag or text."
            raise InputError("bad_table", template, at=written.span, advice="Work it out in `on game_start`.")
        return start.value

    def _answer(self, declared: s.Rule, scope: Scope) -> Rule:
        rule = Rule("answer", declared.name.text, self.amended.answers[declared.span])
        with scope.inner():
            self._prepare(rule, scope)
            self._finish(rule, scope)
        self.book.answers.append(rule)
        return rule
