"""Sorts the files, folders and names that are to be checked into rule sets, packets and maps."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...dsl.amendments import AmendedRules
from ...dsl.packets import Packet, packets_in, split
from ...dsl.sources import SUFFIX, Bundle
from ...dsl.support.errors import InputError, Problem, RiskctlError, did_you_mean
from ...dsl.support.text import name_key, quote
from ...dsl.syntax import nodes as s
from ...dsl.syntax.recovery import Recovery, recover
from ...dsl.typecheck.checker import check
from ..box import loading
from ..box.box import Box
from ..game.game import Game
from .checks import Check

_PACKETS = "packets"  # The folder of a rule set's own.


@dataclass
class InputGroup:
    """A rule set, and what is to be checked with it."""

    rules: Bundle
    whole: bool = False  # Whether the rule set itself is.
    packets: list[Packet] = field(default_factory=list[Packet])
    maps: list[Bundle] = field(default_factory=list[Bundle])


class Subjects:
    """Packets go with `rules`, unless they lie in a rule set's own folder and there is no `campaign`."""

    def __init__(self, rules: Bundle, campaign: Game | None = None) -> None:
        self.problems: list[Problem] = []  # Of reading: files that are missing, and mistakes of syntax.
        self.lost: dict[Bundle, frozenset[str]] = {}  # For each file with mistakes: the words of those lines.
        self.groups: dict[Path, InputGroup] = {}
        self._rules = rules
        self._campaign = campaign
        self._seen: set[Path] = set()

    def add(self, word: str) -> None:
        try:
            paths = self._paths(word)
        except RiskctlError as failure:
            self.problems += failure.problems
            return
        for path in paths:
            try:
                self.add_file(path)
            except RiskctlError as failure:
                self.problems += failure.problems

    def examinations(self) -> list[Check]:
        """Call it when all has been added, and before reading `problems`."""
        found: list[Check] = []
        for group in self.groups.values():
            try:
                found += self._examinations(group)
            except RiskctlError as failure:
                self.problems += failure.problems
        return found

    def _examinations(self, group: InputGroup) -> Iterator[Check]:
        packets: dict[str, Packet] = {}
        own = [] if self._campaign else _residents(group.rules, group.packets)
        given = [*own, *group.packets]
        for packet in given if self._campaign else loading.with_needed(given, group.rules):
            try:
                Box.of(group.rules, [packets.setdefault(packet.name, packet), packet])
            except InputError as failure:
                self.problems += failure.problems
        checked = [each for each in group.packets if packets[each.name].bundle.texts == each.bundle.texts]
        if self._campaign:
            if group.whole or group.maps:
                advice = "Check a rule set or a map without `--campaign`."
                raise InputError(
                    "only_packets", "Only packets are checked against a campaign.", advice=advice
                )
            yield Check.for_campaign(self._campaign, checked, self.lost)
            return
        if checked or group.whole:
            yield Check(Box.of(group.rules, [*packets.values()]), checked, group.whole, self.lost)
        for board in group.maps:
            yield Check(Box.of(group.rules, [], board), [], board not in self.lost, self.lost)

    def _paths(self, word: str) -> list[Path]:
        path = Path(word)
        if word and _is(path, Path.is_dir):
            files = sorted(
                each for each in path.rglob("*") if each.suffix.lower() == SUFFIX and each.is_file()
            )
            if not files:
                raise InputError(
                    "no_rule_files", "There is no `{suffix}` file under `{path}`.", suffix=SUFFIX, path=path
                )
            used = {part for file in files for part in _parts(file)}
            return [file for file in files if file.resolve() not in used] or files[:1]
        if path.suffix.lower() == ".game":
            raise InputError(
                "is_a_transcript",
                "`{word}` is a transcript.",
                word=word,
                advice=f"Play it with `riskctl run {word}`.",
            )
        if found := next((each for each in (path, Path(word + SUFFIX)) if _is(each, Path.is_file)), None):
            return [found]
        shipped = {each.stem: each for each in loading.EXAMPLES.glob(f"*{SUFFIX}")}
        shipped |= loading.rule_sets()
        own = {each.name: _path(each.bundle) for each in loading.own_packets(self._rules)}
        if found := (shipped | own).get(name_key(word)):
            return [found]
        beside = (
            [str(each) for each in path.parent.glob(f"*{SUFFIX}")] if _is(path.parent, Path.is_dir) else []
        )
        advice = did_you_mean(word, [*beside, *shipped], "Give a rule file, a folder, or a shipped name.")
        raise InputError(
            "unknown_input", "There is no file, packet or rule set `{name}`.", name=word, advice=advice
        )

    def add_file(self, path: Path) -> None:
        if path.resolve() in self._seen:
            return None
        self._seen.add(path.resolve())
        if path.suffix.lower() == ".map":
            return self._group().maps.append(loading.find_map(str(path)))
        recovered = recover(Bundle.read(path))
        declarations = recovered.bundle.module().declarations
        if (
            not self._campaign
            and path.parent.name == _PACKETS
            and (path.parent.parent / loading.MAIN).is_file()
        ):
            return self._add_packets(recovered, self._group(path.parent.parent / loading.MAIN))
        if any(isinstance(each, s.Packet) for each in declarations) and path.name != loading.MAIN:
            return self._add_packets(recovered, self._group())
        if (
            declarations
            and any(isinstance(each, s.Borders) for each in declarations)
            and all(isinstance(each, s.Things | s.Given | s.Borders) for each in declarations)
        ):
            return self._group().maps.append(self._noted(recovered))
        # A rule set is checked as itself, even if another is built on it.
        mains = () if path.name == loading.MAIN else _mains_near(path)
        if whole := next((main for main in mains if path.resolve() in _parts(main)), None):
            return self.add_file(whole)
        if path.name != loading.MAIN and self._is_more_like_a_packet(declarations):
            return self._add_packets(recovered, self._group())
        self._group(path).whole = True
        for file in () if self._campaign else _own_files(path):
            self.add_file(file)
        return None

    def add_packets(self, bundle: Bundle) -> None:
        """Those of a text that lies in no file."""
        self._add_packets(recover(bundle), self._group())

    def _is_more_like_a_packet(self, declarations: tuple[s.Declaration, ...]) -> bool:
        """A file with no `packet` line is a rule set, or else a packet that has forgotten the line."""
        if not any(isinstance(each, s.Rule) and each.form == "phase" for each in declarations):
            return True
        alone, on_top = (
            check(AmendedRules(base, [], ())).problems
            for base in (declarations, self._rules.module().declarations + declarations)
        )
        return len(on_top) < len(alone)

    def _add_packets(self, recovered: Recovery, group: InputGroup) -> None:
        bundle = self._noted(recovered)
        declarations = bundle.module().declarations
        if not declarations and not recovered.problems:
            advice = "`riskctl new NAME` writes a packet to start from."
            raise InputError("no_rules", "`{path}` holds no rules.", path=_path(bundle), advice=advice)
        if any(isinstance(each, s.Packet) for each in declarations):
            group.packets += split(declarations, bundle)
        elif declarations:
            # The missing line is supplied from a file in front, so that all the rest is checked where it is.
            name = re.sub(r"\W", "_", f"packet_{name_key(Path(bundle.root).stem)}")
            front = f"{name}{SUFFIX}", f"packet {name}\n  opens at once\nuse {quote(bundle.root)}\n"
            fronted = bundle._replace(root=front[0], texts=(front, *bundle.texts))
            self.lost[fronted] = recovered.lost
            group.packets += packets_in(fronted)
            if "packet" not in recovered.lost:
                split(declarations, bundle)  # It says what is missing.

    def _noted(self, recovered: Recovery) -> Bundle:
        self.problems += recovered.problems
        if recovered.problems:
            self.lost[recovered.bundle] = recovered.lost
        return recovered.bundle

    def _group(self, main: Path | None = None) -> InputGroup:
        key = (main or _path(self._rules)).resolve()
        if key not in self.groups:
            self.groups[key] = InputGroup(self._noted(recover(Bundle.read(main) if main else self._rules)))
        return self.groups[key]


def _residents(rules: Bundle, known: Sequence[Packet]) -> list[Packet]:
    """The rule set's own packets in their order, each as it is `known` if it is being checked."""
    found: list[Packet] = []
    for file in _own_files(_path(rules)):
        same = [each for each in known if _path(each.bundle).resolve() == file.resolve()]
        bundle = recover(Bundle.read(file)).bundle
        declarations = bundle.module().declarations
        found += same or (
            split(declarations, bundle) if declarations and isinstance(declarations[0], s.Packet) else []
        )
    return found


def _own_files(main: Path) -> list[Path]:
    return sorted((main.parent / _PACKETS).glob(f"*{SUFFIX}")) if main.name == loading.MAIN else []


def _path(bundle: Bundle) -> Path:
    return Path(bundle.folder, bundle.root)


def _parts(file: Path) -> set[Path]:
    """The files that a rule file uses."""
    try:
        return {(file.parent / name).resolve() for name, _ in Bundle.read(file).texts[1:]}
    except RiskctlError:
        return set()


def _mains_near(path: Path) -> Iterator[Path]:
    for folder in (path.parent, path.parent / ".."):
        yield from sorted(folder.glob(loading.MAIN))
    yield from sorted(path.parent.glob(f"../*/{loading.MAIN}"))


def _is(path: Path, test: Callable[[Path], bool]) -> bool:
    try:
        return test(path)
    except (OSError, ValueError):
        return False
