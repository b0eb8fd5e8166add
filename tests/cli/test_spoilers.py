"""No message names a sealed packet, shows a secret, or quotes a private file."""

import os

import pytest

from campaigns import TOLL, WON, played
from support import AT_THE_BORDER, riskctl, write


@pytest.fixture
def path(tmp_path):
    return played(tmp_path / "ours.toml", "players alice bob", WON, "pass")


@pytest.mark.slow
@pytest.mark.parametrize("verb", ["add", "replace", "retire"])
def test_a_misspelt_packet_suggests_no_sealed_one(path, verb):
    status, _, errors = riskctl("campaign", verb, path, "misiles")
    assert status == 2
    assert "missiles" not in errors


def test_a_misspelt_example_is_still_suggested(path):
    assert "`zombies`" in riskctl("campaign", "add", path, "zombis").err


@pytest.mark.slow
@pytest.mark.parametrize("line", ["open 4", "open misiles", "expect misiles.opened", "campaign add misiles"])
@pytest.mark.parametrize("command", [("run", "-"), ("play",)])
def test_a_campaigns_lines_name_no_sealed_packet(path, command, line):
    _, out, errors = riskctl(*command, "--campaign", path, stdin=line)
    assert errors
    assert "missiles" not in out + errors


DRAGON = """
packet dragon
  "Open later."
  territory has eggs: number
  on turn_start: peru.eggs = 10 / (game_number - 2)
  opens on capture
on income: add 1
"""


@pytest.mark.parametrize("command", [("run", "-"), ("play",)])
@pytest.mark.parametrize(
    ("line", "told"), [("autoplay 60", "of packet 1, which is still sealed"), ("print peru.zzz", "no `zzz`")]
)
def test_an_error_tells_nothing_of_a_sealed_packets_outside(tmp_path, command, line, told):
    packet = write(tmp_path / "k.rules", DRAGON).as_posix()
    path = played(tmp_path / "k.toml", f'packets "{packet}"', "players alice bob", "next game 2")
    _, out, errors = riskctl(*command, "--campaign", path, stdin=f"players alice bob\n{line}")
    assert told in errors
    assert "dragon" not in out + errors
    assert "eggs" not in out + errors


@pytest.mark.slow
def test_nor_does_one_in_a_game_on_a_real_board(tmp_path):
    packet = write(tmp_path / "k.rules", DRAGON.replace("turn_start", "game_end")).as_posix()
    path = played(tmp_path / "k.toml", f'packets "{packet}"', "players alice bob", "next game 2")
    _, out, errors = riskctl("campaign", "record", path, "--standings", "alice", "bob")
    assert "of packet 1, which is still sealed" in errors
    assert "eggs" not in out + errors


def test_a_wrong_number_lists_no_packets_without_a_campaign_either():
    status, _, errors = riskctl("run", "-", stdin="players alice bob\nopen 4")
    assert (status, "missiles" in errors) == (2, False)


@pytest.mark.parametrize("flag", ["--json", "--verbose", pytest.param("--trace", marks=pytest.mark.slow)])
def test_a_run_sees_a_game_in_progress_as_the_table_does(tmp_path, flag):
    def shown(mission, card, *flags):
        path = tmp_path / f"{len([*tmp_path.iterdir()])}.toml"
        played(
            path,
            "players alice bob",
            AT_THE_BORDER.replace("start", f"given bob mission={mission}\nstart"),
            f"draw {card}",
        )
        lines = "print bob.mission\nprint packet\ndice 6 6 6 1\nattack alaska kamchatka\noccupy 3"
        lines += "\nprint alice.hand"
        _, out, err = riskctl("run", "-", "--campaign", path, flag, *flags, stdin=lines)
        return (out + err).replace(str(path), "")

    assert shown("empire", "peru") == shown("warpath", "siam")
    assert "packet = [packet 1, packet 2, packet 3, packet 4, packet 5]" in shown("stargazer", "peru")
    assert "missiles" not in shown("two_crowns", "peru")
    assert all(word in shown("empire", "peru", "--spoilers") for word in ("mission = empire", "missiles"))


def test_an_export_hides_a_running_games_secrets_from_a_glance(tmp_path):
    path = played(tmp_path / "c.toml", "players alice bob\ndraw empire\nautoplay 50")
    export = riskctl("campaign", "export", path).out
    assert "claim peru" in export
    assert "empire" not in export
    assert riskctl("run", "-", stdin=export + "expect empire in [alice.mission, bob.mission]").status == 0


@pytest.mark.slow
@pytest.mark.parametrize("verb", ["rules", "map", "packets", "campaign add", "campaign upgrade"])
@pytest.mark.parametrize("name", ["notes.txt", "notes.map", "link.rules"])
@pytest.mark.parametrize("text", ["diary = private words", 'use "private words"'])
def test_an_error_quotes_no_private_file(tmp_path, verb, name, text):
    if name == "link.rules" and os.name != "nt":
        (tmp_path / name).symlink_to(write(tmp_path / "notes", text))
    else:
        write(tmp_path / (name := name.replace("link.rules", "notes")), text)
    game = write(tmp_path / "a.game", f"{verb} ./{name}\nplayers alice bob\nclaim peru")
    status, out, errors = riskctl("run", "--json", game)
    assert status == 2
    assert "private" not in (out + errors).replace(str(tmp_path), "")


@pytest.mark.slow
def test_a_packet_may_still_have_any_ending(tmp_path):
    write(tmp_path / "toll.txt", TOLL)
    assert riskctl("run", write(tmp_path / "a.game", "packets ./toll.txt\nplayers alice bob")).status == 0
