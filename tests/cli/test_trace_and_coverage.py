"""`run --trace` and `run --coverage`."""

import json
import re
from pathlib import Path

import pytest

from riskctl.cli.run.trace_and_coverage import TraceAndCoverage
from riskctl.dsl.support.errors import Source
from riskctl.engine.box import loading
from riskctl.engine.explain.coverage import lasting_names
from riskctl.engine.explain.trace import Trace, brief
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.game import Game
from riskctl.engine.transcript.runner import TranscriptRunner
from support import AT_THE_BORDER, NAMES, ROOT, play_out, riskctl, write

TITHE = """
packet tithe "Tithe"
  opens on fortify
value dues(p: player) = 1
  rich: add 1 if p.points > 5
action pay(armies in 1 .. 2) in attack
  devout: require actor.points >= 0 else "No."
  give: actor.points += dues(actor)
  bless: say "Blessed." if armies == 2
  bot: prefer zeal
value zeal = 3
"""
HEADER = f"packets ./tithe.rules\nplayers alice bob\ngiven alice points=0{AT_THE_BORDER}"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "tithe.rules", TITHE)


def run(flags, *games):
    paths = [write(Path(f"{number}.game"), HEADER + game).name for number, game in enumerate(games)]
    status, out, err = riskctl("run", *flags.split(), *paths)
    assert (status, err) == (0, "")
    return out


@pytest.mark.slow
def test_the_shipped_rules_are_wholly_covered():
    status, out, err = riskctl("run", "--coverage", ROOT / "rules", ROOT / "tests" / "rules" / "games")
    assert (status, err) == (0, "")
    assert re.match(r"Coverage: (\d{3,}) of \1 rules and guards \(100%\)\n", out), out


def test_coverage_says_what_each_part_never_did():
    assert run("--coverage", "open tithe\npay 1").splitlines()[:-1] == [
        "tithe.rules:2: `fortify.opens_tithe` never ran.",
        "tithe.rules:4: `dues.rich` never changed the result.",
        "tithe.rules:5: `pay.armies` never refused a move.",
        "tithe.rules:6: `pay.devout` never refused a move.",
        "tithe.rules:8: `pay.bless` never ran.",
        "Coverage: 4 of 9 rules and guards (44%)",
    ]


def test_transcripts_add_up_to_full_coverage():
    opening = "correct alberta owner=alice\nfortify alaska alberta 1"
    refusals = "open tithe\nrefuse pay 3\ncorrect alice points=-1\nrefuse pay 1"
    out = run("--coverage", opening, refusals, "open tithe\ncorrect alice points=6\npay 2")
    assert out == "Coverage: 9 of 9 rules and guards (100%)\n3 passed, 0 failed\n"


def test_why_exercises_nothing():
    assert run("--coverage", "open tithe\nwhy pay 3").endswith(run("--coverage", "open tithe"))


def test_a_packet_that_stayed_sealed_is_one_line():
    assert run("--coverage", "end").splitlines()[:2] == [
        "tithe.rules:1: `packet tithe` never opened.",
        "Coverage: 0 of 9 rules and guards (0%)",
    ]


def test_a_file_that_no_transcript_uses_is_missed(tmp_path):
    write(tmp_path / "stray.rules", "packet stray\n  opens at once")
    assert "stray.rules:1: `stray.rules` never entered a game." in run("--coverage .", "end")


def test_with_no_rules_of_its_own_a_run_is_about_the_shipped_ones():
    out = riskctl("run", "--coverage", "-", stdin=f"players alice bob{AT_THE_BORDER}end").out
    assert "`attack.adjacent` never allowed a move or refused a move." in out
    assert "`end.done`" not in out


def test_coverage_is_a_field_of_the_json():
    coverage = json.loads(run("--coverage --json", "open tithe\npay 1"))["coverage"]
    assert (coverage["covered"], coverage["total"]) == (4, 9)
    assert {"file": "tithe.rules", "line": 8, "name": "pay.bless", "never": ["ran"]} in coverage["missed"]


def test_a_trace_shows_what_fired_under_the_line_that_set_it_off():
    out = run("--trace", "open tithe\ncorrect alice points=6\nrefuse pay 3\npay 1")
    assert out.splitlines()[:-1] == [
        "0.game:7: open tithe",
        "  packet tithe opens  (tithe.rules:1)",
        "0.game:9: refuse pay 3",
        "  pay.armies refuses  (packet tithe, tithe.rules:5)",
        "0.game:10: pay 1",
        "  action pay(1)  (packet tithe, tithe.rules:5)",
        "    pay.give  (packet tithe, tithe.rules:7)",
        "    dues(alice) = 2  (packet tithe, tithe.rules:3)",
        "      dues.rich makes it 2  (packet tithe, tithe.rules:4)",
    ]


def test_a_campaigns_sealed_packets_stay_out_of_the_trace_and_the_report(tmp_path):
    write(tmp_path / "tithe.rules", TITHE.replace("fortify", 'fortify\n  on end\n    count: say "Hm."'))
    seen = {}
    for discreet in (False, True):
        instruments = TraceAndCoverage([], trace=True, coverage=True, discreet=discreet)
        runner = TranscriptRunner(traced=True)
        runner.on_new_game = instruments.attach
        runner.run(Source("night.game", HEADER + "end"))
        seen[discreet] = ["tithe" in "".join(lines) for lines in (instruments.traced(), instruments.report())]
    assert seen == {False: [True, True], True: [False, False]}


def test_a_campaigns_copy_of_the_shipped_rules_is_not_the_users_own():
    first = HEADER + "open tithe\nresign\npass"
    assert riskctl("run", "-", "--campaign", "c.toml", stdin=first).status == 0
    out = riskctl("run", "-", "--campaign", "c.toml", "--coverage", stdin="claim peru").out
    assert "`pay` never ran." in out
    assert "`attack" not in out


@pytest.mark.slow
def test_a_trace_leads_up_to_a_fault(tmp_path):
    write(tmp_path / "tithe.rules", TITHE.replace("dues(actor)", "1 / actor.points"))
    status, out, err = riskctl("run", "--trace", "-", stdin=HEADER + "open tithe\npay 1")
    assert status == 2
    assert "divides by zero" in err
    assert "pay.give" in out


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "seed"), [("default", 1), ("default", 2), ("random", 3)])
def test_traced_rules_play_the_same_game(bot, seed):
    records = []
    for traced in (False, True):
        game = Game(loading.pack(), traced=traced)
        trace = Trace(game)
        game.runtime.trace = trace.hear
        game.seat(Seating(tuple(map(Seat, NAMES[:3])), {}, seed))
        game.begin()
        records.append(list(play_out(game, bot, seed, moves=300).record.lines()))
        assert any("action attack(" in line for line in trace.take()) == traced
    assert records[0] == records[1]


BELL = """
player has rings: number
game has fame: number for the campaign
game has size: number = 2 for the campaign
value loud = 1
  same: add 0
  more: add 2
phase day in turn
  tired: until current.rings > 9
event echo
  never: say "Hm." if false
event peal
  twice: for n in 1 .. 2: current.rings += loud
action ring in day
  quiet: echo()
  swing: peal()
  offer: ask actor "Again?"
    answer again(times in 1 .. 2): fame += times
    default answer rest
always sane
  few: require all(p.rings < 99 for p in player)
"""


def bell(flag):
    write(Path("bell.rules"), BELL)
    lines = "rules ./bell.rules\nplayers ana bo\nring\nagain 2"
    return riskctl("run", flag, write(Path("bell.game"), lines)).out


def test_a_trace_nests_events_and_leaves_out_what_did_nothing_or_is_told_already():
    lines = re.sub(r"  \(.*", "", bell("--trace")).splitlines()
    assert lines[lines.index("  action ring") : -1] == [
        "  action ring",
        "    ring.quiet",
        "    ring.swing",
        "    event peal",
        "      peal.twice",
        "      loud = 3",
        "        loud.more makes it 3",
        "    ring.offer",
        "bell.game:4: again 2",
        "    answer again(2)",
        "    again.main",
    ]


def test_coverage_asks_its_own_of_a_value_an_until_an_answer_and_an_invariant():
    assert re.findall("`(.*)` never (.*)\\.", bell("--coverage")) == [
        ("loud.same", "changed the result"),
        ("day.tired", "ended its phase"),
        ("echo.never", "ran"),
        ("again.times", "refused a move"),
        ("rest", "ran"),
    ]


def test_only_a_list_of_more_than_six_is_cut_short():
    assert brief((1, 2, 3, 4, 5, 6)) == "[1, 2, 3, 4, 5, 6]"
    assert brief((1, 2, 3, 4, 5, 6, 7)) == "[1, 2, 3 and 4 more]"


def test_a_packet_depends_on_earlier_games_only_through_what_lasts_and_changes():
    packet = "packet p\n  opens at once\non ring: actor.rings += fame + size + game_number"
    box = loading.pack(str(write(Path("bell.rules"), BELL)), [str(write(Path("p.rules"), packet))])
    assert lasting_names(box, "p") == ["fame", "game_number"]
