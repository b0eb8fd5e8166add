"""Every file that a command writes is whole, and never takes the place of the user's own work."""

import errno
import os
import shutil
import struct
import sys
from pathlib import Path
from unittest import mock

import pytest

from campaigns import SAMPLE
from riskctl.dsl.support.errors import InputError
from riskctl.dsl.support.files import pictures, write_output, write_whole
from support import riskctl, write

GAME = "players ana bo\nclaim peru\n"
MAP = "[Continents]\nIsle=1\n[Territories]\nAft,0,0,Isle,Bow\nBow,9,0,Isle,Aft"
COMMANDS = (
    "draw a.game -o",
    "replay a.game -o",
    "map import two.map -o",
    "simulate --games 1 --workers 1 --report",
)
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and file modes")


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "a.game", GAME)
    write(tmp_path / "two.map", MAP)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_no_flag_writes_over_a_campaign(command):
    shutil.copy(SAMPLE, "ours.toml")
    before = contents()
    result = riskctl(*command.split(), "ours.toml")
    assert (result.status, contents()) == (2, before)
    assert "is a campaign's own file" in result.err


@pytest.mark.parametrize(
    "name",
    ["a.game", "two.map", "p.RULES", "game.txt", "bot.py", "ours", "ours.html", "ours.log", "ours.lock"],
)
def test_a_picture_replaces_none_of_the_users_files(name):
    for campaign in ("ours", "ours.html"):
        shutil.copy(SAMPLE, campaign)
    for own in ("p.RULES", "game.txt", "bot.py"):
        Path(own).write_text(GAME)
    Path("ours.lock").touch()
    before = contents()
    with pytest.raises(InputError):
        write_output(Path(name), "<svg/>", pictures)
    assert contents() == before


@pytest.mark.parametrize(("name", "old"), [("a.svg", "anything"), ("out", "<svg old/>"), ("empty.game", "")])
def test_a_picture_replaces_a_picture_or_an_empty_file(name, old):
    Path(name).write_text(old)
    write_output(Path(name), "<svg/>", pictures)
    assert Path(name).read_text() == "<svg/>"


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_write_that_stops_leaves_the_old_picture_and_nothing_else(failure):
    Path("board.svg").write_text("<svg old/>")
    before = contents()
    with mock.patch("os.fsync", side_effect=failure), pytest.raises((InputError, KeyboardInterrupt)):
        write_output(Path("board.svg"), "<svg/>", pictures)
    assert contents() == before


@on_posix
def test_a_link_is_judged_by_its_file_which_keeps_its_mode():
    Path("game.svg").symlink_to("a.game")
    assert riskctl("draw", "a.game", "-o", "game.svg").status == 2
    Path("real.svg").touch(0o600)
    Path("link.svg").symlink_to("real.svg")
    write_output(Path("link.svg"), "<svg/>", pictures)
    assert Path("link.svg").is_symlink()
    assert (Path("real.svg").read_text(), Path("real.svg").stat().st_mode & 0o777) == ("<svg/>", 0o600)


@on_posix
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_output(Path("pipe"), "<svg/>")
    assert os.read(reader, 100) == b"<svg/>"
    os.close(reader)


@pytest.mark.slow
def test_recorded_games_replace_only_recorded_games():
    flags = "simulate", "--games", 1, "--workers", 1, "--packets", "none", "--seed", 1, "--record", "games"
    assert [riskctl(*flags).status, riskctl(*flags).status] == [0, 0]
    (path,) = Path("games").iterdir()
    path.write_text(GAME)
    assert (riskctl(*flags).status, path.read_text()) == (2, GAME)


@pytest.mark.slow
def test_a_name_that_ends_in_png_gets_a_png():
    assert riskctl("draw", "a.game", "-o", "board.PNG").status == 0
    data = Path("board.PNG").read_bytes()
    assert data.startswith(b"\x89PNG")
    assert struct.unpack(">I", data[16:20])[0] > 2000


def test_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    """As by a virus scanner on Windows."""
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def held(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    write_whole(tmp_path / "file", b"new")
    assert ((tmp_path / "file").read_bytes(), refusals) == (b"new", [])
