"""What a campaign file holds. An older riskctl refuses unknown fields, so a new one needs a new `FORMAT`."""

from datetime import date
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue

from ...dsl.support import limits
from ...dsl.support.text import has_control, name_key
from ..machine.things import Value

FORMAT = 3


def _plain(text: str) -> str:
    if has_control(text):
        raise ValueError("it holds a control character")
    return text


Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH), AfterValidator(_plain)]
Name = Annotated[str, Field(min_length=1, max_length=limits.TEXT_LENGTH), AfterValidator(_plain)]
Encoded: TypeAlias = str
# Attributes by their words. Only the rules know their types, so `lasting_state` checks the values.
Values: TypeAlias = dict[Text, Value]
Things: TypeAlias = dict[Text, dict[Text, Values]]  # By kind and id.


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Lasting(Part):
    """All that differs from a new box."""

    game: Values = {}
    things: Things = {}


class SeatRow(Part):
    name: Name
    colour: Name | None = None
    new: bool = False  # Nobody whom the campaign knows, however alike the names are.


class SavedSeating(Part):
    """Of the game in progress, or else of the last one."""

    players: list[SeatRow] = Field(default=[], max_length=100)
    options: Values = {}


class PlayerResult(Part):
    name: Text
    score: int | None = None
    id: Text = ""  # Only if the name does not tell it.

    @property
    def person(self) -> str:
        return self.id or name_key(self.name)


class Reward(Part):
    """A move of one of the phases after a game."""

    player: Text
    move: Text


class PastGame(Part):
    number: int
    ended: date
    rounds: int
    winners: list[Text]
    standings: list[PlayerResult]
    opened: list[Text] = []
    rewards: list[Reward] = []
    real_board: bool = False  # If so, its rounds were not counted.
    record: Encoded  # A transcript: what changed in the box before it, its header, and its moves.
    start: Encoded  # A `GameStart`.


class Contents(Part):
    """A box, as the words for its frozen sources."""

    rules: Name
    map: Name | None = None
    packets: dict[Name, Name] = Field(default={}, max_length=1000)


class GameStart(Part):
    """The box and the world that a game began with."""

    box: Contents
    opened: list[Name] = []
    shown: Lasting = Lasting()
    hidden: Lasting = Lasting()


class Hidden(Part):
    """All that could spoil something. The world and the box are as the game in progress found them."""

    first_box: Contents
    box: Contents
    opened: list[Name] = []
    world: Lasting = Lasting()
    seed: int | None = None  # Only if one was given.
    revision: int = 0
    preface: list[str] = []  # What has changed in the box since the last game.
    moves: list[str] | None = None  # The record of the game in progress.
    notes: dict[str, JsonValue] = {}
    epilogue: list[str] | None = None  # Once it has ended. A list shows it without loading the rules.
    versions: dict[str, int] = {}  # How many changes each writer has made. The last writer comes last.
    is_being_played: bool = False  # If so, a side log goes with this save.


class Encodings(Part):
    hidden: Encoded
    sources: list[Encoded] = Field(max_length=2000)


class End(Part):
    """It comes last, so that a file which is cut off lacks it."""

    save: Name  # New at each save. It ties the side log to the file that it continues.


class Document(Part):
    format: Literal[3]
    seating: SavedSeating = SavedSeating()
    game: Values = {}
    world: Things = {}
    history: list[PastGame] = []
    encoded: Encodings
    end: End


class Logged(Part):
    """A line of the side log: the record is its first `keep` lines, and then these."""

    save: str = ""
    version: tuple[str, int] = ("", 0)  # The writer, and how many changes it has made.
    revision: int = 0
    keep: int = Field(ge=0)
    moves: list[str]
    notes: dict[str, JsonValue] | None = None
