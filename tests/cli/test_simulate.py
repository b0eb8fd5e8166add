"""`riskctl simulate`: its figures, its transcripts, its comparisons, and the ways that it can be stopped."""

import json
import os
import re
import signal
import subprocess
import time
from collections import Counter
from functools import partial
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest

from riskctl.dsl.support.errors import Source
from riskctl.engine.box import loading
from riskctl.engine.machine.events import Happened
from riskctl.engine.simulation import archive, planning, pools, simulator
from riskctl.engine.simulation.job import Job, Variant
from riskctl.engine.simulation.results import results_of
from riskctl.engine.simulation.statistics import Statistics
from riskctl.engine.transcript.runner import TranscriptRunner
from support import COMMAND, riskctl, write

NOUGHTS = ("--rules", "tic_tac_toe", "--players", 2)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate(*flags, status=0):
    result = riskctl("simulate", "--json", "--workers", 1, *flags)
    assert result.status == status, result.err
    return json.loads(result.out)


def packet(folder, name, body, opens="at once"):
    return write(folder / f"{name}.rules", f'packet {name} "A Test"\n  opens {opens}\n\n{body}\n')


def replayed(path):
    """Each game's winner, rounds, points and news, as the referee finds them."""
    runner, games = TranscriptRunner(path.parent), []

    def note(game):
        points = sum(game.world.get(player, "points") for player in game.players)
        games.append((game["winner"].index, game["round"], points, list(game.runtime.events)))

    runner.on_new_game = lambda game: setattr(game.runtime, "watching", True)
    runner.on_game_over = note
    runner.run(Source(path.name, path.read_text(encoding="utf-8")))
    runner.conclude()
    assert not runner.warnings
    assert not runner.defaults
    note(runner.game)
    return games, runner.game


# Nobody has a choice, so every figure follows from the rules. A campaign ends with its third game.
# Its games last 4, 5 and 9 rounds of 3 moves. Seat 1, which moves last, wins two, and the third is drawn.
CHORES = """
colour red, blue, green
kind field: north, south
kind errand: fetch, carry
kind faction: lions, mice
field has owner: player
player has points: number
player has errand: errand
player has faction: faction
value is_odd(p: player) = p.seat % 2 == 1
replace turn_order = reversed(player)

event score(p: player, amount: number, why: text): p.points += amount
event clash(ours: list of number, theirs: list of number)
event succeed(p: player)

on game_start
  for f in field: f.owner = player[1]
  for p in player
    p.errand = if p.seat == 3 then carry else fetch
    p.faction = if p.seat == 1 then lions else mice

phase day in turn
action work in day
  north.owner = actor
  south.owner = player[1]
  score(actor, 2, "work")
  clash([6], [1]) if actor.seat > 1
  end_turn()

on round_end
  if round == [4, 5, 9][game_number]
    score(player[2], 7, "rest")
    succeed(player[3]) if game_number == 1
    end_campaign() if game_number == 3
    end_game(if game_number == 3 then none else player[1])

on game_end
  for p in player: p.faction = mice

role place:       field
role owner:       field.owner
role score:       player.points
role scoring:     score
role clash:       clash
role goal:        player.errand
role achievement: succeed
"""


@pytest.fixture(scope="module")
def chores(tmp_path_factory):
    """The flags for that game."""
    return "--rules", write(tmp_path_factory.mktemp("chores") / "chores.rules", CHORES), "--players", 3


def values(estimates):
    return [each["value"] for each in estimates]


def test_rounds_rolls_points_and_takeovers_are_counted_for_each_game(chores):
    found = simulate(*chores, "--games", 6, "--campaign-length", 3)
    assert (found["games"], found["campaigns"], found["failed"]) == (6, 2, 0)
    assert (found["rounds"]["value"], found["lengths"]) == (6, {"4": 2, "5": 2, "9": 2})
    assert (found["rolls"], found["rolls_per_game"]["value"]) == (72, 12)
    assert [(why, each["value"]) for why, each in found["points"].items()] == [("work", 36), ("rest", 7)]
    assert found["takeovers"] == {"north": 18}


def test_wins_are_counted_by_seat_turn_order_goal_and_trait_at_the_start(chores):
    found = simulate(*chores, "--games", 3, "--campaign-length", 3, "--by", "is_odd")
    assert (values(found["wins"]), values(found["wins_by_turn_order"])) == ([2 / 3, 0, 0], [0, 0, 2 / 3])
    assert found["draws"]["value"] == 1 / 3
    assert {
        goal: (each["held"], each["met"]["value"], each["won"]["value"])
        for goal, each in found["goals"].items()
    } == {"fetch": (6, 0, 1 / 3), "carry": (3, 1 / 3, 0)}
    assert {
        trait: {label: (each["held"], each["won"]["value"]) for label, each in holdings.items()}
        for trait, holdings in found["wins_by"].items()
    } == {"faction": {"lions": (3, 2 / 3), "mice": (6, 0)}, "is_odd": {"false": (3, 0), "true": (6, 1 / 3)}}


def test_a_packets_opening_is_counted_only_in_whole_campaigns(chores, tmp_path):
    late = packet(tmp_path, "late", "", opens="on round_start if round == 5")
    found = simulate(*chores, "--games", 8, "--campaign-length", 3, "--packets", late)
    opening = found["packets"]["late"]
    assert (found["games"], found["campaigns"], opening["by_game"]) == (8, 2, [0, 2, 0])
    assert values(opening[figure] for figure in ("opened", "game", "round")) == [1, 2, 5]
    assert values([found["ended"], found["last_game"]]) == [1, 3]


@pytest.mark.parametrize("event", ["game_start", "round_end"])
def test_a_failed_game_ends_its_campaign_and_is_left_out_of_the_figures(chores, tmp_path, event):
    faulty = packet(tmp_path, "faulty", f"on {event}: round += 0 / (2 - game_number)")
    found = simulate(*chores, "--games", 3, "--campaign-length", 3, "--packets", faulty, status=1)
    (failure,) = found["failures"]
    assert (found["games"], found["failed"], found["lengths"]) == (2, 1, {"4": 1})
    assert values(found["wins"]) == [1, 0, 0]
    assert "divides by zero" in riskctl("run", failure["file"]).err


def test_each_recorded_campaign_has_its_own_seed_and_replays(tmp_path):
    for seed in (0, 1):
        simulate(*NOUGHTS, "--games", 4, "--campaign-length", 2, "--seed", seed, "--record", "kept")
    texts = [path.read_text(encoding="utf-8") for path in (tmp_path / "kept").iterdir()]
    assert len({re.search(r"(?m)^seed \d+$", text)[0] for text in texts}) == 4
    assert [(text.count("next game"), text.count("expect winner")) for text in texts] == [(1, 2)] * 4
    assert riskctl("run", "kept").out == "4 passed, 0 failed\n"


def test_compare_gives_each_figure_without_the_packet_and_with_it_open(chores, tmp_path):
    body = "on round_start: end_game(player[2]) if round == 2"
    found = simulate(*chores, "--games", 12, "--compare", packet(tmp_path, "unfair", body, "on game_end"))
    comparison = found["comparison"]
    changes = {(each["figure"], each["of"]): each for each in comparison["changes"]}
    wins, rounds = changes["wins", "2"], changes["rounds", ""]
    assert (values(comparison["without"]["wins"]), values(found["wins"])) == ([1, 0, 0], [0, 1, 0])
    assert (wins["before"], wins["after"], wins["beyond_chance"]) == (0, 1, True)
    assert (rounds["before"], rounds["after"], rounds["change"]["value"]) == (4, 2, -2)
    assert (comparison["starts_open"], comparison["beyond_chance"]) == (True, True)


@pytest.mark.parametrize(("games", "needs_more"), [(29, True), (30, False)])
def test_it_takes_thirty_campaigns_to_rule_out_an_effect(chores, tmp_path, games, needs_more):
    flags = "--games", games, "--option", "round_limit=1", "--compare", packet(tmp_path, "idle", "")
    comparison = simulate(*chores, *flags)["comparison"]
    assert not comparison["beyond_chance"]
    assert comparison["games_needed"] >= 2 * games if needs_more else comparison["games_needed"] is None


@pytest.mark.slow
def test_the_figures_are_those_of_the_recorded_games(tmp_path):
    found = simulate("--games", 6, "--campaign-length", 3, "--record", "kept", "--seed", 5)
    campaigns = [replayed(path) for path in sorted((tmp_path / "kept").iterdir())]
    winners, rounds, points, news = zip(*(game for games, _ in campaigns for game in games), strict=True)
    events = Counter(each.event for told in news for each in told if isinstance(each, Happened))

    assert (len(campaigns), len(winners), found["games"], found["failed"]) == (2, 6, 6, 0)
    assert [seat["value"] for seat in found["wins"]] == [winners.count(seat) / 6 for seat in (1, 2, 3, 4)]
    assert found["lengths"] == Counter(map(str, rounds))
    assert found["rounds"]["value"] == sum(rounds) / 6
    assert sum(each["value"] for each in found["points"].values()) == pytest.approx(sum(points) / 6)
    assert found["rolls"] == events["clash"]
    assert sum(found["takeovers"].values()) == pytest.approx(sum(map(captures, tmp_path.glob("kept/*"))) / 6)
    assert sum(goal["held"] for goal in found["goals"].values()) == 24
    met = sum(goal["held"] * goal["met"]["value"] for goal in found["goals"].values())
    assert met == pytest.approx(events["mission_accomplished"])
    for name, opening in found["packets"].items():
        opened_in = [game.world.get(game.world.by_id("packet", name), "opened_in") for _, game in campaigns]
        assert opening["by_game"] == [opened_in.count(number) for number in (1, 2, 3)]


def captures(path):
    return len(re.findall(r": occupy \d", path.read_text(encoding="utf-8")))


@pytest.mark.slow
def test_a_recording_spells_out_all_chance_in_the_plainest_statements(tmp_path):
    simulate(
        "--games", 5, "--campaign-length", 5, "--players", 3, "--option", "points_to_win=20", "--record", "."
    )
    (path,) = tmp_path.glob("*.game")
    text = path.read_text(encoding="utf-8")
    path.write_text(re.sub(r"(?m)^seed \d+$", "seed 1", text), encoding="utf-8")
    games, game = replayed(path)
    moves = {rule.name for rule in (*game.book.of_form("action"), *game.book.answers)}
    firsts = {re.sub(r"^bot\d: ", "", line).split()[0] for line in text.splitlines() if line}
    assert len(games) == 5
    assert firsts - moves == {"packets", "players", "option", "seed", "dice", "draw", "expect", "next"}


@pytest.mark.slow
def test_results_depend_on_the_seed_alone():
    flags = "--games", 9, "--campaign-length", 2
    alone = simulate(*flags)
    assert simulate(*flags, "--workers", 3) == alone
    assert simulate(*flags, "--seed", 1)["lengths"] != alone["lengths"]
    assert (alone["games"], alone["campaigns"]) == (9, 4)


@pytest.mark.slow
def test_a_campaign_owes_nothing_to_those_played_before_it():
    box = loading.pack(packets=["all", "battle_scars", "earthquake", "zombies"])
    job = Job((Variant(box, {}),), planning.seats_for(box, 3), games=6, campaign_length=3, recording=True)
    late = simulator.Simulator(job).play(range(2)).transcripts[1:]
    assert simulator.Simulator(job).play(range(1, 2)).transcripts == late


@pytest.mark.slow
def test_workers_that_start_afresh_get_the_rules_sent(tmp_path):
    path = packet(tmp_path, "quick", "replace points_to_win = 5")
    box = loading.pack(packets=[str(path)])
    job = Job((Variant(box, {}),), planning.seats_for(box, 3), games=4)
    path.unlink()
    with pools.processes(job, 2, "spawn") as pool:
        tally = sum((batch.tally for batch in pools.in_order(pool, job.campaigns)), Statistics())
    assert results_of(job, tally) == results_of(job, simulator.Simulator(job).play(range(4)).tally)


@pytest.mark.slow
def test_any_rule_set_can_be_simulated():
    found = simulate(*NOUGHTS, "--games", 1500)
    # Of all random games of tic-tac-toe, 737 in 1260 go to the first player and 8 in 63 are drawn.
    assert found["wins"][0]["value"] == pytest.approx(737 / 1260, abs=0.04)
    assert found["draws"]["value"] == pytest.approx(8 / 63, abs=0.03)
    assert (found["points"], found["goals"], found["packets"]) == ({}, {}, {})


@pytest.mark.slow
def test_partners_both_win():
    wins = [seat["value"] for seat in simulate("--games", 4, "--packets", "teams")["wins"]]
    assert (wins[0], wins[1], sum(wins)) == (wins[2], wins[3], 2)


@pytest.mark.slow
def test_compare_finds_an_unfair_packet(tmp_path):
    path = packet(tmp_path, "unfair", "on income\n  add 10 if p.seat == 1", opens="on game_end")
    result = riskctl("simulate", "--games", 60, "--workers", 1, "--compare", path)
    assert "`unfair` changes the game beyond chance:\n" in result.out
    assert "Seat 1's share of wins rises from" in result.out


@pytest.mark.slow
def test_compare_finds_nothing_in_a_packet_that_does_nothing(tmp_path):
    result = riskctl("simulate", "--games", 8, "--workers", 1, "--compare", packet(tmp_path, "idle", ""))
    assert "`idle` changed nothing: every figure is the same" in result.out


@pytest.mark.slow
def test_compare_puts_other_dice_down_to_chance_and_tells_of_a_move_never_made(tmp_path):
    body = "game has luck: number\non turn_start\n  luck = roll(6)\naction bow in attack\n  luck = 0"
    result = riskctl("simulate", "--games", 20, "--workers", 1, "--compare", packet(tmp_path, "noise", body))
    assert "too few games to tell whether `noise`" in result.out
    assert "no effect" not in result.out
    assert "The bots never played `bow`" in result.out


@pytest.mark.slow
def test_no_effect_takes_as_many_games_as_two_games_advise(tmp_path):
    noise = packet(tmp_path, "noise", "game has luck: number\non turn_start\n  luck = roll(6)")
    flags = "simulate", *NOUGHTS, "--workers", 1, "--compare", noise, "--games"
    needed = simulate(*flags[1:], 2)["comparison"]["games_needed"]
    assert "too few games to tell" in riskctl(*flags, 2).out
    assert f"`--games {needed}`" in riskctl(*flags, 2).out
    assert simulate(*flags[1:], needed)["comparison"]["games_needed"] is None


FACTIONS = """
kind faction: lions, mice
player has faction: faction
player has badges: list of faction = [lions, mice, mice]
value is_odd(p: player) = p.seat % 2 == 1
replace turn_order = reversed(player)
on setup_end
  for p in player: p.faction = if p.seat == 2 then lions else mice
on round_end
  end_game(player[2])
on game_end
  winner.faction = mice
"""


@pytest.mark.slow
def test_wins_are_counted_by_turn_order_and_by_what_players_were_at_the_start(tmp_path):
    flags = "--games", 2, "--packets", packet(tmp_path, "sides", FACTIONS), "--option", "points_to_win=99"
    found = simulate(*flags, "--by", "is_odd", "badges")
    by = {
        trait: {label: (each["held"], each["won"]["value"]) for label, each in holdings.items()}
        for trait, holdings in found["wins_by"].items()
    }
    assert [place["value"] for place in found["wins_by_turn_order"]] == [0, 0, 1, 0]
    assert by == {
        "faction": {"lions": (2, 1), "mice": (6, 0)},
        "is_odd": {"false": (4, 0.5), "true": (4, 0)},
        "badges": {"lions": (8, 0.25), "mice": (8, 0.25)},
    }
    text = riskctl("simulate", "--workers", 1, *flags).out
    assert re.search(r"Wins by place in the turn order\n.*place 3 +100.0%.*Wins by faction", text, re.S)


@pytest.mark.slow
def test_compare_takes_a_packet_out_of_the_box_with_those_that_need_it(tmp_path):
    flags = "--games", 2, "--packets", "all", "armistice", "--compare", "missiles", "--record", "."
    found = simulate(*flags)
    assert {"missiles", "armistice"} <= set(found["packets"]) - set(found["comparison"]["without"]["packets"])
    assert set(found["comparison"]["new_moves"]) == {"fire"}
    assert riskctl("run", tmp_path).out == "4 passed, 0 failed\n"


@pytest.mark.slow
def test_compare_takes_one_of_a_files_packets_by_its_name(tmp_path):
    both = packet(tmp_path, "kept", 'packet tried "Tried"\n  opens at once\nreplace round_limit = 1')
    flags = "--games", 1, "--packets", both, "--compare", "Tried"
    found = simulate(*flags)
    assert (list(found["comparison"]["without"]["packets"]), found["lengths"]) == (["kept"], {"1": 1})
    simulate(*flags, "--record", "games")
    assert riskctl("run", "games").out == "2 passed, 0 failed\n"


def test_a_packet_that_opens_as_a_round_starts_is_counted_in_that_round(tmp_path):
    late = packet(tmp_path, "late", "", opens="on round_start if round == 2")
    assert simulate("--games", 2, "--packets", late)["packets"]["late"]["round"]["value"] == 2


@pytest.mark.slow
def test_compare_leaves_a_packet_that_needs_facts_to_its_event():
    found = simulate("--games", 2, "--compare", "golden_age")
    assert not found["comparison"]["starts_open"]
    assert found["packets"]["golden_age"]["opened"]["value"] > 0


@pytest.mark.slow
def test_an_option_of_the_packet_on_trial_holds_only_with_it():
    found = simulate("--games", 1, "--compare", "army_cap", "--option", "most_armies=30", "round_limit=1")
    assert found["lengths"] == found["comparison"]["without"]["lengths"] == {"1": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "on capture\n  attacker.reserve += 1 / 0 if round == 2 and roll(4) == 1",
        "on turn_start\n  current.reserve += 1 / (2 - game_number)",
        "on game_start\n  bad last: round += 1 / 0",
        "player has luck: number = 1 / (2 - game_number)",
    ],
)
def test_a_game_that_fails_is_counted_and_its_transcript_fails_the_same_way(tmp_path, body):
    flags = "--games", 4, "--campaign-length", 2, "--packets", packet(tmp_path, "faulty", body)
    found = simulate(*flags, status=1)
    assert found["failed"] == len(found["failures"]) == 2
    for failure in found["failures"]:
        assert failure["cause"].endswith("This divides by zero.")
        assert failure["cause"].rpartition("/")[2] in riskctl("run", failure["file"]).err


@pytest.mark.slow
def test_a_value_that_wins_cannot_be_counted_by_fails_in_the_transcript_too(tmp_path):
    faulty = packet(tmp_path, "faulty", "value luck(p: player) = 1 / (count(player) - 4)")
    (failure,) = simulate("--games", 1, "--packets", faulty, "--by", "luck", status=1)["failures"]
    assert "divides by zero" in riskctl("run", failure["file"]).err


@pytest.mark.slow
@pytest.mark.parametrize(("most_bytes", "status"), [(20_000, 2), (1_500, 0)])
def test_a_failed_game_is_never_too_large_to_run(tmp_path, monkeypatch, most_bytes, status):
    body = """
game has luck: number
on turn_start
  for n in 1 .. 3000: luck = roll(6)
  luck = 1 / 0 if round == 2 and luck > 0
"""
    monkeypatch.setattr(archive, "limits", SimpleNamespace(FILE_BYTES=most_bytes, WORDS_IN_A_LINE=10**6))
    (failure,) = simulate("--games", 1, "--packets", packet(tmp_path, "busy", body), status=1)["failures"]
    assert (tmp_path / failure["file"]).stat().st_size <= most_bytes
    result = riskctl("run", failure["file"])
    assert (result.status, "divides by zero" in result.err) == (status, bool(status))


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "cause"), [("MOST_ROUNDS", "1,000 rounds"), ("MOST_MOVES", "1,000 moves")])
def test_a_game_that_does_not_end_is_cut_off(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(simulator, limit, 1000)
    rules = write(tmp_path / "idling.rules", "phase idling in turn\naction idle in idling\n  end_turn()\n")
    result = riskctl("simulate", "--rules", rules, "--games", 1, "--players", 2)
    assert result.status == 1
    assert f"has not ended after {cause}" in result.err
    assert riskctl("run", "failed-games").status == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--players", 9], "for 2 to 5 players"),
        (["--option", "points_to_wn=3"], "Did you mean `points_to_win`?"),
        (["--option", "points_to_win=0"], "at least 1 point"),
        (["--packets", "none,misiles"], "Did you mean `missiles`?"),
        (["--compare", "all"], "takes one packet"),
        (["--by", "misson"], "Did you mean `mission`?"),
        (["--games", 0], "--games"),
        (["--record", "file/games"], "`file/games` cannot be written"),
        (["--report", "file/page.html"], "cannot be written"),
    ],
)
def test_a_wrong_call_is_explained_before_any_game(tmp_path, flags, message):
    write(tmp_path / "file", "")
    result = riskctl("simulate", *flags)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = Counter(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        self.links += [value for name, value in attrs if name.endswith(("src", "href")) and value[0] != "#"]

    def handle_data(self, data):
        self.text += data


@pytest.mark.slow
def test_the_report_stands_alone_and_keeps_text_as_text(tmp_path):
    body = """
given peru: name = "<i>Peru</i>"
on capture
  score(attacker, 1, "<script>alert(1)</script>")
"""
    flags = "--games", 4, "--campaign-length", 2, "--compare", packet(tmp_path, "bold", body)
    found = simulate(*flags, "--report", "out/page.html")
    page = Page((tmp_path / "out/page.html").read_text(encoding="utf-8"))
    assert (page.tags["script"], page.tags["i"], page.links) == (2, 0, [])  # The map and its data.
    assert page.tags["svg"] > 10
    for shown in (
        "<script>alert(1)</script>",
        "<i>Peru</i>",
        "Kamchatka",
        f"{found['wins'][0]['value']:.1%}",
        f"{found['rolls_per_game']['value']:,.1f}",
        f"({found['comparison']['without']['wins'][0]['low']:.1%} to",
    ):
        assert shown in page.text


def running(tmp_path, workers):
    """A long simulation in a process group of its own, once it has played some games."""
    flags = [*map(str, NOUGHTS), "--games", "100000000", "--workers", str(workers), "--json", "--record", "."]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A job that a shell starts in the background ignores Ctrl-C, and hands that down to its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [*COMMAND, "simulate", *flags]
    process = subprocess.Popen(command, text=True, start_new_session=True, preexec_fn=heed, **pipes)
    deadline = time.monotonic() + 120
    while not (tmp_path / "seed0-00040.game").exists():
        if time.monotonic() > deadline or process.poll() is not None:
            process.kill()
            pytest.fail(f"No game was played: {process.communicate()}")
        time.sleep(0.02)
    return process


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_gives_the_results_of_a_shorter_run(tmp_path, workers):
    process = running(tmp_path, workers)
    os.killpg(process.pid, signal.SIGINT)
    try:
        out, err = process.communicate(timeout=60)
    finally:
        process.kill()
    found = json.loads(out)
    assert (process.returncode, err, found["complete"]) == (130, "", False)
    assert simulate(*NOUGHTS, "--games", found["games"]) == found | {"complete": True}


@pytest.mark.slow
def test_no_worker_outlives_a_killed_simulation(tmp_path):
    process = running(tmp_path, 2)
    process.kill()
    # The workers hold the same pipes, so these close only once all of them have gone.
    assert process.communicate(timeout=60)[0] == ""


def test_a_boxs_own_packets_go_by_number_unless_they_are_asked_for(tmp_path):
    def shown(*flags):
        result = riskctl("simulate", "--games", 2, "--workers", 1, "--report", "page.html", *flags)
        return result.out + (tmp_path / "page.html").read_text(encoding="utf-8")

    plain = shown()
    assert "packet 1" in plain
    assert "missiles" not in plain
    assert "missiles" in shown("--spoilers")
    assert "missiles" in shown("--packets", "missiles")
    assert "missiles" in simulate("--games", 1)["packets"]


@pytest.mark.slow
def test_what_a_sealed_packet_scores_for_is_not_told():
    flags = "simulate", "--rules", "saga", "--games", 4, "--campaign-length", 4, "--workers", 1
    told, kept = riskctl(*flags, "--spoilers").out, riskctl(*flags).out
    box = loading.pack("saga")
    sealed = {
        word for each in box.packets.values() for word in re.findall(r"\w+_\w+", each.bundle.texts[0][1])
    }
    sealed -= {word for _, text in box.rules.texts for word in re.findall(r"\w+", text)}
    assert sealed & set(told.split())
    assert not sealed & set(kept.split())
