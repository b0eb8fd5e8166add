"""The pure functions that compiled rules call, each within the language's limits."""

import builtins
import math
from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import attrgetter, itemgetter
from typing import NoReturn

from ...dsl.support import limits
from ...dsl.support.errors import IllegalMove, Problem, RuleError
from ...dsl.support.messages import Message, Sentence
from ...dsl.support.text import loose_key, name_key, unify_letters
from ...dsl.terms import Clause, Rule
from .events import Said
from .things import Value, shown

Items = tuple[Value, ...]
_FEW = 5
_INDEX = attrgetter("index")


class Forbidden(IllegalMove):
    """A refusal by a guard of the rules."""

    def __init__(self, clause: Clause, reason: str) -> None:
        by = f" of the packet `{clause.site.author}`" if clause.site.author else ""
        note = f"The rule `{clause.site}`{by} forbids it ({clause.span})."
        self.args = (reason,)
        self.problems = [Problem(Message.of("forbidden", reason), None, (note,))]
        self.clause = clause


def refuse(clause: Clause, reason: str) -> NoReturn:
    raise Forbidden(clause, reason)


def repealed(rule: Rule) -> NoReturn:
    template = "`{rule}` has been repealed by `{by}`."
    raise IllegalMove("repealed", template, rule=rule.name, by=rule.draft and rule.draft.amended_by)


def out_of_range(name: str, given: int, low: str, high: str) -> Sentence:
    facts = {"name": name.upper(), "given": given, "low": low, "high": high}
    if "?" not in (low, high) and int(low) > int(high):
        return Sentence(
            "No number will do for {name} here: it is at least {low}, and at most {high}.", **facts
        )
    if low == high:
        return Sentence("{name} must be {low} here, not {given}.", **facts)
    return Sentence("{name} must be from {low} to {high} here, not {given}.", **facts)


def not_a_choice(value: Value) -> Sentence:
    return Sentence("{value} is not one of your choices.", value=shown(value))


def not_a_subset(chosen: Items, sizes: Items) -> Sentence:
    if len(chosen) in sizes or not sizes:
        return not_a_choice(chosen)
    if len(sizes) == 1:
        return Sentence("Choose {size} here, not {given}.", size=sizes[0], given=len(chosen))
    if len(sizes) == max(sizes) - min(sizes) + 1:
        low, high = min(sizes), max(sizes)
        return Sentence("Choose {low} to {high} here, not {given}.", low=low, high=high, given=len(chosen))
    return not_a_choice(chosen)


def raise_action_with_none() -> NoReturn:
    raise RuleError(
        "action_with_none",
        "An action needs someone to do it and a thing for each parameter, but one is none.",
    )


def raise_step_limit() -> NoReturn:
    template = "This takes more than the limit of {limit:,} steps: it may never end."
    raise RuleError("step_limit", template, limit=limits.STEPS_IN_A_MOVE)


def raise_event_depth_limit() -> NoReturn:
    template = "Events set each other off more than {limit} deep: this may never end."
    raise RuleError("event_depth_limit", template, limit=limits.CHAIN_OF_EVENTS)


def raise_number_limit() -> NoReturn:
    raise RuleError("number_limit", "A number here grows beyond the limit of {limit:,}.", limit=limits.NUMBER)


def raise_list_limit() -> NoReturn:
    raise RuleError(
        "list_limit", "A list here grows beyond the limit of {limit:,} items.", limit=limits.LIST_LENGTH
    )


def within_list_limit(items: Sequence[Value]) -> Items:
    return tuple(items) if len(items) <= limits.LIST_LENGTH else raise_list_limit()


def join(left: Items, right: Items) -> Items:
    return left + right if len(left) + len(right) <= limits.LIST_LENGTH else raise_list_limit()


def append(items: Items, item: Value) -> Items:
    if item is None:
        return items
    return (*items, item) if len(items) < limits.LIST_LENGTH else raise_list_limit()


def without(items: Items, item: Value) -> Items:
    """Takes out the first match only, as taking a card from a hand does."""
    rest = [*items]
    try:
        rest.remove(item)
    except ValueError:
        return items
    return (*rest,)


def without_all(items: Items, unwanted: Items) -> Items:
    if len(unwanted) <= _FEW:
        return reduce(without, unwanted, items)
    left = Counter(unwanted)
    result: list[Value] = []
    for item in items:
        if left.get(item):
            left[item] -= 1
        else:
            result.append(item)
    return tuple(result)


def refile(index: dict[Value, Items], thing: Value, old: Value, new: Value) -> None:
    """Moves a thing from one of an index's lists to another, keeping its kind's order."""
    if old in index:
        index[old] = without(index[old], thing)
    if new in index:
        things = [*index[new]]
        insort(things, thing, key=_INDEX)
        index[new] = (*things,)


def unfile(index: dict[Value, Items], thing: Value, old: Value, new: Value) -> None:
    """The same for an index with further tests, whose other list must be worked out again."""
    if index.get(old):
        index[old] = without(index[old], thing)
    index.pop(new, None)


def item(items: Items, position: int) -> Value:
    if not 1 <= position <= len(items):
        template = "There is no item {position} in a list of {count}. The first is item 1."
        raise RuleError("no_such_item", template, position=position, count=len(items))
    return items[position - 1]


def with_item(items: Items, position: int, value: Value) -> Items:
    item(items, position)
    return *items[: position - 1], value, *items[position:]


def entry(table: Items, key: Value, start: Value) -> Value:
    return dict(table).get(_as_key(key), start)


def with_entry(table: Items, key: Value, value: Value) -> Items:
    if type(value) is int and abs(value) > limits.NUMBER:
        raise_number_limit()
    return tuple((dict(table) | {_as_key(key): value}).items())


def _as_key(key: Value) -> Value:
    if key is None:
        raise RuleError("entry_for_none", "Nothing is kept for none.", advice="Test it with `!= none` first.")
    return key


def adjusted(before: Items, table: Items, adjust: Callable[[Value], Value]) -> Items:
    """An attribute's steps adjust the entries that a write has changed."""
    old = set(before)
    return tuple(pair if pair in old else (pair[0], adjust(pair[1])) for pair in table)


def first_few(items: Items, count: int) -> Items:
    return items[: max(count, 0)]


def first(items: Items) -> Value:
    return items[0] if items else None


def last(items: Items) -> Value:
    return items[-1] if items else None


def least(numbers: Items) -> Value:
    return min(numbers, default=None)


def most(numbers: Items) -> Value:
    return max(numbers, default=None)


def distinct(items: Items) -> Items:
    return tuple(dict.fromkeys(items))


def highest_first(numbers: Items) -> Items:
    return tuple(sorted(numbers, reverse=True))


def in_order(things: Items) -> list[Value]:
    return sorted(filter(None, things), key=_INDEX)


def ranked(keyed: list[tuple[Items, Value]]) -> list[Value]:
    return [item for _, item in sorted(keyed, key=itemgetter(0))]


def unify_letters_of_all(texts: Iterable[str]) -> list[str]:
    return [unify_letters(text) for text in texts]


def phrase(said: Said) -> Sentence:
    """A text that keeps its template, to be translated. So do the plain ones within it, but no deeper."""

    def nests(text: Value) -> bool:
        return isinstance(text, Sentence) and any(isinstance(it, Sentence) for it in text.arguments.values())

    flat = {hole: str(each) if nests(each) else each for hole, each in said.arguments.items()}
    return said._replace(arguments=flat).for_viewer(None)


_OWN = (
    *(refuse, repealed, out_of_range, not_a_choice, not_a_subset),
    *(raise_action_with_none, raise_step_limit, raise_event_depth_limit),
    *(raise_number_limit, raise_list_limit),
    *(join, append, without, without_all, refile, unfile, item, first, last, least, most),
    *(distinct, highest_first, in_order, ranked, unify_letters, unify_letters_of_all, phrase),
    *(with_item, entry, with_entry, adjusted, first_few),
)
_PYTHONS = ("len", "sum", "min", "max", "abs", "any", "all", "range", "IndexError")

# All that compiled rules can reach, besides their own game.
BUILTINS: dict[str, object] = {
    **{function.__name__: function for function in _OWN},
    **{name: getattr(builtins, name) for name in _PYTHONS},
    "floor": math.floor,
    "plain": name_key,
    "loose": loose_key,
    "OMITTED": object(),
    "NO_SCORE": -math.inf,
}
