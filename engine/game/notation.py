"""Reads the words of a line as moves, values and things, against the rules in force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import cycle

from ...dsl.rulebook import GAME, KEPT_BY_THE_ENGINE, Rulebook
from ...dsl.support import limits
from ...dsl.support.errors import SUGGESTION, InputError, Span, did_you_mean
from ...dsl.support.messages import Message, Sentence, with_commas
from ...dsl.support.text import listing, name_key, with_article
from ...dsl.terms import Attribute, Local, Rule
from ...dsl.transcript import Line, Setting, Word, leading_names, settings
from ...dsl.types import FLAG, NUMBER, TEXT, Type
from ..machine.linked_rules import Arguments
from ..machine.moves import Move
from ..machine.people import person_called
from ..machine.things import Thing, Value
from ..machine.world import World
from .commands import Change, written
from .game import Game

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_FEW = 8
_THINGS_LISTED = 5


def verbs(game: Game) -> list[str]:
    """Every word that starts a move under the rules in force."""
    rules = [*game.book.of_form("action"), *game.book.answers]
    return list(dict.fromkeys([*(rule.name for rule in rules), *game.book.amended.repealed_verbs]))


def typed_as(book: Rulebook, rule: Rule) -> str:
    """How a move is typed, in words that tell a player what goes where."""
    words = ((_placeholder(book, local), default) for local, default in rule.parameters)
    return " ".join([rule.name, *(f"[{word}]" if default else word for word, default in words)])


def _placeholder(book: Rulebook, local: Local) -> str:
    kind = local.type.name
    things = book.things.get(kind, {}) if local.type.is_thing and kind not in ("player", "packet") else {}
    if local.type == FLAG:
        return "yes|no"
    if 0 < len(things) <= _THINGS_LISTED and not local.type.depth:
        return "|".join(things)
    if local.type.is_thing and (len(local.name) == 1 or kind != book.roles.get("place")):
        return kind.upper()
    return local.name.upper()


def read_move(game: Game, line: Line, other_words: Sequence[str] = ()) -> Move:
    """`other_words` are what else a line may start with, for "did you mean"."""
    name, book = line.verb.key, game.book
    player = read_thing(game.world, "player", [line.signer]) if line.signer else None
    open_answers = [verb.rule for verb, _ in game.question.answers] if game.question else []
    action = book.rules.get(name)
    meanings = [rule for rule in open_answers if rule.name == name] or [
        rule for rule in (action, *book.answers) if rule and rule.actor and rule.name == name
    ]
    if not meanings and name in book.amended.repealed_verbs:
        return Move(name, (), player)
    if not meanings:
        every_move = Sentence("The moves are: {moves}.", moves=with_commas(verbs(game)))
        advice = did_you_mean(name, [*verbs(game), *other_words], every_move)
        template = "There is no move `{name}`."
        raise InputError("unknown_move", template, name=line.verb.text, at=line.verb.span, advice=advice)
    failures: list[InputError] = []
    for rule in meanings:
        try:
            return Move(name, _arguments(game.world, rule, line), player)
        except InputError as failure:
            failures.append(failure.noting(Sentence("The move is: {usage}", usage=typed_as(book, rule))))
    raise failures[0]


def _arguments(world: World, rule: Rule, line: Line) -> Arguments:
    """A name may take several words, so a line may have several readings.

    The one with the most arguments wins, so that a recorded move, which has one word for each, reads
    back as itself. Of those, it is the one with the longest names first.
    """
    words = line.words

    @cache
    def read_on(filled: int, position: int) -> Arguments | InputError:
        wanted = rule.parameters[filled:]
        if position == len(words):
            if wanted and not wanted[0].default:
                end = Span(line.span.source, line.span.end, line.span.end + 1)
                missing = _placeholder(world.book, wanted[0].local)
                return InputError("missing_argument", "{parameter} is missing.", parameter=missing, at=end)
            return ()
        if not wanted:
            template = "`{word}` is one word too many."
            return InputError("extra_word", template, word=words[position].text, at=words[position].span)
        type = wanted[0].local.type
        readings = _readings(world, type, words[position:], is_last=len(wanted) == 1)
        rests = [(value, read_on(filled + 1, position + length)) for value, length in readings]
        if whole := [(value, *rest) for value, rest in rests if isinstance(rest, tuple)]:
            return max(whole, key=len)
        if rests:
            return rests[0][1]
        try:
            if type.depth:
                _list(world, type, words[position:], is_last=len(wanted) == 1)
        except InputError as failure:
            return failure
        return _not_a(world, type, words[position:])

    if isinstance(arguments := read_on(0, 0), InputError):
        raise arguments
    return arguments


def _readings(
    world: World, type: Type, words: Sequence[Word], is_last: bool = False
) -> Iterator[tuple[Value, int]]:
    """Each value of this type that the first words could be, with how many it takes."""
    first = words[0]
    if type.depth:
        with suppress(InputError):
            yield _list(world, type, words, is_last)
        return
    if first.sort == "mark":
        return
    if type == NUMBER:
        yield from [(first.number, 1)] if first.number is not None else []
    elif type == FLAG:
        yield from [(_FLAGS[first.key], 1)] if first.key in _FLAGS else []
    elif type == TEXT:
        if is_last and all(word.sort == "bare" for word in words):
            yield _as_typed(words), len(words)
        yield first.text, 1
    else:
        for name, length in leading_names(words):
            if thing := world.by_name(type.name, name):
                yield thing, length


def _list(world: World, type: Type, words: Sequence[Word], is_last: bool) -> tuple[Value, int]:
    """A list stands in brackets. As a move's last argument, it needs none."""
    if is_last and not words[0].is_mark("["):
        return tuple(read_values(world, type.item, words)), len(words)
    end = next((index for index, word in enumerate(words) if word.is_mark("]")), None)
    if end is None or not words[0].is_mark("["):
        raise InputError("list_needs_brackets", "Write a list between `[` and `]`.", at=words[0].span)
    return tuple(read_values(world, type.item, words[1:end])), end + 1


def _as_typed(words: Sequence[Word]) -> str:
    """A text that was written without quotes keeps its commas."""
    if len(words) == 1:
        return words[0].text
    span = words[0].span.to(words[-1].span)
    if span.end - span.start > limits.TEXT_LENGTH:
        raise InputError(
            "text_too_long", "A text holds at most {limit:,} characters.", limit=limits.TEXT_LENGTH, at=span
        )
    return " ".join(span.text.split())


def _not_a(world: World, type: Type, words: Sequence[Word]) -> InputError:
    word = words[0]
    if not type.is_thing:
        return InputError(
            "wrong_type", "`{word}` is not {type}.", word=word.text, type=type.spoken, at=word.span
        )
    template = "There is no {type} `{name}`."
    advice = _advice(world, type.name, words)
    return InputError("unknown_thing", template, type=type.name, name=word.text, at=word.span, advice=advice)


def _advice(world: World, kind: str, words: Sequence[Word]) -> str:
    """For words that name no thing of a kind: what they do name, what they nearly name, or what there is."""
    if others := [
        with_article(other) for other in world.things if world.by_name(other, words[0].text) and other != kind
    ]:
        return Sentence("It is {value}.", value=listing(others))
    things = list(dict.fromkeys(world.name_index(kind).values()))
    known = [name_key(name) for thing in things for name in (thing.id, thing.name, *thing.aliases)]
    for name, length in leading_names(words[:3]):
        if advice := did_you_mean(name_key(name), (key for key in known if key.count("_") >= length - 1)):
            return advice
    if 0 < len(things) <= _FEW:
        return Message(SUGGESTION, "There are: {names}.", names=with_commas([*map(written, things)]))
    return ""


def read_values(world: World, type: Type, words: Sequence[Word]) -> list[Value]:
    values: list[Value] = []
    position = 0
    while position < len(words):
        ahead = words[position : position + limits.WORDS_IN_A_NAME]
        value, length = next(_readings(world, type, ahead), (None, 0))
        if not length:
            raise _not_a(world, type, ahead)
        if isinstance(value, int) and abs(value) > limits.NUMBER:
            raise InputError(
                "number_too_large", "A number is at most {limit:,}.", limit=limits.NUMBER, at=ahead[0].span
            )
        values.append(value)
        position += length
    return values


def read_thing(world: World, kind: str, words: Sequence[Word]) -> Thing:
    return _only(read_values(world, Type(kind), words), words)


def _only(values: list[Value], words: Sequence[Word]) -> Value:
    if len(values) > 1:
        raise InputError("too_many_values", "Only one value goes here.", at=words[0].span.to(words[-1].span))
    return values[0]


def read_setting(world: World, setting: Setting, type: Type, may_be_none: bool) -> Value:
    name, words, is_list = setting
    if type.pair and is_list and len(words) % 2 == 0:  # Each key stands before its entry.
        values = [read_values(world, each, [word])[0] for each, word in zip(cycle(type.pair), words)]
        return tuple(dict(zip(values[::2], values[1::2], strict=True)).items())
    if type.depth > 1 or (is_list and not type.depth):
        template = "`{name}` holds {type}, which this is not."
        advice = f"Write `{name.key}=[{type.pair[0].name.upper()}, VALUE, ...]`." if type.pair else ""
        raise InputError("wrong_type", template, name=name.key, type=type.spoken, at=name.span, advice=advice)
    if type.depth:
        return tuple(read_values(world, type.item, words))
    if may_be_none and len(words) == 1 and (words[0].key, words[0].sort) == ("none", "bare"):
        return None
    return _as_typed(words) if type == TEXT else _only(read_values(world, type, words), words)


def read_changes(world: World, line: Line) -> tuple[Change, ...]:
    """What `given TARGET... NAME=VALUE...` sets."""
    words, assignments = settings(line.words)
    if not assignments:
        template = "This sets nothing."
        advice = f"Write it as `{line.verb.key} TARGET... name=value...`."
        raise InputError("sets_nothing", template, at=line.span, advice=advice)
    targets = _targets(world, words, assignments[0].name.key)
    last_said = {setting.name.key: setting for setting in assignments}.values()
    changes: list[Change] = []
    for target in targets:
        for setting in last_said:
            attribute = _settable(world, target if isinstance(target, str) else target.kind, setting.name)
            value = read_setting(world, setting, attribute.type, attribute.may_be_none)
            changes.append(Change(target, attribute.word, value))
    return tuple(changes)


def _targets(world: World, words: Sequence[Word], attribute: str) -> list[Thing | str]:
    """Things and kinds. Of two things with one name, the attribute decides."""
    if not words:
        return [world.root]
    kinds = sorted(world.things, key=lambda kind: world.book.attribute(kind, attribute) is None)
    targets: list[Thing | str] = []
    position = 0
    while position < len(words):
        word, ahead = words[position], words[position : position + limits.WORDS_IN_A_NAME]
        readings = [each for kind in kinds for each in _readings(world, Type(kind), ahead)]
        thing, length = max(readings, key=lambda reading: reading[1], default=(None, 1))
        if length == 1 and word.key in world.things:
            targets.append(word.key)
        elif thing := thing or person_called(world.people, word.text):  # They need not have a seat.
            targets.append(thing)
        else:
            known = [*world.things, *(thing.id for kind in kinds for thing in world.every(kind))]
            template = "Nothing is called `{name}`."
            advice = did_you_mean(word.key, known)
            raise InputError("unknown_name", template, name=word.text, at=word.span, advice=advice)
        position += length
    return list(dict.fromkeys(targets))


def _settable(world: World, kind: str, name: Word) -> Attribute:
    attribute = world.book.attribute(kind, name.key)
    if attribute is None:
        holder = "The game" if kind == GAME else with_article(kind).capitalize()
        advice = did_you_mean(name.key, world.book.attribute_words(kind))
        raise InputError(
            "unknown_attribute",
            "{holder} has no `{name}`.",
            holder=holder,
            name=name.text,
            at=name.span,
            advice=advice,
        )
    if attribute.name in KEPT_BY_THE_ENGINE:
        template = "`{name}` cannot be set by hand."
        advice = "`start` and `open` move a game along."
        raise InputError("read_only", template, name=name.key, at=name.span, advice=advice)
    return attribute
