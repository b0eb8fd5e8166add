"""Python for an expression.

Loops and small values are written out in place, as lines above the expression that needs them:
in CPython that is several times faster than a comprehension and a call.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, reduce

from ...dsl import terms as t
from ...dsl.functions import ALONG_BORDERS, CHANCE
from ...dsl.rulebook import NEIGHBOURS
from ...dsl.support import limits
from ...dsl.support.messages import escape_braces
from ...dsl.terms import UNIVERSAL, Attribute, Rule
from ...dsl.types import FLAG, NUMBER, TEXT, blank
from .analysis import conjuncts, is_small, may_fail
from .code_writer import FREE_TURNS, SEATED, CodeWriter, Origin, packed
from .memos import recalled, store

# Any other operation is the function of its name in `builtins`, or a method of the runtime.
_PYTHON = {
    **{sign: f"({{}} {sign} {{}})" for sign in ("+", "-", "%", "<", "<=", ">", ">=", "==", "!=")},
    **{word: f"({{}} {word} {{}})" for word in ("in", "not in", "is", "is not")},
    "/": "({} // {})",
    "..": "numbers({}, {})",
    "not": "(not {})",
    "negative": "(-{})",
    "count": "len({})",
    "reversed": "{}[::-1]",
}
# These use their arguments more than once.
_IN_PLACE = {
    "min": "({0} if {0} <= {1} else {1})",
    "max": "({0} if {0} >= {1} else {1})",
    "append": "({0} + ({1},) if {1} is not None and len({0}) < "
    + f"{limits.LIST_LENGTH} else append({{0}}, {{1}}))",
}
# A function of a gathered list needs no list: its start, what each item does to it, and when it is decided.
_FOLDS = {
    "count": ("0", "{so_far} += 1", ""),
    "sum": ("0", "{so_far} += {item}", ""),
    "any": ("False", "if {item}: {so_far} = True; break", "{}"),
    "all": ("True", "if not {item}: {so_far} = False; break", "not {}"),
    "first": ("None", "{so_far} = {item}; break", ""),
}
_FEW = 4  # Numbers, which are compared with no list.
_WHOLE_LIST = ("sum", "least", "most", "any", "all", "distinct", "without_all")
# These look at one item at most, so the size of a list or a text costs them nothing.
_AT_A_GLANCE = ("count", "first", "last", "is", "is not", "pick", "roll")


class ExpressionCompiler:
    """With `redacted`, whatever the runtime's viewer may not see reads as blank."""

    def __init__(self, writer: CodeWriter, redacted: bool = False) -> None:
        self.writer = writer
        self.redacted = redacted

    def code(self, term: t.Term) -> str:
        writer = self.writer
        match term:
            case t.Local():
                return writer.local(term)
            case t.Constant(value):
                return writer.constant(value)
            case t.Named() | t.Every():
                return writer.thing(term)
            case t.Read(holder, attribute) if self.redacted and attribute.is_secret:
                sees, nothing = writer.name("sees", attribute), writer.constant(blank(attribute.type))
                return f"R.peek({self.holder(holder)}, {attribute.slot!r}, {sees}, {nothing})"
            case t.Read(holder, attribute):
                return f"{self.holder(holder)}.{attribute.slot}"
            case t.Compute(rule, arguments):
                return self._compute(rule, self.codes(arguments))
            case t.Can(rule, _, actor) if self.redacted and writer.analysis.has_secrets(rule):
                asker = writer.atom(self.code(actor))
                return f"(R.may_try({asker}) and {self.checked(term, 'False')} is not None)"
            case t.Can():
                return f"({self.checked(term, 'False')} is not None)"
            case t.Gather():
                return self._gather(term)
            case t.Phrase():
                template, holes = _template(term)
                parts = (
                    writer.constant(template),
                    writer.constant((*holes,)),
                    packed(self.codes([*holes.values()])),
                )
                text = writer.spare(f"phrase(R.said({', '.join(parts)}))")
                writer.weigh(text, TEXT)
                return text
            case t.Apply():
                return self._special(term) or self._apply(term)

    def codes(self, terms: Sequence[t.Term]) -> list[str]:
        return self._in_order([partial(self.code, term) for term in terms])

    def _weighed(self, terms: Sequence[t.Term]) -> list[str]:
        """Operands that are gone through, and so paid for by their size."""
        codes = self.codes(terms)
        if any(map(_may_be_long, terms)):
            codes = [self.writer.atom(code) for code in codes]
            for code, term in zip(codes, terms, strict=True):
                if _may_be_long(term):
                    self.writer.weigh(code, term.type)
        return codes

    def _in_order(self, writers: Sequence[Callable[[], str]]) -> list[str]:
        """Several expressions, worked out from left to right even if a later one needs lines."""
        drafts = [self.writer.draft(write) for write in writers]
        last = max((index for index, draft in enumerate(drafts) if draft.lines), default=0)
        codes = (self.writer.write_draft(draft) for draft in drafts)
        return [self.writer.atom(code) if index < last else code for index, code in enumerate(codes)]

    def holder(self, holder: t.Term | None) -> str:
        return self.code(holder) if holder else "G"

    def checked(self, call: t.Can | t.Run, loud: str) -> str:
        """An action's arguments with its defaults filled in, if its guards allow them."""
        assert call.actor
        arguments = ", ".join(self.codes((call.actor, *call.arguments)))
        return f"{self.writer.name('check', call.rule)}({loud}, {arguments})"

    def unless(self, condition: t.Term, escape: str) -> None:
        for test in conjuncts(condition):
            self.writer.line(f"if not {self.code(test)}: {escape}")

    def said(self, text: t.Term) -> str:
        """Text for people to read, as a template with its arguments."""
        template, holes = _template(text)
        values = self._in_order([partial(self._for_each_viewer, term) for term in holes.values()])
        constant = self.writer.constant
        return f"R.said({constant(template)}, {constant(tuple(holes))}, {packed(values)})"

    def spoken(self, text: t.Term) -> str:
        """The same in words, for the runtime's viewer: a secret becomes a question mark."""
        return f"R.words({self.said(text)})"

    def _for_each_viewer(self, term: t.Term) -> str:
        writer = self.writer
        if not writer.analysis.reads_secrets(term):
            return self.code(term)
        names = ", ".join(f"{name}={name}" for name in writer.locals(t.free_locals(term)))
        with writer.block(f"def secret({names})"):
            writer.line(f"return {ExpressionCompiler(writer, redacted=True).code(term)}")
        return writer.spare(f"R.for_each_viewer(secret, {writer.thing(SEATED)})")

    # Lists

    def items(self, source: t.Term) -> str:
        """A list to loop over. A long range is never built."""
        if isinstance(source, t.Apply) and source.function == "..":
            return "range({}, {} + 1)".format(*self.codes(source.arguments))
        return self.code(source)

    @contextmanager
    def each(self, name: str, items: str) -> Generator[None]:
        """A loop that is paid for before it runs."""
        items = self.writer.atom(items)
        with self.writer.paid_for(times=f"len({items})"), self.writer.block(f"for {name} in {items}"):
            yield

    @contextmanager
    def looping(self, loops: Sequence[t.Loop]) -> Generator[None]:
        with ExitStack() as blocks:
            for local, source, condition in loops:
                blocks.enter_context(self.each(self.writer.local(local), self.items(source)))
                if condition:
                    self.unless(condition, "continue")
            yield

    def _gather(self, gather: t.Gather) -> str:
        writer = self.writer
        match gather:
            case t.Gather(
                t.Constant() | t.Read(None, _) as item, (t.Loop(_, t.Apply("..", bounds), None),), ()
            ):
                low, high = self.codes(bounds)
                size = writer.atom(high if low == "1" else f"{high} - {low} + 1")
                writer.line(f"if {size} > {FREE_TURNS}: R.numbers(1, {size})")
                return writer.spare(f"({self.code(item)},) * {size}")
            case _:
                gathered = writer.spare("[]")
        with self.looping(gather.loops):
            *keys, item = self.codes((*gather.order, gather.item))
            writer.line(f"{gathered}.append({f'({packed(keys)}, {item})' if keys else item})")
        writer.line(f"if len({gathered}) > {limits.LIST_LENGTH}: raise_list_limit()")
        return f"(*ranked({gathered}),)" if gather.order else f"(*{gathered},)"

    def _fold(self, function: str, gather: t.Gather) -> str:
        start, step, is_decided = _FOLDS[function]
        so_far = self.writer.spare(start)
        with ExitStack() as blocks:
            for depth, loop in enumerate(gather.loops):
                if depth and is_decided:
                    blocks.callback(self.writer.line, f"if {is_decided.format(so_far)}: break")
                blocks.enter_context(self.looping([loop]))
            item = self.code(gather.item)
            item = self.writer.atom(item) if function == "count" else item
            self.writer.line(step.format(so_far=so_far, item=item))
        return so_far

    # Values

    def _compute(self, rule: Rule, arguments: list[str]) -> str:
        writer = self.writer
        if not writer.traced and is_small(rule):
            return self._in_place(rule, [writer.atom(argument) for argument in arguments])
        if self.redacted and writer.analysis.has_secrets(rule):
            return f"{writer.name('redacted', rule)}({', '.join(arguments)})"
        if writer.remembers(rule):
            return recalled(writer, rule, arguments)
        return f"{writer.name('run', rule)}({', '.join(arguments)})"

    def _in_place(self, rule: Rule, arguments: list[str]) -> str:
        writer, caller = self.writer, self.writer.origin
        assert rule.result
        with writer.renaming(dict(zip(rule.locals, arguments, strict=True))):
            writer.origin = Origin(rule.name, rule.span)
            result = self.code(rule.start) if rule.start else writer.constant(blank(rule.type))
            if rule.steps or may_fail(rule.start):  # A fault is blamed on the line that it is in.
                result = writer.spare(result)
            with writer.renaming({rule.result: result}):
                for site, body in rule.steps:
                    self._adjust(site, body)
        writer.origin = caller
        return result

    def _adjust(self, site: t.Site, block: t.Block) -> None:
        """The steps of a small value, which only ever change its result."""
        writer = self.writer
        for statement in block:
            writer.origin = Origin(str(site), statement.span)
            if isinstance(statement, t.If):
                with writer.block(f"if {self.code(statement.condition)}"):
                    self._adjust(site, statement.then)
            elif isinstance(statement, t.Bind):
                writer.line(f"{writer.local(statement.local)} = {self.code(statement.value)}")
                writer.note_reached(site)

    # Operators and functions

    def _special(self, term: t.Apply) -> str | None:
        function, arguments, _ = term
        match function, arguments:
            case "list", _:
                return packed(self.codes(arguments))
            case "and", (left, right):
                return self._choice(left, right, t.Constant(False, FLAG), "({0} and {1})")
            case "or", (left, right):
                return self._choice(left, t.Constant(True, FLAG), right, "({0} or {2})")
            case "if", (condition, then, otherwise):
                return self._choice(condition, then, otherwise, "({1} if {0} else {2})")
            case "count", (t.Read(holder, attribute),) if attribute.type.depth:
                # How many cards someone holds is no secret.
                return f"len({self.holder(holder)}.{attribute.slot})"
            case "least" | "most", (t.Apply("list", items),) if 0 < len(items) <= _FEW:
                of_two = "min" if function == "least" else "max"
                return self.code(reduce(lambda one, other: t.Apply(of_two, (one, other), NUMBER), items))
            case "any" | "all", (t.Gather(order=()) as gather,) if not _uses_chance(gather):
                return self._fold(function, gather)
            case _, (t.Gather(loops=(_,), order=()) as gather,) if function in _FOLDS:
                return self._fold(function, gather)
            case "in" | "not in", (item, t.Apply("..", (low, high))):
                least, number, most = self.codes((low, item, high))
                between = (
                    f"{number} and {number}" if number.isidentifier() else number
                )  # Faster than a chain.
                within = f"({least} <= {between} <= {most})"
                return within if function == "in" else f"(not {within})"
            case "in" | "not in", (chosen, t.Apply("subsets" | "paths" as lists) as source):
                given = ", ".join([*self.codes((chosen, *source.arguments)), *self._borders(source)])
                among = f"R.{'is_subset' if lists == 'subsets' else 'is_path'}({given})"
                return among if function == "in" else f"(not {among})"
            case "subsets" | "paths", _:
                return self.writer.spare(f"R.all_of({self._lists(term)})")
            case "listed", (t.Apply() as source, t.Constant(is_ordered)):
                return self.writer.spare(f"R.listed({self._lists(source, bool(is_ordered))})")
            case "entry", (t.Read(_, attribute), _):
                return "entry({}, {}, {})".format(
                    *self._weighed(arguments), self.writer.constant(attribute.first_entry)
                )
            case "create", _:
                # On a line of its own, so that what is read after it includes the new thing.
                return self.writer.spare(f"create({', '.join(self.codes(arguments))})")
            case "in", (item, t.Compute(rule, (key,))) if by := self._filed_by(rule):
                thing, wanted = map(self.writer.atom, self.codes((item, key)))
                return f"({thing} is not None and {thing}.{by.slot} is {wanted})"
            case "==" | "!=", (t.Read(_, left), t.Read(_, right)) if left is right is UNIVERSAL["id"]:
                return None  # Ids are folded already.
            case "==" | "!=" | "in" | "not in", (left, right) if left.type == TEXT:
                text, other = self._weighed(arguments)
                unify = "unify_letters" if right.type == TEXT else "unify_letters_of_all"
                return f"(unify_letters({text}) {function} {unify}({other}))"
            case "==" | "!=", (left, _) if left.type.is_thing:
                return _PYTHON["is" if function == "==" else "is not"].format(*self.codes(arguments))
            case "sees", (player, t.Read(holder, attribute)):
                viewer = self.writer.atom(self.code(player))
                if not attribute.is_secret:
                    return "True"
                sees = f"R.sees({viewer}, {self.holder(holder)}, {self.writer.name('sees', attribute)})"
                return f"(R.may_try({viewer}) and {sees})" if self.redacted else sees
            case "item", _:
                items, position = map(self.writer.atom, self.codes(arguments))
                found, slowly = self.writer.fresh(), f"item({items}, {position})"
                self.writer.line(f"try: {found} = {items}[{position} - 1] if {position} > 0 else {slowly}")
                self.writer.line(f"except IndexError: {slowly}")
                return found
            case "*", _:
                product = self.writer.spare("{} * {}".format(*self.codes(arguments)))
                self.writer.bound(product, NUMBER, may_be_none=False)
                return product
            case "plain" | "loose", (text,):
                name = self.writer.atom(self.code(text))
                self.writer.spend(f"len({name}) // 4")
                return f"{function}({name})"
            case "draw" | "draw_top", (t.Read(holder, attribute),):
                deck = self.writer.atom(self.holder(holder))
                things = self.writer.spare(f"{deck}.{attribute.slot}")
                self.writer.weigh(things, attribute.type)
                drawn = self.writer.spare(f"{'pick' if function == 'draw' else 'first'}({things})")
                self.writer.line(f"new = without({things}, {drawn})")
                store(self.writer, deck, attribute)
                return drawn
            case _:
                return None

    def _lists(self, source: t.Apply, in_any_order: bool = False) -> str:
        last = self._borders(source) or [str(in_any_order)]
        return f"R.{source.function}({', '.join([*self.codes(source.arguments), *last])})"

    def _borders(self, term: t.Apply) -> list[str]:
        """The last argument of a function that follows borders."""
        if term.function not in ALONG_BORDERS:
            return []
        return [repr(self.writer.analysis.book.attributes[term.arguments[0].type.name][NEIGHBOURS].slot)]

    def _filed_by(self, value: Rule) -> Attribute | None:
        """The attribute that alone tells whether a thing is in an index."""
        index = self.writer.analysis.index(value)
        return index.by if index and not index.is_filtered else None

    def _choice(self, condition: t.Term, then: t.Term, otherwise: t.Term, short: str) -> str:
        writer, test = self.writer, self.code(condition)
        branches = [writer.draft(partial(self.code, branch)) for branch in (then, otherwise)]
        if not any(branch.lines for branch in branches):
            return short.format(test, *(branch.code for branch in branches))
        chosen = writer.spare(test)
        for heading, branch in zip((f"if {chosen}", "else"), branches, strict=True):
            with writer.block(heading):
                writer.line(f"{chosen} = {writer.write_draft(branch)}")
        return chosen

    def _apply(self, term: t.Apply) -> str:
        function, arguments, _ = term
        is_quick = function in _AT_A_GLANCE or (
            function in ("==", "!=") and not all(map(_may_be_long, arguments))
        )
        is_flat = all(each.type.depth == 1 and each.type.name != TEXT.name for each in arguments)
        codes = (
            self.codes(arguments)
            if is_quick or (function in _WHOLE_LIST and is_flat)
            else self._weighed(arguments)
        )
        if function in _IN_PLACE:
            return _IN_PLACE[function].format(*map(self.writer.atom, codes))
        codes += self._borders(term)
        if function in _WHOLE_LIST:
            codes = [self.writer.atom(code) for code in codes]
            self.writer.spend(" + ".join(f"len({code})" for code in codes))
        return _PYTHON[function].format(*codes) if function in _PYTHON else f"{function}({', '.join(codes)})"


def _uses_chance(node: object) -> bool:
    """A saved game must meet all its dice, so such a list is worked out to its end."""
    return any(
        isinstance(part, t.Apply) and part.function in (*CHANCE, "roll_one", "create")
        for part in t.walk(node)
    )


def _may_be_long(term: t.Term) -> bool:
    """Whether it is a list or a text of a size that the rule does not spell out."""
    if isinstance(term, t.Apply) and term.function == "list":
        return any(map(_may_be_long, term.arguments))
    if term == t.Every("player") or (isinstance(term, t.Read) and term.attribute is UNIVERSAL["id"]):
        return False
    return bool(term.type.depth) or term.type == TEXT


def _template(text: t.Term) -> tuple[str, dict[str, t.Term]]:
    """A text as its author wrote it, and the term for each of its holes."""
    if isinstance(text, t.Constant) and isinstance(text.value, str):
        return escape_braces(text.value), {}
    if not isinstance(text, t.Phrase):
        return "{text}", {"text": text}
    pieces = list(zip(text.holes, text.parts, strict=True))
    template = "".join(f"{{{hole}}}" if hole else _template(part)[0] for hole, part in pieces)
    return template, {hole: part for hole, part in pieces if hole}
