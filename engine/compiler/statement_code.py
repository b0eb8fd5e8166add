"""Python for the steps of a rule."""

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.functions import DRAWS
from ...dsl.terms import Rule, Site, Step, parts_of
from .analysis import conjuncts, may_ask
from .code_writer import SEATED, CodeWriter, Origin, packed
from .expression_code import ExpressionCompiler
from .guards import Guards
from .memos import store
from .preferences import context

_CONTROL = (t.If, t.For, t.While)
_STEPS_FOR_A_QUESTION = 20


class StatementCompiler:
    def __init__(self, writer: CodeWriter, redacted: bool = False) -> None:
        self.writer = writer
        self.expressions = ExpressionCompiler(writer, redacted)
        self.result = ""  # What `stop` hands back.
        self.kept_in = ""  # Where that is kept, if it is.
        self.site: Site | None = None
        self._allowed: t.Can | None = None  # A move that the line before has found to be legal.

    def finish(self) -> None:
        if self.kept_in:
            self.writer.line(f"{self.kept_in} = {self.result}")
        self.writer.line(f"return {self.result}")

    def steps(self, rule: Rule) -> None:
        outer, steps = self.site, rule.steps if self.writer.traced else _without_needless_sorts(rule.steps)
        for self.site, body in steps:
            self._block(body)
            if rule.result:
                self.writer.trace("gave", self.site, self.result)
        self.site = outer

    def _block(self, block: t.Block) -> None:
        fired = False
        for statement in block:
            self.writer.origin = Origin(str(self.site), statement.span)
            if not fired and not isinstance(statement, _CONTROL):
                self.writer.trace("fired", self.site)
                self.writer.note_reached(self.site)
                fired = True
            self._statement(statement)

    def _statement(self, statement: t.Statement) -> None:
        writer, code, allowed, self._allowed = self.writer, self.expressions.code, self._allowed, None
        match statement:
            case t.Bind(local, value):
                writer.line(f"{writer.local(local)} = {code(value)}")
                if _may_grow(value):
                    writer.bound(writer.local(local), value.type, may_be_none=not _is_sum(value))
            case t.Write():
                self._write(statement)
            case t.Run(rule, arguments, None):
                self._run(rule, self.expressions.codes(arguments))
            case t.Run():
                self._act(statement, allowed)
            case t.Do(value):
                writer.line(code(value))
            case t.Say(text, _, audience):
                with writer.bookkeeping(), writer.block("if R.narrating"):
                    hearers = writer.atom(code(audience)) if audience else "None"
                    writer.line(f"R.say({self.expressions.said(text)}, {hearers})")
            case t.Stop():
                self.finish()
            case t.If(condition, then, otherwise):
                with writer.block(f"if {code(condition)}"):
                    self._block(then)
                if otherwise:
                    with writer.block("else"):
                        self._block(otherwise)
            case t.For(loop, body):
                with self.expressions.looping([loop]):
                    self._limit_journal(body)
                    self._block(body)
            case t.While():
                self._while(statement)
            case t.Ask(each=t.Loop() as each):
                self._ask_several(statement, each)
            case t.Ask():
                self._ask(statement)
            case t.Trigger(packet, facts):
                told = ", ".join(f"{writer.constant(fact.name)}: {writer.local(fact)}" for fact in facts)
                writer.line(f"R.due.setdefault({writer.constant(packet)}, {{{told}}})")

    def _limit_journal(self, body: t.Block) -> None:
        if any(isinstance(part, t.Write | t.Run) for part in t.walk(body)):
            self.writer.limit_journal()

    def _while(self, loop: t.While) -> None:
        writer = self.writer
        with writer.block("while True"), writer.paid_for():
            for test in conjuncts(loop.condition):
                if not writer.traced and isinstance(test, t.Can):
                    given = [*map(writer.atom, self.expressions.codes((test.actor, *test.arguments)))]
                    Guards(writer, test.rule).in_place(given, "break")
                    self._allowed = test
                else:
                    self.expressions.unless(test, "break")
                    self._allowed = None
            self._limit_journal(loop.body)
            self._block(loop.body)

    def _act(self, call: t.Run, allowed: t.Can | None) -> None:
        """Runs an action through its guards."""
        writer, rule = self.writer, call.rule
        assert call.actor
        doer = writer.atom(self.expressions.code(call.actor))
        writer.line(f"if {doer} is None: raise_action_with_none()")
        given = [doer, *map(writer.atom, self.expressions.codes(call.arguments))]
        check = f"{writer.name('check', rule)}(True, {', '.join(given)})"
        if (passed := _levels_passed(call, allowed)) >= 0:
            self._run(rule, Guards(writer, rule).in_place(given, check, passed))
        else:
            names = [f"given{index}" for index in range(len(rule.locals))]
            writer.line(f"{packed(names)} = {check}")
            self._run(rule, [doer, *names])

    def _run(self, rule: Rule, arguments: list[str]) -> None:
        waits = "yield from " if may_ask(rule) else ""
        self.writer.line(f"{waits}{self.writer.name('run', rule)}({', '.join(arguments)})")

    def _write(self, write: t.Write) -> None:
        writer, (holder, attribute, value, _, duration) = self.writer, write
        thing = self.expressions.holder(holder)
        rounds = writer.spare(self.expressions.code(duration.rounds)) if duration else ""
        before = writer.spare(f"{thing}.{attribute.slot}") if duration else ""
        writer.line(f"new = {self.expressions.code(value)}")
        if attribute.type.depth > 1 or not _has_paid(value):
            writer.weigh("new", attribute.type)
        if attribute.draft is None:
            writer.line(f"write({thing}, {writer.constant(attribute)}, new)")
        else:
            store(writer, thing, attribute)
        if duration:
            word = writer.constant(attribute.word)
            key = self.expressions.code(duration.key) if duration.key else "None"
            writer.line(f"timers.start({thing}, {word}, {key}, {before}, {duration.is_relative}, {rounds})")

    def _ask(self, ask: t.Ask) -> None:
        writer = self.writer
        player = writer.atom(self.expressions.code(ask.player))
        writer.line(f"R.fuel -= {_STEPS_FOR_A_QUESTION}")
        self._note_question(ask, player)
        # While a bot makes a move, it answers for every seat on the spot.
        writer.line("chosen = None")
        with writer.block(f"while R.bot_random and {player} in {writer.thing(SEATED)}"):
            self._bots_reply(ask, player)
            verbs = writer.constant(tuple(answer.name for answer in ask.answers))
            writer.line(f"if R.keeps_answers: R.answers.append(({verbs}[chosen], given, {player}))")
            writer.line("break")
        with writer.block("if chosen is None"):
            writer.line(f"chosen, given = yield {writer.constant(ask)}, {self._question(ask, player)}")
        self._answers(ask, player)

    def _bots_reply(self, ask: t.Ask, player: str) -> None:
        """Sets `chosen` and `given`, or else breaks. Where only the default can follow, no bot is asked."""
        writer, default = self.writer, next((answer for answer in ask.answers if answer.is_default), None)
        if default and not (writer.traced or any(answer.is_taught for answer in ask.answers)):
            _, *given = Guards(writer, default).in_place([player], "break")
            writer.line(f"chosen, given = {ask.answers.index(default)}, {packed(given)}")
        else:
            asked = ", ".join(["R.bot_random", "()", player, player, *context(writer, ask.answers)])
            writer.line(f"if not (reply := {writer.name('reply', ask.answers[0])}({asked})): break")
            writer.line("chosen, given = reply")

    def _ask_several(self, ask: t.Ask, each: t.Loop) -> None:
        """Yields the `ask` with all its questions, and is sent the replies that count."""
        writer = self.writer
        player, questions = writer.local(each.local), writer.spare("[]")
        with self.expressions.looping([each]):
            writer.spend(_STEPS_FOR_A_QUESTION)
            self._note_question(ask, player)
            writer.line(f"{questions}.append(({self._question(ask, player)}))")
        replies = writer.spare(f"(yield {writer.constant(ask)}, {questions}) if {questions} else ()")
        with self.expressions.each(f"{player}, (chosen, given)", replies):
            writer.trace("replied", ask, player)
            self._answers(ask, player)

    def _question(self, ask: t.Ask, player: str) -> str:
        """Who is asked, what each answer's guards need to know, and the prompt."""
        writer = self.writer
        prompt = writer.spare("None")
        if ask.prompt:
            with writer.bookkeeping(), writer.block("if R.narrating"):
                writer.line(f"{prompt} = {self.expressions.said(ask.prompt)}")
        return f"{player}, {self._contexts(ask)}, {prompt}"

    def _contexts(self, ask: t.Ask) -> str:
        return packed([packed(self.writer.locals(answer.context)) for answer in ask.answers])

    def _note_question(self, ask: t.Ask, player: str) -> None:
        if any(answer.origin for answer in ask.answers):
            self.writer.line(
                f"if R.on_ask: R.on_ask({self.writer.constant(ask)}, {player}, {self._contexts(ask)})"
            )

    def _answers(self, ask: t.Ask, player: str) -> None:
        writer = self.writer
        for index, answer in enumerate(ask.answers):
            with writer.block(f"{'elif' if index else 'if'} chosen == {index}"):
                writer.line(f"{packed(writer.locals(answer.locals))} = given")
                if answer.actor and any(part is answer.actor for part in t.walk(answer.steps)):
                    writer.line(f"{writer.local(answer.actor)} = {player}")
                writer.trace("answered", answer, "given")
                writer.note_reached(answer)
                self.steps(answer)


def _levels_passed(call: t.Run, allowed: t.Can | None) -> int:
    """How many of a move's arguments the guards have just allowed, or -1 if it is another move."""
    if allowed is None or allowed.rule is not call.rule:
        return -1
    known, given = (allowed.actor, *allowed.arguments), (call.actor, *call.arguments)
    changes = any(isinstance(part, t.Apply) and part.function in (*DRAWS, "create") for part in t.walk(given))
    is_same = all(isinstance(each, t.Local) for each in known) and known == given[: len(known)]
    return len(allowed.arguments) if is_same and not changes else -1


def _without_needless_sorts(steps: list[Step]) -> Iterator[Step]:
    """A roll comes from high to low. Rules sort it again only for the sake of steps that may come between."""
    rolled: set[t.Local] = set()

    def is_needed(statement: t.Statement) -> bool:
        match statement:
            case t.Bind(local, t.Apply("highest_first", (same,))) if same is local and local in rolled:
                return False
            case t.Bind(local, t.Apply("roll")):
                rolled.add(local)
            case _:
                rolled.difference_update(
                    part.local for part in parts_of(statement) if isinstance(part, t.Bind)
                )
        return True

    return (Step(site, tuple(filter(is_needed, body))) for site, body in steps)


def _is_sum(part: object) -> bool:
    return isinstance(part, t.Apply) and part.function in ("+", "-", "sum")


def _may_grow(value: object) -> bool:
    """Whether a number in it may be larger than any that it is made from."""
    match value:
        case t.Apply("count" | "roll" | "roll_one" | "distance"):
            return False
        case t.Apply("if", (_, *parts)) | t.Apply(_, [*parts]):
            return _is_sum(value) or any(map(_may_grow, parts))
        case t.Gather(item, loops):
            return _may_grow(item) or any(_may_grow(loop.source) for loop in loops)
        case _:
            return isinstance(value, t.Compute)


def _has_paid(value: t.Term) -> bool:
    """Whether a list has just been made, and so paid for by its size."""
    return isinstance(value, t.Apply) and value.function in ("append", "join", "without", "without_all")
