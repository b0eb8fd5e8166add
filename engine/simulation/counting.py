"""What is counted of a finished game. It knows the rule set through its roles alone."""

from __future__ import annotations

from collections import Counter

from ...dsl.rulebook import Attribute, Rule
from ..game import Game
from ..moves import Move
from ..news import Entered, Happened, Opened
from ..things import Thing
from .tally import FINISHED, Counts


def count_game(game: Game, counts: Counts) -> None:
    winners = game.value("winners") if game["winner"] else ()
    counts[FINISHED] += 1
    counts["rounds", ""] += game["round"]
    counts["length", str(game["round"])] += 1
    for seat, player in enumerate(game.players, 1):
        counts["wins", str(seat)] += player in winners
    counts["draws", ""] += not any(player in winners for player in game.players)
    _count_goals(game, counts, winners, _count_news(game, counts))
    _count_takeovers(game, counts)


def count_moves(game: Game, counts: Counts) -> None:
    moves = (move for entry in game.record.entries for move in (entry.what, *entry.answers))
    counts.update(("moves", move.verb) for move in moves if isinstance(move, Move))


def count_openings(game: Game, counts: Counts) -> None:
    round = 1
    for news in game.runtime.news:
        if type(news) is Entered:
            round = news.round
        elif type(news) is Opened:
            counts["opened", news.packet] = counts["openings", news.packet] = 1
            counts["opening game", news.packet] = game["game_number"]
            counts["opening round", news.packet] = round
            counts[f"opened in game {game['game_number']}", news.packet] = 1


def _count_news(game: Game, counts: Counts) -> set[Thing]:
    """Gives the players who met their goal."""
    clash, scoring, achievement = (
        rule.name if isinstance(rule := game.book.roles.get(role), Rule) else None
        for role in ("clash", "scoring", "achievement")
    )
    clashes = 0
    achievers: set[Thing] = set()
    for news in game.runtime.news:
        if type(news) is Happened:
            if news.event == clash:
                clashes += 1
            elif news.event == scoring:
                counts["points", news.arguments[2]] += news.arguments[1] or 0
            elif news.event == achievement:
                achievers.add(news.arguments[0])
    counts["rolls", ""] += clashes
    return achievers


def _count_goals(game: Game, counts: Counts, winners: tuple[Thing, ...], achievers: set[Thing]) -> None:
    goal = game.book.roles.get("goal")
    if not isinstance(goal, Attribute):
        return
    for player in game.players:
        if held := getattr(player, goal.slot, None):
            counts["goal held", held.id] += 1
            counts["goal met", held.id] += player in achievers
            counts["goal won", held.id] += player in winners


def _count_takeovers(game: Game, counts: Counts) -> None:
    """How often each place got a new owner once the set-up was over."""
    owner = game.book.roles.get("owner")
    if not isinstance(owner, Attribute):
        return
    slots = owner.slot, game.world.attribute(game.world.root, "under_way").slot
    later: dict[object, Thing | None] = {}
    taken: Counter[Thing] = Counter()
    for place, slot, before in reversed([change for change in game.world.journal if change[1] in slots]):
        if slot != owner.slot:
            break
        if isinstance(place, Thing):
            taken[place] += later.get(place, getattr(place, slot)) not in (None, before)
            later[place] = before
    for place, times in taken.items():
        counts["taken", place.id] += times
