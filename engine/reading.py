"""Reads the words of a line as moves, values and things, against the rules in force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..dsl import limits
from ..dsl.checker.statements import KEPT_BY_THE_ENGINE
from ..dsl.problems import Malformed, Span, did_you_mean
from ..dsl.rulebook import GAME, Attribute, Parameter, Rule
from ..dsl.text import a, listing
from ..dsl.transcript import Line, Setting, Word, settings
from ..dsl.types import FLAG, NUMBER, TEXT, Type
from .game import Game
from .machine import Arguments
from .moves import Move
from .record import written
from .rulings import Change
from .things import Thing, Value
from .world import World

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def verbs(game: Game) -> list[str]:
    """Every word that starts a move under the rules in force."""
    rules = [*game.book.of_form("action"), *game.book.answers]
    return list(dict.fromkeys([*(rule.name for rule in rules), *game.book.outline.repealed_verbs]))


def read_move(game: Game, line: Line, other_words: Sequence[str] = ()) -> Move:
    """`other_words` are what else a line may start with, for "did you mean"."""
    name, book = line.verb.key, game.book
    player = read_thing(game.world, "player", [line.signer]) if line.signer else None
    open_answers = [verb.rule for verb, _ in game.question.answers] if game.question else []
    action = book.rules.get(name)
    meanings = [rule for rule in open_answers if rule.name == name] or [
        rule for rule in (action, *book.answers) if rule and rule.actor and rule.name == name
    ]
    if not meanings and name in book.outline.repealed_verbs:
        return Move(name, (), player)
    if not meanings:
        advice = did_you_mean(name, [*verbs(game), *other_words], f"The moves are: {', '.join(verbs(game))}.")
        raise Malformed(f"There is no move `{line.verb.text}`.", line.verb.span, advice)
    failures: list[Malformed] = []
    for rule in meanings:
        try:
            return Move(name, _arguments(game.world, rule, rule.parameters, line.words, line.span), player)
        except Malformed as failure:
            failures.append(failure)
    raise failures[0]


def _arguments(
    world: World, rule: Rule, wanted: Sequence[Parameter], words: Sequence[Word], line: Span
) -> Arguments:
    """A name may take several words, so the longest reading is tried first, and then the shorter ones."""
    if not words and (not wanted or wanted[0].default):
        return ()
    if not words:
        end = Span(line.source, line.end, line.end + 1)
        raise Malformed(f"{wanted[0].local.name.upper()} is missing.", end, f"The move is: {rule.usage}")
    if not wanted:
        raise Malformed(
            f"`{words[0].text}` is one word too many.", words[0].span, f"The move is: {rule.usage}"
        )
    failure = None
    for value, length in _readings(world, wanted[0].local.type, words, is_last=len(wanted) == 1):
        try:
            return (value, *_arguments(world, rule, wanted[1:], words[length:], line))
        except Malformed as further:
            failure = failure or further
    raise failure or _not_a(world, wanted[0].local.type, words).noting(f"The move is: {rule.usage}")


def _readings(
    world: World, type: Type, words: Sequence[Word], is_last: bool = False
) -> Iterator[tuple[Value, int]]:
    """Each value of this type that the first words could be, with how many it takes."""
    first = words[0]
    if first.sort == "mark":
        return
    if type == NUMBER:
        yield from [(first.number, 1)] if first.number is not None else []
    elif type == FLAG:
        yield from [(_FLAGS[first.key], 1)] if first.key in _FLAGS else []
    elif type == TEXT:
        if is_last and len(words) > 1 and all(word.sort == "bare" for word in words):
            yield " ".join(word.text for word in words), len(words)
        yield first.text, 1
    else:
        for length in range(min(len(words), limits.WORDS_IN_A_NAME), 0, -1):
            if _is_one_name(words[:length]) and (thing := world.named(type.name, _joined(words[:length]))):
                yield thing, length


def _is_one_name(words: Sequence[Word]) -> bool:
    """Bare words with only spaces between them, or one word of any sort."""
    if len(words) == 1:
        return True
    whole = words[0].span.to(words[-1].span).text
    return all(word.sort == "bare" for word in words) and "," not in whole and "،" not in whole


def _joined(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _not_a(world: World, type: Type, words: Sequence[Word]) -> Malformed:
    word = words[0]
    if not type.is_thing:
        return Malformed(f"`{word.text}` is not {type.spoken}.", word.span)
    known = {
        key: thing for key, thing in world.called(type.name).items() if key == thing.id or not key.isascii()
    }
    known |= {
        thing.name.casefold(): thing
        for thing in known.values()
        if thing.name.casefold().replace(" ", "_") != thing.id
    }
    others = [a(kind) for kind in world.things if kind != type.name and world.named(kind, word.text)]
    advice = f"It is {listing(others)}." if others else ""
    advice = advice or (
        len(words) > 1
        and did_you_mean(
            f"{word.key}_{words[1].key}",
            [key for key in known if "_" in key and key.startswith(word.key[:2])],
        )
    )
    advice = did_you_mean(word.key, known) if not others and not advice else advice
    few = (
        f"There are: {', '.join(dict.fromkeys(map(written, known.values())))}." if 0 < len(known) < 9 else ""
    )
    return Malformed(f"There is no {type.name} `{word.text}`.", word.span, advice or few)


def read_values(world: World, type: Type, words: Sequence[Word]) -> list[Value]:
    values: list[Value] = []
    position = 0
    while position < len(words):
        ahead = words[position : position + limits.WORDS_IN_A_NAME]
        value, length = next(_readings(world, type, ahead), (None, 0))
        if not length:
            raise _not_a(world, type, ahead)
        if isinstance(value, int) and abs(value) > limits.NUMBER:
            raise Malformed(f"A number is at most {limits.NUMBER:,}.", ahead[0].span)
        values.append(value)
        position += length
    return values


def read_thing(world: World, kind: str, words: Sequence[Word]) -> Thing:
    return _only(read_values(world, Type(kind), words), words)


def _only(values: list[Value], words: Sequence[Word]) -> Value:
    if len(values) > 1:
        raise Malformed("Only one value goes here.", words[0].span.to(words[-1].span))
    return values[0]


def read_setting(world: World, setting: Setting, type: Type, may_be_none: bool) -> Value:
    name, words, is_list = setting
    if type.depth > 1 or (is_list and not type.depth):
        raise Malformed(f"`{name.key}` holds {type.spoken}, which this is not.", name.span)
    if type.depth:
        return tuple(read_values(world, type.item, words))
    if may_be_none and [(word.key, word.sort) for word in words] == [("none", "bare")]:
        return None
    return _joined(words) if type == TEXT else _only(read_values(world, type, words), words)


def read_changes(world: World, line: Line) -> tuple[list[Change], str]:
    """What `given TARGET... NAME=VALUE...` sets, and the line spelt with ids."""
    words, assignments = settings(line.words)
    if not assignments:
        raise Malformed(
            "This sets nothing.", line.span, f"Write it as `{line.verb.key} TARGET... name=value...`."
        )
    targets = _targets(world, words, assignments[0].name.key)
    changes: list[Change] = []
    spelt: dict[str, None] = dict.fromkeys(label for label, _, _ in targets if label)
    for _, kind, things in targets:
        for setting in assignments:
            attribute = _settable(world, kind, setting.name)
            value = read_setting(world, setting, attribute.type, attribute.may_be_none)
            changes += [Change(thing, attribute, value) for thing in things]
            spelt[f"{attribute.word}={written(value)}"] = None
    return changes, " ".join([line.verb.key, *spelt])


def _targets(world: World, words: Sequence[Word], attribute: str) -> list[tuple[str, str, Sequence[Thing]]]:
    """Each target as it is spelt, its kind, and its things. Of two with one name, the attribute decides."""
    kinds = sorted(world.things, key=lambda kind: world.book.attribute(kind, attribute) is None)
    targets: list[tuple[str, str, Sequence[Thing]]] = [] if words else [("", GAME, [world.root])]
    while words:
        readings = [
            each for kind in kinds for each in _readings(world, Type(kind), words[: limits.WORDS_IN_A_NAME])
        ]
        thing, length = max(readings, key=lambda reading: reading[1], default=(None, 1))
        if length == 1 and words[0].key in world.things:
            targets.append((words[0].key, words[0].key, world.every(words[0].key)))
        elif thing:
            targets.append((written(thing), thing.kind, [thing]))
        else:
            known = [*world.things, *(thing.id for kind in kinds for thing in world.every(kind))]
            raise Malformed(
                f"Nothing is called `{words[0].text}`.", words[0].span, did_you_mean(words[0].key, known)
            )
        words = words[length:]
    return targets


def _settable(world: World, kind: str, name: Word) -> Attribute:
    attribute = world.book.attribute(kind, name.key)
    if attribute is None:
        holder = "The game" if kind == GAME else a(kind).capitalize()
        advice = did_you_mean(name.key, world.book.attribute_words(kind))
        raise Malformed(f"{holder} has no `{name.text}`.", name.span, advice)
    if attribute.name in KEPT_BY_THE_ENGINE:
        raise Malformed(
            f"`{name.key}` cannot be set by hand.", name.span, "`start` and `open` move a game along."
        )
    return attribute
