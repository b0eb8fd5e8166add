"""Writes a community map in the rule language, laid out for a person to edit."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count, groupby

from ..support.text import name_key, printable, quote, title
from ..syntax.parser import CONSTANTS, keywords
from .community_map import CommunityMap, Continent, Territory

_WIDEST_ID = 30
_LONGEST_ID = 100

Ids = dict[Continent | Territory, str]


def as_rules(board: CommunityMap, origin: str, taken: Collection[str] = ()) -> str:
    """`taken` are the words of the rules that no place may have as its id. Its name stays as it is."""
    ids = _ids([*board.territories, *board.continents], {*taken, *keywords(), *CONSTANTS, "game", "it"})
    heading = f"# From the {board.format} map {printable(origin)}."
    return "\n".join(
        [heading, "", *_continents(board, ids), *_territories(board, ids), *_borders(board, ids), ""]
    )


def _ids(named: Sequence[Continent | Territory], taken: set[str]) -> Ids:
    ids: Ids = {}
    # An id that spelt another's name would take that name from it.
    names = {name_key(each.name): each for each in reversed(named)}
    for index, each in enumerate(named, 1):
        kind = type(each).__name__.lower()
        stem = name_key(re.sub(r"\W+", "_", name_key(each.name).replace("'", ""))[:_LONGEST_ID])
        if not re.fullmatch(r"\w+", stem) or name_key(stem) != stem or stem.lower() != stem:
            stem = str(index)
        wishes = [f"{kind}_{stem}"] if stem[0].isdecimal() else [stem, f"{stem}_{kind}"]
        wishes = chain(wishes, (f"{kind}_{number}" for number in count(index)))
        ids[each] = next(id for id in wishes if id not in taken and names.get(id, each) is each)
        taken.add(ids[each])
    return ids


def _naming(each: Continent | Territory, ids: Ids) -> list[str]:
    text = quote(each.name).replace("{", "{{").replace("}", "}}")
    return [] if title(ids[each]) == each.name else [f"name = {text}"]


def _rows(rows: Sequence[tuple[str, str]]) -> Iterator[str]:
    width = min(max((len(head) for head, _ in rows), default=0), _WIDEST_ID)
    return (f"  {head:{width}} {rest}".rstrip() for head, rest in rows)


def _continents(board: CommunityMap, ids: Ids) -> Iterator[str]:
    yield "continent"
    yield from _rows(
        [
            (f"{ids[each]}:", ", ".join([f"bonus = {each.bonus}", *_naming(each, ids)]))
            for each in board.continents
        ]
    )


def _territories(board: CommunityMap, ids: Ids) -> Iterator[str]:
    """In the file's own order, which decides where the stars and envelopes go."""
    for continent, members in groupby(board.territories, lambda each: each.continent):
        rows: list[tuple[str, str]] = []
        for each in members:
            facts = [*([f"at = {list(each.position)}"] if each.position else []), *_naming(each, ids)]
            rows.append((f"{ids[each]}:" if facts else ids[each], ", ".join(facts)))
        yield from ("", f"territory: continent = {ids[continent]}", *_rows(rows))


def _borders(board: CommunityMap, ids: Ids) -> Iterator[str]:
    order = {territory: index for index, territory in enumerate(board.territories)}
    both: list[tuple[str, str]] = []
    one_way: list[tuple[str, str]] = []
    for start in board.territories:
        ends = sorted(start.neighbours, key=order.__getitem__)
        if later := [ids[end] for end in ends if start in end.neighbours and order[end] > order[start]]:
            both.append((f"{ids[start]}:", ", ".join(later)))
        if away := [ids[end] for end in ends if start not in end.neighbours]:
            one_way.append((ids[start], "-> " + ", ".join(away)))
    for comment, rows in (("run both ways, and are written once", both), ("run one way", one_way)):
        yield from ("", f"# These borders {comment}.", "borders", *_rows(rows)) if rows else ()
