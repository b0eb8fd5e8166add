"""The `saga` box, where its transcripts cannot reach. SPOILERS."""

import re

import pytest

from riskctl.dsl.syntax import nodes as s
from riskctl.engine.box import loading
from support import ROOT, new_game, play_out, riskctl

FOLDER = ROOT / "rules" / "saga"


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_bots_play_the_first_game(players):
    game = play_out(new_game(loading.pack("saga", ["none"]), players))
    assert game.is_over
    assert game["round"] <= 10


@pytest.mark.parametrize("players", [1, 6])
def test_other_tables_are_refused(players):
    names = " ".join(f"p{number}" for number in range(players))
    result = riskctl("run", "-", stdin=f"rules saga\nplayers {names}")
    assert result.status == 2
    assert "2 to 5 players" in result.err


def test_nothing_outside_the_box_gives_it_away():
    packets = loading.pack("saga").packets.values()
    secrets = {"Wren", "Drowned", "Lighthouse", *(each.title for each in packets if " " in each.title)}
    secrets |= {each.name for each in packets if "_" in each.name}
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, secrets))})\b")
    public = [ROOT / "README.md", *FOLDER.glob("*.rules")]
    public += [path for folder in ("docs", "cli", "engine", "dsl") for path in (ROOT / folder).rglob("*.*")]
    for path in (path for path in public if path.is_file() and path.suffix != ".pyc"):
        assert not pattern.findall(path.read_text(encoding="utf-8", errors="ignore")), path


def test_every_packet_has_a_story_and_a_label():
    packets = loading.pack("saga").packets.values()
    assert len(packets) >= 16
    assert all(each.label and "\n\n" in each.text for each in packets)
    things = [each for packet in packets for each in packet.inside if isinstance(each, s.Things)]
    assert sum(each.kind.text == "mission" for each in things) >= 15


@pytest.mark.slow
def test_a_recorded_campaign_runs_to_its_epilogue():
    result = riskctl("run", ROOT / "tests" / "rules" / "saga_campaign.game")
    assert result == (0, "1 passed, 0 failed\n", ""), "If the rules changed: tests/scripts/record_saga.py"
