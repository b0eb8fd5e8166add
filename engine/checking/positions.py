"""Spells a position as the lines that stage it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...dsl.rulebook import GAME, KEPT_BY_THE_ENGINE
from ..game.commands import written
from ..game.game import Game
from ..machine.things import Thing

Values = dict[str, str]  # By attribute, as a transcript spells them.
Position = dict[str, dict[str, Values]]  # By kind, and by the thing's name in a transcript.


def position(game: Game) -> Position:
    """The game's own attributes come last, since a deck is what is left once the hands are dealt."""
    world, book = game.world, game.book

    def values(thing: Thing) -> Values:
        attributes = book.attributes[thing.kind].values()
        settable = (
            each for each in attributes if each.name not in KEPT_BY_THE_ENGINE and each.type.depth < 2
        )
        return {each.word: written(getattr(thing, each.slot)) for each in settable}

    kinds = sorted(set(book.attributes) - {GAME}, key=lambda kind: (kind == "player", kind))
    things = {kind: dict.fromkeys((*world.every(kind), *world.things[kind].values())) for kind in kinds}
    held = {kind: {written(thing): values(thing) for thing in things[kind]} for kind in kinds}
    return held | {GAME: {"": values(world.root)}}


def changes(verb: str, now: Position, wanted: Position) -> Iterator[str]:
    """The lines that turn one position into another. What is most usual in a kind is said once, of all."""
    for kind, things in wanted.items():
        old = now.get(kind, {})
        differences = {
            name: {word: value for word, value in values.items() if old[name].get(word, value) != value}
            for name, values in things.items()
            if name in old
        }
        counts = Counter(word for values in differences.values() for word in values)
        words = [word for word, count in counts.items() if count > len(things) / 2 and len(things) > 8]
        usual = Counter(tuple(things[name][word] for word in words) for name in differences).most_common(1)
        common = dict(zip(words, usual[0][0], strict=True)) if usual else {}
        if common:
            yield _line(verb, kind, common)
        for name, values in differences.items():
            own = values | {word: things[name][word] for word in common}
            if own := {word: value for word, value in own.items() if common.get(word) != value}:
                yield _line(verb, name, own)


def _line(verb: str, target: str, values: Values) -> str:
    return " ".join(
        [verb, *([target] if target else []), *(f"{word}={value}" for word, value in values.items())]
    )
