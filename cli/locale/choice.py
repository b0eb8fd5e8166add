"""Chooses a language, by a flag or by the locale. Babel is loaded only for one that is not English."""

import os
import re
import sys
from collections.abc import Generator, Iterable
from contextlib import contextmanager

from ...dsl.support.errors import InputError
from ...dsl.support.messages import Sentence
from .language import ENGLISH, FOLDER, Language, Subject, using

_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


@contextmanager
def speaking(code: str, subject: Subject = lambda: None, isolates: bool = False) -> Generator[None]:
    """With `isolates`, each name in a sentence is marked so that a browser keeps it in its place."""
    if code == ENGLISH:
        language = Language()
    else:
        from .translator import Translator

        language = Translator(code, isolates)
    language.subject = subject
    with using(language):
        yield


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.parent.name for path in FOLDER.glob("*/table.po"))]


def base_code(locale: str) -> str:
    """`fa` for `fa_IR.UTF-8` or `fa-IR`."""
    return re.split(r"[_.@;-]", locale.strip().lower())[0]


def first_known(locales: Iterable[str]) -> str:
    codes = [code for code in map(base_code, locales) if code]
    if not codes or codes[0] == ENGLISH:
        return ENGLISH
    known = languages()
    return next((code for code in codes if code in known), ENGLISH)


def chosen(flag: str | None, is_for_people: bool) -> str:
    """The flag decides. Else the locale does, but only for people: a script always gets English."""
    if flag is None:
        return first_known(_locales()) if is_for_people else ENGLISH
    if base_code(flag) not in (known := languages()):
        template = "There is no language `{name}`."
        advice = Sentence("There are: {names}.", names=", ".join(known))
        raise InputError("unknown_language", template, name=flag, advice=advice)
    return base_code(flag)


def _locales() -> list[str]:
    if value := next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), ""):
        return value.split(":")
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    return []
