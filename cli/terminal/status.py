"""Where the game stands: whose move it is, what can be done, and the board that waits below the prompt."""

from collections.abc import Iterable, Iterator

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.table import Table as Grid
from rich.text import Text

from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.support.text import printable
from ...engine.game.game import Game
from ...engine.machine.things import Thing
from ...engine.table.next_move import default_line, possible_moves, resources, usage
from ...engine.table.questions import asked_aloud
from ...engine.table.table import Table
from ...engine.views.board import Board, Place, Side
from ..locale.language import current, tr
from ..pictures.palette import colours_of
from ..pictures.text_board import BoardList, BoardMap, ScoreLine, fitted
from .screen import worded

NEWS_KEPT = 8  # Lines that the board leaves in sight above the prompt, if the window has room.
_NEWS_ALWAYS_KEPT = 4
_ROWS_BESIDE_THE_MAP = 16  # For the prompt, the lines below it, the map's legend, and some news above.


def named(game: Game, player: Thing) -> Text:
    colours = ((each, game.world.get(each, "colour")) for each in game.players)
    sides = [Side(each.id, each.name, "", colour and colour.id) for each, colour in colours]
    return Text.assemble((fitted(tr(player.name)), f"bold {colours_of(sides).get(player.id, '')}"))


def about(sentence: str, game: Game, player: Thing) -> Text:
    """A sentence in which a player's name has their colour."""
    name = named(game, player)
    before, found, after = printable(tr(sentence)).rpartition(printable(tr(player.name)))
    return Text.assemble(before, name if found else "", after)


def move_grid(moves: Iterable[tuple[str, str]]) -> Grid:
    grid = Grid.grid(padding=(0, 2), pad_edge=True)
    for how, meaning in moves:
        grid.add_row(Text(printable(current().move(how)), "bold"), worded(meaning))
    return grid


def where(game: Game) -> str:
    facts = {"number": game["game_number"], "phase": (game.phase or Sentence("staging")).replace("_", " ")}
    if game["under_way"]:
        return Sentence("Game {number}, round {round}, {phase}", round=game["round"], **facts)
    return Sentence("Game {number}, set-up, {phase}", **facts)


def in_a_line(game: Game, question: str) -> str:
    """For a pipe: who must move, and with what."""
    if game.is_over or game.mover is None:
        return joined([where(game), "."], "")
    spelt = current().move
    moves = with_commas([spelt(usage(each)) for each in possible_moves(game)])
    player = game.mover.name
    if game.question:
        if default := default_line(game):
            moves = Sentence("{moves}; default: {answer}", moves=moves, answer=spelt(default))
        return Sentence("{player}: {question} ({moves})", player=player, question=question, moves=moves)
    return Sentence("{where}: {player} to move ({moves}).", where=where(game), player=player, moves=moves)


def borders_in_a_line(board: Board, id: str) -> str:
    def short(place: Place) -> str:
        figure = "" if place.strength is None else place.strength
        return f"{place.name} {place.owner.tag}{figure}" if place.owner else place.name

    place = board.places[id]
    others = with_commas([short(board.places[other]) for other in place.neighbours])
    return Sentence("{place} borders {others}", place=short(place), others=others) if others else ""


def what_now(table: Table, dice_roll_on: bool) -> Iterator[Text]:
    """The lines right below the prompt."""
    game = table.game
    if game.campaign_is_over:
        yield worded(Sentence("`quit` leaves."), "dim")
        return
    if game.is_over:
        yield worded(Sentence("`next game` plays on. `quit` leaves."), "dim")
        return
    default, usages = default_line(game), [usage(each) for each in possible_moves(game)]
    is_for_anyone = len(asked_aloud(table.asked())) > 1
    if is_for_anyone:
        anyone = Sentence("Anyone? Type your name first:")
        moves = Text("   ").join(
            [worded(anyone), *(_move(f"NAME: {each}") for each in usages if each != default)]
        )
    else:
        moves = Text("   ").join(map(_move, usages))
    if dice_roll_on:
        moves += Text("   ") + worded(Sentence("Any key stops the dice."), "dim")
    elif is_for_anyone:
        moves += Text("   ") + worded(Sentence("Enter: nobody."), "dim")
    elif default:
        answer, verb = map(current().move, (default, default.split()[0]))
        tip = Sentence("Enter: {answer}. To stop being asked: always {verb}", answer=answer, verb=verb)
        moves += Text("   ") + worded(tip, "dim")
    elif moves and not game["under_way"] and not game.question:
        moves += Text("   ") + _move("auto")
    yield moves
    facts = [
        where(game),
        *(joined([word.replace("_", " "), str(figure)]) for word, figure in resources(game)),
    ]
    yield Text(" · ").join(worded(fact, "bold" if index else "") for index, fact in enumerate(facts))


def _move(usage: str) -> Text:
    verb, *rest = current().move(usage).split()
    # No-break spaces keep a move on one line.
    return Text.assemble((verb, "bold"), ("".join(f"\u00a0{word}" for word in rest), "dim"))


def board_map(board: Board, console: Console) -> BoardMap:
    """The map that fits below the prompt, or else the one that fits the width."""
    snug = BoardMap(board, max(console.height - _ROWS_BESIDE_THE_MAP, 1))
    return snug if snug.chart(console.width) else BoardMap(board)


class Dashboard:
    """What waits below the prompt. The board is part of it unless it would push `news` lines out of sight."""

    def __init__(self, board: Board, lines: list[Text], news: int, is_reading: bool = False) -> None:
        self.board = board
        self.lines = lines
        self.news = news
        self.is_reading = is_reading

    def _parts(self, console: Console) -> tuple[list[list[Segment]], list[list[Segment]] | None]:
        def rendered(part: RenderableType) -> list[list[Segment]]:
            return console.render_lines(part, pad=False, new_lines=True)

        head = [line for part in (*self.lines, ScoreLine(self.board)) for line in rendered(part)]
        room = console.height - self.news - 2 - len(head)
        drawings = [(board_map(self.board, console), room)]
        if not self.is_reading or self.news <= NEWS_KEPT:  # The board does not change shape for a long text.
            spare = 0 if self.is_reading else max(self.news - _NEWS_ALWAYS_KEPT, 0)
            drawings += [
                (BoardList(self.board), room),
                (BoardList(self.board, is_tight=True), room + spare + 1),
            ]
        for drawing, height in drawings:
            if len(picture := rendered(drawing)) <= height:
                return head, [[Segment.line()], *picture] if len(picture) < room else picture
        return head, None

    def has_board(self, console: Console) -> bool:
        return self._parts(console)[1] is not None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        head, picture = self._parts(console)
        for line in (*head, *(picture or ())):
            yield from line
        if picture is None:
            yield worded("`board` shows the board, and `help` the rest.", "dim")
