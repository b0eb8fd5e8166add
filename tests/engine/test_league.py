"""The scripts that measure and fit the bots."""

import subprocess
import sys

import pytest

from support import ROOT


def output_of(script, *words):
    return subprocess.check_output([sys.executable, ROOT / "tests" / script, *words], text=True)


@pytest.mark.slow
def test_each_sparring_bot_beats_random_ones():
    matches = [f"{name}:random" for name in ("Holder", "Turtle", "Hunter", "Spoiler")]
    lines = output_of("benchmarks/league.py", *matches, "--games", "1", "--rules", "saga").splitlines()
    assert [line.partition(": 100")[0] for line in lines] == [f"{match} won 1 of 1" for match in matches]


@pytest.mark.slow
def test_the_fit_finds_a_step_that_has_nothing_to_do_with_winning(tmp_path):
    packet = tmp_path / "vanity.rules"
    packet.write_text("packet vanity\n  opens at once\non outlook: add 900 if p.seat == 4\n")
    lines = output_of("scripts/fit_outlook.py", "--games", "60", "--packets", packet).splitlines()
    assert float(next(line for line in lines if "vanity" in line).split()[3]) < 0.3
