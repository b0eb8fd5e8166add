"""Reads files, and keeps a rule file together with all that it uses."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import limits
from . import syntax as s
from .parser import parse
from .problems import Malformed, Problem, Source, Span, did_you_mean
from .text import decode

LANGUAGE_VERSION = 1
SUFFIX = ".rules"
SHIPPED = Path(__file__).parent.parent / "rules"
_SHIPPED_PREFIX = "riskctl:/"  # How a file anywhere uses a shipped one.


def read(path: Path, most: int = limits.FILE_BYTES) -> Source:
    try:
        if path.exists() and not (path.is_file() or path.is_fifo()):
            raise Malformed(f"`{path}` is not a file.")
        with path.open("rb") as file:
            return received(str(path), file.read(most + 1), most)
    except FileNotFoundError:
        beside = (str(other) for other in path.parent.glob("*") if other.suffix == path.suffix)
        raise Malformed(f"There is no file `{path}`.", None, did_you_mean(str(path), beside)) from None
    except (OSError, ValueError) as error:
        raise Malformed(f"`{path}` cannot be read: {getattr(error, 'strerror', error)}.") from None


def received(name: str, data: bytes, most: int = limits.FILE_BYTES) -> Source:
    if len(data) > most:
        raise Malformed(f"`{name}` is larger than the limit of {most:,} bytes.")
    return Source(name, decode(data))


class Bundle(NamedTuple):
    """A rule file and the files that it uses, as plain texts under names relative to `folder`.

    It needs no disk, so it can be frozen in a campaign or sent to another process.
    """

    root: str
    texts: tuple[tuple[str, str], ...]
    folder: str = ""

    @classmethod
    def read(cls, path: Path) -> Bundle:
        texts: dict[str, str] = {}

        def gather(name: str, asked_at: Span | None) -> None:
            if name in texts:
                return
            if len(texts) == limits.FILES_USED:
                raise Malformed(f"A rule file may use at most {limits.FILES_USED} others.", asked_at)
            try:
                texts[name] = read(_shown(path.parent, name), limits.RULE_FILE_BYTES).text
            except Malformed as failure:
                raise failure.at(asked_at) from None
            for use in _uses(parse(str(_shown(path.parent, name)), texts[name]).declarations):
                wanted = _shown(path.parent, _beside(name, use))
                if "\0" in use.path or Path(os.path.realpath(wanted)).suffix != SUFFIX or wanted.is_fifo():
                    raise Malformed(f"A rule file can use only other `{SUFFIX}` files.", use.span)
                gather(_beside(name, use), use.span)

        gather(path.name, None)
        return cls(path.name, tuple(texts.items()), str(path.parent))

    def module(self, map: Bundle | None = None) -> s.Module:
        """All declarations in order, each `use` replaced by its file, and the `map` by the one given."""
        texts = dict(self.texts)
        seen: set[str] = set()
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
                    other = map.module()
                    problems.extend(other.problems)
                    yield from other.declarations
                elif _beside(name, declaration) in texts:
                    yield from file(_beside(name, declaration))
                    yield from expand(name, declaration.extras)
                else:
                    problems.append(Problem(f"`{declaration.path}` is missing.", declaration.span))

        return s.Module(tuple(file(self.root)), tuple(problems))


def _uses(declarations: tuple[s.Declaration, ...]) -> Iterator[s.Use]:
    for declaration in declarations:
        if isinstance(declaration, s.Use):
            yield declaration
            yield from _uses(declaration.extras)


def _beside(name: str, use: s.Use) -> str:
    folder = "" if use.path.startswith(_SHIPPED_PREFIX) else posixpath.dirname(name)
    return posixpath.normpath(posixpath.join(folder, use.path.replace("\\", "/")))


def _shown(folder: Path, name: str) -> Path:
    shipped = name.startswith(_SHIPPED_PREFIX)
    return Path(os.path.normpath(SHIPPED / name.removeprefix(_SHIPPED_PREFIX) if shipped else folder / name))
