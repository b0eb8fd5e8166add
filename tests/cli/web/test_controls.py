"""What a page is told of each move comes from the rules, whatever the move is called."""

import pytest

from serving import InProcess
from support import write

MOVES = """
packet odd
  opens at once

player has coins: number = 5
player has fame: number for the campaign

event spoil(land: territory): land.armies -= 1

action muster(land in held(actor)) in reinforce
  actor.coins -= 1
  land.armies += 1
action raze(land in held(actor)) in reinforce: land.armies = 1
action swap(land in held(actor)) in reinforce
  land.armies += 2
  spoil(land)
action boast(land in held(actor)) in reinforce
  land.armies += 1
  actor.fame += 1
action gamble(land in held(actor)) in reinforce: land.armies += first(roll([6]))
action rush(land in held(actor)) in reinforce
  land.armies += 1
  end_turn()
action burn(land in held(actor)) in reinforce
  land.armies += 1
  discard(actor, actor.hand)
action rest in reinforce
  require count(actor.hand) < 9
  say "{actor} rests."
value is_warlike(p: player) = p.mission == warpath
action brood in reinforce
  require is_warlike(actor)
  say "{actor} broods."
action christen(name: text, land in held(actor)) in reinforce
  require name != "Rome" else "Rome is taken."
  land.name = name
"""


@pytest.fixture
def table(tmp_path):
    packets = f'"{write(tmp_path / "odd.rules", MOVES).as_posix()}"'
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets=packets, seed="1") as served:
        served.host.send(
            """given territory owner=bo armies=1
            given peru owner=ana armies=4
            given ana mission=warpath hand=[alaska, alberta, ontario, quebec, peru, ural, siam]
            start reinforce ana"""
        )
        yield served


def test_only_a_move_that_just_adds_pieces_may_be_made_by_a_tap(table):
    moves = table["ana"].state["moves"]
    assert {"raze", "swap", "boast", "gamble", "rush", "burn"} < {move["verb"] for move in moves}
    assert {move["verb"] for move in moves if move["only_adds"]} == {"place", "muster"}


def test_a_move_is_private_if_its_guards_read_a_secret(table):
    assert {move["verb"] for move in table["ana"].state["moves"] if move["is_private"]} == {"trade", "brood"}
    table.host.send("correct ana mission=empire hand=[alaska]")
    state = table["ana"].state
    assert not any(move["is_private"] for move in state["moves"])
    assert state["own"]["private_moves"] == ["Trade", "Brood"]


def test_an_argument_that_leads_nowhere_is_refused_at_once(table):
    refused = table["ana"].get("field", verb="christen", word='"Rome"')
    assert (refused.status_code, refused.json()["message"]) == (422, "Rome is taken.")
    field = table["ana"].get("field", verb="christen", word='"Lima"').json()
    assert (field["type"], [each["id"] for each in field["choices"]]) == ("place", ["peru"])
    field = table["ana"].get("field", verb="place", word="peru").json()
    assert [field[key] for key in ("type", "least", "most", "only", "default")] == ["number", 1, 3, None, 1]
