"""A campaign's story, and the list of campaigns, in plain lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from ...dsl.text import listing, title


def listed(campaigns: Sequence[dict[str, Any]], folder: Path) -> Iterator[str]:
    for each in campaigns:
        yield each["file"]
        if each["problem"]:
            yield f"  It cannot be read: {each['problem']}"
        else:
            games = f"{each['games']} {'game' if each['games'] == 1 else 'games'} played"
            under_way = ", and one in progress" if each["in_progress"] else ""
            yield f"  {games}{under_way}: {', '.join(each['players']) or 'nobody yet'}"
    if not campaigns:
        yield f"There is no campaign yet. `riskctl play` keeps them under {folder}."


def told(story: dict[str, Any]) -> Iterator[str]:
    titles = {each["name"]: each["title"] for each in story["packets"] if each["opened"]}
    games = [line for game in story["games"] for line in _game(game, titles)]
    if now := story["in_progress"]:
        where = f"round {now['round']}, {now['phase']}" if now["phase"] else "about to begin"
        games.append(f"{now['number']}. In progress ({where}): {', '.join(now['players'])}")
    world = [
        f"{title(id)}: {_marks(marks)}" for things in story["world"].values() for id, marks in things.items()
    ]
    sections = {
        "Games": games or ["None yet."],
        "Players": [_player(each) for each in story["players"]],
        "The world": world + ([f"The game: {_marks(story['game'])}"] if story["game"] else []),
        "Packets": [_packet(each) for each in story["packets"]],
    }
    for index, (heading, lines) in enumerate(item for item in sections.items() if item[1]):
        yield from [*([""] if index else []), heading, *(f"  {line}" for line in lines)]


def _game(game: dict[str, Any], titles: dict[str, str]) -> Iterator[str]:
    winners = f"{listing(game['winners'])} won" if game["winners"] else "nobody won"
    yield f"{game['number']}. {game['ended']}: {winners} in round {game['rounds']}."
    places = (
        each["name"] + ("" if each["score"] is None else f" {each['score']}") for each in game["standings"]
    )
    yield f"   {', '.join(places)}"
    if game["opened"]:
        yield f"   Opened: {', '.join(titles.get(name) or title(name) for name in game['opened'])}"


def _player(player: dict[str, Any]) -> str:
    marks = _marks({word: value for word, value in player.items() if word != "name"})
    return f"{player['name']}: {marks}" if marks else player["name"]


def _marks(marks: dict[str, Any]) -> str:
    return ", ".join(_mark(word.replace("_", " "), value) for word, value in marks.items())


def _mark(word: str, value: Any) -> str:
    if word == "name":
        return f'now called "{value}"'
    if isinstance(value, list) and value:
        return f"{word} [{', '.join(map(str, cast('list[Any]', value)))}]"
    return (
        word
        if value is True
        else f"no {word}"
        if value is False or value in (None, "", [])
        else f"{word} {value}"
    )


def _packet(packet: dict[str, Any]) -> str:
    if packet["opened"]:
        called = f"{packet['title'] or title(packet['name'])} (`{packet['name']}`)"
        return f"{packet['number']}. {called}, opened in game {packet['opened_in']}. {packet['text']}".strip()
    if packet["label"] is None:
        return f"{packet['number']}. Sealed, and out of sight."
    return f"{packet['number']}. Sealed. {packet['label']}".strip()
