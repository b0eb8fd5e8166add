"""Which bot plays which seat: shipped ones, and classes from users' own files."""

import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from random import Random
from types import ModuleType
from typing import NamedTuple

from ...dsl.support.errors import IllegalMove, InputError, RuleError, did_you_mean
from ...dsl.support.messages import Message
from ..api.game import Bot, read_line_as_move, sample_of
from ..api.game import Move as PublicMove
from ..bots.bots import DefaultBot
from ..bots.by_name import BOTS
from ..bots.sampling import one_way_seed
from ..game.game import Game
from .statistics import Counts

_TRIES = 20


class BotSource(NamedTuple):
    """A bot by its name as given. A file's code travels with it, so a cluster needs no copy of the file."""

    name: str
    path: str = ""
    code: bytes = b""


def read_lineup(names: Sequence[str], players: int | None) -> tuple[BotSource, ...]:
    """Raises what is wrong with the bots before any game is played."""
    if names and players not in (None, len(names)):
        template = "There are {players} seats, and the number of bots named is {count}."
        raise InputError(
            "one_bot_a_seat",
            template,
            players=players,
            count=len(names),
            advice="Name one bot for each seat, as in: --bots search default default",
        )
    return tuple(map(_read_bot, names))


def _read_bot(name: str) -> BotSource:
    if name in BOTS:
        return BotSource(name)
    file, _, class_name = name.rpartition(":")
    if not (file.endswith(".py") and class_name.isidentifier()):
        advice = did_you_mean(name, BOTS, f"Give one of {', '.join(BOTS)}, or FILE.py:Class.")
        raise InputError("unknown_bot", "There is no bot `{name}`.", name=name, advice=advice)
    path = Path(file).expanduser().resolve()
    try:
        source = BotSource(name, str(path), path.read_bytes())
    except OSError as error:
        template = "`{file}` cannot be read: {reason}."
        raise InputError("unreadable_bot", template, file=file, reason=error.strerror) from None
    try:
        with redirect_stdout(sys.stderr):
            bot_class = getattr(_module(source.path, source.code), class_name, None)
            is_a_bot = callable(bot_class) and callable(getattr(bot_class(0), "choose", None))
    except (Exception, SystemExit) as error:
        advice = "A bot is a class whose constructor takes a seed."
        raise InputError.saying(_failure(source, error), None, advice) from None
    if not is_a_bot:
        template = "`{file}` has no class `{name}` with a method `choose`."
        raise InputError("not_a_bot", template, file=file, name=class_name)
    return source


@lru_cache(maxsize=16)
def _module(path: str, code: bytes) -> ModuleType:
    module = ModuleType(f"riskctl_bot_{one_way_seed(path)}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    if (folder := str(Path(path).parent)) not in sys.path:
        sys.path.append(folder)  # It may import the files beside it.
    exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    return module


def _failure(source: BotSource, error: BaseException) -> Message:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == source.path]
    cause = f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")
    return Message("bot_failed", "The bot `{name}` failed with {cause}", name=source.name, cause=cause)


def mover_of(lineup: Sequence[BotSource], seed: int, game_number: int) -> Callable[[Game], None]:
    """What makes the next move of one game, with these bots in seat order."""
    default = DefaultBot(f"{seed}/{game_number}")
    if all(source.name == "default" for source in lineup):
        return default.move
    seats: list[Callable[[Game], None]] = []
    for seat, source in enumerate(lineup):
        own_seed = one_way_seed(seed, game_number, seat)
        if source.path:
            seats.append(_OwnBot(source, own_seed, one_way_seed("samples", seed, game_number, seat)).move)
        else:
            seats.append((default if source.name == "default" else BOTS[source.name](own_seed)).move_alone)

    def move(game: Game) -> None:
        assert game.mover
        seats[game.players.index(game.mover)](game)

    return move


def count_wins(lineup: Sequence[BotSource], counts: Counts) -> None:
    """Adds the wins by bot to the counts of one game."""
    for seat, source in enumerate(lineup, 1):
        counts["bot played", source.name] += 1
        counts["bot won", source.name] += counts["wins", str(seat)]


class _OwnBot:
    """A user's bot. It is only ever shown samples for its own seat."""

    def __init__(self, source: BotSource, seed: int, seed_of_samples: int) -> None:
        self._source = source
        self._seed = seed
        self._random = Random(seed_of_samples)
        self._bot: Bot | None = None

    def move(self, game: Game) -> None:
        """A secret may forbid a move that the sample allowed, so the bot is asked again."""
        for tries_left in reversed(range(_TRIES)):
            line = self._choose(game)
            try:
                move = read_line_as_move(game, line)
                if move.player not in (None, game.mover):
                    raise IllegalMove("not_own_move", "A bot makes only its own moves.")
                return game.play(move)
            except IllegalMove as refusal:
                if not tries_left:
                    template = "The bot `{name}` chose `{line}`, which is not allowed: {reason}"
                    name, reason = self._source.name, refusal.problems[0].message
                    raise RuleError(
                        "illegal_bot_move", template, name=name, line=line, reason=reason
                    ) from None
        return None

    def _choose(self, game: Game) -> str:
        source, sample = self._source, sample_of(game, game.mover, self._random.getrandbits(48))
        try:
            with redirect_stdout(sys.stderr):  # What a bot prints must stay out of the results.
                bot = self._bot
                if bot is None:
                    bot_class = getattr(_module(source.path, source.code), source.name.rpartition(":")[2])
                    bot = self._bot = bot_class(self._seed)
                move: object = bot.choose(sample)
            if not isinstance(move, PublicMove | str):  # pyright: ignore[reportUnnecessaryIsInstance]
                raise TypeError(f"`choose` must return a move, not {move!r}")
        except (Exception, SystemExit) as error:
            raise RuleError.saying(_failure(source, error)) from None
        return str(move)
