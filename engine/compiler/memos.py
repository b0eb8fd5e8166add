"""Python that keeps a value's results, and for the writes that make them stale.

A memo holds results by the value's heading, and within that by its other arguments, if it has any.
"""

from contextlib import nullcontext

from ...dsl.terms import Attribute, Rule
from .code_writer import CodeWriter, identifier, packed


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
    local = writer.analysis.heading(value)
    heading, rest = others.pop(local) if local else "None", [*others.values()]
    return identifier("memo", *value.key), heading, packed(rest) if len(rest) > 1 else "".join(rest)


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
    for (form, name), reach, by in writer.stale_after(attribute):
        memo = identifier("memo", form, name)
        reached = ["old", "new"] if by == attribute.slot else [f"{thing}.{by}" if by else thing]
        if form == "always":  # Its memo holds the things to look at again, or `...` for all.
            writer.line(*(f"{memo}[{mark}] = True" for mark in (reached if reach == "one" else ["..."])))
        elif reach == "one":
            writer.line(f"if {memo}: {'; '.join(f'{memo}.pop({each}, None)' for each in reached)}")
        elif reach == "all":
            writer.line(f"if {memo}: {memo}.clear()")
        else:
            writer.line(f"if {memo}: {reach}({memo}, {thing}, old, new)")
