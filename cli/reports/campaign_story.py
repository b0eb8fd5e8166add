"""A campaign's story, and the list of campaigns, in plain lines."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent
from typing import Any, cast

from ...dsl.support.messages import Sentence, counted, joined, with_commas
from ...dsl.support.text import listing, title
from ...engine.machine.world import CREATED_ID
from ..locale.language import current, tr


def listed(campaigns: Sequence[dict[str, Any]], folder: Path) -> Iterator[str]:
    for each in campaigns:
        yield each["file"]
        yield from (f"  {line}" for line in (_summary(each), *each["epilogue"]))
    if not campaigns:
        yield Sentence("There is no campaign yet. `riskctl play` keeps them under {folder}.", folder=folder)


def _summary(campaign: dict[str, Any]) -> str:
    if campaign["problem"]:
        return Sentence("It cannot be read: {problem}", problem=campaign["problem"])
    count, players = campaign["games"], ", ".join(campaign["players"]) or Sentence("nobody yet")
    games = counted(count, "{count} game", "{count} games")
    if campaign["over"]:
        return Sentence("Ended after {games}: {players}", games=games, players=players)
    if campaign["in_progress"]:
        return Sentence("{games} played, and one in progress: {players}", games=games, players=players)
    return Sentence("{games} played: {players}", games=games, players=players)


def told(story: dict[str, Any]) -> Iterator[str]:
    titles = {each["name"]: each["title"] for each in story["packets"] if each["opened"]}
    games = [line for game in story["games"] for line in _game(game, titles)]
    if now := story["in_progress"]:
        games.append(_numbered(now["number"], _in_progress(now)))
    world = [
        _thing(kind, id, marks) for kind, things in story["world"].items() for id, marks in things.items()
    ]
    if story["game"]:
        world.append(Sentence("The game: {marks}", marks=_marks(story["game"])))
    ending = [Sentence("The campaign has ended."), *story["epilogue"]]
    sections = {
        Sentence("Games"): games or [Sentence("None yet.")],
        Sentence("Epilogue"): ending if story["over"] else [],
        Sentence("Players"): [_player(each) for each in story["players"]],
        Sentence("The world"): world,
        Sentence("Packets"): [_numbered(each["number"], _packet(each)) for each in story["packets"]],
    }
    for index, (heading, lines) in enumerate(item for item in sections.items() if item[1]):
        yield from [*([""] if index else []), tr(heading), *(indent(tr(line), "  ") for line in lines)]


def _numbered(number: int, text: str) -> str:
    return f"{tr(str(number))}. {tr(text).strip()}"


def _in_progress(game: dict[str, Any]) -> str:
    players = with_commas(game["players"])
    if not game["phase"]:
        return Sentence("In progress (about to begin): {players}", players=players)
    return Sentence(
        "In progress (round {round}, {phase}): {players}",
        round=game["round"],
        phase=game["phase"],
        players=players,
    )


def _game(game: dict[str, Any], titles: dict[str, str]) -> Iterator[str]:
    yield _numbered(game["number"], joined([current().digits(game["ended"]), _result(game)], ": "))
    places = [
        joined([each["name"], "" if each["score"] is None else str(each["score"])])
        for each in game["standings"]
    ]
    details = [with_commas(places)]
    if game["opened"]:
        packets = with_commas([titles.get(name) or title(name) for name in game["opened"]])
        details.append(Sentence("Opened: {packets}", packets=packets))
    for reward in game["rewards"]:
        details.append(
            Sentence("Reward: {player} chose `{move}`.", player=reward["player"], move=reward["move"])
        )
    yield from (f"   {tr(line)}" for line in details)


def _result(game: dict[str, Any]) -> str:
    winners = listing(game["winners"])
    if not winners:
        return Sentence("nobody won in round {round}.", round=game["rounds"])
    if game["real_board"]:
        return Sentence("{winners} won on a real board.", winners=winners)
    return Sentence("{winners} won in round {round}.", winners=winners, round=game["rounds"])


def _player(player: dict[str, Any]) -> str:
    marks = _marks({word: value for word, value in player.items() if word != "name"})
    return joined([player["name"], marks], ": ")


def _thing(kind: str, id: str, marks: dict[str, Any]) -> str:
    if not CREATED_ID.fullmatch(id):
        return joined([title(id), _marks(marks)], ": ")
    new = Sentence("a new {kind}", kind=kind.replace("_", " "))
    rest = [_marks({word: value}) for word, value in marks.items() if word != "name"]
    return joined([marks.get("name", title(id)), with_commas([new, *rest])], ": ")


def _marks(marks: dict[str, Any]) -> str:
    return with_commas([_mark(word.replace("_", " "), value) for word, value in marks.items()])


def _mark(word: str, value: Any) -> str:
    if word == "name":
        return Sentence('now called "{name}"', name=value)
    if value is True:
        return word
    if value is False or value in (None, "", []):
        return Sentence("no {attribute}", attribute=word)
    if isinstance(value, list):
        return Sentence(
            "{word} [{items}]", word=word, items=with_commas([*map(str, cast("list[Any]", value))])
        )
    return joined([word, str(value)])


def _packet(packet: dict[str, Any]) -> str:
    if packet["opened"]:
        return Sentence(
            "{title} (`{name}`), opened in game {number}. {story}",
            title=packet["title"] or title(packet["name"]),
            name=packet["name"],
            number=packet["opened_in"],
            story=packet["text"],
        )
    if packet.get("destroyed"):
        return Sentence("Destroyed, unread.")
    if packet["label"] is None:
        return Sentence("Sealed, and out of sight.")
    return Sentence("Sealed. {label}", label=packet["label"])
