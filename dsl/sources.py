"""Reads files, and keeps a rule file together with all that it uses."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from .support import limits
from .support.errors import InputError, Problem, Source, Span, did_you_mean
from .support.text import QUOTED, decode, unquote
from .syntax import nodes as s
from .syntax.parser import parse

LANGUAGE_VERSION = 3
SUFFIX = ".rules"
SHIPPED = Path(__file__).parent.parent / "rules"
WRAPPED_MARK = re.compile(r"\b(?:BEGIN|END)\W+RISKCTL\W+PACKET\b")  # Around what `riskctl wrap` encodes.
LANGUAGE_CODE = re.compile("[a-z]{2,3}")
_SHIPPED_PREFIX = "riskctl:/"  # How a file anywhere uses a shipped one.
_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"%PDF-", b"\xd0\xcf\x11\xe0")  # How a word processor's files begin.
_interceptor: ContextVar[Callable[[Path], bytes | None]] = ContextVar("interceptor", default=lambda _: None)
_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_SHARE = re.compile(r"\\\\[^\\]+\\[^\\]")  # `\\server\share`, with no backslash doubled.


@contextmanager
def intercepting(interceptor: Callable[[Path], bytes | None]) -> Generator[None]:
    """Shows each file to `interceptor` before it is read. If that gives bytes, they replace the file."""
    token = _interceptor.set(interceptor)
    try:
        yield
    finally:
        _interceptor.reset(token)


def is_file(path: Path) -> bool:
    """The interceptor is told of a file that is missing too, since it may be there later."""
    return _interceptor.get()(path) is not None or path.is_file()


def read(path: Path, most: int = limits.FILE_BYTES) -> Source:
    if (data := _interceptor.get()(path)) is not None:
        return received(str(path), data, most)
    try:
        if path.exists() and not (path.is_file() or path.is_fifo()):
            raise InputError("not_a_file", "`{path}` is not a file.", path=path)
        with path.open("rb") as file:
            return received(str(path), file.read(most + 1), most)
    except FileNotFoundError:
        beside = (str(other) for other in path.parent.glob("*") if other.suffix == path.suffix)
        raise InputError(
            "missing_file", "There is no file `{path}`.", path=path, advice=did_you_mean(str(path), beside)
        ) from None
    except (OSError, ValueError) as error:
        raise cannot_read(path, error) from None


def cannot_read(path: Path, error: Exception) -> InputError:
    cause = getattr(error, "strerror", error)
    return InputError("cannot_read", "`{path}` cannot be read: {cause}.", path=path, cause=cause)


def received(name: str, data: bytes, most: int = limits.FILE_BYTES) -> Source:
    if len(data) > most:
        raise InputError(
            "file_too_large", "`{name}` is larger than the limit of {limit:,} bytes.", name=name, limit=most
        )
    if data.startswith(_DOCUMENTS):
        raise InputError(
            "not_plain_text", "`{name}` is not plain text.", name=name, advice="Save it again as plain text."
        )
    return Source(name, decode(data))


class Bundle(NamedTuple):
    """A rule file and the files that it uses, as plain texts under names relative to `folder`.

    It needs no disk, so it can be frozen in a campaign or sent to another process.
    """

    root: str
    texts: tuple[tuple[str, str], ...]
    folder: str = ""
    catalogues: tuple[tuple[str, str], ...] = ()  # The translations beside `root`, each after its language.

    @classmethod
    def read(cls, path: Path) -> Bundle:
        texts: dict[str, str] = {}

        def gather(name: str, asked_at: Span | None) -> None:
            if name in texts:
                return
            template = "A rule file may use at most {limit} others."
            limits.enforce(limits.FILES_USED, len(texts) + 1, "too_many_files", template, asked_at)
            try:
                texts[name] = read(_shown(path.parent, name), limits.RULE_FILE_BYTES).text
            except InputError as failure:
                raise failure.at(asked_at) from None
            size = sum(map(len, texts.values()))
            template = "A rule file and all that it uses hold at most {limit:,} characters."
            limits.enforce(limits.RULE_FILE_BYTES, size, "rules_too_large", template, asked_at)
            for use in _uses(parse(str(_shown(path.parent, name)), texts[name]).declarations):
                wanted = _beside(name, use)
                if wanted not in texts and not _is_rule_file(_shown(path.parent, wanted)):
                    raise InputError(
                        "not_a_rule_file", "A rule file can use only other `.rules` files.", use.span
                    )
                gather(wanted, use.span)

        gather(path.name, None)
        if WRAPPED_MARK.search(texts[path.name]):
            template = "`{path}` is a wrapped packet."
            advice = "Put it into a campaign with `riskctl campaign add`."
            raise InputError("is_wrapped", template, path=path, advice=advice)
        return cls(path.name, tuple(texts.items()), str(path.parent), _catalogues_beside(path))

    def links(self, name: str) -> Iterator[tuple[s.Use, str]]:
        """Each `use` of one of its files, with the name of the file that it means."""
        for use in _uses(parse(str(_shown(Path(self.folder), name)), dict(self.texts)[name]).declarations):
            yield use, _beside(name, use)

    def module(self, map: Bundle | None = None) -> s.Module:
        """All declarations in order, each `use` replaced by its file, and the `map` by the one given."""
        texts = dict(self.texts)
        seen: set[str] = set()
        maps = [map.module()] if map else []  # It is read once, like any file.
        problems: list[Problem] = []

        def file(name: str) -> Iterator[s.Declaration]:
            if name not in seen:
                seen.add(name)
                module = parse(str(_shown(Path(self.folder), name)), texts[name])
                problems.extend(module.problems)
                yield from expand(name, module.declarations)

        def expand(name: str, declarations: tuple[s.Declaration, ...]) -> Iterator[s.Declaration]:
            for declaration in declarations:
                if not isinstance(declaration, s.Use):
                    yield declaration
                elif declaration.is_map and map:
                    other = maps.pop() if maps else s.Module((), ())
                    problems.extend(other.problems)
                    yield from other.declarations
                elif _beside(name, declaration) in texts:
                    yield from file(_beside(name, declaration))
                    yield from expand(name, declaration.extras)
                else:
                    missing, span = declaration.path, declaration.span
                    problems.append(
                        Problem.of("missing_used_file", "`{path}` is missing.", span, path=missing)
                    )

        return s.Module(tuple(file(self.root)), tuple(problems))


def catalogue_path(rules: Path, language: str) -> Path:
    return rules.with_suffix(f".{language}.po")


def _catalogues_beside(rules: Path) -> tuple[tuple[str, str], ...]:
    """Those of shipped rules are not carried along, so that an old campaign gets today's translation."""
    if SHIPPED in rules.parents:
        return ()
    try:
        beside = sorted(rules.parent.glob("*.po"))
    except OSError:
        return ()
    languages = {path: path.stem.rpartition(".")[2] for path in beside}
    return tuple(
        (language, read(path, limits.RULE_FILE_BYTES).text)
        for path, language in languages.items()
        if LANGUAGE_CODE.fullmatch(language)
        and path == catalogue_path(rules, language)
        and path.is_file()
        and path.resolve().suffix == ".po"
    )


def _uses(declarations: tuple[s.Declaration, ...]) -> Iterator[s.Use]:
    for declaration in declarations:
        if isinstance(declaration, s.Use):
            yield declaration
            yield from _uses(declaration.extras)


def _is_rule_file(path: Path) -> bool:
    """A link counts as what it leads to. A file that is missing is left for `read` to report."""
    try:
        return path.resolve().suffix.lower() == SUFFIX and not path.is_fifo()
    except (OSError, ValueError, RuntimeError):
        return False


def _beside(name: str, use: s.Use) -> str:
    quoted = re.search(QUOTED, use.span.text) if "\\" in use.path else None
    path = (unquote_path(quoted[0]) if quoted else use.path).replace("\\", "/")
    folder = "" if path.startswith(_SHIPPED_PREFIX) or _DRIVE.match(path) else posixpath.dirname(name)
    return posixpath.normpath(posixpath.join(folder, path))


def _shown(folder: Path, name: str) -> Path:
    shipped = name.startswith(_SHIPPED_PREFIX)
    return Path(os.path.normpath(SHIPPED / name.removeprefix(_SHIPPED_PREFIX) if shipped else folder / name))


def unquote_path(quoted: str) -> str:
    """The two backslashes that begin a Windows network path are not an escape."""
    return quoted[1:-1] if _SHARE.match(quoted, 1) else unquote(quoted)


def path_from(folder: Path, path: Path) -> str:
    """How a file in `folder` names `path`. On another Windows drive, only the whole path will do."""
    try:
        return f"./{Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()}"
    except ValueError:
        return path.resolve().as_posix()
