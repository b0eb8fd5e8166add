"""Reads the statements of a transcript as commands, against the rules in force."""

import zlib
from collections.abc import Iterator, Sequence

from ...dsl.support import limits
from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.support.messages import Sentence
from ...dsl.support.text import name_key
from ...dsl.transcript import Line, Typed, Word, leading_names, paths, settings
from ...dsl.types import PLAYER
from ..box.box_changes import Finder, repack
from ..box.frozen_sources import Decoder, wrap
from ..game import commands as c
from ..game.commands import Seat
from ..game.effects import facts_needed
from ..game.game import Game
from ..game.notation import read_changes, read_setting, read_thing, read_values
from ..machine.chance import QueuedDie, QueuedDraw
from ..machine.people import people_called
from ..machine.things import Thing
from ..machine.world import CREATED_ID, World

NEXT_WORDS = ("phase", "turn", "round", "winner", "game")


def read_statement(game: Game, line: Line, finder: Finder) -> c.Command:
    world, keys = game.world, [word.key for word in line.words]
    match line.verb.key, keys:
        case "given", _:
            return c.Give(read_changes(world, line))
        case "correct", _:
            return c.Correct(read_changes(world, line))
        case "start", _:
            return _start(game, line)
        case "open", _:
            return _open(game, line)
        case "finish", []:
            return c.Finish()
        case "finish", _:
            raise InputError("usage", "`finish` stands alone.", at=line.rest)
        case "next", ["phase" | "turn" | "round" as what]:
            return c.Skip(what)
        case "next", ["winner", "none"]:
            return c.DeclareWinner(None)
        case "next", ["winner", _, *_]:
            return c.DeclareWinner(read_thing(world, "player", line.words[1:]))
        case "next", ["game"]:
            return c.NextGame()
        case "next", _:
            template = "After `next`, write `phase`, `turn`, `round`, `winner PLAYER`, `game` or `game N`."
            if keys and keys[0] not in NEXT_WORDS:
                raise InputError(
                    "usage", template, at=line.words[0].span, advice=did_you_mean(keys[0], NEXT_WORDS)
                )
            raise InputError("usage", template, at=line.span)
        case "campaign", ["record", *_]:
            return c.PlayedOnBoard(tuple(read_values(world, PLAYER, line.words[1:])))
        case "campaign", ["rename", _, _]:
            return c.Rename(person_named(world, line.words[1]), line.words[2].text)
        case "campaign", ["rename", *_]:
            advice = Sentence("A name with spaces goes in double quotes.")
            raise InputError("usage", "Write it as `campaign rename OLD NEW`.", at=line.span, advice=advice)
        case _:
            line.require_words()
            return c.ChangeBox(repack(game.box, game.opened, line.words, finder))


def _start(game: Game, line: Line) -> c.Start:
    phases = [phase.name for phase in game.flow.phases("turn")]
    if len(line.words) < 2 or line.words[0].key not in phases:
        advice = f"The phases of a turn are: {', '.join(phases)}."
        raise InputError("usage", "Write it as `start PHASE PLAYER`.", at=line.rest, advice=advice)
    return c.Start(line.words[0].key, read_thing(game.world, "player", line.words[1:]))


def person_named(world: World, word: Word) -> Thing:
    """Anyone who has played in the campaign."""
    (person,) = people_called(world.people, [word.text])
    if person is None:
        names = [each.name for each in world.people.values()]
        advice = did_you_mean(word.text, names, Sentence("The players are: {names}.", names=", ".join(names)))
        template = "Nobody called `{name}` has played here."
        raise InputError(
            "unknown_player", template, name=word.text, at=word.span, advice=advice if names else ""
        )
    return person


def _packet(game: Game, words: Sequence[Word]) -> str:
    try:
        return read_thing(game.world, "packet", words).id
    except InputError as failure:
        if failure.problems[0].code != "unknown_thing":
            raise
        # The usual advice would list every packet, sealed or not.
        # The last note is always there, so that a suggestion which is withheld leaves no gap.
        advice = did_you_mean(words[0].key, game.box.packets), "`open` takes a packet's name."
        raise InputError.saying(failure.problems[0].message, failure.problems[0].span, *advice) from None


def _open(game: Game, line: Line) -> c.Open:
    words, assignments = settings(line.words)
    if not words:
        raise InputError("missing_words", "Which packet?", at=line.span, advice="Write it as `open PACKET`.")
    packet = _packet(game, words)
    needed = {local.name: local.type for local in facts_needed(game.flow, packet)}
    for name, _, _ in assignments:
        if name.key not in needed:
            raise InputError(
                "unneeded_fact",
                "`{packet}` needs no `{name}`.",
                packet=packet,
                name=name.text,
                at=name.span,
                advice=did_you_mean(name.key, needed),
            )
    facts = {
        each.name.key: read_setting(game.world, each, needed[each.name.key], True) for each in assignments
    }
    return c.Open(packet, facts)


def concealed(line: str, salt: int) -> str:
    """A line that a glance cannot read. Two that are the same look different, if their `salt` is."""
    return f"campaign secret {wrap(f'{zlib.crc32(str(salt).encode()):x} {line:24}')}"


def revealed(line: Line) -> Line:
    if [line.verb.key, *(word.key for word in line.words[:1])] != ["campaign", "secret"]:
        return line
    text = Decoder().unwrap("".join(word.text for word in paths(line.words[1:])))
    return Typed(text.partition(" ")[2], str(line.span)).line() or line


def read_dice(words: Sequence[Word]) -> Iterator[QueuedDie]:
    for word in words:
        if word.number is None or not 1 <= word.number <= limits.DIE_SIDES:
            advice = "A die's result is a number from 1 up."
            raise InputError(
                "impossible_die", "No die shows `{word}`.", word=word.text, at=word.span, advice=advice
            )
        yield QueuedDie(word.number, word.span)


def read_draws(game: Game, words: Sequence[Word], coming: Sequence[Seat]) -> Iterator[QueuedDraw]:
    """`coming` are the players of a game that is not seated yet."""
    position = 0
    while position < len(words):
        ahead = words[position : position + limits.WORDS_IN_A_NAME]
        meanings, length = _meanings(game, ahead, coming)
        yield QueuedDraw(tuple(meanings), ahead[0].span)
        position += length


def _meanings(game: Game, words: Sequence[Word], coming: Sequence[Seat]) -> tuple[list[tuple[str, str]], int]:
    """What the first name could be. It may be a sealed packet's, which the next move may open."""
    world, first = game.world, words[0]
    for name, length in leading_names(words):
        things = [(kind, thing.id) for kind in world.things if (thing := world.by_name(kind, name))]
        people = (
            [("player", name_key(name))]
            if any(name_key(seat.name) == name_key(name) for seat in coming)
            else []
        )
        if things or people:
            return people + things, length
    if first.key in world.people:
        return [("player", first.key)], 1
    if (created := CREATED_ID.fullmatch(first.key)) and created["kind"] in world.things:
        # The next move may create it.
        copies = [copy for copy, model in game.book.copied_from.items() if model == created["kind"]]
        return [(kind, first.key) for kind in (created["kind"], *copies)], 1
    sealed = [
        (kind, first.key)
        for packet in game.box.packets
        for kind, ids in game.box.book(game.box.way_to(packet)).things.items()
        if first.key in ids
    ]
    if sealed:
        return list(dict.fromkeys(sealed)), 1
    advice = did_you_mean(first.key, [id for ids in world.things.values() for id in ids])
    raise InputError(
        "unknown_card", "There is no card `{name}`.", name=first.text, at=first.span, advice=advice
    )
