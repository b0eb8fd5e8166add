"""riskctl on Windows' Python, under Wine. `.ci/windows` sets that up, and runs this file."""

import json
import os
import subprocess

import pytest

import serving
from support import COMMAND, ROOT, riskctl, write

ON_WINDOWS = ["wine", os.environ["WINDOWS_PYTHON"], *COMMAND[1:]]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def on_windows(*arguments, typed=""):
    done = subprocess.run([*ON_WINDOWS, *arguments], input=typed, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_is_windows():
    asked = [*ON_WINDOWS[:3], "import sys; print(sys.platform)"]
    assert subprocess.run(asked, input=b"", capture_output=True).stdout.strip() == b"win32"


def test_the_rules_transcripts_hold():
    games = ROOT / "tests" / "rules" / "games"
    assert f"{len([*games.rglob('*.game')])} passed, 0 failed" in on_windows("run", f"Z:{games}")


def test_a_campaign_goes_from_windows_to_linux_and_back():
    flags = "play", "--campaign", "ours.toml"
    on_windows(*flags, "--players", "Zoë,علی", typed="claim peru\n")
    assert riskctl(*flags, stdin="claim siam\n").status == 0
    assert "claim siam" in on_windows(*flags, typed="claim japan\nlog all\n")
    assert "علی" in on_windows("campaign", "export", "ours.toml")


def test_redirected_persian_is_utf_8():
    assert "حمله" in on_windows("rules", "attack", "--language", "fa")


def test_a_packet_is_checked(tmp_path):
    write(tmp_path / "toll.rules", "packet toll\r\n  opens at once\r\non income: add 1\r\n")
    assert json.loads(on_windows("check", "toll.rules", "--games", "1", "--json"))["errors"] == 0


def test_the_server_takes_a_move_and_keeps_it_through_a_kill(monkeypatch):
    monkeypatch.setattr(serving, "COMMAND", ON_WINDOWS)
    server = serving.Served("--campaign", "ours.toml", "--players", "ana,bo")
    try:
        server["ana"].send("claim peru")
        assert "<title>" in server["bo"].get().text
    finally:
        subprocess.run(["wineserver", "-k"], check=True)
        server.stop(kill=True)
    assert "claim peru" in on_windows("campaign", "export", "ours.toml")
