"""The `campaign` statements, which change what is in the box: add, replace, retire and upgrade."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ...dsl import maps
from ...dsl.packets import Packet, packets_in
from ...dsl.sources import SHIPPED, SUFFIX, Bundle
from ...dsl.support.errors import IllegalMove, InputError, Problem, RiskctlError, did_you_mean
from ...dsl.support.text import listing
from ...dsl.transcript import Word, paths, spell
from . import loading
from .box import Box
from .frozen_sources import Decoder, freeze, load_frozen, shipped_name, word_for
from .wrapping import hiding_errors

USAGES = {
    "add": "campaign add FILE [PACKET...]",
    "replace": "campaign replace FILE [PACKET...]",
    "retire": "campaign retire PACKET...",
    "upgrade": "campaign upgrade [RULES [FILE...]]",
}


class Finder:
    """Finds what a word names: among the frozen sources first, and then on the disk, if it has a `folder`."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.reads_files = True
        self.frozen: dict[str, Bundle] = {}
        self.notices: list[Problem] = []  # Of a map, and of the packets that do not fit it.
        self._decoder = Decoder()

    def __copy__(self) -> Finder:
        other = Finder(self.folder)
        other.reads_files, other.frozen = self.reads_files, dict(self.frozen)
        return other

    def keep(self, bundle: Bundle) -> str:
        """Freezes a bundle, and gives the word that names it from now on."""
        bundle = freeze(bundle)
        self.frozen[word_for(bundle)] = bundle
        return word_for(bundle)

    def add_frozen(self, wrapped: str) -> None:
        bundle = load_frozen(wrapped, self._decoder)
        self.frozen[word_for(bundle)] = bundle

    def rules(self, word: str) -> Bundle:
        with _quoting_only_rule_files():
            return self.frozen.get(word) or _parsed(loading.find_rules(word, self._disk(word)))

    def map(self, word: str) -> Bundle:
        with _quoting_only_rule_files():
            return self.frozen.get(word) or _parsed(loading.find_map(word, self._disk(word), self.notices))

    def packets(self, word: str, rules: Bundle) -> list[Packet]:
        if word in self.frozen:
            return packets_in(self.frozen[word])
        with _quoting_only_rule_files():
            return loading.find_packets(word, shipped_today(rules) or rules, self._disk(word))

    def _disk(self, word: str) -> Path:
        if self.folder is None or not self.reads_files:
            raise InputError("not_frozen", "`{word}` is not among the campaign's frozen sources.", word=word)
        return self.folder


def _parsed(bundle: Bundle) -> Bundle:
    """Raises the syntax errors of a file whose name does not say that it holds rules."""
    if not _is_named_as_rules(Path(bundle.folder, bundle.root)) and (problems := bundle.module().problems):
        raise InputError.of(list(problems))
    return bundle


def _is_named_as_rules(path: Path) -> bool:
    return path.resolve().suffix.lower() == SUFFIX


@contextmanager
def _quoting_only_rule_files() -> Generator[None]:
    """A stranger's transcript can name any file. An error must not show what a private one holds."""
    try:
        yield
    except InputError as failure:
        for source in (problem.span.source for problem in failure.problems if problem.span):
            if source.text and not (_is_named_as_rules(Path(source.name)) or maps.has_sections(source)):
                advice = f"If it is a rule file, give it the ending `{SUFFIX}` to see its mistakes."
                raise InputError(
                    "not_rules", "`{path}` cannot be read as rules.", path=source.name, advice=advice
                ) from None
        raise


def shipped_today(rules: Bundle) -> Bundle | None:
    """This release's version of a shipped rule set."""
    name = shipped_name(rules)
    try:
        return loading.find_rules(name, SHIPPED) if name else None
    except InputError:
        return None


class BoxChange(NamedTuple):
    box: Box
    line: str  # How the record spells it: with frozen sources, so that it always replays the same.
    packets: tuple[str, ...]  # Those that it brings or takes away.
    is_upgrade: bool = False
    is_recorded: bool = False  # It was checked when it was first made.

    @property
    def bundles(self) -> list[Bundle]:
        """Those of the packets that it brings."""
        return [packet.bundle for name, packet in self.box.packets.items() if name in self.packets]


def repack(box: Box, opened: Sequence[str], words: Sequence[Word], finder: Finder) -> BoxChange:
    """The box that the words after `campaign` ask for. It is not checked yet."""
    is_recorded = not finder.folder or any(word.text in finder.frozen for word in words)
    with hiding_errors(loading.wrapped_among(words[1:], finder.folder)):
        return _repack(box, opened, words, finder)._replace(is_recorded=is_recorded)


def _repack(box: Box, opened: Sequence[str], words: Sequence[Word], finder: Finder) -> BoxChange:
    verb, *rest = paths(words)
    if verb.key not in USAGES:
        advice = did_you_mean(verb.key, USAGES, "Write add, replace, retire or upgrade.")
        template = "There is no `campaign {verb}`."
        raise InputError("unknown_campaign_verb", template, verb=verb.text, at=verb.span, advice=advice)
    if verb.key == "upgrade":
        return _upgrade(box, rest, finder)
    if not rest:
        raise InputError("usage", "Write it as `{usage}`.", usage=USAGES[verb.key], at=verb.span)
    if verb.key == "retire":
        return _retire(box, opened, rest)
    return _bring(box, verb.key, rest[0], rest[1:], finder)


def _bring(box: Box, verb: str, file: Word, only: Sequence[Word], finder: Finder) -> BoxChange:
    """Of a file's packets, `add` takes those that the box lacks, and `replace` those that it has."""
    found = {packet.name: packet for packet in _packets(box, file, finder)}
    if len({packet.bundle for packet in found.values()}) != 1:
        template = "`campaign {verb}` takes one packet file at a time."
        raise InputError("one_file_at_a_time", template, verb=verb, at=file.span)
    for word in only:
        if word.key not in found:
            advice = did_you_mean(word.key, found)
            raise InputError(
                "unknown_packet",
                "`{file}` holds no packet `{name}`.",
                file=file.text,
                name=word.text,
                at=word.span,
                advice=advice,
            )
    asked = [name for name in found if not only or name in [word.key for word in only]]
    names = tuple(name for name in asked if (name in box.packets) == (verb == "replace"))
    if not names and verb == "add":
        advice = "Give it another name, or put it in the other's place with `campaign replace`."
        template = "The campaign already has a packet `{packet}`."
        raise IllegalMove("packet_exists", template, packet=asked[0], at=file.span, advice=advice)
    if not names:
        advice = "A packet replaces the one of the same name. To bring a new one, use `campaign add`."
        template = "The campaign has no packet `{name}`."
        raise IllegalMove("unknown_packet", template, name=asked[0], at=file.span, advice=advice)
    word = finder.keep(found[names[0]].bundle)
    packets = box.packets | {name: found[name] for name in names}
    return BoxChange(box.holding([*packets.values()]), " ".join(["campaign", verb, word, *names]), names)


def _packets(box: Box, file: Word, finder: Finder) -> list[Packet]:
    try:
        return finder.packets(file.text, box.rules)
    except RiskctlError as failure:
        raise failure.at(file.span) from None


def _retire(box: Box, opened: Sequence[str], words: Sequence[Word]) -> BoxChange:
    numbered = dict(enumerate(box.packets, 1))
    names = tuple(dict.fromkeys(numbered.get(word.number or 0, word.key) for word in words))
    for word in words:
        if word.number not in numbered and word.key not in box.packets:
            advice = did_you_mean(word.key, opened, "`riskctl campaign show` gives each packet's number.")
            template = "The campaign has no packet `{name}`."
            raise InputError("unknown_packet", template, name=word.text, at=word.span, advice=advice)
    kept = [packet for packet in box.packets.values() if packet.name not in names]
    if heirs := [each.name for each in kept if any(needed.text in names for needed in each.needs)]:
        who = listing([called(box, opened, name) for name in heirs])
        template = "It is needed by {who}."
        advice = "Retire them together."
        raise IllegalMove("packet_is_needed", template, who=who, at=words[0].span, advice=advice)
    return BoxChange(box.holding(kept), " ".join(["campaign retire", *map(spell, names)]), names)


def _upgrade(box: Box, words: Sequence[Word], finder: Finder) -> BoxChange:
    """With no words: today's shipped rules, and today's copy of each shipped packet that the box holds."""
    if words:
        try:
            rules = finder.rules(words[0].text)
        except RiskctlError as failure:
            raise failure.at(words[0].span) from None
        found = [packet for word in words[1:] for packet in _packets(box, word, finder)]
    elif rules := shipped_today(box.rules):
        own = {packet.name for packet in loading.own_packets(rules)}
        found = [
            packet
            for old in box.packets.values()
            if (file := shipped_name(old.bundle))
            for packet in _still_shipped(old.name if old.name in own else file, rules)
        ]
    else:
        advice = "Give the path of their newer version, as in `campaign upgrade ./ours`."
        raise IllegalMove(
            "rules_not_shipped", "This campaign's rules are not shipped or installed ones.", advice=advice
        )
    # A file stands for all its packets that the box holds, except those that the table has replaced.
    renewed = {
        packet.name: packet
        for packet in found
        if (old := box.packets.get(packet.name))
        and (shipped_name(old.bundle) or not shipped_name(packet.bundle))
        and old.bundle.texts != packet.bundle.texts
    }
    files = dict.fromkeys(finder.keep(packet.bundle) for packet in renewed.values())
    new = Box.of(rules, [*(box.packets | renewed).values()], box.map)
    return BoxChange(new, " ".join(["campaign upgrade", finder.keep(rules), *files]), (), is_upgrade=True)


def packets_left_out(box: Box, rules: str | None) -> list[Packet]:
    """Those that come with today's version of a box's rules, or with these, and that it does not hold."""
    today = loading.find_rules(rules) if rules else shipped_today(box.rules)
    return [each for each in (loading.own_packets(today) if today else ()) if each.name not in box.packets]


def _still_shipped(word: str, rules: Bundle) -> list[Packet]:
    try:
        return [
            packet for packet in loading.find_packets(word, rules, SHIPPED) if shipped_name(packet.bundle)
        ]
    except InputError:
        return []


def same_texts(one: Box, other: Box) -> bool:
    def texts(box: Box) -> object:
        bundles = {"": box.rules} | {name: packet.bundle for name, packet in box.packets.items()}
        return {name: (bundle.texts, bundle.catalogues) for name, bundle in bundles.items()}

    return texts(one) == texts(other)


def called(box: Box, opened: Sequence[str], name: str) -> str:
    """A packet as the table may speak of it: a sealed one goes by its number."""
    return f"`{name}`" if name in opened else f"sealed packet {list(box.packets).index(name) + 1}"
