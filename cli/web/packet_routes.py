"""The routes for writing a packet. Its text goes back to nobody, and is kept only once it is sealed."""

import shutil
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
_LETTER = SHIPPED / "starter" / f"letter{SUFFIX}"  # An example that fits any box.


class Desk(TypedDict):
    """Only a link that may write has examples, and only the host has the rest."""

    examples: dict[str, str]  # By their titles.
    people: dict[str, str]  # Their names, by their ids.
    writers: list[str]
    envelopes: dict[str, str]  # By number: a sealed packet's label, or an open one's title.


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


async def desk(visit: Visit) -> Response:
    def described() -> Desk:
        table, game = visit.table, visit.table.game
        examples = _examples(shipped_name(game.box.rules)) if _may_write(visit) else {}
        if visit.link != HOST:
            return Desk(examples=examples, people={}, writers=[], envelopes={})
        labels = {name: game.box.packets[name].title for name in game.opened}
        labels |= {each.name: each.label for each in game.sealed_packets}
        numbered = {str(n): labels[name] for n, name in enumerate(game.box.packets, 1) if name in labels}
        writers = visit.session.links.kept.writers
        return Desk(examples=examples, people=table.people(), writers=writers, envelopes=numbered)

    return await visit.read(described)


def _examples(box: str | None) -> dict[str, str]:
    fitting = (each for each in loading.shipped_house_rules() if box in each.boxes)
    files = {each.title: loading.EXAMPLES / f"{each.name}{SUFFIX}" for each in fitting}
    return {title: read(path).text for title, path in ({"A Letter": _LETTER} | files).items()}


async def set_writers(visit: Visit, players: list[str]) -> Response:
    session = visit.session

    def allow() -> None:
        with session.table.changing():
            session.links.kept.writers = players
            session.links.save()
            session.table.match.revision += 1

    return await visit.change(allow)


async def names(visit: Visit) -> Response:
    """The names in force that hold a word, and all about the one that it is."""
    if not _may_write(visit):
        raise Refused(403, Sentence("This link may not do that."))
    word = visit.request.query_params.get("word", "")[:100]
    draft = await visit.session.on_table_thread(lambda: Draft(visit.table, ""))

    def look_up() -> Lookup:
        rules = KnownRules(*draft.open_box(), draft.seating.options)
        in_force = {each.name for each in rules.book.every_rule() if not each.repealed}
        found = sorted((name for name in sorted(in_force) if name_key(word) in name_key(name)), key=len)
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
    body = await visit.body(PacketBody, is_long=True) if _may_write(visit) else None
    if body is None or (body.replace and visit.link != HOST):
        raise Refused(403, Sentence("This link may not do that."))
    session, player = visit.session, visit.link.player
    async with session.desk_is_free:  # One check at a time leaves a thread for the bots.
        draft = await session.on_table_thread(lambda: Draft(session.table, body.text, body.replace, player))
        try:
            warnings = await session.in_background(lambda: draft.check(body.quick and not body.seal))
            lines = [] if draft.is_wrapped else await session.in_background(lambda: _guide_lines(draft))
            key = await _scratch_game(visit, draft) if body.scratch and not draft.is_wrapped else ""
        except RiskctlError as failure:
            problems = _mistakes(draft, failure.problems)
            return reply(encode({"message": problems[0]["message"], "notes": [], "problems": problems}), 422)
        if body.seal:
            await session.change(lambda: draft.seal(session.table))
            await _end_the_scratch_game(visit)
    return reply(encode(Verdict(problems=_mistakes(draft, warnings), guide=lines, scratch=key)))


def _mistakes(draft: Draft, problems: list[Problem]) -> list[Mistake]:
    return [
        Mistake(line=draft.line_of(each), message=each.message, notes=[*each.notes], is_warning=each.warning)
        for each in {each.key: each for each in problems}.values()
    ]


def _guide_lines(draft: Draft) -> list[str]:
    rules = KnownRules(*draft.open_box(), draft.seating.options, None, len(draft.seating.seats))
    return [
        f"{section['title']} · {item['label'] and item['label'] + ': '}{item['text']}"
        for section in guide.sections(rules)
        for item in section["items"]
        if any(each.name in item["packets"] for each in draft.packets)
    ]


def _scratch_path(visit: Visit) -> Path:
    """Each link has one, which no list of campaigns shows."""
    assert visit.session.path
    return locations.scratch_folder() / locations.id_of(visit.session.path / f"{visit.link}") / "scratch.toml"


async def _end_the_scratch_game(visit: Visit) -> None:
    path = _scratch_path(visit)
    if scratch := visit.directory.sessions.pop(path.resolve(), None):
        scratch.is_closing = True
        await scratch.change(lambda: scratch.close(saves=False))
    shutil.rmtree(path.parent, ignore_errors=True)
    links.file_of(path).unlink(missing_ok=True)


async def _scratch_game(visit: Visit, draft: Draft) -> str:
    """Gives the key of the author's seat. Bots have the others, and nobody is given the host's link."""
    await _end_the_scratch_game(visit)
    path = _scratch_path(visit)
    await visit.session.in_background(lambda: draft.write_scratch(path))
    scratch = visit.directory.session_of(path)

    def sit_down() -> str:
        scratch.open(Setup(opponent="default"))
        own, *others = scratch.table.game.players
        for each in others:
            scratch.table.set_bot(each.id, True)
        scratch.table.feed.add("notice", Sentence("This is a scratch game. Nothing of it is kept."))
        return scratch.links.key(Link("seat", own.id))

    return await scratch.change(sit_down)
