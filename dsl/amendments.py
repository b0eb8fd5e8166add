"""Folds the base rules and the opened packets into one outline, amendment by amendment."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath

from .packets import Packet
from .step_order import GUIDE, Draft, DraftStep, answers_in, draft, insert
from .support import limits
from .support.cache import Recent, Slot
from .support.errors import InputError, Problem, Span, did_you_mean
from .support.messages import Message
from .support.text import listing, name_key, with_article
from .syntax import nodes as s
from .syntax.parser import parse

PRELUDE = Path(__file__).with_name("prelude.rules")
STAGES = ("setup", "turn", "ending")
OPENING = "opening"
ANY_ACTION = "any_action"
STORED = ("attribute", "setting", "deck")


@cache
def prelude() -> tuple[s.Declaration, ...]:
    return parse(str(PRELUDE), PRELUDE.read_text(encoding="utf-8")).declarations


@cache
def _recorded_standings() -> DraftStep:
    amendments = (each for each in prelude() if isinstance(each, s.Amendment))
    amendment = next(each for each in amendments if each.path.names[0].text == "standings")
    return draft(s.Rule("value", amendment.path.names[0], amendment.span, amendment.body), None).steps[-1]


def _declared(rule: s.Rule, origin: str | None) -> Draft:
    return _drafts.get(rule.span, rule.name.span, origin, make=lambda: draft(rule, origin))


# A draft never changes once it is made. Rule sets that amend a rule in the same way share the result.
_drafts: Recent[Draft] = Recent(4_000)
_layered: Recent[dict[str, object]] = Recent(200)  # The fields of an `AmendedRules`, by its layers so far.


class AmendedRules:
    """The rules in force, still as syntax."""

    def __init__(
        self, base: Sequence[s.Declaration], packets: Sequence[Packet], opened: Sequence[str]
    ) -> None:
        self.contents: list[tuple[s.Things | s.Given | s.Borders | s.Role, str | None]] = []
        self.rules: dict[str, Draft] = {}
        self.phases: list[Draft] = []
        self.guide: list[Draft] = []  # Its sections.
        self.answers: dict[Span, Draft] = {}
        self.openings: dict[str, Draft] = {}
        self.repealed_verbs: dict[str, str] = {}
        self.problems: list[Problem] = []
        self.conflicts: list[Problem] = []
        self._lines = 0
        self._on_any_action: list[tuple[s.Amendment, str | None]] = []
        fields = [*vars(self)]
        self.packets = {packet.name: packet for packet in packets}
        self.opened = tuple(opened)
        self.repealed_packets = self._repealed_packets()

        layers: list[tuple[Sequence[s.Declaration], str | None]] = [(prelude(), None), (base, None)]
        layers += [(self.packets[name].outside + self.packets[name].inside, name) for name in opened]
        self._layers(layers, fields)
        for packet in packets:
            if self.is_sealed(packet):
                self._layer(packet.outside, packet.name)
                self._arm(packet)
        self._keep_recorded_standings_last()

    def _layers(self, layers: list[tuple[Sequence[s.Declaration], str | None]], fields: list[str]) -> None:
        """Goes on from the most layers that an earlier rule set has left."""
        slots: list[Slot[dict[str, object]]] = []
        for declarations, origin in layers:
            repeals = (
                each for each in declarations if type(each) is s.Amendment and each.path.prefix == "packet"
            )
            box = origin and (*self.repealed_packets.items(),), any(repeals) and (*self.packets,)
            slots.append(_layered.slot(*slots[-1:], origin, box, *(each.span for each in declarations)))
        done = max((count for count, slot in enumerate(slots, 1) if slot.value), default=0)
        vars(self).update({field: copy(value) for field, value in (slots[done - 1].value or {}).items()})
        for layer, slot in zip(layers[done:], slots[done:], strict=True):
            self._layer(*layer)
            slot.value = {field: copy(getattr(self, field)) for field in fields}

    def _keep_recorded_standings_last(self) -> None:
        """The standings of a game on a real board are a fact, so no rule may come after them."""
        usual = _recorded_standings()
        with self._editing(self.rules["standings"], "recorded") as rule:
            own = [step for step in rule.steps if (step.name, step.origin) == (usual.name, None)]
            rule.steps = [*(step for step in rule.steps if step not in own), *(own or [usual])]

    @contextmanager
    def _editing(self, rule: Draft, *cause: object) -> Generator[Draft]:
        """Gives a copy to change, which then takes the rule's place. The change must follow from `cause`."""
        edited = replace(rule, steps=[*rule.steps])
        try:
            yield edited
        finally:
            edited = _drafts.get(rule, *cause, make=lambda: edited)
            if row := {"phase": self.phases, GUIDE: self.guide}.get(rule.form):
                row[row.index(rule)] = edited
            elif rule.form == "answer":
                self.answers[rule.declared.span] = edited
            elif rule.origin and self.openings.get(rule.origin) is rule:
                self.openings[rule.origin] = edited
            else:
                self.rules[rule.name] = edited

    def is_sealed(self, packet: Packet) -> bool:
        """Whether a packet is waiting to open, unless play has destroyed it.

        One that needs a sealed one is not in sight yet.
        """
        in_sight = all(needed.text in self.opened for needed in packet.needs)
        return in_sight and packet.name not in self.opened and packet.name not in self.repealed_packets

    def find(self, path: s.Path) -> tuple[list[Draft], tuple[s.Name, ...]]:
        """The rules that a path starts with (several answers may share a verb), and the rest of it."""
        head, rest = path.names[0], path.names[1:]
        if self._is_any_action(path):
            return [rule for rule in self.rules.values() if rule.form == "action" and not rule.repealed], ()
        guide = self.guide if head.text == GUIDE and rest else ()
        if sections := [each for each in guide if each.name == rest[0].text]:
            return sections, rest[1:]
        if path.prefix is None and rest and (held := self.rules.get(f"{head.text}.{rest[0].text}")):
            return [held], rest[1:]
        if path.prefix is None and head.text in self.rules:
            return [self.rules[head.text]], rest
        phases = [phase for phase in self.phases if phase.name == head.text]
        answers = [answer for answer in self.answers.values() if answer.name == head.text]
        if found := phases if path.prefix else answers or phases:
            return found, rest
        known = [phase.name for phase in self.phases]
        if not path.prefix:
            known += [*self.rules, *(answer.name for answer in self.answers.values())]
            known += [f"{GUIDE}.{each.name}" for each in self.guide]
        is_kind = any(name.startswith(f"{head.text}.") for name in known)
        wanted = ".".join(name.text for name in path.names[: 1 + is_kind])
        drafts = (*self.rules.values(), *self.phases)
        steps = [f"`{rule.name}.{wanted}`" for rule in drafts for step in rule.steps if step.name == wanted]
        advice = did_you_mean(wanted.replace("begin", "starts"), known, "`riskctl rules` lists them all.")
        raise InputError(
            "unknown_rule",
            "There is no {kind} `{name}`.",
            kind=path.prefix or "rule",
            name=wanted,
            at=path.span,
            advice=f"It is a step: write {listing(steps, 'or')}." if steps else advice,
        )

    def _is_any_action(self, path: s.Path) -> bool:
        """A rule that has this name itself keeps it."""
        if path.names[0].text != ANY_ACTION or path.names[1:] or path.prefix:
            return False
        return all(
            rule.name != ANY_ACTION for rule in (*self.rules.values(), *self.phases, *self.answers.values())
        )

    @contextmanager
    def _reporting(self) -> Generator[None]:
        try:
            yield
        except InputError as failure:
            self.problems += failure.problems

    def _repealed_packets(self) -> dict[str, str]:
        return {
            line.path.names[0].text: name
            for name in self.opened
            for line in self.packets[name].inside
            if isinstance(line, s.Amendment) and (line.form, line.path.prefix) == ("repeal", "packet")
        }

    def _layer(self, declarations: Sequence[s.Declaration], origin: str | None) -> None:
        self._measure(each.span for each in declarations if isinstance(each, s.Rule | s.Amendment))
        # Declarations go first, so that a file may amend what it declares further down.
        for declared in declarations:
            with self._reporting():
                self._declare(declared, origin)
        if origin in self.opened and origin not in self.repealed_packets:
            self._stand_in_for_guide(self.packets[origin], declarations)
        for amendment in declarations:
            if isinstance(amendment, s.Amendment):
                with self._reporting():
                    self._amend(amendment, origin)

    def _stand_in_for_guide(self, packet: Packet, declarations: Sequence[s.Declaration]) -> None:
        """A packet that writes no line of the guide gets an empty one, which stands for its own text."""
        if packet.text and not any(map(_writes_in_guide, declarations)):
            section = next(each for each in self.guide if each.name == "packets")
            with self._editing(section, packet.span) as edited:
                edited.steps.append(DraftStep(packet.name, (), packet.span, origin=packet.name))

    def _drop_from_guide(self, amendment: s.Amendment, origin: str | None) -> None:
        """A line goes with what it is about. It stays if it is written beside that rule's new words."""
        changed, source = amendment.path.words, amendment.span.source

        def is_stale(line: DraftStep) -> bool:
            is_beside = line.span.source is source and (line.amended_by or line.origin) == origin
            subjects = (each.words if amendment.start else each.words[: len(changed)] for each in line.about)
            return changed in subjects and (amendment.form == "repeal" or not is_beside)

        for section in [each for each in self.guide if any(map(is_stale, each.steps))]:
            with self._editing(section, amendment.span, origin) as edited:
                edited.steps = [replace(it, repealed=True) if is_stale(it) else it for it in section.steps]

    def _measure(self, spans: Iterable[Span]) -> None:
        for span in spans:
            self._lines += span.text.rstrip().count("\n") + 1
            if self._lines > limits.LINES_OF_RULES:
                template = "The rules in force fill at most {limit:,} lines."
                raise InputError("too_many_lines", template, limit=limits.LINES_OF_RULES, at=span)

    def _declare(self, declared: s.Declaration, origin: str | None) -> None:
        match declared:
            case s.Things() | s.Given() | s.Borders() | s.Role():
                self.contents.append((declared, origin))
            case s.Rule():
                self._declare_rule(_declared(declared, origin))
            case s.Amendment():
                pass
            case s.Lid() if origin is None:
                pass
            case _:
                word = declared.span.text.split()[0]
                advice = "A packet is a file of its own, named in a transcript's `packets` line."
                raise InputError(
                    "misplaced_declaration",
                    "`{word}` does not belong here.",
                    word=word,
                    at=declared.span,
                    advice=advice,
                )

    def _declare_rule(self, rule: Draft) -> None:
        name = rule.declared.name
        row = {"phase": self.phases, GUIDE: self.guide}.get(rule.form)
        others = self.rules if row is None else {each.name: each for each in row}
        if other := others.get(rule.name):
            by = f"the packet `{other.origin}`" if other.origin else "the rules"
            where = f"See {other.declared.name.span}. Pick another name, or amend it with `on` or `replace`."
            raise InputError(
                "already_declared",
                "`{rule}` is already {form} of {by}.",
                rule=rule.name,
                form=with_article(other.form),
                by=by,
                at=name.span,
                advice=where,
            )
        self._note_answers(rule.declared.body, rule.origin)
        if rule.form == "phase":
            stage = rule.declared.within[0]
            if stage.text not in STAGES:
                raise InputError("bad_stage", "A phase is in `setup`, `turn` or `ending`.", at=stage.span)
        if row is None:
            self.rules[rule.name] = rule
        else:
            insert(row, rule, f"There is no {rule.form}")
        for amendment, origin in self._on_any_action if rule.form == "action" else ():
            self._measure([amendment.span])
            with self._editing(rule, amendment.span, origin) as edited:
                self._extend(edited, amendment, origin)
            rule = self.rules[rule.name]
        if rule.origin in self.repealed_packets and rule.form in ("action", "phase", "always", GUIDE):
            with self._editing(rule, by := self.repealed_packets[rule.origin]) as edited:
                self._repeal_rule(edited, by)

    def _note_answers(self, body: s.Block, origin: str | None) -> None:
        for answer in answers_in(body):
            self.answers[answer.span] = _declared(answer, origin)
            self._note_answers(answer.body, origin)

    def _arm(self, packet: Packet) -> None:
        for opens in packet.opens:
            if opens.event:
                with self._reporting():
                    rules, rest = self.find(opens.event)
                    if (
                        rest
                        or self._is_any_action(opens.event)
                        or rules[0].form not in ("event", "action", "phase")
                    ):
                        template = "A packet opens on an event, an action or a phase."
                        raise InputError("bad_opening_event", template, at=opens.event.span)
                    body: s.Block = (s.Trigger(packet.name, opens.span),)
                    if opens.condition:
                        body = (s.If(opens.condition, body, (), opens.span),)
                    step = DraftStep(f"opens_{packet.name}", body, opens.span, opens.sentence, packet.name)
                    step.placement = s.Placement("last")
                    with self._editing(rules[0], opens.span) as edited:
                        edited.steps.append(step)

    def _amend(self, amendment: s.Amendment, origin: str | None) -> None:
        path = amendment.path
        if path.prefix == "packet":
            return self._check_packet_repeal(amendment)
        if origin in self.repealed_packets:
            for answer in answers_in(amendment.body):
                self.repealed_verbs[answer.name.text] = self.repealed_packets[origin]
            return None
        if origin and amendment.form == "on" and [name.text for name in path.names] == [OPENING]:
            opening = _declared(s.Rule("event", path.names[0], amendment.span), origin)
            rules, rest = [self.openings.setdefault(origin, opening)], ()
        else:
            rules, rest = self.find(path)
        if self._is_any_action(path):
            if amendment.form != "on" or any(answers_in(amendment.body)):
                template = "`any_action` takes only `on`, and steps that ask nothing."
                raise InputError("bad_any_action", template, at=path.span)
            self._on_any_action.append((amendment, origin))
        if rest and (amendment.form == "on" or rest[1:]):
            rule, step = rules[0].name, rest[0].text
            advice = f"Write `on {rule} after {step}` to add a step, or `replace {rule}.{step}` to change it."
            template = "`{path}` is not a whole rule."
            raise InputError("not_a_whole_rule", template, path=path.span.text, at=path.span, advice=advice)
        self._measure(amendment.span for _ in rules[1:])  # Each answer of this name gets its own copy.
        # First, because an amendment that fails halfway still leaves some of its steps in the rule.
        self._note_answers(amendment.body, origin)
        for rule in rules:
            if rule.repealed or rule.origin in self.repealed_packets:
                by = rule.amended_by or self.repealed_packets.get(rule.origin or "")
                self._conflict(
                    Message(
                        "amends_repealed_rule",
                        "`{origin}` amends `{rule}`, which `{by}` repeals.",
                        origin=origin,
                        rule=rule.name,
                        by=by,
                    ),
                    path.span,
                )
            else:
                with self._editing(rule, amendment.span, origin) as edited:
                    self._change(edited, rest, amendment, origin)
        if amendment.form != "on":
            self._drop_from_guide(amendment, origin)
        return None

    def _change(
        self, rule: Draft, rest: tuple[s.Name, ...], amendment: s.Amendment, origin: str | None
    ) -> None:
        if amendment.form == "on":
            self._extend(rule, amendment, origin)
        elif amendment.start:
            self._restart(rule, rest, amendment, origin)
        elif rest:
            self._amend_step(rule, rule.own_step(rest[0]), amendment, origin)
        else:
            self._amend_rule(rule, amendment, origin)

    def _check_packet_repeal(self, amendment: s.Amendment) -> None:
        name = amendment.path.names[0]
        if amendment.form != "repeal" or amendment.path.names[1:]:
            template = "A whole packet can only be repealed."
            raise InputError("packet_amended", template, at=amendment.span, advice="Amend its rules by name.")
        if name.text not in self.packets:
            advice = did_you_mean(name.text, self.packets)
            template = "There is no packet `{name}` in the box."
            raise InputError("unknown_packet", template, name=name.text, at=name.span, advice=advice)

    def _extend(self, rule: Draft, amendment: s.Amendment, origin: str | None) -> None:
        if amendment.within and rule.form != "action":
            raise InputError(
                "phases_on_non_action",
                "Only an action is `in` phases, and `{rule}` is {form}.",
                rule=rule.name,
                form=with_article(rule.form),
                at=amendment.span,
            )
        power = amendment.power
        if power and not power.things:
            template = "Which thing has this power?"
            advice = "Indent it under the thing, or take `for ...` away."
            raise InputError("power_of_nothing", template, at=power.span, advice=advice)
        if power and amendment.within:
            template = "A power cannot allow an action in more phases."
            advice = "Write an action of its own under the thing."
            raise InputError("power_with_phases", template, at=power.span, advice=advice)
        if amendment.within:
            rule.allow_in(amendment.within)
        elif not amendment.body:
            template = "This `on` adds nothing."
            advice = "Indent its steps under it."
            raise InputError("empty_amendment", template, at=amendment.path.span, advice=advice)
        unnamed = origin or name_key(PurePath(amendment.span.source.name).stem)
        steps = rule.steps_of(amendment.body, power.things[0].text if power else unnamed, origin)
        for step in steps:
            step.power = power
            step.placement = step.placement or amendment.placement
            step.sentence = step.sentence or (amendment.sentence if len(steps) == 1 else "")
        rule.add(steps)

    def _restart(
        self, rule: Draft, rest: tuple[s.Name, ...], amendment: s.Amendment, origin: str | None
    ) -> None:
        """`replace X = ...` changes what a value or an attribute starts as, or a parameter's default."""
        if rest and rest[0].text in [parameter.name.text for parameter in rule.parameters]:
            rule.parameters = tuple(
                each._replace(default=amendment.start) if each.name.text == rest[0].text else each
                for each in rule.parameters
            )
        elif not rest and rule.form in ("value", *STORED):
            self._claim(rule, amendment, origin)
            rule.start = amendment.start
        else:
            advice = f"Write `replace {amendment.path.span.text}:` and the new steps."
            template = "Only a value, an attribute or a default is replaced with `=`."
            raise InputError("bad_replacement", template, at=amendment.span, advice=advice)

    def _amend_step(self, rule: Draft, step: DraftStep, amendment: s.Amendment, origin: str | None) -> None:
        if amendment.form == "replace" and not amendment.body:
            template = "This `replace` has no new steps."
            advice = "To remove it, `repeal` it."
            raise InputError("empty_amendment", template, at=amendment.path.span, advice=advice)
        self._claim(step, amendment, origin)
        step.body, step.span, step.repealed = amendment.body, amendment.span, amendment.form == "repeal"
        step.sentence = amendment.sentence
        if step.repealed and any(
            by == origin and step.name in _step_names(on.body) for on, by in self._on_any_action
        ):
            rule.steps.remove(step)  # An exception to its own rule is nothing that a reader need see.

    def _amend_rule(self, rule: Draft, amendment: s.Amendment, origin: str | None) -> None:
        if rule.form in STORED or (amendment.form, rule.form) == ("repeal", "value"):
            advice = f"Write `replace {rule.name} = ...`."
            raise InputError(
                "rule_is_required",
                "Other rules rely on the {form} `{rule}`.",
                form=rule.form,
                rule=rule.name,
                at=amendment.path.span,
                advice=advice,
            )
        self._claim(rule, amendment, origin)
        if amendment.form == "repeal":
            for other in {
                step.origin: None for step in rule.steps if step.origin not in (rule.origin, origin)
            }:
                self._conflict(
                    Message(
                        "amends_repealed_rule",
                        "`{other}` amends `{rule}`, which `{origin}` repeals.",
                        other=other,
                        rule=rule.name,
                        origin=origin,
                    ),
                    amendment.path.span,
                )
            return self._repeal_rule(rule, origin)
        # The rule's own steps go; its unwritten guards stay, and so does what packets added.
        kept = [step for step in rule.steps if step.origin != rule.origin]
        rule.steps = [step for step in rule.steps if step.unwritten]
        steps = rule.steps_of(amendment.body, "main", rule.origin)
        for step in steps:
            step.amended_by = origin
        rule.add(steps)
        rule.steps += kept
        return None

    def _repeal_rule(self, rule: Draft, by: str | None) -> None:
        rule.repealed, rule.amended_by = True, by
        rule.steps = []
        if rule.form in ("action", "answer"):
            self.repealed_verbs[rule.name] = by or "the rules"

    def _claim(self, target: Draft | DraftStep, amendment: s.Amendment, origin: str | None) -> None:
        """Notes who replaces or repeals something. Building on a packet that it `needs` is no conflict."""
        rival = target.amended_by
        needed = [name.text for name in self.packets[origin].needs] if origin else []
        if rival and rival != origin and rival not in needed:
            did = "repeals" if target.repealed else "replaces"
            what = amendment.path.span.text
            self._conflict(
                Message(
                    "conflicting_amendments",
                    "`{origin}` {form}s `{what}`, which `{rival}` {did}.",
                    origin=origin,
                    form=amendment.form,
                    what=what,
                    rival=rival,
                    did=did,
                ),
                amendment.path.span,
            )
        target.amended_by = origin

    def _conflict(self, message: Message, span: Span) -> None:
        advice = "Keep one of them out of the box, or add a step with `on`, which never conflicts."
        self.conflicts.append(Problem(message, span, (advice,), warning=True))


def _writes_in_guide(declared: s.Declaration) -> bool:
    if isinstance(declared, s.Amendment):
        return declared.path.words[0] == GUIDE and declared.form != "repeal"
    return isinstance(declared, s.Rule) and declared.form == GUIDE


def _step_names(body: s.Block) -> list[str]:
    return [line.name.text for line in body if isinstance(line, s.Step) and line.name]
