"""The routes for writing a packet. Its text goes back to nobody, and is kept only once it is sealed."""

from __future__ import annotations

import shutil
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from starlette.responses import Response

from ...dsl.sources import SHIPPED, SUFFIX, read
from ...dsl.support.errors import Problem, RiskctlError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import name_key
from ...engine.box import loading
from ...engine.box.frozen_sources import shipped_name
from ...engine.campaign import locations
from ...engine.table.drafts import Draft
from ...engine.table.lobby import Setup
from ..rule_pages import guide, one_rule
from ..rule_pages.known_rules import KnownRules
from . import links
from .links import HOST, Link
from .replies import Refused, encode, reply
from .routes import Body, Visit

_MOST_NAMES = 30


class Example(TypedDict):
    title: str
    source: str


class Envelope(TypedDict):
    number: int
    label: str  # Or its title, once it is open.


class Writer(TypedDict):
    player: str
    name: str
    may_write: bool
    has_just_won: bool


class Desk(TypedDict):
    """What a link may do with packets. Only the host is told of writers and envelopes."""

    may_write: bool
    examples: list[Example]
    writers: list[Writer]
    envelopes: list[Envelope]


class Mistake(TypedDict):
    line: int
    message: str
    notes: list[str]
    is_warning: bool


class Verdict(TypedDict):
    problems: list[Mistake]
    guide: list[str]  # The packet's own lines of the players' guide.
    scratch: str  # The key of the author's seat in the scratch game, if one was asked for.


class Lookup(TypedDict):
    names: list[str]
    page: list[str]


def _may_write(visit: Visit) -> bool:
    return visit.link == HOST or visit.link.player in visit.session.links.kept.writers


def _require_a_writer(visit: Visit) -> None:
    if not _may_write(visit):
        raise Refused(403, Sentence("This link may not do that."))


async def desk(visit: Visit) -> Response:
    def described() -> Desk:
        table = visit.session.table
        found = Desk(may_write=_may_write(visit), examples=[], writers=[], envelopes=[])
        if found["may_write"]:
            found["examples"] = _examples(shipped_name(table.game.box.rules))
        if visit.link == HOST:
            allowed = visit.session.links.kept.writers
            winners = [name for game in table.campaign.history[-1:] for name in game.winners]
            found["writers"] = [
                Writer(player=id, name=name, may_write=id in allowed, has_just_won=name in winners)
                for id, name in table.people().items()
            ]
            labels = {each.name: each.label for each in table.game.sealed_packets}
            found["envelopes"] = [
                Envelope(number=number, label=labels.get(name, packet.title))
                for number, (name, packet) in enumerate(table.game.box.packets.items(), 1)
                if name in labels or name in table.game.opened
            ]
        return found

    return await visit.read(described)


def _examples(box: str | None) -> list[Example]:
    files = {Sentence("A letter"): SHIPPED / "starter" / f"letter{SUFFIX}"}
    fitting = (each for each in loading.shipped_house_rules() if box in each.boxes)
    found = files | {each.title: loading.EXAMPLES / f"{each.name}{SUFFIX}" for each in fitting}
    return [Example(title=title, source=read(path).text) for title, path in found.items()]


class WriterBody(Body):
    player: str
    may_write: bool


async def set_writer(visit: Visit) -> Response:
    body, session = await visit.body(WriterBody), visit.session

    def allow() -> None:
        table = session.table
        if body.player not in table.people():
            raise Refused(422, Sentence("That is not on the list."))
        with table.changing():
            others = [each for each in session.links.kept.writers if each != body.player]
            session.links.kept.writers = [*others, body.player] if body.may_write else others
            session.links.save()
            table.match.revision += 1
            if body.may_write:
                name = table.people()[body.player]
                table.feed.add("notice", Sentence("{player} may write a packet.", player=name))

    return await visit.change(allow)


async def names(visit: Visit) -> Response:
    """The names in force that hold a word, and all about the one that it is."""
    _require_a_writer(visit)
    word = visit.request.query_params.get("word", "")[:100]
    draft = await visit.session.on_table_thread(lambda: Draft(visit.session.table, ""))

    def look_up() -> Lookup:
        rules = KnownRules(*draft.open_box(), draft.seating.options)
        in_force = (
            each for each in rules.book.every_rule() if not each.repealed and each not in rules.for_bots
        )
        found = sorted({each.name for each in in_force if name_key(word) in name_key(each.name)}, key=len)
        page = one_rule.page(rules, word) if one_rule.knows(rules, word) else []
        return Lookup(names=found[:_MOST_NAMES], page=page)

    return reply(encode(await visit.session.in_background(look_up)))


class PacketBody(Body):
    text: str
    seal: bool = False
    replace: bool = False
    quick: bool = False  # For a check while someone types.
    scratch: bool = False


async def packet(visit: Visit) -> Response:
    _require_a_writer(visit)
    body, session = await visit.body(PacketBody, is_long=True), visit.session
    if body.replace and visit.link != HOST:
        raise Refused(403, Sentence("This link may not do that."))
    async with session.desk_is_free:  # One check at a time leaves a thread for the bots.
        draft, author = await session.on_table_thread(
            lambda: (
                Draft(session.table, body.text, body.replace),
                session.table.people().get(visit.link.player or "", ""),
            )
        )
        try:
            warnings = await session.in_background(lambda: draft.check(body.quick and not body.seal))
            lines = [] if draft.is_wrapped else await session.in_background(lambda: _guide_lines(draft))
            key = await _scratch_game(visit, draft, author) if body.scratch and not draft.is_wrapped else ""
        except RiskctlError as failure:
            problems = [_mistake(draft, each) for each in failure.problems]
            return reply(encode({"message": problems[0]["message"], "notes": [], "problems": problems}), 422)
        if body.seal:
            await session.change(lambda: draft.seal(session.table, author))
            await _end_the_scratch_game(visit)
    return reply(
        encode(Verdict(problems=[_mistake(draft, each) for each in warnings], guide=lines, scratch=key))
    )


def _mistake(draft: Draft, problem: Problem) -> Mistake:
    return Mistake(
        line=draft.line_of(problem),
        message=problem.message,
        notes=[*problem.notes],
        is_warning=problem.warning,
    )


def _guide_lines(draft: Draft) -> list[str]:
    own = {each.name for each in draft.packets}
    with suppress(RiskctlError):  # The random games tell why no game can be seated.
        sections = guide.sections(
            KnownRules(*draft.open_box(), draft.seating.options, None, len(draft.seating.seats))
        )
        return [
            " ".join(
                filter(
                    None, (f"{section['title']} ·", item["sign"], item["label"] and f"{item['label']}:", text)
                )
            )
            for section in sections
            for item in section["items"]
            for name, text in item["by_packet"].items()
            if name in own
        ]
    return []


def _scratch_path(visit: Visit) -> Path:
    """Each link has one, which no list of campaigns shows."""
    assert visit.session.path
    return locations.scratch_folder() / links.id_of(visit.session.path / f"{visit.link}") / "scratch.toml"


async def _end_the_scratch_game(visit: Visit) -> None:
    path = _scratch_path(visit)
    if scratch := visit.directory.sessions.pop(path.resolve(), None):
        scratch.is_closing = True
        await scratch.change(lambda: scratch.close(saves=False))
    shutil.rmtree(path.parent, ignore_errors=True)
    links.file_of(path).unlink(missing_ok=True)


async def _scratch_game(visit: Visit, draft: Draft, author: str) -> str:
    """Gives the key of the author's seat. Bots have the others, and nobody is given the host's link."""
    await _end_the_scratch_game(visit)
    path = _scratch_path(visit)
    await visit.session.in_background(lambda: draft.write_scratch(path, author or "Author"))
    scratch = visit.directory.session_of(path)

    def sit_down() -> str:
        scratch.open(Setup(opponent="default"))
        own, *others = scratch.table.game.players
        for each in others:
            scratch.table.set_bot(each.id, True)
        scratch.table.feed.add("notice", Sentence("This is a scratch game. Nothing of it is kept."))
        return scratch.links.key(Link("seat", own.id))

    return await scratch.change(sit_down)
