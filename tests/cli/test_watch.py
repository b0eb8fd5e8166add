"""`run --watch` and `check --watch`."""

from unittest import mock

import pytest

from support import riskctl, write

PACKET = 'packet toll\n  opens at once\nuse "../parts/rate.rules"\n'
GAME = "players ana bo\npackets ./toll.rules\nexpect income(ana) == 5"


def watching(edits, *arguments):
    """Makes one edit each time that the command has found no change for a while, and then presses Ctrl-C."""
    steps = iter([step for edit in edits for step in (None, None, None, edit)] + [None] * 3)

    def sleep(_):
        if (step := next(steps, KeyboardInterrupt)) is KeyboardInterrupt:
            raise KeyboardInterrupt
        if step:
            write(*step)

    with mock.patch("time.sleep", sleep):
        return riskctl(*arguments, "--watch")


@pytest.mark.slow
def test_run_follows_missing_files_and_used_files(tmp_path):
    game, rate = write(tmp_path / "here" / "toll.game", GAME), tmp_path / "parts" / "rate.rules"
    edits = [(game.with_suffix(".rules"), PACKET), (rate, "on income: add 10"), (rate, "on income: add 2")]
    status, out, _ = watching(edits, "run", game)
    assert out.splitlines() == [*["0 passed, 1 failed"] * 3, "1 passed, 0 failed"]
    assert status == 0


def test_run_waits_for_a_packet_in_another_folder(tmp_path):
    game = write(tmp_path / "here" / "toll.game", GAME.replace("./", "../there/"))
    edit = tmp_path / "there" / "toll.rules", "packet toll\n  opens at once\non income: add 2"
    assert watching([edit], "run", game).out.splitlines() == ["0 passed, 1 failed", "1 passed, 0 failed"]


@pytest.mark.slow
def test_check_finds_a_new_file_in_its_folder(tmp_path):
    write(tmp_path / "one.rules", "packet one\n  opens at once\non income: add 1")
    edit = tmp_path / "two.rules", "packet two\n  opens at once\non incom: add 1"
    status, out, _ = watching([edit], "check", tmp_path, "--games", 0)
    assert (status, out.splitlines()) == (2, ["1 packet: no problems", "2 packets: 1 error"])


@pytest.mark.parametrize(
    ("arguments", "advice"), [(["-"], "needs files"), (["a", "--campaign", "c"], "--dry-run")]
)
def test_what_cannot_be_watched(arguments, advice):
    status, _, errors = riskctl("run", "--watch", *arguments)
    assert status == 2
    assert advice in errors
