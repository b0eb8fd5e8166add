"""Finds the roles and signs that are sound, but that no picture can show."""

from collections.abc import Iterator
from typing import cast

from ...dsl import terms as t
from ...dsl.rulebook import GAME, Rulebook
from ...dsl.support.errors import Problem, warning
from ...dsl.syntax import nodes as s
from ...dsl.terms import Attribute


def undrawn(book: Rulebook, author: str | None) -> Iterator[Problem]:
    """Of an open packet, or with no `author`, of the rule set."""
    roles = {name: each for name, each in book.roles.items() if isinstance(each, Attribute)}
    place, link = book.roles.get("place"), roles.get("link")
    group = roles["group"].type.name if "group" in roles else None
    holders = dict.fromkeys(("position", "group", "owner", "strength"), place)
    holders |= {"worth": group, "score": "player", "link_owner": link and link.holder}
    for role, origin in book.amended.contents:
        if not (isinstance(role, s.Role) and origin == author and (name := role.name.text) in roles):
            continue
        if name == "link":
            advice = _wrong_links(book, roles[name])
        elif holders.get(name, roles[name].holder) == roles[name].holder:
            continue
        elif holders[name]:
            advice = f"It must be an attribute of `{holders[name]}`."
        else:
            needed = {"worth": "group", "link_owner": "link"}.get(name, "place")
            advice = f"It needs the role `{needed}` too."
        if advice:
            yield warning(
                "role_not_drawn", "The role `{name}` will not be drawn.", role.span, advice, name=name
            )
    for each in book.every_attribute():
        is_drawn = each.holder in (GAME, "player", place, group, link and link.holder)
        if each.sign and each.origin == author and not (is_drawn or each.type.name == place):
            advice = "A sign stands on a place, a link, a group, a player or the game."
            yield warning(
                "sign_not_drawn", "The sign of `{name}` will not be drawn.", each.span, advice, name=each.name
            )


def _wrong_links(book: Rulebook, ends: Attribute) -> str:
    if ends.type.name != book.roles.get("place"):
        return "It must be a list of places, of the kind that has the role `place` or `node`."
    told = book.facts.get((ends.holder, ends.word), {})
    for id in book.things.get(ends.holder, ()):
        if id in book.things[ends.type.name]:
            return f"A link and a place are both called `{id}`."
        places = cast("tuple[t.Named, ...] | None", told.get(t.Named(ends.holder, id)))
        if places and not len(places) == len(set(places)) == 2:
            return f"`{id}` must join two places."
    return ""
