"""What differs on Windows: code pages, drives, network paths, shells, consoles and how workers start."""

import io
import json
import os
import signal
import subprocess
import sys

import pytest
from rich.console import Console

from campaigns import played
from riskctl.cli.output import shell_word
from riskctl.cli.terminal.keyboard import Pipe
from riskctl.cli.terminal.screen import Screen
from riskctl.dsl.sources import path_from
from riskctl.dsl.support.text import decode
from riskctl.dsl.transcript import Typed, paths
from riskctl.engine.box import loading
from riskctl.engine.game.game import Game
from support import one_file, riskctl, write


def test_every_persian_name_of_the_map_is_read_in_windows_1256():
    names = [name for land in Game(loading.pack()).world.every("territory") for name in land.aliases]
    lines = [f"claim {name}".replace("ی", "ي") for name in names if not name.isascii()]
    assert len(lines) >= 42
    assert [decode(line.encode("cp1256")) for line in lines] == lines


class LineByLine(io.BytesIO):
    def read1(self, size):
        return self.readline()


def test_a_piped_line_arrives_as_soon_as_it_is_whole():
    stream = LineByLine("claim پرو\nend\n".encode("cp1256"))
    assert Pipe(Screen(is_live=False), stream).read(None).text == "claim پرو"
    assert stream.read() == b"end\n"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_a_pipe_may_be_utf_16(encoding):
    lines = ["players a b", "claim پرو", "end"]
    pipe = Pipe(Screen(is_live=False), LineByLine("\r\n".join(lines).encode(encoding)))
    assert [pipe.read(None).text for _ in lines] == lines


def test_redirected_output_is_utf_8_on_any_console(tmp_path, monkeypatch):
    from riskctl.cli.main import main

    path = played(tmp_path / "ours.toml", "players آرش bo\nclaim peru")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(raw := io.BytesIO(), encoding="cp1252"))
    with pytest.raises(SystemExit):
        main(["campaign", "show", str(path), "--json"])
    assert json.loads(raw.getvalue().decode())["in_progress"]["players"] == ["آرش", "bo"]


def test_a_path_on_another_drive_is_given_whole(tmp_path, monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    assert path_from(tmp_path / "a", tmp_path / "b.rules") == "./../b.rules"
    monkeypatch.setattr(os.path, "relpath", across_drives)
    assert path_from(tmp_path / "a", tmp_path / "b.rules") == (tmp_path / "b.rules").resolve().as_posix()


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        (r'"\\nas\our games\a.rules"', r"\\nas\our games\a.rules"),
        (r'"\\\\nas\\our games\\a.rules"', r"\\nas\our games\a.rules"),
        (r"\\nas\games\a.rules", r"\\nas\games\a.rules"),
        (r"C:\games\a.rules", r"C:\games\a.rules"),
    ],
)
def test_a_windows_path_in_a_transcript(typed, path):
    assert [word.text for word in paths(Typed(f"packets {typed}").line().words)] == [path]


@pytest.mark.parametrize(
    ("written", "path"),
    [("C:/games/b.rules", "C:/games/b.rules"), (r"\\nas\games\b.rules", "//nas/games/b.rules")],
)
def test_a_windows_path_in_a_rule_file(written, path):
    bundle = one_file("parts/a.rules", f'use "{written}"')
    assert [target for _, target in bundle.links("parts/a.rules")] == [path]


def test_a_pattern_is_expanded_if_the_shell_has_not(tmp_path):
    for name in ("a", "b"):
        write(tmp_path / "[old]" / f"{name}.game", "players alice bob")
    assert riskctl("run", tmp_path / "[old]" / "*.game").out == "2 passed, 0 failed\n"
    assert "There is no file" in riskctl("run", tmp_path / "*.game").err


def test_a_suggested_command_suits_the_shell(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert [shell_word(r"C:\a\b.game"), shell_word(r"C:\a b\c.game")] == [r"C:\a\b.game", r'"C:\a b\c.game"']
    monkeypatch.setattr(sys, "platform", "linux")
    assert shell_word("a b.game") == "'a b.game'"


@pytest.mark.parametrize(("term", "can_wipe"), [("dumb", False), ("xterm", True)])
def test_a_terminal_that_cannot_wipe_says_so(term, can_wipe):
    console = Console(file=io.StringIO(), force_terminal=True, legacy_windows=False, _environ={"TERM": term})
    screen = Screen(is_live=True, console=console)
    with screen.privately():
        screen.say("a secret")
    assert screen.can_wipe == can_wipe
    assert ("cannot erase" in console.file.getvalue()) != can_wipe


SPAWNS = """
import multiprocessing, os, signal, sys, time
from riskctl.cli.main import main

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts without it.
    multiprocessing.set_start_method("spawn")
    main(["simulate", "--games", "100000", "--workers", "2"])
else:
    print("starting", flush=True)
    time.sleep(2)
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="It signals a process group.")
def test_ctrl_c_while_workers_start_prints_no_traceback(tmp_path):
    command = [sys.executable, write(tmp_path / "spawns.py", SPAWNS)]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True, start_new_session=True) as child:
        assert child.stdout.readline().startswith("starting")
        os.killpg(child.pid, signal.SIGINT)
        try:
            _, errors = child.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    assert "Traceback" not in errors
    assert child.returncode == 130


def test_an_empty_transcript_fails(tmp_path):
    status, _, errors = riskctl("run", write(tmp_path / "export.game", ""))
    assert (status, "no statement" in errors) == (2, True)
