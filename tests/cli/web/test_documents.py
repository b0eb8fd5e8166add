"""What the page is sent has the types that the page is checked against."""

from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import page_types
import pytest

from serving import InProcess


def fits(value, hint):
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Literal:
        return value in parts
    if origin in (Union, UnionType):
        return any(fits(value, each) for each in parts)
    if origin in (list, tuple):
        return isinstance(value, list) and all(fits(each, parts[0]) for each in value)
    if origin is dict:
        return isinstance(value, dict) and all(fits(each, parts[1]) for each in value.values())
    if fields := page_types.fields_of(hint):
        return isinstance(value, dict) and all(
            fits(value[name], each) if name in value else not is_required
            for name, (each, is_required) in fields.items()
        )
    return hint is Any or type(value) is hint or (type(value), hint) == (int, float)


@pytest.fixture
def table(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets="none", seed="1") as served:
        served.host.send("given territory owner=bo armies=1\ngiven peru owner=ana armies=9\nstart attack ana")
        yield served


def test_the_pages_types_are_current():
    assert page_types.FILE.read_text("utf-8") == page_types.declarations(), "Run tests/scripts/page_types.py."


def test_replies_have_their_types(table):
    def check(link, *routes):
        for route in routes:
            reply = link.get(route, verb="attack", word="peru", **{"from": "peru"}).raise_for_status().json()
            assert fits(reply, page_types.GETS[route]), route

    check(table["ana"], "state", "field", "odds", "language")
    table.host.send("dice 6 6 6 1\nattack peru brazil")
    table["ana"].post("ask-to-undo")
    check(table["bo"], "state", "history", "map")
    table["ana"].send("occupy 3")
    table.host.send("next winner ana\ncity peru")
    check(table.host, "state", "rules", "story", "links")
    assert not fits(table.host.state | {"round": "1"}, page_types.GETS["state"])


@pytest.mark.slow
def test_the_slow_replies_have_their_types(table):
    assert fits(table.owner.get("campaigns").json(), page_types.GETS["campaigns"])
    assert fits(table["ana"].get("hint").json(), page_types.GETS["hint"])


def test_news_names_its_places_and_draws_dice_in_place_of_their_numbers(table):
    table.host.send("dice 6 5 4 1\nattack peru brazil")
    roll = next(item for item in table.watch.state["news"] if item["kind"] == "dice")
    assert (roll["text"], roll["places"]) == ("Peru loses 0, Brazil loses 1.", ["peru", "brazil"])
    assert roll["data"] == {"red": [6, 5, 4], "blue": [1]}


def test_an_undo_is_known_to_pass_chance(table):
    links = table.host, table["ana"], table["bo"]
    assert [link.state["undo_passes_chance"] for link in links[1:]] == [False, False]
    table["ana"].send("attack peru brazil")
    assert [link.state["undo_passes_chance"] for link in links] == [True, True, False]


def test_a_page_gets_the_language_of_its_player_or_else_of_its_browser(table):
    persian = {"accept-language": "fa-IR"}
    assert table.watch.get("language", persian).json()["direction"] == "rtl"
    assert table.watch.get("language", persian, language="en").json()["texts"] == {}


def test_the_state_tells_who_holds_what_and_only_the_host_seats_the_next_game(table):
    state = table.host.state
    assert [(each["id"], each["held"], each["strength"]) for each in state["players"]] == [
        ("ana", 1, 9),
        ("bo", 41, 41),
    ]
    assert state["board"]["places"]["peru"] == {"owner": "ana", "strength": 9}
    groups = {each["name"]: (each["worth"], each["holder"]) for each in state["board"]["groups"]}
    assert (groups["Asia"], groups["South America"]) == ((7, "bo"), (2, None))
    assert (state["stage"], state["lobby"]) == ("playing", None)
    table.host.send("next winner bo\ncity siam")
    host, watch = table.host.state, table.watch.state
    assert (host["stage"], bool(host["lobby"]), watch["lobby"]) == ("between_games", True, None)
    (game,) = table.watch.get("story").json()["games"]
    assert (game["number"], game["winners"]) == (1, ["bo"])
