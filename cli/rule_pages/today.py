"""The world as play has left it: bonuses, marks on the board, new names, and what the players keep."""

from collections.abc import Iterator

from ...dsl.rulebook import GAME
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.support.text import title
from ...dsl.terms import UNIVERSAL, Attribute
from ...dsl.types import FLAG
from ...engine.views.board import Board, board_of
from ...engine.views.guide import is_bookkeeping
from .document import Block, authored, noun
from .known_rules import KnownRules


def world_today(rules: KnownRules) -> list[str]:
    """Each line is a label and a text."""
    board, book = board_of(rules.next_game), rules.book
    kept = [each for each in book.every_attribute() if not is_bookkeeping(book, each)]
    others = [each for each in kept if each.name not in book.described]
    groups = (each for each in board.every_group if each.worth is not None and each in board.groups)
    bonuses = with_commas([joined([authored(each.name), str(each.worth)]) for each in groups])
    found = [Block(Sentence("Bonuses"), bonuses), *_signs(board), *_names(rules)]
    found += [*_other_changes(rules, others), *_players(rules, kept)]
    return [Sentence("{label}: {text}", label=each.label, text=each.text) for each in found if each.text]


def _signs(board: Board) -> Iterator[Block]:
    for sign, meaning, *_ in board.legend:
        places = [
            joined(
                [authored(place.name), Sentence("({detail})", detail=marker.detail) if marker.detail else ""]
            )
            for place in board.places.values()
            for marker in place.markers
            if marker.sign == sign
        ]
        if places:
            yield Block(joined([sign, authored(meaning)]), with_commas(places))


def _names(rules: KnownRules) -> Iterator[Block]:
    renamed = [
        Sentence("{old} is now {new}", old=rules.first_name_of(thing), new=name)
        for thing, name in rules.changed_in_play(UNIVERSAL["name"]).items()
        if thing.id in rules.book.things.get(thing.kind, ())
    ]
    if renamed:
        yield Block(Sentence("New names"), with_commas(renamed))


def _other_changes(rules: KnownRules, attributes: list[Attribute]) -> Iterator[Block]:
    """Lasting changes that no sign and no bonus shows. Of the game's own, only those that a packet keeps."""
    shown = [rules.book.roles.get("worth"), rules.book.roles.get("position")]
    for attribute in attributes:
        is_told = attribute in shown or attribute.holder == "player"
        is_on_a_place = attribute.sign and attribute.holder == rules.book.roles.get("place")
        if is_told or is_on_a_place or (attribute.holder == GAME and not attribute.origin):
            continue
        alike: dict[str, list[str]] = {}
        for thing, value in rules.changed_in_play(attribute).items():
            if attribute.holder == GAME:
                yield Block(authored(title(attribute.word)), rules.in_words(value))
            else:
                alike.setdefault(_kept(rules, attribute, value), []).append(rules.name_of(thing))
        yield from (Block(with_commas(names), text) for text, names in alike.items())


def _players(rules: KnownRules, attributes: list[Attribute]) -> Iterator[Block]:
    world = rules.next_game.world
    lasting = [each for each in attributes if (each.holder, each.lifetime) == ("player", "campaign")]
    for person in world.people.values():
        values = {each: getattr(person, each.slot) for each in lasting if not each.is_secret}
        kept = [_kept(rules, each, value) for each, value in values.items() if value or type(value) is int]
        yield Block(person.name, with_commas(kept))


def _kept(rules: KnownRules, attribute: Attribute, value: object) -> str:
    if attribute.type == FLAG and value:
        return noun(attribute.word)
    return joined([noun(attribute.word), rules.in_words(value)])
