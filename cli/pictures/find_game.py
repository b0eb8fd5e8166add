"""Finds the game that a picture is of, in a campaign or a transcript, as the whole table saw it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ...dsl.errors import InputError, Source
from ...dsl.messages import Message
from ...dsl.sources import read
from ...dsl.text import quote
from ...dsl.transcript import read_lines
from ...engine.campaign import Campaign, known_campaigns
from ...engine.checking.box_change_check import check_box_change
from ...engine.game.game import Game
from ...engine.machine.moves import Move
from ...engine.transcript.runner import TranscriptRunner
from ..flags import typed_line
from ..output import report


class _Found(Exception):
    """Stops a transcript at the end of the game that is wanted."""


def latest_campaign() -> Path | None:
    return next(iter(known_campaigns()), None)


def game_in(path: Path, number: int | None = None, map: str | None = None, with_moves: bool = False) -> Game:
    """The game where its record ends. `with_moves` passes over a last game in which nobody has moved."""
    if _is_campaign(path):
        if map:
            raise InputError(
                Message("campaign_has_own_map", "A campaign keeps its own map."), None, "Leave out `--map`."
            )
        campaign = Campaign.read(path)
        if not campaign.history and not campaign.game.players and number is None:
            return campaign.game
        source, is_live = Source(f"{path} (its record)", campaign.transcript()), True
    else:
        source, is_live = read(path), False
    game = _played(source, path.parent, number, map, is_live)
    played = game["game_number"]
    if number and number != played:
        raise InputError(
            Message("no_such_game", "`{path}` has no game {number}.", path=path, number=number),
            None,
            f"Its last is game {played}." * bool(played),
        )
    has_moves = any(isinstance(entry.what, Move) for entry in game.record.entries)
    if with_moves and not has_moves and not number and played > 1:
        return _played(source, path.parent, played - 1, map, is_live)
    return game


def title_of(path: Path, game: Game) -> str:
    return path.stem + (f"\u200e, game {game['game_number']}" if game.players else "")


def state_of(game: Game) -> str:
    """Where a game stands, for a caption."""
    phase, current, winner = game.flow.phase(), game["current"], game["winner"]
    if winner:
        return f"Won by {winner.name}\u200e in round {game['round']}"
    if game.is_over:
        return f"Ended with no winner in round {game['round']}"
    if not (phase and current):
        return ""
    when = f"Round {game['round']}" if game["under_way"] else "Set-up"
    return f"{when}, {phase.name}: {current.name}"


def _is_campaign(path: Path) -> bool:
    if path.suffix.lower() in (".game", ".toml"):
        return path.suffix.lower() == ".toml"
    if path.suffix.lower() in (".map", ".rules"):
        raise InputError(
            Message("not_a_game", "`{path}` is not a game.", path=path),
            None,
            f"To draw a map, write `riskctl draw --map {path}`.",
        )
    with suppress(InputError):
        return path.is_file() and bool(Campaign.read(path))
    return False


def _played(source: Source, folder: Path, number: int | None, map: str | None, is_live: bool) -> Game:
    def listen(game: Game) -> None:
        game.runtime.viewer = None
        game.runtime.narrating = game.runtime.watching = True

    def stop_if_wanted(game: Game) -> None:
        if game["game_number"] == number:
            raise _Found

    runner = TranscriptRunner(folder, check_box_change=check_box_change)
    runner.on_new_game, runner.on_game_over = listen, stop_if_wanted
    if map and (line := typed_line("--map", f"map {quote(str(Path(map).expanduser().absolute()))}")):
        runner.feed(line)
    with suppress(_Found):
        for line in read_lines(source):
            if not (map and line.verb.key == "map"):
                runner.feed(line)
        # To answer a campaign's open question would roll dice that the table has not seen.
        runner.takes_defaults = not is_live
        runner.conclude()
    report([] if is_live else runner.warnings)
    return runner.game
