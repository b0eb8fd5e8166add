"""What the page is sent: the engine's views, with the board and the news in the form that it draws."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple, TypedDict

from ...dsl.support.messages import Sentence
from ...dsl.support.text import title
from ...engine.box.loading import BoxLabel, HouseRule
from ...engine.campaign import past_games
from ...engine.game.game import Game
from ...engine.machine.things import Thing, Value
from ...engine.table import table_view
from ...engine.table.controls import move_in_words
from ...engine.table.feed import FeedItem, Kind, ViewerFeed, after_the_dice
from ...engine.table.table import Table
from ...engine.views.board import Board, Figure, board_of, kinds_on_the_map
from ..locale.board import translated_board
from ..locale.language import tr
from ..pictures import map_data
from ..pictures.palette import NAMED
from ..rule_pages import guide
from ..rule_pages.known_rules import KnownRules
from .links import HOST, Link, Role
from .replies import sentences

_NEWS_IN_A_STATE = 12  # A page that has missed more asks for the whole history.
_ROLES_WITH_WORDS = ("score", "strength", "owner", "concession")


class NoCampaign(TypedDict):
    revision: int
    you: None
    mover: None
    over: bool
    role: Role
    stage: Literal["no_campaign"]


class Player(TypedDict):
    id: str
    name: str
    style: map_data.Style
    is_seated: bool
    is_playing: bool
    score: Figure
    held: Figure
    strength: Figure


class Place(TypedDict):
    owner: str | None
    strength: Figure


class Group(TypedDict):
    name: str
    worth: Figure
    holder: str | None
    signs: str


class BoardView(TypedDict):
    kind: str  # What the rules call a place.
    links: dict[str, str]  # The kind of each of the `places` that is a link.
    key: str
    looks: dict[str, map_data.Look]
    places: dict[str, Place]
    groups: list[Group]


class NewsItem(TypedDict):
    """One piece of news. The feed's `Kind` tells what is in its `data`."""

    number: int
    game: int
    entry: int
    kind: Kind
    text: str
    data: dict[str, Value]
    places: list[str]


class Lobby(table_view.LobbyView):
    paint: dict[str, str]


class Due(TypedDict):
    player: str
    time: int  # In seconds since 1970.


class State(table_view.TableView):
    role: Role
    stage: Literal["playing", "between_games"]
    players: list[Player]
    board: BoardView | None
    words: dict[str, table_view.Named | None]  # By role: what these rules call a thing that the page shows.
    news: list[NewsItem]
    lobby: Lobby | None
    due: Due | None  # The viewer's own deadline, or else the mover's.


class Standing(TypedDict):
    name: str
    score: int | None


class PastGame(TypedDict):
    number: int
    ended: str
    winners: list[str]
    opened: list[str]
    packets: list[str]  # The names behind those titles.
    standings: list[Standing]
    rewards: list[str]


class Story(TypedDict):
    games: list[PastGame]


class Hint(TypedDict):
    line: str
    text: str  # The same in words.


class LinkView(TypedDict):
    role: Role
    player: str | None
    name: str
    key: str
    url: str


class Links(TypedDict):
    is_for_this_computer_only: bool
    links: list[LinkView]


class KnownCampaign(TypedDict):
    id: str
    file: str
    games: int | None
    in_progress: bool | None
    players: list[str]
    is_archived: bool
    problem: str | None


class Campaigns(TypedDict):
    campaigns: list[KnownCampaign]
    boxes: list[BoxLabel]
    house_rules: list[HouseRule]


def as_objects(rows: Iterable[NamedTuple]) -> list[Value]:
    """JSON would turn a named tuple into an array."""
    return [row._asdict() for row in rows]


def without_a_campaign(link: Link) -> NoCampaign:
    return NoCampaign(revision=0, you=None, mover=None, over=False, role=link.role, stage="no_campaign")


class Documents:
    def __init__(self, table: Table, due: Callable[[str | None], Due | None]) -> None:
        self.table = table
        self._due = due
        self._feeds: dict[Link, ViewerFeed] = {}

    def state(self, link: Link) -> State:
        table = self.table
        game, board = table.game, self.board(link)
        is_on = table.is_playing and not game.is_over
        may_seat = link == HOST and not (is_on or game.campaign_is_over)
        news = [*islice(reversed(self._news(link)), _NEWS_IN_A_STATE)][::-1]
        return {
            **table_view.view(self.table, link.player),
            "role": link.role,
            "stage": "playing" if is_on else "between_games",
            "players": _players(board),
            "board": _board(game, board),
            "words": {role: _word(game.book.roles.get(role)) for role in _ROLES_WITH_WORDS},
            "news": [_item(game, each) for each in news],
            "lobby": {**table_view.lobby_view(table), "paint": NAMED} if may_seat else None,
            "due": self._due(link.player) or self._due(game.mover and game.mover.id),
        }

    def state_in_full(self, link: Link) -> dict[str, Value]:
        return {**self.state(link), "state": table_view.everything(self.table, link.player)}

    def board(self, link: Link) -> Board:
        return translated_board(board_of(self.table.game, self.table.player(link.player)))

    def history(self, link: Link) -> list[NewsItem]:
        return [_item(self.table.game, each) for each in self._news(link)]

    def rules(self) -> list[guide.Section]:
        return guide.sections(KnownRules.of(self.table.game, self.table.match.seating))

    def story(self) -> Story:
        game = self.table.game
        story = past_games.story(game, self.table.campaign.history)
        titles = {packet["name"]: packet["title"] for packet in story["packets"] if packet["opened"]}
        for each in story["games"]:
            each["packets"] = each["opened"]
            each["opened"] = [titles.get(name) or title(name) for name in each["opened"]]
            each["rewards"] = [
                Sentence("{player} chose {move}.", player=it["player"], move=move_in_words(game, it["move"]))
                for it in each["rewards"]
            ]
        return {"games": story["games"]}

    def _news(self, link: Link) -> deque[FeedItem]:
        feed = self._feeds.setdefault(link, ViewerFeed(is_host=link == HOST))
        return feed.items(self.table.feed, self.table.player(link.player))


def _players(board: Board) -> list[Player]:
    styles = map_data.styles(board)
    return [
        {
            "id": side.id,
            "name": side.name,
            "style": styles[side.id],
            "is_seated": side.is_seated,
            "is_playing": side.is_playing,
            "score": side.score,
            "held": board.held(side),
            "strength": board.strength(side),
        }
        for side in board.sides
    ]


def _board(game: Game, board: Board) -> BoardView | None:
    if not board.places:
        return None
    kinds = kinds_on_the_map(game.book)
    return {
        "kind": kinds[0],
        "links": dict.fromkeys(board.links, kinds[-1]),
        "key": map_data.geometry(board)["key"],
        "looks": map_data.looks(board),
        "places": {
            id: {"owner": place.owner and place.owner.id, "strength": place.strength}
            for id, place in board.spots.items()
        },
        "groups": [
            {
                "name": group.name,
                "worth": group.worth,
                "holder": getattr(board.holder(group), "id", None),
                "signs": " ".join(marker.in_full for marker in board.every_group[group]),
            }
            for group in board.groups
            if group
        ],
    }


def _word(rule: object) -> table_view.Named | None:
    word = getattr(rule, "word", None) or getattr(rule, "name", None)
    return {"id": word, "name": title(word)} if word else None


def _item(game: Game, item: FeedItem) -> NewsItem:
    number, game_number, entry, kind, text, data = item
    if kind == "dice":
        text = after_the_dice(tr(text), (data["red"], data["blue"]))
    elif kind == "problems":
        data = {"lines": [*map(tr, sentences(data["problems"]))]}
    elif isinstance(text, Sentence) and "undone_from" in data:
        move = move_in_words(game, str(text.arguments["move"]))
        text = Sentence("The game goes back to before this move: {move}.", move=move)
    elif kind == "setup":
        data = {"phase": title(data["phase"])}
    places = list(dict.fromkeys(_named_in(item.text, game.book.roles.get("place"))))
    return NewsItem(
        number=number, game=game_number, entry=entry, kind=kind, text=text, data={**data}, places=places
    )


def _named_in(text: str, kind: object) -> Iterator[str]:
    """The ids of the things of a kind that a sentence names."""
    arguments: Iterable[object] = text.arguments.values() if isinstance(text, Sentence) else ()
    for argument in arguments:
        if isinstance(thing := getattr(argument, "value", None), Thing) and thing.kind == kind:
            yield thing.id
