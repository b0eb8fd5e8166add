"""Opens a campaign or an export of any release. No other code knows an old format.

Format 1 kept no world for the start of each game, and no rewards. Formats 1 and 2 could hold a name
with an invisible mark, and a seed that foretold the dice. Their exports named shipped rules.
"""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, cast

from ...dsl.packets import packets_in
from ...dsl.sources import Bundle, received
from ...dsl.support import limits
from ...dsl.support.errors import InputError, Problem, RiskctlError, Source, warning
from ...dsl.support.messages import Sentence
from ...dsl.support.text import QUOTED, clean, loose_key, name_key, unquote
from ...dsl.syntax import nodes as s
from ...dsl.transcript import spell
from ..box.box_changes import Finder
from ..box.frozen_sources import Decoder, freeze, load_frozen, source_line, word_for, wrap
from ..box.name_clashes import PREFIX, make_room
from ..game.commands import NEW
from ..transcript.runner import TranscriptRunner
from . import move_log, past_games, replaying, save_file, toml
from .live import LiveCampaign
from .save_file import Saved, encoded
from .schema import FORMAT, GameStart, Logged, PastGame

_OLD_EXPORT = "# An exported riskctl campaign. It spells out every secret."
_RELEASED_RULES = Path(__file__).with_name("released_rules.json")  # The rules that such an export names.
_CHOSEN_SEEDS = range(1, 1_000_000)  # A seed that a table picked by itself was almost always larger.
_WORD = re.compile(rf'{QUOTED}|[^\s,:=\[\]"]+')
_NAME_SET_BY_HAND = re.compile(rf"\bname=({QUOTED})")


class Opened(NamedTuple):
    saved: Saved
    file: bytes
    log: bytes
    is_migrated: bool = False
    warnings: tuple[Problem, ...] = ()


def opened(path: Path, file: bytes, log: bytes) -> Opened:
    """A campaign with its side log, in today's format."""
    source, log_path = received(str(path), file, limits.CAMPAIGN_BYTES), Path(f"{path}.log")
    data = _tables(source, file)
    if data.get("format") not in (1, 2) or data.get("format") is True:
        saved = save_file.unpacked(toml.validated(data, source), source)
        return Opened(save_file.with_log(saved, log_entries(log), log_path), file, log)
    format, data["format"] = data["format"], FORMAT
    for game in data["history"] if isinstance(data.get("history"), list) else ():
        if isinstance(game, dict):
            cast("dict[str, object]", game).setdefault("start", "")
    saved = save_file.unpacked(toml.validated(data, source), source)
    saved = saved if saved.hidden.versions else saved.changed(versions={saved.save: 0})
    saved = save_file.with_log(saved, log_entries(log), log_path)
    saved, warnings = _with_clean_names(_with_todays_notes(saved))
    saved = _with_todays_sources(saved)
    saved = _with_starts(_keep_people_apart(saved) if format == 1 else saved)
    return Opened(saved, file, log, True, warnings)


def _tables(source: Source, file: bytes) -> dict[str, Any]:
    """Today's reader drops invisible marks. A file in which they tell two names apart is read as it is."""
    with suppress(ValueError, LookupError, TypeError, InputError):
        text = file.decode("utf-8-sig")
        if re.search(r"(?m)^format = [12]$", text) and clean(text) != text:
            data = toml.tables(Source(source.name, text))
            if any(clean(id) != id for id in data["world"]["player"]):
                return data
    return toml.tables(source)


def log_entries(log: bytes) -> list[Logged | None]:
    """Format 1 has no versions. There, each save counts as a writer."""
    return [
        entry if not entry or entry.version[0] else entry.model_copy(update={"version": (entry.save, number)})
        for number, entry in enumerate(save_file.log_entries(log), 1)
    ]


def _with_todays_notes(saved: Saved) -> Saved:
    notes: dict[str, Any] = dict(saved.hidden.notes)
    revision = notes.pop("revision", [0])[0]
    if seats := notes.get("seats"):
        stand_ins = [id for id in seats.get("bots", []) if not re.fullmatch(r"bot\d+", id)]
        notes["seats"] = seats | {"stand_ins": stand_ins}
    seed = saved.hidden.seed
    return saved.changed(notes=notes, revision=revision, seed=seed if seed in _CHOSEN_SEEDS else None)


# Words that change


def _with_clean_names(saved: Saved) -> tuple[Saved, tuple[Problem, ...]]:
    """Two people whose names only looked the same stay two, so that their games replay."""
    people = [*saved.world.things.get("player", {}), *(name_key(row.name) for row in saved.seats.players)]
    taken, endings = {id for id in people if clean(id) == id}, dict[str, str]()
    for id in dict.fromkeys(id for id in people if clean(id) != id):
        ends = ("", *(f"_{number}" for number in range(2, len(people) + 2)))
        endings[id] = next(end for end in ends if name_key(clean(id)) + end not in taken)
        taken.add(name_key(clean(id)) + endings[id])

    def cleaned(word: str) -> str:
        end = endings.get(name_key(word))
        return clean(word) if end is None else clean(word).strip(" _") + end

    template = (
        "`{name}` was typed with an invisible mark, and so became a second player, now called `{other}`."
    )
    advice = Sentence("If they are one person, `riskctl campaign rename` makes them one.")
    warnings = tuple(
        warning("marked_name", template, advice=advice, name=cleaned(id).removesuffix(end), other=cleaned(id))
        for id, end in endings.items()
        if end
    )
    return (_reworded(saved, cleaned) if endings else saved), warnings


def _with_todays_sources(saved: Saved) -> Saved:
    box = saved.hidden.box
    sources, reword = _migrated(saved.sources, saved.sources.get(box.map or ""))
    return _reworded(saved, reword)._replace(sources=sources)


def _migrated(
    sources: Mapping[str, Bundle], map: Bundle | None
) -> tuple[dict[str, Bundle], Callable[[str], str]]:
    """Sources that today's language reads, and what becomes of each word that speaks of them."""
    bundles = {word: _without_old_roles(bundle) for word, bundle in sources.items()}
    packets = [each for each in bundles.values() if _holds_packets(each)]
    renamed = make_room(
        [each for each in bundles.values() if each not in packets and each != map], packets, map
    )
    frozen = {word: freeze(renamed.bundles.get(bundle, bundle)) for word, bundle in bundles.items()}
    words = {word: word_for(bundle) for word, bundle in frozen.items()}
    words |= {name: PREFIX + name for name in renamed.names} | {
        f"shipped_{name}": name for name in renamed.names
    }
    return {word_for(bundle): bundle for bundle in frozen.values()}, lambda word: words.get(word, word)


def _holds_packets(bundle: Bundle) -> bool:
    return any(isinstance(each, s.Packet) for each in bundle.module().declarations[:1])


def _without_old_roles(bundle: Bundle) -> Bundle:
    role = re.compile(r"(?im)^role +recommended *:.*$")
    return bundle._replace(texts=tuple((name, role.sub("", text)) for name, text in bundle.texts))


def _reworded(saved: Saved, reword: Callable[[str], str]) -> Saved:
    def data(value: Any) -> Any:
        if isinstance(value, dict):
            return {reword(key): data(item) for key, item in cast("dict[str, Any]", value).items()}
        if isinstance(value, list):
            return [*map(data, cast("list[Any]", value))]
        return reword(value) if isinstance(value, str) else value

    def part(model: Any) -> Any:
        """The names of a part's own fields stay."""
        if isinstance(model, list):
            return [*map(part, cast("list[Any]", model))]
        if not hasattr(model, "model_copy"):
            return data(model)
        return model.model_copy(update={field: part(value) for field, value in model})

    def lines(record: list[str]) -> list[str]:
        return [_reworded_line(line, reword) for line in record]

    def past(game: PastGame) -> PastGame:
        record = "\n".join(lines(Decoder().unwrap(game.record).split("\n")))
        start = game.start and part(replaying.stored_start(game, saved)).model_dump_json(
            exclude_defaults=True
        )
        return part(game).model_copy(
            update={"record": encoded(wrap(record)), "start": start and encoded(wrap(start))}
        )

    hidden = saved.hidden
    changed = saved._replace(
        seats=part(saved.seats), world=part(saved.world), history=(*map(past, saved.history),)
    )
    return changed.changed(
        **{field: part(getattr(hidden, field)) for field in ("first_box", "box", "world", "notes")},
        preface=lines(hidden.preface),
        moves=hidden.moves and lines(hidden.moves),
    )


def _reworded_line(line: str, reword: Callable[[str], str]) -> str:
    def word(found: re.Match[str]) -> str:
        if found.start() == 0 and found[0] == "open":  # The statement, since no move can have this name.
            return found[0]
        old = unquote(found[0]) if found[0].startswith('"') else found[0]
        return found[0] if reword(old) == old else spell(reword(old))

    return line if line.startswith("#") else _WORD.sub(word, line)


# Format 1


def _keep_people_apart(saved: Saved) -> Saved:
    """There, `Jose` was never `José`. Marking such a name as new makes its games replay that way."""
    ids, look_alikes, history = set[str](), set[str](), list[PastGame]()
    for game in saved.history:
        record = Decoder().unwrap(game.record)
        header = re.search("^players .*", record, re.MULTILINE)
        names, marked = _marked(header[0], ids, look_alikes) if header else ([], "")
        if header and marked != header[0]:
            text = record[: header.start()] + marked + record[header.end() :]
            game = game.model_copy(update={"record": encoded(wrap(text))})
        history.append(game)
        ids.update(map(name_key, names))
        look_alikes.update(map(loose_key, [*names, *map(unquote, _NAME_SET_BY_HAND.findall(record))]))
    people = saved.world.things.get("player", {})
    look_alikes.update(loose_key(str(row.get("name", id))) for id, row in people.items())
    rows = [
        row.model_copy(
            update={"new": name_key(row.name) not in people and loose_key(row.name) in look_alikes}
        )
        for row in saved.seats.players
    ]
    # Between games, a seat that the world does not know was typed in by hand.
    seats = saved.seats if saved.hidden.moves is None else saved.seats.model_copy(update={"players": rows})
    return saved._replace(history=tuple(history), seats=seats)


def _marked(header: str, ids: set[str], look_alikes: set[str]) -> tuple[list[str], str]:
    """The names of a `players` line, and the line with each newcomer marked who could pass for another."""
    names: list[str] = []

    def mark(seat: re.Match[str]) -> str:
        names.append(name := unquote(seat[1]) if seat[1].startswith('"') else seat[1])
        is_mistakable = name_key(name) not in ids and loose_key(name) in look_alikes
        return f"{seat[0]}:{NEW}" if is_mistakable else seat[0]

    return names, re.sub(rf'(?<= )({QUOTED}|[^\s:"]+)(?::\S+)?', mark, header)


def _with_starts(saved: Saved) -> Saved:
    """Plays the games that have none, in order. A file that was saved again in format 2 holds them too."""
    history, start = list(saved.history), GameStart(box=saved.hidden.first_box)
    campaign = LiveCampaign(saved)
    for index, past in enumerate(saved.history):
        if past.start:
            break
        with suppress(RiskctlError):  # A game that no longer replays is still a part of the story.
            if changes := move_log.record_parts(past)[0]:
                runner = TranscriptRunner(None, replaying.at_start(campaign, saved, start))
                runner.finder.frozen = dict(saved.sources)
                runner.run(move_log.as_source(changes))
                start = campaign.saved().game_start()
        stored = encoded(wrap(start.model_dump_json(exclude_defaults=True)))
        history[index] = past.model_copy(update={"start": stored})
        with suppress(RiskctlError):
            match = replaying.at_start(campaign, saved, start)
            replaying.play_again(match, saved, past)
            history[index] = history[index].model_copy(update={"rewards": past_games.rewards(match.game)})
            start = campaign.saved().game_start()
    return saved._replace(history=tuple(history))


# Exports


def transcript(source: Source, folder: Path) -> Source:
    """An old export, with the rules that it was played under. Any other transcript stays as it is."""
    if not source.text.startswith(_OLD_EXPORT):
        return source
    finder, lines = Finder(folder), source.text.split("\n")
    released: dict[str, list[str]] = json.loads(_RELEASED_RULES.read_bytes())
    shipped = [load_frozen(text, Decoder()) for text in released.get(_after("rules", lines), ())]
    named = {packet.name: word_for(bundle) for bundle in shipped[1:] for packet in packets_in(bundle)}
    sources: dict[str, Bundle] = {}
    for number, line in enumerate(lines):
        verb, *words = line.split() or [""]
        if line.startswith("campaign source "):
            bundle = load_frozen("".join(words[1:]), Decoder())
            sources[word_for(bundle)], lines[number] = bundle, ""
        elif verb == "rules" and shipped:
            sources |= {word_for(each): each for each in shipped}
            lines[number] = f"rules {word_for(shipped[0])}"
        elif verb == "packets":
            files = (
                each
                for word in words
                for each in (named.values() if word == "all" else [named.get(word, word)])
            )
            lines[number] = " ".join(["packets", *dict.fromkeys(files)])
    for word in {word for line in lines for word in line.split() if word.endswith(".rules")} - sources.keys():
        with suppress(InputError):  # An export in a folder has its sources beside it.
            sources[word] = finder.rules(word)._replace(folder=word.partition("/")[0])
    migrated, reword = _migrated(sources, sources.get(_after("map", lines)))
    lines = [_reworded_line(line, reword) for line in lines[1:]]
    return Source(source.name, "\n".join([*map(source_line, migrated.values()), *lines]))


def _after(verb: str, lines: list[str]) -> str:
    return next((line.partition(" ")[2].strip() for line in lines if line.startswith(f"{verb} ")), "")
