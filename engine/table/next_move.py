"""What anyone at the table can tell about the next move."""

from collections.abc import Iterator

from ...dsl.types import NUMBER
from ..game.commands import move_line
from ..game.game import Game
from ..game.notation import typed_as
from ..views.move_options import MoveOptions
from ..views.view import View

_NUMBERS_LISTED = 8


def possible_moves(game: Game) -> list[MoveOptions]:
    return [each for each in MoveOptions.open(game) if each.is_possible]


def usage(options: MoveOptions) -> str:
    """How a move is typed. A first argument that is a number shows its range."""
    rule = options.rule
    words = typed_as(options.game.book, rule).split()
    if rule.locals and rule.locals[0].type == NUMBER and (numbers := options.after(())):
        low, high = min(numbers), max(numbers)
        is_range = high - low + 1 == len(numbers) > 1
        words[1] = f"{low}..{high}" if is_range else "|".join(map(str, numbers[:_NUMBERS_LISTED]))
    return " ".join(words)


def move_list(game: Game) -> list[tuple[str, str]]:
    """Each possible move's usage and sentence."""
    return [(usage(each), each.rule.sentence) for each in possible_moves(game)]


def default_line(game: Game) -> str:
    """The open question's default, without arguments that depend on a secret."""
    default = game.question and game.question.default
    if not default:
        return ""
    rule = next(verb.rule for verb, _ in game.open_verbs() if verb.rule.name == default.verb)
    is_secret = game.world.machine.program.analysis.has_secrets(rule)
    return default.verb if is_secret else move_line(default)


def resources(game: Game) -> Iterator[tuple[str, int]]:
    """The mover's own figures that this phase's moves depend on, such as the size of a hand."""
    analysis, mover = game.world.machine.program.analysis, game.mover
    if mover is None:
        return
    for attribute in {each: None for verb, _ in game.open_verbs() for each in analysis.rule_reads(verb.rule)}:
        if attribute.holder != "player" or attribute.word == "seat":
            continue
        if attribute.type.is_list:
            figure = len(getattr(mover, attribute.slot))
        else:
            figure = View(game, None).get(mover, attribute) if attribute.type == NUMBER else None
        if figure:
            yield attribute.word, figure
