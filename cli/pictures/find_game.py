"""Finds the game that a picture is of, in a campaign or a transcript, as the whole table saw it."""

from contextlib import suppress
from pathlib import Path

from ...dsl.sources import read
from ...dsl.support.errors import InputError, warning
from ...dsl.support.messages import Sentence
from ...dsl.support.text import listing, quote
from ...dsl.transcript import read_lines
from ...engine.campaign import Campaign, known_campaigns
from ...engine.campaign.replaying import replay_game, show_lasting_state
from ...engine.checking.box_change_check import check_box_change
from ...engine.game.game import Game
from ...engine.transcript.runner import TranscriptRunner
from ...engine.views.view import is_cooperative
from ..flags import typed_line
from ..output import report
from ..run.transcripts import of_any_release


class _Found(Exception):
    """Stops a transcript at the end of the game that is wanted."""


def latest_campaign() -> Path | None:
    return next(iter(known_campaigns()), None)


def game_in(path: Path, number: int | None = None, map: str | None = None, for_replay: bool = False) -> Game:
    """The game where its record ends. A replay passes over a last game in which nobody has moved."""
    is_campaign = _is_campaign(path)
    if is_campaign and map:
        raise InputError("campaign_has_own_map", "A campaign keeps its own map.", advice="Leave out `--map`.")

    def find(number: int | None) -> Game:
        return _in_campaign(path, number, for_replay) if is_campaign else _in_transcript(path, number, map)

    game = find(number)
    if for_replay and not game.record.has_moves and not number and game["game_number"] > 1:
        return find(game["game_number"] - 1)
    return game


def title_of(path: Path, game: Game) -> str:
    if not game.players:
        return path.stem
    return Sentence("{name}, game {number}", name=_left_to_right(path.stem), number=game["game_number"])


def state_of(game: Game) -> str:
    """Where a game stands, for a caption."""
    phase, current, round = game.flow.phase(), game["current"], game["round"]
    if game["winner"]:
        winners = listing([_left_to_right(each.name) for each in game.value("winners")])
        return Sentence("Won by {player} in round {round}", player=winners, round=round)
    if game.is_over and is_cooperative(game):
        return Sentence("Lost by all in round {round}", round=round)
    if game.is_over:
        return Sentence("Ended with no winner in round {round}", round=round)
    if not (phase and current):
        return ""
    named = phase.name.replace("_", " ")
    if game["under_way"]:
        return Sentence("Round {round}, {phase}: {player}", round=round, phase=named, player=current.name)
    return Sentence("Set-up, {phase}: {player}", phase=named, player=current.name)


def _left_to_right(name: str) -> str:
    """The mark keeps a Persian name from pulling the words after it to its left."""
    return f"{name}\u200e"


def _is_campaign(path: Path) -> bool:
    if path.suffix.lower() in (".game", ".toml"):
        return path.suffix.lower() == ".toml"
    if path.suffix.lower() in (".map", ".rules"):
        template = "`{path}` is not a game."
        advice = f"To draw a map, write `riskctl draw --map {path}`."
        raise InputError("not_a_game", template, path=path, advice=advice)
    with suppress(InputError):
        return path.is_file() and bool(Campaign.read(path))
    return False


def _in_campaign(path: Path, number: int | None, for_replay: bool) -> Game:
    campaign = Campaign.read(path)
    report(campaign.take_warnings())
    saved = campaign.saved()
    numbers = [game.number for game in saved.history]
    is_between_games = saved.hidden.moves is None
    if not is_between_games:
        numbers.append(max(numbers, default=0) + 1)
    if number and number not in numbers:
        raise _no_such_game(path, number, max(numbers, default=0))
    if not numbers:
        return campaign.game
    number_shown = number or numbers[-1]
    game, failure = replay_game(saved, numbers.index(number_shown), _listen)
    if failure:
        # The cause is left out, since it may spell a secret.
        template = "Game {number} cannot be played again to its end, so it is shown as far as it goes."
        report([warning("cannot_replay", template, number=number_shown)])
    if is_between_games and not number and not for_replay:
        show_lasting_state(game, saved)
    return game


def _in_transcript(path: Path, number: int | None, map: str | None) -> Game:
    def stop_if_wanted(game: Game) -> None:
        if game["game_number"] == number:
            raise _Found

    runner = TranscriptRunner(path.parent, check_box_change=check_box_change)
    runner.on_new_game, runner.on_game_over = _listen, stop_if_wanted
    if map and (line := typed_line("--map", f"map {quote(str(Path(map).expanduser().absolute()))}")):
        runner.feed(line)
    with suppress(_Found):
        for line in read_lines(of_any_release(read(path), path.parent)):
            if not (map and line.verb.key == "map"):
                runner.feed(line)
        runner.conclude()
    report(runner.warnings)
    if number and number != runner.game["game_number"]:
        raise _no_such_game(path, number, runner.game["game_number"])
    return runner.game


def _listen(game: Game) -> None:
    """Has the game narrated as the whole table hears it."""
    game.runtime.viewer = None
    game.runtime.narrating = game.runtime.watching = True


def _no_such_game(path: Path, number: int, last: int) -> InputError:
    template = "`{path}` has no game {number}."
    advice = Sentence("Its last is game {last}.", last=last) if last else ""
    return InputError("no_such_game", template, path=path, number=number, advice=advice)
