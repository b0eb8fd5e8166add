"""Single words in another language, as they are shown and as they are typed: moves, commands and names."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from ...dsl.support import limits
from ...dsl.support.errors import InputError
from ...dsl.support.text import loose_key, name_key, title
from ...dsl.terms import Named
from ...dsl.transcript import RESERVED_WORDS, Line, Typed, Word, leading_names
from ...dsl.types import TEXT
from ...engine.box.box import Box
from ...engine.box.sealed import SealedPackets
from ...engine.game.game import Game
from ...engine.game.notation import verbs
from ...engine.table.lobby import BOT_NAMES
from .catalogue import MOVE, NAME, Catalogue

_NUMBERED = re.compile(r"(.*[a-z])_?(\d+)")
_GENERATED = re.compile("|".join([r"bot\d+", r"Newland \d+", *BOT_NAMES]))
# Quoted text is someone's own. A word in another script is matched only to be passed over whole.
_WORD = re.compile(r'"[^"]*"|\w+')
_LONGEST_WORD = 60

Digits = Callable[[str], str]
# Commands that are followed by a move.
_PREFIXES = ("why", "always", "refuse")


class Vocabulary:
    def __init__(self, program: Catalogue, rules: Catalogue, game: Game | None) -> None:
        self.program = program
        self.rules = rules
        self.game = game
        self._version = _version(game)

    def is_for(self, rules: Catalogue, game: Game | None) -> bool:
        return rules is self.rules and game is self.game and _version(game) == self._version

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

    def generated_name(self, name: str, digits: Digits) -> str | None:
        """The names of bots, and those that bots give to places, are nobody's own words."""
        return self.word(name, (NAME,), digits) if _GENERATED.fullmatch(name) else None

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
                return self.generated_name(word.strip('"'), digits) or word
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


def _version(game: Game | None) -> object:
    """Changes whenever a name may have."""
    return game and (game.record, len(game.record.entries), len(game.world.people), game.book)


def in_english(vocabulary: Vocabulary, text: str, commands: Iterable[str]) -> str:
    """A typed line as the table reads it. Unknown words, people's names and a move's free text stay."""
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
        self.generated = {
            loose_key(name): thing.id
            for things in (game.world.people, *game.world.things.values())
            for thing in things.values()
            if (name := vocabulary.generated_name(thing.name, str))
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
        return (self._by_spelling(["all"], NAME) | self.generated).get(loose_key(signer.text))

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
        known |= self._by_spelling(self.own_words, NAME) | self._names(kinds) | self.generated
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
