"""An open rule file: what `riskctl check` would say of it, and the names that can stand at a place in it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Event

from ...dsl.packets import Packet
from ...dsl.rulebook import GAME, Rulebook
from ...dsl.sources import SUFFIX, Bundle, read
from ...dsl.support.errors import Problem, RiskctlError, Span
from ...dsl.support.graphs import reachable
from ...dsl.support.text import name_key
from ...dsl.syntax import nodes as s
from ...dsl.syntax.parser import keywords, parse, soft_keywords
from ...dsl.terms import Bind, Rule
from ...dsl.transcript import paths, read_lines
from ...dsl.typecheck.scope import Scope
from ...dsl.types import PLAIN
from ...engine.box import loading
from ...engine.box.box import Box
from ...engine.checking.checks import Check
from ...engine.checking.inputs import Subjects
from . import symbols
from .document import TRANSCRIPT_SUFFIX
from .symbols import Symbol, bind_names, names_after

_MOST_NEIGHBOURS = 200  # Of the files near this one, how many are searched.
_AMENDING = r"(?:on|opens +on|replace|repeal|role +\w+ *:)"
_PATH = re.compile(rf"\s*{_AMENDING} +(?:(?P<prefix>phase|packet) +)?(?P<path>(?:\w+\.)*)$", re.IGNORECASE)
_HEADING = re.compile(
    rf"\s*(?:(?:{_AMENDING} +)?(?P<prefix>phase) +|{_AMENDING} +"
    r"|(?:value|event|action|always|(?:default +)?answer) +"
    r"|(?P<holder>\w+) +has +)(?P<path>[\w.]+)",
    re.IGNORECASE,
)
_PLACEMENT = re.compile(r"\b(?:before|after) +$", re.IGNORECASE)
_NEEDS = re.compile(r"\s*needs\b", re.IGNORECASE)
_PHASES = re.compile(r"\s*(?:on +\w+|action +\w+ *(?:\(.*\))?) +in +(?:\w+ *, *)*$", re.IGNORECASE)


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


def names_at(file: RuleFile, word: Span) -> list[Symbol]:
    book, before = file.book(word.line), word.whole_line[: word.column - 1]
    if _NEEDS.match(before):
        return symbols.packets(file.packets())
    if path := _PATH.match(before):
        prefix = (path["prefix"] or "").lower()
        return symbols.packets(file.packets()) if prefix == "packet" else _in_path(book, prefix, path["path"])
    if _PHASES.match(before):
        return symbols.rules(book.phases)
    lines = _declaration_lines(word)
    rules = list(_enclosing_rules(book, lines))
    if _PLACEMENT.search(before):
        if before.lower().startswith("phase"):
            return symbols.rules(book.phases)
        return [step for rule in rules[-1:] for step in symbols.steps(rule)]
    if not before:
        return [
            *symbols.words(sorted(keywords() | soft_keywords())),
            *symbols.kinds(book),
            *symbols.words([GAME]),
        ]
    scope = _scope(rules)
    bind_names(book, scope, "\n".join(lines))
    names = names_after(book, scope, before)
    if before.endswith("."):
        return names
    declared = [*symbols.rules(rules), *(step for rule in rules for step in symbols.steps(rule))]
    declared_here = [each for each in declared if each.span and str(each.span) == str(word)]
    return [*declared_here, *names, *symbols.words([*sorted(keywords() | soft_keywords()), *PLAIN])]


def _in_path(book: Rulebook, prefix: str, path: str) -> list[Symbol]:
    """After `on`, `replace` or `repeal`: rules, and after a dot, their steps."""
    name = name_key(path.removesuffix("."))
    if not name:
        if prefix:
            return symbols.rules(book.phases)
        whole = [*book.rules.values(), *book.attributes[GAME].values(), *book.answers, *book.phases]
        return [*symbols.rules(whole), *symbols.kinds(book), *symbols.words(["opening", "phase", "packet"])]
    steps = [step for rule in _rules_called(book, prefix, name) for step in symbols.steps(rule)]
    return steps + (symbols.attributes(book, name) if name in (*book.things, GAME) else [])


def _rules_called(book: Rulebook, prefix: str, name: str) -> list[Rule]:
    """A phase and an action may share a name. Then the phase needs its `prefix`."""
    found = [rule for rule in (book.phases if prefix else book.every_rule()) if rule.name == name]
    return [rule for rule in found if rule.form != "phase"] or found


def _declaration_lines(word: Span) -> list[str]:
    """The lines from the start of the declaration down to the word's own."""
    lines = word.source.text.split("\n")[: word.line]
    starts = [index for index, line in enumerate(lines) if line[:1].isalpha()]
    return lines[starts[-1] :] if starts else lines


def _enclosing_rules(book: Rulebook, lines: list[str]) -> Iterator[Rule]:
    """The rules whose headings stand over the last line, the outermost first."""
    headings: list[str] = []
    for line in reversed(lines):
        if not headings or (line.strip() and _margin(line) < _margin(headings[-1])):
            headings.append(line)
    for found in filter(None, map(_HEADING.match, reversed(headings))):
        prefix, path = found["prefix"] or "", name_key(found["path"])
        name = f"{name_key(found['holder'])}.{path}" if found["holder"] else path
        if name == "opening" and book.openings:
            yield [*book.openings.values()][-1]
        else:
            yield from (
                _rules_called(book, prefix, name) or _rules_called(book, prefix, name.rpartition(".")[0])
            )[:1]


def _margin(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def _scope(rules: list[Rule]) -> Scope:
    scope = Scope()
    for rule in rules:
        scope.locals += [local for local in (rule.actor, *rule.locals, rule.result) if local]
        if rule.form != "answer":
            lets = [line.local for step in rule.steps for line in step.body if isinstance(line, Bind)]
            scope.locals += [local for local in lets if local.private_to is None]
    return scope
