"""Players at screens of their own: undo by agreement, and moves judged by what one seat sees."""

import pytest

from riskctl.dsl.support.errors import IllegalMove
from riskctl.engine.campaign import Campaign
from riskctl.engine.table import controls
from riskctl.engine.table.next_game import WantedSeat, near_misses
from riskctl.engine.table.room import Room
from riskctl.engine.table.table import Table
from riskctl.engine.table.table_view import view
from support import write

STAGING = """
given territory owner=bo armies=2
given alaska owner=ana armies=6
given peru owner=cy
given ana hand=[ural, siam, japan] mission=warpath
given bo mission=empire
start reinforce ana
"""
PACKET = """
packet odd_moves
  opens at once

action burn(fuel in subsets(actor.hand, 2 .. 3), loudly: flag) in reinforce
  discard(actor, fuel)

action boast(other in contenders - actor) in reinforce
  theirs: require other.mission != stargazer else "{other} has {other.mission}."
  own:    require actor.mission != warpath   else "You are on the {actor.mission}."

action ballot in reinforce
  ask voter in player "Aye or nay?" in secret
    answer aye
    answer nay
"""


@pytest.fixture
def room(tmp_path):
    packet = write(tmp_path / "odd_moves.rules", PACKET).as_posix()
    with Campaign.open(tmp_path / "ours.toml", create_if_missing=True) as campaign:
        room = Room(Table(campaign, flags={"players": "ana bo cy", "seed": "1", "packets": f'"{packet}"'}))
        room.open()
        for line in STAGING.strip().splitlines():
            room.send(line, room.table.revision)
        yield room


def play(room, *lines):
    for line in lines:
        room.play(*line.split(": "))


def armies(room):
    return room.table.game.world.get(room.table.game.world.by_id("territory", "alaska"), "armies")


def test_a_move_that_affects_nobody_is_undone_at_once(room):
    play(room, "ana: place alaska 2")
    room.ask_to_undo("ana", room.table.revision)
    assert (armies(room), room.undo_request) == (6, None)


@pytest.mark.slow
def test_an_undo_past_dice_needs_everyone_or_the_host(room):
    play(room, "ana: place alaska 3", "ana: attack alaska alberta", "bo: defend")
    record = list(room.table.game.record.lines())
    for answers in ([("ana", True), ("bo", True), ("cy", False)], [("ana", False)]):
        room.ask_to_undo("ana", room.table.revision)
        assert view(room, None)["undo"]["waiting_for"] == ["bo", "cy"]
        for id, agrees in answers:
            room.answer_undo(id, agrees, room.table.revision)
        assert (list(room.table.game.record.lines()), room.undo_request) == (record, None)
    room.ask_to_undo("ana", room.table.revision)
    room.answer_undo(None, True, room.table.revision)
    assert (armies(room), list(room.table.game.record.lines())[-1]) == (9, "place alaska 3")


@pytest.mark.slow
def test_a_request_lapses_when_the_game_moves_on(room):
    play(room, "ana: place alaska 3", "ana: end")
    room.ask_to_undo("ana", room.table.revision)
    assert view(room, None)["undo"]["waiting_for"] == ["bo"]
    play(room, "bo: place ural")
    with pytest.raises(IllegalMove):
        room.answer_undo("bo", True, room.table.revision)


def test_a_seat_is_offered_its_own_cards_and_told_its_own_reasons(room):
    ana = room.player("ana")
    moves = {move["verb"]: move["field"] for move in controls.moves(room.table, ana)}
    assert [each["id"] for each in moves["burn"]["choices"]] == ["ural", "siam", "japan"]
    assert (moves["burn"]["type"], moves["burn"]["sizes"]) == ("list", [2, 3])
    after = controls.next_field(room.table, ana, "burn", ["[ural, japan]"])
    assert [each["word"] for each in after["choices"]] == ["true", "false"]
    assert "boast" not in moves
    with pytest.raises(IllegalMove, match="You are on the Warpath"):
        play(room, "ana: boast bo")


@pytest.mark.slow
def test_all_who_are_asked_at_once_can_answer_in_any_order(room):
    play(room, "ana: ballot")
    assert view(room, None)["question"]["players"] == ["ana", "bo", "cy"]
    play(room, "cy: aye")
    assert [len(view(room, id)["moves"]) for id in ("ana", "bo", "cy")] == [2, 2, 0]
    play(room, "bo: nay", "ana: nay")
    assert view(room, None)["question"] is None


@pytest.mark.slow
def test_a_near_miss_is_a_new_person_only_if_the_host_says_so(room):
    room.send("next winner none", room.table.revision)
    wanted = [WantedSeat("Anna"), WantedSeat("BO"), WantedSeat("", is_bot=True)]
    assert near_misses(room.table, wanted) == {"Anna": "ana"}
    room.begin_game([WantedSeat("Anna", is_new=True), *wanted[1:]], "", None, room.table.revision)
    assert list(room.people()) == ["anna", "bo"]
