"""Any rule set and any packet can be played with only what the page is offered."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

from riskctl.dsl.packets import packets_in
from riskctl.dsl.sources import Bundle
from riskctl.engine.box.loading import EXAMPLES, known_boxes
from riskctl.engine.game.commands import written
from riskctl.engine.game.flow import Stage
from serving import InProcess, community_map, offered_move

pytestmark = pytest.mark.slow


def play(table, moves):
    """Makes moves for whoever is offered any, until the game is over. Gives the verbs that it used."""
    random, tried, state = Random(1), Counter(), table.watch.state
    for _ in range(moves):
        if state["over"]:
            break
        seat = table[random.choice(state["question"]["players"]) if state["question"] else state["mover"]]
        state = seat.state
        require_all_legal_moves(table.game, state)
        line = offered_move(seat, state["moves"], random, tried)
        response = seat.move(line, revision=state["revision"])
        assert response.status_code == 200, f"{line}: {response.text}"
        state = response.json()
        assert not state["is_paused"]
    return tried


def require_all_legal_moves(game, state):
    offered = {move["verb"]: move["field"] for move in state["moves"]}
    for move in islice(game.legal_moves(), 300) if state["you"] == game.mover.id else ():
        field = offered[move.verb]
        if field and field["type"] in ("place", "choice"):
            assert written(move.arguments[0]) in [each["word"] for each in field["choices"]]


def play_a_short_game(table):
    """From the first move to the last, but with bots for the long part of the set-up and an early end."""
    play(table, 2)
    while not table.game["under_way"]:
        if table.game.phase in ("claim", "deploy") and not table.game.question:
            table.host.send("autoplay 4")
        else:
            play(table, 1)
    play(table, 16)
    while table.game.question:
        play(table, 1)
    if table.game.stage is Stage.PLAYING:
        table.host.send("next winner ana")
    play(table, 100)
    assert table.watch.state["over"]


def test_tic_tac_toe(tmp_path):
    with InProcess(tmp_path / "ours.toml", rules="tic_tac_toe", players="ana bo") as table:
        play(table, 9)
        assert table.watch.state["over"]


@pytest.mark.parametrize("rules", ["classic", "legacy"])
def test_a_whole_game_on_a_community_map(tmp_path, rules):
    flags = {"rules": rules, "map": str(community_map(tmp_path)), "option": "round_limit=4"}
    with InProcess(tmp_path / "ours.toml", players="ana bo cy", seed="1", **flags) as table:
        assert {"place", "attack", "fortify"} <= set(play(table, 500))
        assert table.watch.state["over"]


def test_classic(tmp_path):
    with InProcess(tmp_path / "ours.toml", rules="classic", players="ana bo cy", seed="1") as table:
        table.host.send(
            """given territory owner=bo armies=2
            given alaska peru siam owner=ana armies=9
            given egypt ural owner=cy armies=6
            given ana hand=[alaska, alberta, ontario, quebec, peru]
            start reinforce ana"""
        )
        assert {"trade", "place", "attack", "blitz", "defend", "occupy"} <= set(play(table, 80))


def test_a_game_of_every_box(tmp_path):
    for box in known_boxes():
        with InProcess(tmp_path / f"{box.name}.toml", rules=box.name, players="ana bo cy", seed="1") as table:
            play_a_short_game(table)


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*.rules")), ids=lambda file: file.stem)
def test_every_example_packet(tmp_path, file):
    """The packet is open from the first claim to the reward."""
    packet = packets_in(Bundle.read(file))[0]
    flags = {"packets": f"all {file.stem}", "option": "round_limit=2"}
    with InProcess(tmp_path / "ours.toml", players="ana bo cy dee", seed="1", **flags) as table:
        for name in [*(needed.text for needed in packet.needs), packet.name]:
            if name not in table.game.opened:
                table.host.send(f"open {name}")
        play_a_short_game(table)
