"""Single words in another language: moves, commands, and the names of things."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from ...dsl.support.text import name_key, title
from ...dsl.terms import Named
from ...engine.box.box import Box
from ...engine.box.sealed import SealedPackets
from ...engine.game.game import Game
from .catalogue import MOVE, NAME, Catalogue

_NUMBERED = re.compile(r"(.*[a-z])_?(\d+)")
_MADE_UP = re.compile(r"bot\d+|Newland \d+")
# Quoted text is someone's own. A word in another script is matched only to be passed over whole.
_WORD = re.compile(r'"[^"]*"|\w+')
_LONGEST_WORD = 60

Digits = Callable[[str], str]


class Vocabulary:
    def __init__(self, program: Catalogue, rules: Catalogue, game: Game | None) -> None:
        self.program = program
        self.rules = rules
        self.game = game
        self._moment = _moment(game)

    def is_for(self, rules: Catalogue, game: Game | None) -> bool:
        return rules is self.rules and game is self.game and _moment(game) == self._moment

    def spellings(self, word: str, contexts: Sequence[str] = (MOVE, NAME)) -> list[str]:
        catalogues = self.rules, self.program
        return [
            each for context in contexts for one in catalogues for each in one.words[context].get(word, ())
        ]

    def word(self, text: str, contexts: Sequence[str], digits: Digits) -> str | None:
        """`Card 7` needs only an entry for `card`."""
        key = name_key(text) if len(text) <= _LONGEST_WORD else ""
        if found := self.spellings(key, contexts):
            return found[0]
        if (numbered := _NUMBERED.fullmatch(key)) and (found := self.spellings(numbered[1], contexts)):
            return f"{found[0]} {digits(numbered[2])}"
        return None

    def made_up_name(self, name: str, digits: Digits) -> str | None:
        """The names of bots, and those that bots give to places, are nobody's own words."""
        return self.word(name, (NAME,), digits) if _MADE_UP.fullmatch(name) else None

    def is_chosen(self, name: str) -> bool:
        """Whether people gave this name, to themselves or to a thing. It is never translated."""
        return name in self._chosen_names

    @cached_property
    def _chosen_names(self) -> set[str]:
        if self.game is None:
            return set()
        world, facts = self.game.world, self.game.book.facts
        renamed = {
            thing.name
            for kind, things in world.things.items()
            for id, thing in things.items()
            if thing.name != title(id) and thing.name != facts.get((kind, "name"), {}).get(Named(kind, id))
        }
        return renamed | {name for person in world.people.values() for name in (person.name, person.id)}

    def _is_sealed(self, word: str) -> bool:
        """Whether only a sealed packet has this word, and not the table itself."""
        if self.game is None or any(word in words for words in self.program.words.values()):
            return False
        return word in _sealed_words(self.game.box, self.game.opened)

    def spelt(self, line: str, digits: Digits) -> str:
        """A line word by word. Its first word is a move if it can be, and the others are names."""

        def translated(found: re.Match[str]) -> str:
            word = found[0]
            if word.isdecimal():
                return digits(word)
            if self.is_chosen(word) or word.startswith('"') or not (word.islower() or word.isupper()):
                return self.made_up_name(word.strip('"'), digits) or word
            if self._is_sealed(word.lower()):
                return word  # A translation would tell that the word exists.
            before = line[: found.start()].rstrip()
            is_first = not before or before.endswith((":", ","))
            return (
                self.word(word, (MOVE, NAME) if is_first and word.islower() else (NAME, MOVE), digits) or word
            )

        return _WORD.sub(translated, line)


@lru_cache(maxsize=4)
def _sealed_words(box: Box, opened: tuple[str, ...]) -> set[str]:
    return SealedPackets(box, opened).secret_words


def _moment(game: Game | None) -> object:
    """Changes whenever a name may have."""
    return game and (game.record, len(game.record.entries), len(game.world.people), game.book)
