"""`riskctl odds`: the exact chance of a capture under the rules in force."""

import sys
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from ...dsl.support.errors import InputError, Problem, RiskctlError, did_you_mean
from ...dsl.support.messages import Message
from ...dsl.transcript import Line, Word, settings
from ...engine.box import loading
from ...engine.box.box import Box
from ...engine.game.commands import move_line
from ...engine.game.effects import writes
from ...engine.game.game import Game
from ...engine.game.notation import read_changes, read_move, read_thing
from ...engine.machine.events import ALL_SEEING
from ...engine.machine.moves import Move
from ...engine.machine.things import Thing
from ...engine.odds.contest import roles_of
from ...engine.transcript.header import read_options
from ..flags import Json, Options, Rules, TakesLists, option_words, packet_words, typed_line
from ..output import report, say, say_json

app = typer.Typer()

SIDES = ("attacker", "defender")
_MOST = 1000


@app.command(cls=TakesLists)
def odds(
    attackers: Annotated[int, typer.Argument(ge=1, le=_MOST, help="Leave out the one that stays behind.")],
    defenders: Annotated[int, typer.Argument(ge=1, le=_MOST)],
    rules: Rules = loading.DEFAULT_RULES,
    packets: Annotated[
        list[str] | None, typer.Option(metavar="WORD...", help="Packets to open: names, files or all.")
    ] = None,
    option: Options = None,
    given: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FACT", help='As in a transcript: "base=true" for the target, or "attacker points=9".'
        ),
    ] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(metavar="MOVE", help='A standing answer, given whenever it is allowed: "defend 1".'),
    ] = None,
    origin: Annotated[str | None, typer.Option("--from", metavar="PLACE", help="Attack from there.")] = None,
    target: Annotated[str | None, typer.Option("--to", metavar="PLACE", help="Attack that place.")] = None,
    json: Json = False,
) -> None:
    """Work out the exact chance to capture, and the spread of losses."""
    from ...engine.odds import exact, sample_position
    from ..reports.odds_chart import chart, odds_data

    words = packet_words(packets or ())
    box = _box(rules, words)
    game = sample_position.stage(box, read_options(Game(box), option_words(option)), SIDES)
    named = (_place(game, flag, name) for flag, name in (("--from", origin), ("--to", target)))
    places = sample_position.face_off(game, (attackers + 1, defenders), *named)
    for fact in given or ():
        _give(game, fact, places)
    answers = [_standing_answer(game, text) for text in answer or ()]
    found = exact.odds(game, *places, ALL_SEEING, answers)

    report(
        Problem(Message.of("doubtful_odds", message), warning=True)
        for message in _doubts(game, words, found.unused_answers)
    )
    if json:
        say_json({"attackers": attackers, "defenders": defenders} | odds_data(found))
    else:
        bar = "█" if "utf" in (sys.stdout.encoding or "utf").lower() else "#"
        heading = f"{attackers} against {defenders}, from {places[0].name} to {places[1].name}."
        say("\n".join([heading, *chart(found, bar)]))


def _box(rules: str, words: Sequence[str]) -> Box:
    """The packets named, and those of the rule set's own that they need."""
    bundle = loading.find_rules(rules)
    packets = [packet for word in words for packet in loading.find_packets(word, bundle)]
    for packet in packets:
        missing = {name.text for name in packet.needs} - {each.name for each in packets}
        packets += [each for each in loading.own_packets(bundle) if each.name in missing] if missing else []
    return loading.fill(bundle, packets)


def _doubts(game: Game, words: Sequence[str], unused_answers: Sequence[Move]) -> Iterator[str]:
    """What was asked for, and had no part in the odds."""
    for packet in game.box.packets if "all" not in words else ():
        if packet not in game.opened:
            yield f"`{packet}` cannot open without its event, so these odds are without it."
    for move in unused_answers:
        yield f"`{move_line(move, signed=True)}` is never a possible answer here."


def _line(flag: str, text: str) -> Line:
    if line := typed_line(flag, text):
        return line
    raise InputError("missing_words", "{flag} needs something after it.", flag=flag)


def _place(game: Game, flag: str, name: str | None) -> Thing | None:
    if name is None:
        return None
    line = _line(flag, name)
    return read_thing(game.world, roles_of(game.book).owner.holder, [line.verb, *line.words])


def _give(game: Game, fact: str, places: tuple[Thing, Thing]) -> None:
    """`from` and `to` name the two places. A place's attribute with no holder is the target's."""
    line = _line("--given", f"given {fact}" + "=true" * ("=" not in fact))
    holders, assignments = settings(line.words)
    ids = {"from": places[0].id, "to": places[1].id}
    named = [word._replace(text=ids.get(word.key, word.text)) for word in holders]
    if assignments and not named and not game.book.attribute("game", assignments[0].name.key):
        named = [Word(ids["to"], line.span)]
    try:
        changes = read_changes(game.world, line._replace(words=(*named, *line.words[len(holders) :])))
    except InputError as failure:
        raise _perhaps_sealed(game, failure) from None
    with game.evaluating():
        for write in writes(game.world, changes):
            game.world.write(*write)


def _standing_answer(game: Game, text: str) -> Move:
    line = _line("--answer", text)
    answers = list(dict.fromkeys(rule.name for rule in game.book.answers))
    if line.verb.key not in answers:
        advice = did_you_mean(line.verb.key, answers, f"The answers are: {', '.join(answers)}.")
        failure = InputError(
            "unknown_answer",
            "No question has the answer `{name}`.",
            name=line.verb.text,
            at=line.verb.span,
            advice=advice,
        )
        raise _perhaps_sealed(game, failure)
    return read_move(game, line)


def _perhaps_sealed(game: Game, failure: RiskctlError) -> RiskctlError:
    return failure if game.opened else failure.noting("If a packet brings it, open that with --packets.")
