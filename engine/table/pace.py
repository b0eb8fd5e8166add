"""How fast a campaign is played. At a pace of days, each wait for another player costs hours."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

from pydantic import BaseModel, Field

from ...dsl import terms as t
from ...dsl.support.errors import InputError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import DIGITS, clean, title
from ...dsl.types import NUMBER
from ..game.flow import Stage
from ..game.game import Game
from ..machine.events import Opened
from ..machine.moves import Question

PaceName: TypeAlias = Literal["live", "days"]

QUICK_START = "quick_start"  # The setting that a pace of days turns on, in any rules that have it.
ASK_ME = "?"  # In place of a standing answer.
_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_LONGEST_DEADLINE = 365 * _SECONDS["d"]
_PART = r"(\d{1,9}(?:\.\d{1,9})?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?|s(?:econds?|ecs?)?) ?"


class Pace(BaseModel, frozen=True):
    name: PaceName = "live"
    deadline: float | None = Field(default=None, gt=0, le=_LONGEST_DEADLINE)  # In seconds.
    is_new: bool = False  # No game has begun at this pace yet.

    def changed(self, name: PaceName | None, deadline: str | None) -> Pace:
        """None keeps what there is."""
        return Pace(
            name=name or self.name,
            deadline=self.deadline if deadline is None else read_deadline(deadline),
            is_new=self.is_new or name not in (None, self.name),
        )


def read_deadline(text: str) -> float | None:
    typed = clean(text).translate(DIGITS).strip().lower()
    if typed == "off":
        return None
    seconds = sum(float(number) * _SECONDS[unit[0]] for number, unit in re.findall(_PART, typed))
    if not (re.fullmatch(f"(?:{_PART})+", typed) and 0 < seconds <= _LONGEST_DEADLINE):
        template = "A deadline is a time of up to a year, such as `2d`, `24h` or `90m`, or else `off`."
        raise InputError("bad_deadline", template)
    return seconds


def interrupts(game: Game, question: Question) -> bool:
    """Whether a question with a default holds up another player's turn.

    Votes and bids do not count, nor what is asked between rounds, at the end, or as a packet opens.
    """
    is_in_a_turn = game.stage is Stage.PLAYING and game["under_way"] and not game.runtime.edge_of_round
    if not (is_in_a_turn and question.default) or question.is_secret or question.player is game["current"]:
        return False
    events = game.runtime.events[game.record.entries[-1].events_before :]
    return not any(isinstance(event, Opened) for event in events)


def optional_questions(game: Game) -> dict[str, list[t.Rule]]:
    """The answers to each question of the rules in force that has a default, by the name of that."""
    asks = (part for rule in game.book.every_rule() for part in rule.parts if isinstance(part, t.Ask))
    questions = ([each for each in ask.answers if not each.repealed] for ask in asks if not ask.is_secret)
    return {each.name: answers for answers in questions for each in answers if each.is_default}


def presets(answer: t.Rule) -> dict[str, str]:
    """The lines of an answer that can be given before it is asked for, each with its label."""
    name, label = answer.name, title(answer.name)
    if [local.type for local in answer.locals] != [NUMBER]:
        return {} if answer.locals else {name: Sentence("Always {answer}", answer=label)}
    return {
        f"{name} max": Sentence("Always {answer} with the most", answer=label),
        f"{name} min": Sentence("Always {answer} with the fewest", answer=label),
    }
