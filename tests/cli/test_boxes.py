"""`new --box`, and boxes that are packed, installed, upgraded and removed."""

import json
import zipfile
from pathlib import Path

import pytest

from riskctl.dsl.packets import packets_in
from riskctl.dsl.support import limits
from riskctl.dsl.support.errors import InputError, Problem, RiskctlError
from riskctl.dsl.transcript import Typed
from riskctl.engine.box import loading
from riskctl.engine.box.box import Box
from riskctl.engine.box.box_changes import Finder, repack
from riskctl.engine.box.options import fitting_options
from riskctl.engine.box.sealed import SealedPackets
from riskctl.engine.box.whole_box import verify_change
from support import one_file, riskctl, write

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


# What is in a box, and changes to it

FIRST = "packet first\n  opens on win\nsetting toll = 1\n"
SECOND = 'packet second "The Sequel"\n  needs first\n  opens on win\ngame has dragons: number\n'
THIRD = "packet third\n  needs second\n  opens on win\n"


def box_of(*packets):
    bundles = [one_file(f"p{number}.rules", text) for number, text in enumerate(packets)]
    rules = one_file("game.rules", GAME)
    return Box.of(rules, [packet for bundle in bundles for packet in packets_in(bundle)])


def changed(box, line, opened=()):
    return repack(box, opened, Typed(f"campaign {line}").line().words, Finder(Path()))


def test_a_packet_comes_after_all_that_it_needs():
    assert box_of(THIRD, FIRST, SECOND).way_to("third") == ("first", "second", "third")
    with pytest.raises(InputError, match="`third` needs `second`, which is not in the box"):
        box_of(FIRST, THIRD).way_to("third")


def test_a_box_keeps_its_own_packets_in_their_order_and_before_the_others():
    write(Path("ours/main.rules"), GAME)
    for file, name in (("ours/packets/1", "zebra"), ("ours/packets/2", "ant"), ("extra", "extra")):
        write(Path(f"{file}.rules"), f"packet {name}\n  opens on win\n")
    box = loading.pack("ours", ["extra", "ant", "zebra"])
    assert [*box.packets] == ["zebra", "ant", "extra"]
    assert loading.box_lines(box, Path()) == ["rules ./ours/main.rules", "packets all ./extra.rules"]
    assert [*loading.pack("ours", ["ant"]).packets] == ["ant"]


def test_add_takes_the_packets_that_the_box_lacks_and_replace_those_that_it_has():
    box = box_of(FIRST)
    write(Path("more.rules"), FIRST.replace("1", "2") + SECOND + THIRD)
    lines = "add more.rules", "add more.rules second", "replace more.rules"
    changes = [changed(box, line) for line in lines]
    assert [each.packets for each in changes] == [("second", "third"), ("second",), ("first",)]
    assert [each.box.packets["first"].bundle.root for each in changes] == [
        "p0.rules",
        "p0.rules",
        "more.rules",
    ]
    for line, reason in (
        ("add more.rules first", "already has"),
        ("replace more.rules third", "has no packet"),
    ):
        with pytest.raises(RiskctlError, match=reason):
            changed(box, line)


def test_a_packet_is_retired_by_name_or_number_unless_another_needs_it():
    box = box_of(FIRST, SECOND, THIRD)
    assert [*changed(box, "retire 3").box.packets] == ["first", "second"]
    assert [*changed(box, "retire second 3").box.packets] == ["first"]
    for opened, heir in (((), "sealed packet 2"), (("first", "second"), "`second`")):
        with pytest.raises(RiskctlError, match=f"It is needed by {heir}"):
            changed(box, "retire first", opened)


def test_an_option_lapses_with_its_setting_or_the_type_of_that():
    versions = FIRST.replace("1", "5"), FIRST.replace("1", "true"), FIRST.replace("toll", "fee")
    kept = [fitting_options({"toll": 3}, box_of(FIRST), box_of(each)) for each in versions]
    assert kept == [{"toll": 3}, {}, {}]


def test_a_change_that_would_break_a_sealed_packet_blames_the_one_at_fault():
    fine, rival = "packet fine\n  opens on win\n", "packet rival\n  opens on win\ngame has dragons: flag\n"
    before = box_of(FIRST, SECOND)
    verify_change(before, box_of(FIRST, SECOND, fine), ("first",), ["fine"])
    with pytest.raises(InputError, match="`rival` does not fit this box: it would break sealed packet 2"):
        verify_change(before, box_of(FIRST, SECOND, fine, rival), ("first",), ["fine", "rival"])


def test_a_sealed_packet_and_what_only_it_has_go_by_numbers():
    box = box_of(FIRST, SECOND, THIRD)
    sealed = SealedPackets(box, ["first"])
    assert sealed.numbered("first, The Sequel, third, thirdly") == "first, packet 2, packet 3, thirdly"
    covers = {"second": "packet 2", "third": "packet 3", "dragons": "item 1 of packet 2"}
    assert sealed.covers(["toll", "win", "dragons"]) == covers
    problem = Problem.of("odd", "Odd.", box.packets["first"].span, ["Try `dragons`.", "Try `toll`."])
    assert sealed.for_author(problem, box.packets["first"]).notes == ("Try `toll`.",)
