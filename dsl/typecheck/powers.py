"""Works out when a power holds: a rule written under a thing applies only to whoever has that thing."""

from collections.abc import Iterator
from functools import reduce

from .. import terms as t
from ..rulebook import GAME
from ..support.errors import InputError, did_you_mean
from ..syntax import nodes as s
from ..terms import Attribute, Rule
from ..types import FLAG, NOTHING, PLAYER, Type
from .expressions import BROKEN, ExpressionChecker

_OF_A_TURN = ("turn_start", "turn_end")


def power_test(power: s.Power, rule: Rule, expressions: ExpressionChecker) -> t.Term:
    """Whether the one that `rule` is about has a thing with this power."""
    kinds = _kinds(power, expressions)
    subjects = [expressions.term(power.holder)] if power.holder else list(_usual_subjects(rule, expressions))
    if any(subject and subject.type.is_unknown for subject in subjects):
        return BROKEN
    for kind in kinds:
        things = [t.Named(kind, name.text) for name in power.things]
        for subject in subjects:
            if subject and subject.type.name == kind and subject.type.depth <= 1:
                return _includes(subject, things)
            if attribute := _holding(subject, kind, expressions):
                test = _includes(t.Read(subject, attribute), things)
                return test if subject is None or subject is rule.actor else _unless_none(subject, test)
        attributes = expressions.names.holding(kind, PLAYER.name)
        owner = next((each for each in attributes if each.type == PLAYER), None)
        player = next((each for each in subjects if each and each.type == PLAYER), None)
        if owner and player:
            owners = t.Apply("list", tuple(t.Read(thing, owner) for thing in things), PLAYER.listed)
            return _unless_none(player, t.Apply("in", (player, owners), FLAG))
    raise InputError(
        "power_without_holder",
        "Who must have `{thing}` for this to hold in `{rule}`?",
        thing=power.things[0].text,
        rule=rule.name,
        at=power.holder.span if power.holder else power.span,
        advice=(
            f"Write `on {rule.name} for WHO`.",
            f"WHO needs an attribute that holds it, such as `player has {kinds[0]}: {kinds[0]}`.",
            *(f"Or write `on {rule.name} for {each.word}`." for each in _piles(kinds, expressions)),
        ),
    )


def _unless_none(subject: t.Term, test: t.Term) -> t.Term:
    return t.Apply("and", (t.Apply("is not", (subject, t.Constant(None, NOTHING)), FLAG), test), FLAG)


def _kinds(power: s.Power, expressions: ExpressionChecker) -> list[str]:
    """The kinds that the things may be of. Under `given`, there can be several."""
    names = expressions.names
    kinds = [power.kind.text] if power.kind else list(names.book.things)
    for name in power.things:
        kinds = [thing.kind for thing in names.things(name.text) if thing.kind in kinds]
        if not kinds and name.text in names.book.things:
            template = "A power belongs to a thing, and `{name}` is a kind."
            advice = "Name the things, or write an `on` with an `if`."
            raise InputError("power_of_a_kind", template, name=name.text, at=name.span, advice=advice)
        if not kinds:
            template = "Nothing is called `{name}`."
            advice = did_you_mean(name.text, names.ids())
            raise InputError("unknown_name", template, name=name.text, at=name.span, advice=advice)
    return kinds


def _usual_subjects(rule: Rule, expressions: ExpressionChecker) -> Iterator[t.Term | None]:
    """In the order in which they are tried. None stands for the game."""
    if rule.form in ("action", "answer"):
        yield rule.actor
    yield from rule.locals
    if rule.form == "phase" or rule.name in _OF_A_TURN:
        yield t.Read(None, expressions.book.attributes[GAME]["current"])
    yield None


def _holding(subject: t.Term | None, kind: str, expressions: ExpressionChecker) -> Attribute | None:
    """The subject's first attribute that holds things of this kind. The game's lists are only piles."""
    if subject and not subject.type.is_thing:
        return None
    attributes = expressions.names.holding(subject.type.name if subject else GAME, kind)
    return next((each for each in attributes if subject or not each.type.depth), None)


def _piles(kinds: list[str], expressions: ExpressionChecker) -> list[Attribute]:
    attributes = expressions.book.attributes[GAME].values()
    return [each for each in attributes if each.form == "attribute" and each.type == Type(kinds[0], 1)]


def _includes(held: t.Term, things: list[t.Named]) -> t.Term:
    tests = [
        t.Apply("in", (thing, held), FLAG) if held.type.depth else t.Apply("==", (held, thing), FLAG)
        for thing in things
    ]
    if len(tests) <= 2:
        return reduce(lambda left, right: t.Apply("or", (left, right), FLAG), tests)
    return t.Apply("any", (t.Apply("list", tuple(tests), FLAG.listed),), FLAG)
