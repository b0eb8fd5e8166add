"""Python that keeps a value's results, and for the writes that make them stale.

A memo holds results by the value's heading, and within that by its other arguments, if it has any.
"""

from __future__ import annotations

from contextlib import nullcontext

from ...dsl.terms import Attribute, Rule
from .analysis import Dependency
from .code_writer import CodeWriter, packed


def recalled(writer: CodeWriter, value: Rule, arguments: list[str]) -> str:
    """The result that is kept, or else a call, which keeps it."""
    arguments = [writer.atom(argument) for argument in arguments]
    call = f"{writer.name('keep', value)}({', '.join(arguments)})"
    memo, heading, rest = _place(writer, value, arguments)
    if rest:
        return f"(kept[{rest}] if {rest} in (kept := {memo}.get({heading}, ())) else {call})"
    return f"({memo}[{heading}] if {heading} in {memo} else {call})"


def keeping(writer: CodeWriter, value: Rule) -> str:
    """Where the function that works a value out puts its result."""
    memo, heading, rest = _place(writer, value, writer.locals(value.locals))
    return f"{memo}.setdefault({heading}, {{}})[{rest}]" if rest else f"{memo}[{heading}]"


def _place(writer: CodeWriter, value: Rule, arguments: list[str]) -> tuple[str, str, str]:
    others = dict(zip(value.locals, arguments, strict=True))
    local = writer.invalidation.heading(value)
    heading, rest = others.pop(local) if local else "None", [*others.values()]
    return writer.name("memo", value), heading, packed(rest) if len(rest) > 1 else "".join(rest)


def store(writer: CodeWriter, thing: str, attribute: Attribute) -> None:
    """Sets an attribute to `new`, as its adjustments allow."""
    if attribute.steps:
        writer.line(f"new = {writer.name('adjust', attribute)}({thing}, new)")
    writer.bound("new", attribute.type, attribute.may_be_none)
    # The caches need the old value of a thing. Simulations count changes of owner from the journal.
    with nullcontext() if attribute.type.is_thing else writer.bookkeeping():
        writer.line(f"old = {thing}.{attribute.slot}")
    with nullcontext() if attribute is writer.analysis.book.roles.get("owner") else writer.bookkeeping():
        writer.line(f"log(({thing}, {attribute.slot!r}, old))")
    writer.line(f"{thing}.{attribute.slot} = new")
    for rule in writer.analysis.readers(attribute):
        dependency = writer.invalidation.dependency(rule, attribute)
        if rule.form == "always":
            marks = (
                _reached(thing, attribute, dependency) if dependency and len(rule.locals) == 1 else ["..."]
            )
            writer.line(*(f"{writer.name('marked', rule)}[{mark}] = True" for mark in marks))
        elif writer.remembers(rule):
            _drop(writer, rule, thing, attribute, dependency)


def _drop(
    writer: CodeWriter, value: Rule, thing: str, attribute: Attribute, dependency: Dependency | None
) -> None:
    memo, index = writer.name("memo", value), writer.invalidation.index(value)
    if index and index.by is attribute:
        steps = [f"{'unfile' if index.is_filtered else 'refile'}({memo}, {thing}, old, new)"]
    elif dependency and dependency.parameter is writer.invalidation.heading(value):
        steps = [f"{memo}.pop({heading}, None)" for heading in _reached(thing, attribute, dependency)]
    else:
        steps = [f"{memo}.clear()"]
    writer.line(f"if {memo}: {'; '.join(steps)}")


def _reached(thing: str, attribute: Attribute, dependency: Dependency) -> list[str]:
    if dependency.by is attribute:
        return ["old", "new"]
    return [f"{thing}.{dependency.by.slot}" if dependency.by else thing]
