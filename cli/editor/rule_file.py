"""Checks an open rule file as `riskctl check` would, and finds the rules that it can name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Event

from ...dsl.packets import Packet
from ...dsl.rulebook import Rulebook
from ...dsl.sources import SUFFIX, Bundle, read
from ...dsl.support.errors import Problem, RiskctlError
from ...dsl.support.graphs import reachable
from ...dsl.syntax import nodes as s
from ...dsl.syntax.parser import parse
from ...dsl.transcript import paths, read_lines
from ...engine.box import loading
from ...engine.box.box import Box
from ...engine.checking.checks import Check
from ...engine.checking.inputs import Subjects
from .document import TRANSCRIPT_SUFFIX

_MOST_NEIGHBOURS = 200  # Of the files near this one, how many are searched.


class RuleFile:
    """A packet goes with the rule set in whose folder it lies, or that its transcript names, or `rules`."""

    def __init__(self, path: Path, rules: str) -> None:
        self.path = path
        self._rules = rules
        self._reading_problems: list[Problem] = []
        self._cancelled = Event()

    def problems(self, thorough: bool) -> list[Problem]:
        """Only a `thorough` check tries a packet together with each of the others."""
        checks, found = self._checks, list(self._reading_problems)
        try:
            for check in checks:
                if thorough:
                    found += (finding.problem for finding in check.findings(games=0))
                else:
                    found += check.quick_problems()
        except RiskctlError as failure:
            found += failure.problems
        return list({problem.key: problem for problem in found}.values())

    def cancel(self) -> None:
        """Cuts short a thorough check that runs in another thread."""
        self._cancelled.set()

    def book(self, line: int) -> Rulebook:
        """The rules in force at a line. Other files' packets are left out, unless this one needs them."""
        for check in self._checks:
            box = check.box
            packets = [box.packets[name] for name in check.names]
            above = [each for each in packets if each.span.line <= line and self._is(each.span.source.name)]
            with suppress(RiskctlError):
                way = _way_to(box, (above or packets)[-1].name) if packets else ()
                return box.holding([*(box.packets[name] for name in way), *packets]).book(way)
        return Box.of(self._rule_set()).book()

    def packets(self) -> list[Packet]:
        """All that are in the same box."""
        return [packet for check in self._checks for packet in check.box.packets.values()]

    @cached_property
    def _checks(self) -> list[Check]:
        try:
            subjects = Subjects(self._rule_set())
        except RiskctlError as failure:
            self._reading_problems = failure.problems
            return []
        try:
            for path in reachable([self._root()], _files_needed_by):
                subjects.add_file(path)
        except RiskctlError as failure:
            subjects.problems += failure.problems
        checks = subjects.examinations()
        self._reading_problems = subjects.problems
        for check in checks:
            check.cancelled = self._cancelled
            check.names = [name for name in check.names if self._is_in(check.box.packets[name].bundle)]
        return checks

    def _rule_set(self) -> Bundle:
        with suppress(RiskctlError):
            for line in read_lines(read(self.path.with_suffix(TRANSCRIPT_SUFFIX))):
                if line.verb.key == "rules" and line.words:
                    return loading.find_rules(paths(line.words)[0].text, self.path.parent)
        return loading.find_rules(self._rules)

    def _root(self) -> Path:
        """The packet file that uses this file, if this one is only a part. Otherwise this file."""
        if self.path.name != loading.MAIN and not _packet_names(self.path):
            for file in _rule_files(self.path.parent, self.path.parent.parent):
                with suppress(RiskctlError):
                    if _packet_names(file) and self._is_in(Bundle.read(file)):
                        return file
        return self.path

    def _is_in(self, bundle: Bundle) -> bool:
        return any(self._is(Path(bundle.folder, name)) for name, _ in bundle.texts)

    def _is(self, file: str | Path) -> bool:
        return Path(file).resolve() == self.path


def _way_to(box: Box, name: str) -> tuple[str, ...]:
    try:
        return box.way_to(name)
    except RiskctlError:  # A `needs` line is half typed.
        return (name,)


def _files_needed_by(path: Path) -> Iterator[Path]:
    """The files beside a packet that hold the packets which it needs."""
    lines = (each for each in _declarations(path) if isinstance(each, s.Needs))
    needed = {name.text for each in lines for name in each.packets} - _packet_names(path)
    for other in _rule_files(path.parent):
        if needed and (found := needed & _packet_names(other)):
            needed -= found
            yield other


def _rule_files(*folders: Path) -> Iterator[Path]:
    for folder in folders:
        yield from islice(filter(Path.is_file, sorted(folder.glob(f"*{SUFFIX}"))), _MOST_NEIGHBOURS)


def _packet_names(path: Path) -> set[str]:
    return {each.name.text for each in _declarations(path) if isinstance(each, s.Packet)}


def _declarations(path: Path) -> Iterator[s.Declaration]:
    with suppress(RiskctlError):
        for declared in parse(str(path), read(path).text).declarations:
            yield declared
            if isinstance(declared, s.Packet):
                yield from declared.outside
