"""The board as one viewer sees it, read through roles alone. Every picture is drawn from this."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from string import ascii_uppercase
from typing import Final, Literal, NamedTuple, TypeAlias

from ...dsl.rulebook import GAME, NEIGHBOURS, Rulebook
from ...dsl.support.errors import RuleError
from ...dsl.terms import Apply, Attribute, Rule
from ...dsl.types import NUMBER, PLAYER, Type
from ..game.effects import things_in
from ..game.game import Game
from ..machine.things import Thing, Value, show
from .view import View

HIDDEN: Final = "?"
_OFF_ANY_TRACK = 1_000_000
# None where the rules have no such role, or give no number.
Figure: TypeAlias = int | Literal["?"] | None


class Marker(NamedTuple):
    """A token. `detail` is its count or its holder, if it has one, and `meaning` is for a legend."""

    sign: str
    meaning: str
    detail: str = ""
    owner: str = ""  # The id of the side whose colour it has.
    colour: str = ""  # Or else the id of a colour.
    top: int | None = None  # Where a track ends.

    def __str__(self) -> str:
        """As short as it can be: the sign, with a count but never a name."""
        return self.sign + (self.detail if self.detail.lstrip("-").isdecimal() else "")

    @property
    def in_full(self) -> str:
        if self.top is not None:
            return f"{self}/{self.top}"
        return str(self) if str(self).endswith(self.detail) else f"{self.sign} {self.detail}"


class Side(NamedTuple):
    """A player. `tag` is a letter of their own, for where colours cannot be told apart."""

    id: str
    name: str
    tag: str
    colour: str | None = None
    score: Figure = None
    markers: tuple[Marker, ...] = ()
    is_seated: bool = False
    is_playing: bool = True


UNSEEN = Side("", HIDDEN, HIDDEN)  # The owner of a place whose owner is a secret.


class Group(NamedTuple):
    id: str
    name: str
    worth: Figure


class Place(NamedTuple):
    """Or a link, whose `neighbours` are its two ends."""

    id: str
    name: str
    group: Group | None
    owner: Side | None
    strength: Figure
    markers: tuple[Marker, ...]
    position: tuple[int, int] | None
    neighbours: tuple[str, ...]
    colour: str | None = None
    is_closed: bool = False


@dataclass(frozen=True)
class Board:
    places: dict[str, Place]
    sides: tuple[Side, ...]
    markers: tuple[Marker, ...]  # Those of the game as a whole.
    every_group: dict[Group, tuple[Marker, ...]]  # Those with no places too.
    links: dict[str, Place] = field(default_factory=dict[str, Place])
    is_of_nodes: bool = False
    has_owners: bool = True

    @cached_property
    def spots(self) -> dict[str, Place]:
        """All that is drawn, and can be tapped."""
        return self.places | self.links

    @cached_property
    def groups(self) -> dict[Group | None, list[Place]]:
        groups: dict[Group | None, list[Place]] = {}
        for place in self.places.values():
            groups.setdefault(place.group, []).append(place)
        return groups

    @property
    def legend(self) -> list[Marker]:
        """Each sign in sight, once."""
        holders = (*self.spots.values(), *self.sides, self)
        markers = chain(*(each.markers for each in holders), *self.every_group.values())
        return list(dict.fromkeys(Marker(marker.sign, marker.meaning) for marker in markers))

    def holder(self, group: Group | None) -> Side | None:
        """The side that holds all of a group."""
        owners = {place.owner for place in self.groups[group]}
        return owners.pop() if len(owners) == 1 and UNSEEN not in owners else None

    def held(self, side: Side) -> Figure:
        owners = [place.owner for place in self.spots.values()]
        return None if not self.has_owners else HIDDEN if UNSEEN in owners else owners.count(side)

    def strength(self, side: Side) -> Figure:
        figures = [place.strength for place in self.places.values() if place.owner == side]
        if HIDDEN in figures or self.held(side) == HIDDEN:
            return HIDDEN
        has_strengths = any(place.strength is not None for place in self.places.values()) and self.has_owners
        return sum(figure for figure in figures if isinstance(figure, int)) if has_strengths else None


def kinds_on_the_map(book: Rulebook) -> list[str]:
    """That of the places, and that of the links."""
    kinds = book.roles.get("place"), getattr(book.roles.get("link"), "holder", None)
    return [kind for kind in kinds if isinstance(kind, str)]


def board_of(game: Game, viewer: object = None) -> Board:
    """What a player sees, or with None the whole table, or `ALL_SEEING`. It may have no places."""
    return _Reader(game, viewer).board()


class _Reader:
    def __init__(self, game: Game, viewer: object) -> None:
        self.game = game
        self.view = View(game, viewer)
        self.roles = game.book.roles
        kind = self.roles.get("place")
        self.kind = kind if isinstance(kind, str) else ""
        self.markers: dict[Thing, list[Marker]] = defaultdict(list)
        self.over_groups: dict[Thing, list[Marker]] = defaultdict(list)  # They stand on each of its places.
        self.sides: dict[Thing, Side] = {}
        self.colours = {kind: own.get("colour") for kind, own in game.book.attributes.items()}
        grouping = self.roles.get("group")
        self.groups = {
            each: Group(each.id, each.name, self._read(each, self.roles.get("worth"), HIDDEN))
            for each in (game.world.every(grouping.type.name) if isinstance(grouping, Attribute) else ())
        }

    @cached_property
    def closed(self) -> set[Thing]:
        usable, game = self.roles.get("usable"), self.game
        if not isinstance(usable, Rule) or game.world.machine.program.analysis.has_secrets(usable):
            return set()
        with suppress(RuleError):
            return {each for each in game.world.every(self.kind) if not game.value(usable.name, each)}
        return set()

    def board(self) -> Board:
        for attribute, sign in self._signs():
            self._mark(attribute, sign)
        for player in self.game.players:
            self._side(player)
        places = (
            {each.id: self._place(each) for each in self.game.world.every(self.kind)} if self.kind else {}
        )
        markers = tuple(self.markers[self.game.world.root])
        groups = {group: tuple(self.markers[thing]) for thing, group in self.groups.items()}
        links = {link.id: link for link in self._links(places)}
        has_owners = bool(places) and ("owner" in self.roles or "link_owner" in self.roles)
        return Board(
            places, tuple(self.sides.values()), markers, groups, links, "node" in self.roles, has_owners
        )

    def _links(self, places: dict[str, Place]) -> Iterator[Place]:
        ends = self.roles.get("link")
        for thing in self.game.world.holders(ends) if isinstance(ends, Attribute) else ():
            ids = tuple(each.id for each in self._read(thing, ends) or () if each and each.id in places)
            if len(ids) == 2 == len(set(ids)) and thing.id not in places:
                owner = self._read(thing, self.roles.get("link_owner"), UNSEEN)
                side = self._side(owner) if isinstance(owner, Thing) else owner
                markers = tuple(self.markers[thing])
                yield Place(thing.id, thing.name, None, side, None, markers, None, ids, self._colour(thing))

    def _colour(self, thing: Thing | None) -> str | None:
        """Anything can have a `colour`, as players do."""
        if thing and thing.kind != "colour":
            thing = self._read(thing, self.colours.get(thing.kind))
        return thing.id if isinstance(thing, Thing) else None

    def _read(self, thing: Thing, attribute: object, hidden: Value = None) -> Value:
        if isinstance(attribute, Attribute) and attribute.holder == thing.kind:
            return self.view.get(thing, attribute, hidden)
        return None

    def _place(self, thing: Thing) -> Place:
        group = self._read(thing, self.roles.get("group"))
        owner = self._read(thing, self.roles.get("owner"), UNSEEN)
        position = self._read(thing, self.roles.get("position")) or ()
        borders = self.game.book.attribute(self.kind, NEIGHBOURS)
        is_borders = borders and borders.type == Type(self.kind, 1)
        neighbours = (self._read(thing, borders) or ()) if is_borders else ()
        neighbours = () if thing in self.closed else [each for each in neighbours if each not in self.closed]
        return Place(
            thing.id,
            thing.name,
            self.groups.get(group),
            self._side(owner) if isinstance(owner, Thing) else owner,
            self._read(thing, self.roles.get("strength"), HIDDEN),
            (*self.markers[thing], *self.over_groups[group]),
            (position[0], position[1]) if len(position) >= 2 else None,
            tuple(dict.fromkeys(each.id for each in neighbours if each and each is not thing)),
            self._colour(thing) or self._colour(group),
            thing in self.closed,
        )

    def _side(self, player: Thing) -> Side:
        if player not in self.sides:
            colour = self._read(player, self.game.book.attribute("player", "colour"))
            is_seated = player in self.game.players
            self.sides[player] = Side(
                player.id,
                player.name,
                _free_letter(
                    player.name + (colour.id if colour else ""), {*(s.tag for s in self.sides.values())}
                ),
                colour and colour.id,
                self._read(player, self.roles.get("score"), HIDDEN) if is_seated else None,
                tuple(self.markers[player]),
                is_seated,
                not is_seated or self.game.value("in_game", player),
            )
        return self.sides[player]

    def _signs(self) -> Iterator[tuple[Attribute, str]]:
        """What has a sign; and under a letter, what an open packet has put on the places without one."""
        book = self.game.book
        attributes = [
            each for each in book.every_attribute() if each.origin not in book.amended.repealed_packets
        ]
        taken = {attribute.sign.upper() for attribute in attributes}
        for attribute in attributes:
            if attribute.sign:
                yield attribute, attribute.sign
            elif (
                attribute.origin in self.game.opened
                and attribute.form == "attribute"
                and self.kind in (attribute.holder, attribute.type.name)
                and attribute not in self.roles.values()
            ):
                letter = _free_letter(attribute.word, taken)
                taken.add(letter)
                yield attribute, letter.lower()

    def _mark(self, attribute: Attribute, sign: str) -> None:
        """A token stands on its holder, unless its value is a place: then it stands there."""
        meaning = attribute.word.replace("_", " ")
        points_at_places = attribute.type.name == self.kind != attribute.holder and attribute.type.depth <= 1
        world, marker = self.game.world, Marker(sign, meaning)
        for holder in world.holders(attribute):
            if holder.kind == "player" and holder.id in world.people and holder not in world.seated:
                continue
            value = self.view.get(holder, attribute)
            if not value and holder.kind not in (GAME, "player"):  # Only a track shows at 0.
                continue
            if points_at_places:
                piece = marker._replace(detail="" if holder.kind == GAME else holder.name)
                for place in things_in(value):
                    self.markers[place].append(self._painted(piece, holder))
            elif value is not None:
                self.markers[holder] += self._tokens(marker, holder, attribute, value)
                if holder.kind == GAME and isinstance(value, Thing) and value in self.groups:
                    self.over_groups[value].append(marker._replace(colour="cyan"))

    def _tokens(self, marker: Marker, holder: Thing, attribute: Attribute, value: Value) -> Iterator[Marker]:
        is_off_the_map = holder.kind in (GAME, "player")
        if attribute.type.pair:
            for key, each in value:
                named = marker._replace(meaning=f"{marker.meaning} ({key.name})", detail=_detail(each))
                yield from [self._painted(named, key)] if each and each != attribute.first_entry else ()
        elif is_off_the_map and (top := end_of_track(self.game, holder, attribute)) is not None:
            yield marker._replace(detail=show(value), top=top)
        elif value and isinstance(value, tuple):
            are_cards = is_off_the_map and attribute.type.item.is_thing and not attribute.is_secret
            yield marker._replace(detail=show(value if are_cards else len(things_in(value))))
        elif value:
            yield self._painted(marker._replace(detail=_detail(value)), value)

    def _painted(self, marker: Marker, source: Value) -> Marker:
        """In the colour of a player, of the player that a thing has, or of the thing itself."""
        if not isinstance(source, Thing) or source.kind == GAME:
            return marker
        owners = (value for each, value in self.view.attributes(source) if each.type == PLAYER and value)
        if owner := source if source.kind == PLAYER.name else next(owners, None):
            return marker._replace(owner=owner.id)
        return marker._replace(colour=self._colour(source) or "")


def _detail(value: Value) -> str:
    return "" if value is True else show(value)


def end_of_track(game: Game, holder: Thing, attribute: Attribute) -> int | None:
    """A number with a sign is a track if a step keeps it `at most` something."""
    is_bounded = any(isinstance(part, Apply) and part.function == "min" for part in attribute.parts)
    if not (attribute.sign and attribute.type == NUMBER and is_bounded):
        return None
    with suppress(RuleError), game.evaluating():
        if not game.world.machine.program.analysis.reads_secrets(attribute.steps):
            top = game.world.machine.function("adjust", attribute)(holder, _OFF_ANY_TRACK)
            return top if top < _OFF_ANY_TRACK else None
    return None


def _free_letter(wishes: str, taken: set[str]) -> str:
    letters = chain(wishes.upper(), ascii_uppercase, (f"X{number}" for number in count(2)))
    return next(each for each in letters if each[0] in ascii_uppercase and each not in taken)
