"""Cuts the unreadable lines out of a rule file, so that all the rest can still be checked."""

import re
from typing import NamedTuple

from ..sources import Bundle
from ..support.errors import Problem
from ..support.text import QUOTED, name_key
from .parser import parse

_MOST_PASSES = 40
_NOT_CODE = re.compile(rf"{QUOTED}|#.*")
_GOES_ON = re.compile(r'\s*(?:[)\]]|(?:and|or|sorted by)\b|else +")', re.IGNORECASE)
_ELSE = re.compile(r"\s*(?:else|elif)\b", re.IGNORECASE)
_ANSWER = re.compile(r"\s*(?:default|answer)\b", re.IGNORECASE)
# One such mistake makes the lines after it unreadable too.
_SPREADING = ("unexpected_indent", "empty_block", "bad_indent", "triple_quotes", "not_an_answer")
_PACKET = re.compile(r"packet\b(?!\s+has\b)\W*(\w*)", re.IGNORECASE)


class Recovery(NamedTuple):
    """`bundle` parses, and each line that is left stands where it stood."""

    bundle: Bundle
    problems: list[Problem]
    lost: frozenset[str]  # The words of the lines that were cut.


def recover(bundle: Bundle) -> Recovery:
    broken = {each.span.source.text: each.span.source.name for each in bundle.module().problems if each.span}
    pages = {text: _Page(text) for text in broken}
    problems = [problem for text, page in pages.items() for problem in page.repair(broken[text])]
    texts = tuple(
        (name, "\n".join(pages[text].lines) if text in pages else text) for name, text in bundle.texts
    )
    lost = frozenset(word for page in pages.values() for word in page.lost)
    return Recovery(bundle._replace(texts=texts), problems, lost)


def follows_from(problem: Problem, lost: frozenset[str]) -> bool:
    """Whether a problem only misses something that a cut line may have declared."""
    if problem.code == "nothing_opens":
        return bool(lost & {"opens", "open"})
    if name := missing_name(problem):
        return name in lost
    return bool(lost) and problem.code == "empty_amendment"


def missing_name(problem: Problem) -> str | None:
    """The name that a problem says is unknown, if it says so."""
    is_missing = problem.code.startswith("unknown_") or problem.code == "unbounded_number"
    name = problem.message.arguments.get("name") if is_missing else None
    return None if name is None else str(name).rpartition(".")[2]


def words_in(text: str) -> set[str]:
    """The names that a stretch of rules uses, sentences and comments aside."""
    holes = " ".join(re.findall(r"\{[^{}\n]*\}", text))
    return {name_key(word) for word in re.findall(r"\w+", f"{_NOT_CODE.sub(' ', text)} {holes}")}


class _Page:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.lost: set[str] = set()

    def repair(self, name: str) -> list[Problem]:
        found: list[Problem] = []
        last_cut: dict[str, int] = {}
        for _ in range(_MOST_PASSES):
            problems = parse(name, "\n".join(self.lines)).problems
            if not problems:
                return found
            for problem in problems:
                at = min(problem.span.line if problem.span else 1, len(self.lines)) - 1
                # A wrong margin or a long quotation spoils a run of lines, and is told once.
                since = last_cut.get(problem.message)
                goes_on = since is not None and since < at and not any(map(self._code, range(since, at)))
                if not (goes_on and problem.code in _SPREADING):
                    found.append(problem)
                last_cut[problem.message] = at
                self._cut(at)
        self._blank(range(len(self.lines)))
        return found

    def _code(self, index: int) -> str:
        line = self.lines[index].expandtabs(4)
        return _NOT_CODE.sub(lambda piece: "" if piece[0][0] == "#" else '""', line).rstrip()

    def _margin(self, index: int) -> int:
        return len(self._code(index)) - len(self._code(index).lstrip())

    def _above(self, index: int) -> int | None:
        return next((other for other in range(index - 1, -1, -1) if self._code(other)), None)

    def _below(self, index: int) -> int | None:
        return next((other for other in range(index + 1, len(self.lines)) if self._code(other)), None)

    def _start(self, index: int) -> int:
        """The line on which the statement at `index` begins."""
        start, depth = index, 0
        while self._margin(index) or _GOES_ON.match(self._code(index)):
            above = self._above(index)
            if above is None:
                break
            code = self._code(above)
            depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
            joined = start == index and (code.endswith((",", "=")) or _GOES_ON.match(self._code(index)))
            if joined or depth > 0:
                start, depth = above, 0
            index = above
        return start

    def _cut(self, index: int) -> None:
        """Takes out a statement with its sentence and its block, and any block that this leaves empty."""
        if not self._code(index):
            index = self._above(index) or 0
        start = end = self._start(index)
        margin = self._margin(start)
        if packet := _PACKET.match(self.lines[start]):
            # All that follows belongs to the packet, so its line is repaired instead.
            repaired = f"packet {packet[1] if packet[1].isidentifier() else 'unnamed'}"
            if start == index and self.lines[start] != repaired:
                self.lines[start] = repaired
                return
        sequel = _ANSWER if re.search(r"\bask\b", self._code(start), re.IGNORECASE) else _ELSE
        while (below := self._below(end)) is not None and (
            below <= index
            or self._margin(below) > margin
            or _GOES_ON.match(self._code(below))
            or (self._margin(below) == margin and sequel.match(self._code(below)))
        ):
            end = below
        while (above := self._above(start)) is not None and self._code(above) == " " * margin + '""':
            start = above
        self._blank(range(start, end + 1))
        was_first = above is not None and self._margin(above) < margin
        if above is not None and was_first and (below is None or self._margin(below) <= self._margin(above)):
            head = self._code(self._start(above)).split()
            if head[0].lower() not in ("packet", "value", "event", "action", "phase") and "has" not in head:
                self._cut(above)
            else:
                self.lines[above] = self.lines[above].rstrip().removesuffix(":")

    def _blank(self, indices: range) -> None:
        for index in indices:
            self.lost |= words_in(self.lines[index])
            self.lines[index] = ""
