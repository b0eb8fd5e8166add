"""Python that keeps a value's results, and for the writes that make them stale.

A memo holds results by the value's heading, and within that by its other arguments, if it has any.
"""

from __future__ import annotations

from ...dsl.rulebook import Attribute, Rule
from .code_writer import Sheet, packed
from .invalidation import Tie


def recalled(sheet: Sheet, value: Rule, arguments: list[str]) -> str:
    """The result that is kept, or else a call, which keeps it."""
    arguments = [sheet.atom(argument) for argument in arguments]
    call = f"{sheet.name('keep', value)}({', '.join(arguments)})"
    memo, heading, rest = _place(sheet, value, arguments)
    if rest:
        return f"(kept[{rest}] if {rest} in (kept := {memo}.get({heading}, ())) else {call})"
    return f"({memo}[{heading}] if {heading} in {memo} else {call})"


def keeping(sheet: Sheet, value: Rule) -> str:
    """Where the function that works a value out puts its result."""
    memo, heading, rest = _place(sheet, value, sheet.locals(value.locals))
    return f"{memo}.setdefault({heading}, {{}})[{rest}]" if rest else f"{memo}[{heading}]"


def _place(sheet: Sheet, value: Rule, arguments: list[str]) -> tuple[str, str, str]:
    others = dict(zip(value.locals, arguments, strict=True))
    local = sheet.analysis.ripples.heading(value)
    heading, rest = others.pop(local) if local else "None", [*others.values()]
    return sheet.name("memo", value), heading, packed(rest) if len(rest) > 1 else "".join(rest)


def store(sheet: Sheet, thing: str, attribute: Attribute) -> None:
    """Sets an attribute to `new`, as its adjustments allow."""
    if attribute.steps:
        sheet.line(f"new = {sheet.name('adjust', attribute)}({thing}, new)")
    sheet.bound("new", attribute.type, attribute.may_be_none)
    sheet.line(f"old = {thing}.{attribute.slot}", f"log(({thing}, {attribute.slot!r}, old))")
    sheet.line(f"{thing}.{attribute.slot} = new")
    for rule in sheet.analysis.readers(attribute):
        tie = sheet.analysis.ripples.tie(rule, attribute)
        if rule.form == "always":
            marks = _reached(thing, attribute, tie) if tie and len(rule.locals) == 1 else ["..."]
            sheet.line(*(f"{sheet.name('marked', rule)}[{mark}] = True" for mark in marks))
        elif sheet.remembers(rule):
            _drop(sheet, rule, thing, attribute, tie)


def _drop(sheet: Sheet, value: Rule, thing: str, attribute: Attribute, tie: Tie | None) -> None:
    memo, index = sheet.name("memo", value), sheet.analysis.ripples.index(value)
    if index and index.by is attribute:
        steps = [f"{'unfile' if index.is_sifted else 'refile'}({memo}, {thing}, old, new)"]
    elif tie and tie.parameter is sheet.analysis.ripples.heading(value):
        steps = [f"{memo}.pop({heading}, None)" for heading in _reached(thing, attribute, tie)]
    else:
        steps = [f"{memo}.clear()"]
    sheet.line(f"if {memo}: {'; '.join(steps)}")


def _reached(thing: str, attribute: Attribute, tie: Tie) -> list[str]:
    if tie.by is attribute:
        return ["old", "new"]
    return [f"{thing}.{tie.by.slot}" if tie.by else thing]
