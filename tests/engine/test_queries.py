"""No check or query changes a game, in a transcript or at a table."""

from contextlib import suppress

import pytest

from probes import whole_state
from riskctl.dsl.support.errors import ExpectationFailed, IllegalMove, RiskctlError, RuleError, Source
from riskctl.dsl.transcript import Typed
from riskctl.engine.campaign import Campaign
from riskctl.engine.table.lobby import Setup
from riskctl.engine.table.table import Table
from riskctl.engine.transcript.runner import TranscriptRunner
from support import AT_THE_BORDER, riskctl, write

ATTACKING = f"players alice bob\n{AT_THE_BORDER}\ncorrect kamchatka armies=2\ndice 6 6 6  1 1\ndraw peru\n"
ASKING = f"{ATTACKING}attack alaska kamchatka\n"
OVER = f"players alice bob\n{AT_THE_BORDER}\nresign\npass\n"


def running(text, **more):
    runner = TranscriptRunner(**more)
    runner.run(Source("test.game", text))
    return runner


def send(table, text):
    for each in filter(None, text.split("\n")):
        table.send(Typed(each).line())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "line"),
    [
        (ATTACKING, "resign"),
        (ATTACKING, "blitz alaska kamchatka"),
        (ATTACKING, "open missiles"),
        (ATTACKING, "finish"),
        (ATTACKING, "correct alaska armies=9"),
        (ATTACKING, "campaign add fog"),
        (ASKING, "defend 2"),
        (f"{ASKING}defend 2", "occupy 3"),
        (f"{ASKING}defend 2", "campaign add fog"),
        ("players alice bob\ngiven territory owner=bob armies=1\ngiven peru owner=alice", "start attack bob"),
        (OVER, "next game"),
        (OVER, "campaign retire missiles"),
    ],
)
def test_refuse_does_not_make_a_move_that_is_allowed(before, line):
    runner, other = running(before), running(before)
    with pytest.raises(ExpectationFailed):
        runner.feed(Typed(f"refuse {line}").line())
    assert whole_state(runner.game) == whole_state(other.game)
    assert (runner.is_playing, runner.finder.frozen, runner.output) == (True, {}, [])
    for each in (runner, other):
        each.feed(Typed(line).line())
    assert whole_state(runner.game) == whole_state(other.game)


@pytest.mark.slow
def test_refuse_keeps_the_question_open_when_the_answer_goes_wrong(tmp_path):
    write(tmp_path / "bad.rules", "packet bad\n  opens at once\non defend: to.armies = 1 / 0")
    runner = running(f"packets ./bad.rules\n{ASKING}", folder=tmp_path)
    before = whole_state(runner.game)
    with pytest.raises(RuleError):
        runner.feed(Typed("refuse defend 1").line())
    assert whole_state(runner.game) == before
    assert runner.game.question.verbs == ["defend"]


@pytest.mark.parametrize(
    "line",
    ["expect round == 2", "print round", "print draw(cards)", "why end", "refuse end", "refuse defend 1"],
)
def test_a_check_by_people_takes_no_default_and_starts_no_bot(line, tmp_path):
    with Campaign.open(tmp_path / "ours.toml", create_if_missing=True) as campaign:
        table = Table(campaign, Setup(real_dice=True))
        send(table, ASKING)
        table.is_paused = True
        before = whole_state(table.game), table.revision
        with suppress(RiskctlError):
            send(table, line)
        assert (whole_state(table.game), table.revision) == before
        assert table.is_paused
        assert table.game.question.verbs == ["defend"]


def test_a_check_by_people_begins_no_game(tmp_path):
    riskctl("run", "-", "--campaign", tmp_path / "ours.toml", stdin=OVER)
    with Campaign.open(tmp_path / "ours.toml") as campaign:
        table = Table(campaign, Setup())
        send(table, "print game_number")
        assert table.events(None, 0, is_host=True)[-1].data["lines"] == ["game_number = 1"]
        with pytest.raises(IllegalMove, match="No game"):
            send(table, "refuse claim peru")
        assert campaign.is_between_games


@pytest.mark.slow
@pytest.mark.parametrize("before", [ATTACKING, OVER])
def test_piped_queries_leave_the_campaign_as_it_was(before, tmp_path):
    path = tmp_path / "ours.toml"
    riskctl("play", "--campaign", path, stdin=before)
    export = riskctl("campaign", "export", path).out
    queries = "print round\nrefuse resign\nrefuse claim peru\nwhy end\nodds alaska kamchatka\nhint\npeek\n"
    assert "round = 1" in riskctl("play", "--campaign", path, stdin=queries).out
    assert riskctl("campaign", "export", path).out == export
