"""Puts the English of the engine and of the rules into another language. What has no entry stays English."""

import re
from collections.abc import Iterable, Mapping
from typing import cast

from ...dsl.support.messages import Sentence, escape_braces, fill, holes_in, split_at_holes
from ...dsl.support.text import loose_key, name_key
from ...engine.game.game import Game
from ...engine.machine.things import Shown, Thing, Value, show
from . import catalogue
from .catalogue import MOVE, NAME, Catalogue, Translation
from .language import Language
from .vocabulary import Vocabulary, in_english

_CODE = re.compile(r"`([^`]+)`")
_STAYS_ENGLISH = re.compile(r"riskctl\b|campaign |--|.*[/\\]|.*\w\.(toml|rules|game)\b")
_PLURAL_HOLE = re.compile(r"plural\((.+)\)")
_NUMBER = re.compile(r"[-+]?\d+")
_ENGLISH = re.compile("[A-Za-z]")


class Translated(Sentence):
    """Text that is ready to show. Its template and arguments are translated too."""


class Translator(Language):
    def __init__(self, code: str, isolates: bool = False) -> None:
        super().__init__()
        self.code = code
        self._isolates = isolates
        self._program = catalogue.of_the_program(code)
        # Two entries are not text to show: they tell how the language is written.
        self.direction = self._form("ltr")
        self._digits = str.maketrans("0123456789", self._form("0123456789"))
        self._vocabulary: Vocabulary | None = None

    def _form(self, text: str) -> str:
        entry = self._program.texts.get(text)
        return entry.forms[0] if entry else text

    @property
    def vocabulary(self) -> Vocabulary:
        subject = self.subject()
        game, box = (subject, subject.box) if isinstance(subject, Game) else (None, subject)
        rules = catalogue.of_the_rules(self.code, box)
        if not (self._vocabulary and self._vocabulary.is_for(rules, game)):
            self._vocabulary = Vocabulary(self._program, rules, game)
        return self._vocabulary

    @property
    def _rules(self) -> Catalogue:
        return self.vocabulary.rules

    def text(self, text: str) -> str:
        if isinstance(text, Translated) or not text:
            return text
        words = self._translated(text)
        shown = _CODE.sub(lambda code: f"`{self.move(code[1])}`", words)
        if isinstance(words, Translated):
            return Translated.worded(shown, words.template, words.arguments)
        return Translated.worded(shown, escape_braces(shown), {})

    def move(self, line: str) -> str:
        if _STAYS_ENGLISH.match(line.lstrip("\u2068")):
            return line
        return self.vocabulary.spelt(line, self.digits).replace(", ", self._form(", "))

    def digits(self, text: str) -> str:
        return text.translate(self._digits)

    def meaning(self, typed: str, words: Iterable[str]) -> str:
        key, vocabulary = loose_key(typed), self.vocabulary
        found = (word for word in words if key in map(loose_key, vocabulary.spellings(word)))
        return next(found, name_key(typed))

    def in_english(self, line: str, commands: Iterable[str] = ()) -> str:
        return in_english(self.vocabulary, line, commands)

    def _translated(self, text: str) -> str:
        if isinstance(text, Translated):
            return text
        if isinstance(text, Shown):
            return self._value(text.value, text)
        if isinstance(text, Sentence) and text.arguments:
            return self._sentence(text.template, text.arguments)
        return self._plain(text)

    def _entry(self, template: str) -> Translation | None:
        return self._program.texts.get(template) or self._rules.texts.get(template)

    def _sentence(self, template: str, arguments: Mapping[str, object]) -> Translated:
        entry = self._entry(template)
        form = entry.form(_count(template, arguments)) if entry else template
        if not entry and not _has_words(template):
            form = template.replace("}, ", "}" + self._form(", "))
        in_holes = {
            hole: self._argument(hole, arguments, form) for hole in holes_in(form) if _has(arguments, hole)
        }
        if len(in_holes) < len(set(holes_in(form))):  # A singular was translated with its plural's hole.
            in_holes = dict.fromkeys(holes_in(form), self.digits("1")) | in_holes
        return Translated.worded(fill(form, in_holes), form, in_holes)

    def _argument(self, hole: str, arguments: Mapping[str, object], template: str) -> str:
        name, _, style = (hole, "", "") if hole in arguments else hole.partition(":")
        value = arguments[name]
        if isinstance(value, int | float):
            return self.digits(format(value, style))
        if not isinstance(value, str):
            return str(value)
        # What stands between backticks is translated as a whole, once it is filled in.
        is_code = template[: template.find(f"{{{hole}}}")].count("`") % 2
        words = value if is_code else self._translated(value)
        if self._isolates and _ENGLISH.search(words) and not (is_code or isinstance(words, Translated)):
            words = f"\u2068{words}\u2069"
        if isinstance(value, Shown):
            words = Shown(words)
            words.value = value.value
        return words

    def _value(self, value: Value, shown: str) -> str:
        """`shown` is how it read when it was said, which a later change of name does not alter."""
        if isinstance(value, Thing) and value.kind == "player":
            return self.vocabulary.generated_name(shown, self.digits) or str(shown)
        items = cast("tuple[Value, ...]", value) if isinstance(value, tuple) else ()
        if not items or show(items) != shown:
            return self._plain(str(shown))
        between = " " if type(items[0]) is int else self._form(", ")
        return between.join(self._value(item, show(item)) for item in items)

    def _plain(self, text: str) -> str:
        """A name, a number, or a text that has no holes."""
        vocabulary = self.vocabulary
        if _NUMBER.fullmatch(text):
            return self.digits(text)
        if vocabulary.is_chosen(text) or not _ENGLISH.search(text):
            return vocabulary.generated_name(text, self.digits) or text
        if self._entry(template := escape_braces(text)):
            return self._sentence(template, {})
        return vocabulary.word(text, (NAME, MOVE), self.digits) or self._from_the_epilogue(text) or text

    def _from_the_epilogue(self, text: str) -> str | None:
        """A campaign file keeps its epilogue as finished text, so the templates must be found again."""
        game = self.vocabulary.game
        templates = self._rules.texts if game and text in game.epilogue else ()
        fitting = [(found, each) for each in templates if (found := _arguments_in(text, each))]
        if not fitting:
            return None
        arguments, template = min(fitting, key=lambda each: sum(map(len, each[0].values())))
        return self._sentence(template, arguments)


def _arguments_in(text: str, template: str) -> dict[str, str] | None:
    """What its holes were filled with, if the text was made from this template."""
    (first, *pieces), holes = split_at_holes(template)
    if not (holes and _has_words(template)):
        return None
    pattern = re.escape(first) + "".join(f"(?>(.*?){re.escape(piece)})" for piece in pieces[:-1])
    found = re.fullmatch(f"{pattern}(.*){re.escape(pieces[-1])}", text)
    return dict(zip(holes, found.groups(), strict=True)) if found else None


def _has_words(template: str) -> bool:
    return any(map(_ENGLISH.search, split_at_holes(template)[0]))


def _has(arguments: Mapping[str, object], hole: str) -> bool:
    return hole in arguments or hole.partition(":")[0] in arguments


def _count(template: str, arguments: Mapping[str, object]) -> int:
    """The number that chooses the plural form: that of `{plural(n)}`, or `{count}`, or the first one."""
    named = [found[1] for hole in holes_in(template) if (found := _PLURAL_HOLE.fullmatch(hole))]
    values = (arguments.get(name) for name in (*named, "count", *arguments))
    return next((value for value in values if isinstance(value, int)), 1)
