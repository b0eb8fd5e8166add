"""Turns a line typed in another language into the English one. The table and its records know no other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ...dsl.support import limits
from ...dsl.support.errors import InputError
from ...dsl.support.text import loose_key
from ...dsl.transcript import RESERVED_WORDS, Line, Typed, Word, leading_names
from ...dsl.types import TEXT
from ...engine.game.game import Game
from ...engine.game.notation import verbs
from .catalogue import MOVE, NAME
from .vocabulary import Vocabulary

# Commands that are followed by a move.
_PREFIXES = ("why", "always", "refuse")


def in_english(vocabulary: Vocabulary, text: str, commands: Iterable[str]) -> str:
    """Words that it does not know stay as they are, and so do people's names and a move's free text."""
    try:
        line = None if text.isascii() else Typed(text).line()
    except InputError:
        return text
    if line is None or vocabulary.game is None or line.verb.key in RESERVED_WORDS:
        return text
    changes = _Reader(vocabulary, vocabulary.game, commands).changes(line)
    for words, english in reversed(changes):
        text = text[: words[0].span.start] + english + text[words[-1].span.end :]
    return text


class _Reader:
    def __init__(self, vocabulary: Vocabulary, game: Game, commands: Iterable[str]) -> None:
        self.game = game
        self.vocabulary = vocabulary
        self.own_words = [word for words in vocabulary.program.words.values() for word in words]
        open_now = [verb.rule.name for verb, _ in game.open_verbs()]
        self.verbs = self._by_spelling([*open_now, *verbs(game), *commands, *self.own_words], MOVE)
        self.made_up = {
            loose_key(name): thing.id
            for things in (game.world.people, *game.world.things.values())
            for thing in things.values()
            if (name := vocabulary.made_up_name(thing.name, str))
        }

    def _by_spelling(self, words: Sequence[str], *contexts: str) -> dict[str, str]:
        """Of two words with one spelling, the earlier wins."""
        return {
            loose_key(spelling): word
            for word in reversed(words)
            for spelling in self.vocabulary.spellings(word, contexts)
        }

    def _names(self, kinds: Iterable[str]) -> dict[str, str]:
        things = self.game.world.things
        ids = [
            id for kind in kinds for id in (self.game.opened if kind == "packet" else things.get(kind, ()))
        ]
        numbered = {loose_key(name): id for id in ids if (name := self.vocabulary.word(id, (NAME,), str))}
        return numbered | self._by_spelling(ids, NAME)

    def changes(self, line: Line) -> list[tuple[Sequence[Word], str]]:
        words = (line.verb, *line.words)
        changes: list[tuple[Sequence[Word], str]] = []
        if line.signer and (signer := self._signer(line.signer)):
            changes.append(([line.signer], signer))
        verb = ""
        while words and (not verb or verb in _PREFIXES):
            english, length = _leading(words, self.verbs)
            if english and _leading_name(self.game, words, self.game.world.things) <= length:
                # The table's own phrases, such as `next game`, are several words.
                is_a_phrase = english in self.own_words and english not in verbs(self.game)
                changes.append((words[:length], english.replace("_", " ") if is_a_phrase else english))
            elif not words[0].text.isascii() or words[0].number is not None:
                break
            verb, words = english or words[0].key, words[length or 1 :]
        return changes + self._arguments(verb, words)

    def _signer(self, signer: Word) -> str | None:
        if self.game.world.by_name("player", signer.text):
            return None
        return (self._by_spelling(["all"], NAME) | self.made_up).get(loose_key(signer.text))

    def _arguments(self, verb: str, words: Sequence[Word]) -> list[tuple[Sequence[Word], str]]:
        book = self.game.book
        rule = next(
            (each for each in (book.rules.get(verb), *book.answers) if each and each.name == verb), None
        )
        types = [local.type for local in rule.locals] if rule and rule.actor else []
        kinds = [each.name for each in types if each.is_thing] if types else list(self.game.world.things)
        # A command may also name a move, an attribute or any other rule.
        rules = [] if types else [getattr(each, "word", each.name) for each in book.every_rule()]
        known = self._by_spelling(rules, NAME) | ({} if types else self.verbs)
        known |= self._by_spelling(self.own_words, NAME) | self._names(kinds) | self.made_up
        changes: list[tuple[Sequence[Word], str]] = []
        for _ in range(types.index(TEXT) if TEXT in types else limits.WORDS_IN_A_LINE):
            if not words:
                break
            english, length = _leading(words, known)
            as_typed = _leading_name(self.game, words, kinds)
            if length > as_typed:
                changes.append((words[:length], english))
            words = words[max(length, as_typed, 1) :]
        return changes


def _leading(words: Sequence[Word], known: Mapping[str, str]) -> tuple[str, int]:
    """The English for the longest run of first words that has any, and how many words that is."""
    found = ((known.get(loose_key(name), ""), length) for name, length in leading_names(words))
    return next((each for each in found if each[0]), ("", 0))


def _leading_name(game: Game, words: Sequence[Word], kinds: Iterable[str]) -> int:
    """How many of the first words the table already reads as the name of a thing."""
    kinds = list(kinds)
    names = leading_names(words)
    return next((length for name, length in names if any(game.world.by_name(k, name) for k in kinds)), 0)
