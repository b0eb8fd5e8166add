"""An open transcript: what `riskctl run` would say of it, and the names that can stand at a place in it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lsprotocol.types import CompletionItemKind as Kind

from ...dsl.rulebook import GAME
from ...dsl.sources import SUFFIX
from ...dsl.support.errors import Problem, RiskctlError, Source, Span
from ...dsl.terms import Rule
from ...dsl.transcript import Line, read_line
from ...dsl.typecheck.scope import Scope
from ...dsl.types import PLAYER
from ...engine.box import loading
from ...engine.box.box_changes import USAGES
from ...engine.game.commands import written
from ...engine.game.game import Game
from ...engine.transcript.checks import guards
from ...engine.transcript.runner import STATEMENTS
from ...engine.transcript.statements import NEXT_WORDS
from . import symbols
from .replay import OutOfTime, Replay
from .symbols import Symbol, bind_names, names_after


def problems(source: Source) -> list[Problem]:
    replay = Replay(source, len(source.text))
    runner = replay.runner
    try:
        for span in replay.spans():
            replay.feed(span)
        runner.conclude()
    except OutOfTime as stop:
        return [*runner.warnings, stop.problems[0]._replace(warning=True)]
    except RiskctlError as failure:
        return runner.warnings + failure.problems
    return runner.warnings


def game_before(source: Source, line_number: int) -> Game:
    """The game as the lines above leave it. Lines that fail are passed over."""
    replay = Replay(source, source.line_starts[line_number - 1])
    with suppress(OutOfTime):
        for span in replay.spans():
            with suppress(RiskctlError):
                replay.feed(span)
    with suppress(RiskctlError):
        replay.runner.seated()
    return replay.runner.game if replay.runner.has_game else Game(loading.pack())


def names_at(word: Span) -> list[Symbol]:
    game = game_before(word.source, word.line)
    before = Span(word.source, word.start - word.column + 1, word.start)
    line = None if before.text.rstrip().endswith(":") else read_line(before)
    if line is None:
        return [*symbols.rules(_moves(game)), *symbols.words(STATEMENTS), *_things(game, [PLAYER.name])]
    inner = line.inner if line.verb.key in ("refuse", "why") and line.words else line
    is_whole_line = inner.verb.key in (*STATEMENTS, *(rule.name for rule in _moves(game)))
    return _after(game, inner if is_whole_line else line, before)


def _after(game: Game, line: Line, before: Span) -> list[Symbol]:
    book, verb, keys = game.book, line.verb.key, [word.key for word in line.words]
    if moves := [rule for rule in _moves(game) if rule.name == verb]:
        return _in_move(game, moves, keys)
    match verb:
        case "refuse":
            return symbols.rules(_moves(game))
        case "expect" | "print" | "why":
            scope = Scope()
            for player in game.players:
                scope.bind(player.id, PLAYER)
            bind_names(book, scope, before.whole_line)
            checks = ("asked", "said") if verb == "expect" and keys in ([], ["not"]) else ()
            answers = book.answers if "asked" in keys else ()
            return [*symbols.rules(answers), *names_after(book, scope, before.text), *symbols.words(checks)]
        case "given" | "correct":
            holders = [
                kind
                for kind in book.things
                for key in keys[:1]
                if key == kind or game.world.by_name(kind, key)
            ]
            attributes = [each for kind in holders or [GAME] for each in symbols.attributes(book, kind)]
            return [*attributes, *symbols.kinds(book), *_things(game, book.things)]
        case "option":
            return symbols.rules(each for each in book.attributes[GAME].values() if each.form == "setting")
        case "start":
            return _things(game, [PLAYER.name]) if keys else symbols.rules(game.flow.phases("turn"))
        case "next":
            return _things(game, [PLAYER.name]) if keys else symbols.words(NEXT_WORDS)
        case "open":
            return _things(game, ["packet"])
        case "draw":
            return _things(game, (each.type.name for each in book.every_attribute() if each.form == "deck"))
        case "packets":
            files = [
                *Path(before.source.name).parent.glob(f"*{SUFFIX}"),
                *loading.EXAMPLES.glob(f"*{SUFFIX}"),
            ]
            own = symbols.packets(loading.own_packets(game.box.rules))
            return [*own, *(Symbol(file.stem, Kind.File) for file in files), *symbols.words(["all", "none"])]
        case "rules":
            return [Symbol(name, Kind.Folder) for name in loading.rule_sets()]
        case "campaign" if not keys:
            return symbols.words(USAGES)
        case _:
            return []


def _in_move(game: Game, moves: list[Rule], arguments: list[str]) -> list[Symbol]:
    if arguments[-1:] == ["because"]:
        names = {site.step.name for site in guards(game.book) if site.rule == moves[0].name}
        return [step for rule in moves for step in symbols.steps(rule) if step.name in names]
    kinds = dict.fromkeys(local.type.name for rule in moves for local in rule.locals)
    return [*_things(game, kinds), *symbols.words(["because"] if arguments else [])]


def _moves(game: Game) -> list[Rule]:
    return [*game.book.of_form("action"), *game.book.answers]


def _things(game: Game, kinds: Iterable[str]) -> list[Symbol]:
    kinds = list(kinds)
    players = game.players if PLAYER.name in kinds else ()
    seated = [Symbol(written(each), Kind.Variable, f"player {each.name}") for each in players]
    return [*seated, *symbols.things(game.book, kinds)]
