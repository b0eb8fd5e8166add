"""`new --box`, and boxes that are packed, installed, upgraded and removed."""

import json
import zipfile
from pathlib import Path

import pytest

from riskctl.dsl.support import limits
from support import riskctl, write

LID = 'box "Ours" version "{}" by "{}"\n'
GAME = "phase day in turn\naction win in day: end_game(actor)\n"
PLAY = "rules ours\nplayers ana bo\nwin\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("RISKCTL_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def zipped(files, name="ours"):
    with zipfile.ZipFile("sent.box", "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(f"{name}/{path}", text)
    return "sent.box"


def add(version="1", author="Ana", rules="", **packets):
    files = {f"packets/{name}.rules": f"packet {name}\n{text}\n" for name, text in packets.items()}
    return riskctl("box", "add", zipped({"main.rules": LID.format(version, author) + GAME + rules, **files}))


def installed():
    boxes = json.loads(riskctl("box", "list", "--json").out)["boxes"]
    return {each["name"]: each["version"] for each in boxes if each["is_installed"]}


def test_a_new_box_is_packed_installed_played_and_removed():
    assert riskctl("new", "work/rails", "--box").status == 0
    assert riskctl("run", "work/rails").status == 0
    write(Path("work/rails/.private/notes.txt"), "stays behind")
    Path("work/rails/link.txt").symlink_to(write(Path("diary.txt"), "stays behind"))
    write(Path("work/rails/cover.svg"), "<svg/>")
    packed = riskctl("box", "pack", "work/rails", "-o", "r.box")
    assert (packed.status, packed.err) == (0, "")
    names = ["cover.svg", "first_game.game", "main.rules", "packets/1_tunnel.rules"]
    assert zipfile.ZipFile("r.box").namelist() == [f"rails/{name}" for name in names]
    assert "Rails, version 1.0" in riskctl("box", "add", "r.box").out
    assert (
        riskctl("run", "-", "--campaign", "c.toml", stdin="rules rails\nplayers a b\nnext winner a").status
        == 0
    )
    assert riskctl("box", "remove", "rails").status == 0
    assert installed() == {}
    assert riskctl("run", "-", "--campaign", "c.toml", stdin="expect a.coins == 3").status == 0


def test_a_box_with_an_error_is_not_packed():
    write(Path("ours/main.rules"), LID.format(1, "Ana") + GAME + "on win: actor.gold += 1\n")
    assert "main.rules:4" in riskctl("box", "pack", "ours").err
    assert not Path("ours.box").exists()


def test_only_a_later_version_by_the_same_author_takes_its_place():
    assert add("1.9").status == add("1.10").status == 0
    assert "newer" in add("1.2").err
    assert "another author" in add("2", "Bo").err
    assert add("3", rules="on nothing: stop\n").status == 2
    assert installed() == {"ours": "1.10"}


def test_an_upgrade_offers_the_new_packets_and_keeps_their_names():
    add(first="  opens on game_end")
    assert riskctl("run", "-", "--campaign", "c.toml", stdin=PLAY).status == 0
    add(
        "2",
        rules="setting prize = 3\n",
        first="  opens on game_end",
        dragons='  "Open later."\n  opens on win',
    )
    assert "--new-packets" in riskctl("campaign", "upgrade", "c.toml").out
    told = riskctl("campaign", "upgrade", "c.toml", "--new-packets").out
    assert "Added packet 2. It is sealed. Open later." in told
    assert "dragons" not in told
    lines = "players ana bo\nwin\nexpect dragons.opened and prize == 3"
    assert riskctl("run", "-", "--campaign", "c.toml", stdin=lines).err == ""


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../escaped.rules": ""}, "cannot hold"),
        ({"a\\..\\..\\escaped.rules": ""}, "cannot hold"),
        ({"/escaped.rules": ""}, "cannot hold"),
        ({"setup.py": ""}, "cannot hold"),
        ({"packets/p.rules": 'use "../../../mine.rules"'}, "not in the box"),
        ({"more.rules": 'use "/mine.rules"'}, "not in the box"),
        ({"more.rules": 'map "riskctl:/../mine.rules"'}, "not in the box"),
        ({"big.txt": " " * (limits.BOX_UNPACKED_BYTES + 1)}, "at most"),
        ({f"{n}.txt": "" for n in range(limits.FILES_IN_A_BOX)}, "at most"),
        ({"main.rules": GAME}, "no `box` line"),
    ],
)
def test_a_bad_box_installs_nothing(files, message):
    result = riskctl("box", "add", zipped({"main.rules": LID.format(1, "Ana") + GAME, **files}))
    assert result.status == 2
    assert message in result.err
    assert not list(Path().rglob("*.rules"))


@pytest.mark.parametrize("name", ["legacy", "..", "C:"])
def test_a_box_needs_a_plain_name_of_its_own(name):
    assert "cannot be called" in riskctl("box", "add", zipped({"main.rules": GAME}, name)).err


def test_a_cut_file_is_refused():
    whole = Path(zipped({"main.rules": GAME})).read_bytes()
    for size in (0, 10, len(whole) - 5):
        Path("sent.box").write_bytes(whole[:size])
        assert "not a whole packed box" in riskctl("box", "add", "sent.box").err
