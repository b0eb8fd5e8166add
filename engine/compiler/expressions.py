"""Python for an expression."""

from __future__ import annotations

from ...dsl import terms as t
from ...dsl.functions import ALONG_BORDERS
from ...dsl.rulebook import NEIGHBOURS, Attribute
from ...dsl.types import FLAG, TEXT, blank
from .sheet import Sheet, packed, weight

# Any other operation is the function of its name in `library`, or a method of the runtime.
_PYTHON = {
    **{sign: f"({{}} {sign} {{}})" for sign in ("+", "-", "%", "<", "<=", ">", ">=", "==", "!=")},
    **{word: f"({{}} {word} {{}})" for word in ("and", "or", "in", "not in", "is", "is not")},
    "/": "({} // {})",
    "*": "times({}, {})",
    "..": "numbers({}, {})",
    "not": "(not {})",
    "negative": "(-{})",
    "if": "({1} if {0} else {2})",
    "count": "len({})",
    "reversed": "{}[::-1]",
}
# These take a comprehension as it comes, and stop as soon as they know.
_LAZY = {"any": "any({})", "all": "all({})", "first": "next({}, None)"}
_EAGER = {"count": "len({})", "sum": "sum({})"}
_WHOLE_LIST = ("sum", "least", "most", "any", "all", "distinct", "reversed", "join", "without_all")


class Expressions:
    """With `veiled`, whatever the runtime's viewer may not see reads as blank."""

    def __init__(self, sheet: Sheet, veiled: bool = False) -> None:
        self.sheet = sheet
        self.veiled = veiled

    def code(self, term: t.Term) -> str:
        sheet = self.sheet
        match term:
            case t.Local():
                return sheet.local(term)
            case t.Constant(value):
                return sheet.constant(value)
            case t.Named() | t.Every():
                return sheet.thing(term)
            case t.Read(holder, attribute) if self.veiled and attribute.is_secret:
                sees, nothing = sheet.name("sees", attribute), sheet.constant(blank(attribute.type))
                return f"R.peek({self.holder(holder)}, {attribute.slot!r}, {sees}, {nothing})"
            case t.Read(holder, attribute):
                return f"{self.holder(holder)}.{attribute.slot}"
            case t.Compute(rule, arguments):
                codes = self.codes(arguments)
                if self.veiled and sheet.analysis.has_secrets(rule):
                    return f"{sheet.name('veiled', rule)}({', '.join(codes)})"
                if sheet.remembers(rule):
                    return f"{sheet.name('memo', rule)}[{codes[0] if len(codes) == 1 else packed(codes)}]"
                return f"{sheet.name('run', rule)}({', '.join(codes)})"
            case t.Can():
                return f"({self.checked(term, 'False')} is not None)"
            case t.Gather():
                return f"kept({self._listed(term)})"
            case t.Phrase(parts):
                return f"phrase({', '.join(self.codes(parts))})"
            case t.Apply():
                return self._apply(term)

    def codes(self, terms: tuple[t.Term, ...]) -> list[str]:
        return [self.code(term) for term in terms]

    def holder(self, holder: t.Term | None) -> str:
        return self.code(holder) if holder else "G"

    def checked(self, call: t.Can | t.Run, loud: str) -> str:
        """An action's arguments with its defaults filled in, if its guards allow them."""
        assert call.actor
        arguments = ", ".join(self.codes((call.actor, *call.arguments)))
        return f"{self.sheet.name('check', call.rule)}({loud}, {arguments})"

    def spoken(self, text: t.Term) -> str:
        """Text for people to read: a secret in it becomes a question mark."""
        veiled = Expressions(self.sheet, veiled=True)
        codes = [
            f"R.discreetly(lambda: {veiled.code(part)})"
            if self.sheet.analysis.reads_secrets(part)
            else self.code(part)
            for part in (text.parts if isinstance(text, t.Phrase) else (text,))
        ]
        return f"phrase({', '.join(codes)})"

    def items(self, source: t.Term) -> str:
        """A list to loop over. A range is never built."""
        if isinstance(source, t.Apply) and source.function == "..":
            return "range({}, {} + 1)".format(*self.codes(source.arguments))
        return self.code(source)

    def walked(self, source: t.Term, cost: int) -> str:
        return f"walk({self.items(source)}, {cost})"

    def _loops(self, gather: t.Gather) -> str:
        return "".join(
            f" for {self.sheet.local(local)} in {self.walked(source, weight(gather.span))}"
            + (f" if {self.code(condition)}" if condition else "")
            for local, source, condition in gather.loops
        )

    def _listed(self, gather: t.Gather) -> str:
        if gather.order:
            keys = packed(self.codes(gather.order))
            return f"ranked([({keys}, {self.code(gather.item)}){self._loops(gather)}])"
        return f"[{self.code(gather.item)}{self._loops(gather)}]"

    def _apply(self, term: t.Apply) -> str:
        function, arguments, _ = term
        match function, arguments:
            case "list", _:
                return packed(self.codes(arguments))
            case "count", (t.Read(holder, attribute),) if attribute.type.depth:
                # How many cards someone holds is no secret.
                return f"len({self.holder(holder)}.{attribute.slot})"
            case _, (t.Gather(order=()) as gather,) if function in _LAZY:
                return _LAZY[function].format(f"({self.code(gather.item)}{self._loops(gather)})")
            case _, (t.Gather() as gather,) if function in _EAGER:
                return _EAGER[function].format(self._listed(gather))
            case "in" | "not in", (item, t.Apply("..", (low, high))):
                within = f"({self.code(low)} <= {self.code(item)} <= {self.code(high)})"
                return within if function == "in" else f"(not {within})"
            case "==" | "!=" | "in" | "not in", (left, right) if left.type == TEXT:
                evened = "even" if right.type == TEXT else "even_all"
                return f"(even({self.code(left)}) {function} {evened}({self.code(right)}))"
            case "==" | "!=", (left, _) if left.type.is_thing or left.type == FLAG:
                return _PYTHON["is" if function == "==" else "is not"].format(*self.codes(arguments))
            case "draw", (t.Read(holder, attribute),):
                return f"draw({self.holder(holder)}, {self.sheet.constant(attribute)})"
            case _:
                pass
        codes = self.codes(arguments)
        if function in ALONG_BORDERS:
            borders: Attribute = self.sheet.analysis.book.attributes[arguments[0].type.name][NEIGHBOURS]
            codes.append(repr(borders.slot))
        elif function in _WHOLE_LIST:
            codes = [f"walk({code}, 1)" for code in codes]
        return _PYTHON[function].format(*codes) if function in _PYTHON else f"{function}({', '.join(codes)})"
