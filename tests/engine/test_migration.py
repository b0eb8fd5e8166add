"""What earlier releases wrote still opens. The samples are never written again."""

import json
import shutil

import pytest

from riskctl.dsl.packets import packets_in
from riskctl.dsl.sources import Bundle
from riskctl.engine.box import loading
from riskctl.engine.box.frozen_sources import freeze
from riskctl.engine.box.name_clashes import PREFIX, make_room
from riskctl.engine.campaign import Campaign
from riskctl.engine.campaign.replaying import replay_game
from support import ROOT, new_game, riskctl, write

SAMPLES = ROOT / "tests" / "engine" / "campaigns"
QUICK = ("52c13f8/clash", "7d26517/classic")
NAMES = [
    pytest.param(name, marks=() if name in QUICK else pytest.mark.slow)
    for name in sorted(f"{path.parent.name}/{path.stem}" for path in SAMPLES.glob("*/*.json"))
]


def expected(name):
    """What the release that wrote the sample said of it."""
    return json.loads((SAMPLES / f"{name}.json").read_bytes())


def copy_of(name, folder):
    for file in SAMPLES.glob(f"{name}.toml*"):
        shutil.copy(file, folder)
    return folder / f"{name.rpartition('/')[2]}.toml"


def outcome_of(*arguments, stdin=""):
    ran = riskctl("run", "--json", *arguments, stdin=stdin)
    assert ran.status == 0, ran.err
    things = json.loads(ran.out)["files"][0]["state"]["things"]
    return {
        "owners": {id: land["owner"] for id, land in things["territory"].items() if land["owner"]},
        "wins": {id: player.get("wins") for id, player in things["player"].items()},
    }


@pytest.mark.parametrize("name", NAMES)
def test_a_campaign_opens_with_its_side_log_and_is_migrated_once(tmp_path, name):
    path, wanted = copy_of(name, tmp_path), expected(name)
    old = path.read_bytes(), path.with_suffix(".toml.log").read_bytes()
    with Campaign.open(path) as campaign:
        campaign.save()
        once = campaign.saved()
    backup = path.with_suffix(".toml.before-1")
    assert (backup.read_bytes(), backup.with_suffix(".before-1.log").read_bytes()) == old
    assert "\nformat = 3\n" in path.read_text("utf-8")

    with Campaign.open(path) as campaign:
        campaign.save()
        twice = campaign.saved()
    assert (twice.history, twice.sources, twice.hidden.moves) == (
        once.history,
        once.sources,
        once.hidden.moves,
    )
    assert not path.with_suffix(".toml.before-2").exists()

    story = json.loads(riskctl("campaign", "show", path, "--json").out)
    assert [game["standings"] for game in story["games"]] == wanted["standings"]
    assert story["in_progress"] == wanted["in_progress"]
    for index, standings in enumerate(wanted["standings"]):
        game, failure = replay_game(twice, index, lambda game: None)
        assert (failure, [each.name for each in game.value("standings")]) == (
            None,
            [s["name"] for s in standings],
        )
    assert outcome_of("-", stdin=riskctl("campaign", "export", path).out).items() <= wanted.items()


@pytest.mark.parametrize("name", NAMES)
def test_an_old_export_replays_on_the_rules_of_its_day(name):
    assert outcome_of(SAMPLES / f"{name}.game").items() <= expected(name).items()


def test_an_old_export_in_a_folder_replays():
    folder = SAMPLES / "7d26517" / "classic_folder"
    assert outcome_of(folder / "campaign.game").items() <= expected("7d26517/classic").items()


@pytest.mark.slow
def test_an_old_export_can_be_piped_into_a_table(tmp_path):
    played = riskctl(
        "play", "--campaign", tmp_path / "c.toml", stdin=(SAMPLES / "7d26517/clash.game").read_bytes()
    )
    assert played.err == ""
    export = riskctl("campaign", "export", tmp_path / "c.toml").out
    assert outcome_of("-", stdin=export).items() <= expected("7d26517/clash").items()


def test_a_new_export_names_no_shipped_rule(tmp_path):
    riskctl("play", "--campaign", tmp_path / "c.toml", stdin="players ana bo\nclaim peru\n")
    lines = riskctl("campaign", "export", tmp_path / "c.toml").out.splitlines()
    named = [word for line in lines if line.startswith(("rules ", "packets ")) for word in line.split()[1:]]
    assert len(named) == sum(line.startswith("campaign source ") for line in lines) == 6
    assert all(word.endswith(".rules") for word in named)


@pytest.mark.parametrize("release", ["52c13f8", pytest.param("7d26517", marks=pytest.mark.slow)])
def test_a_packet_keeps_what_it_stored_under_a_name_that_is_taken_now(tmp_path, release):
    game = Campaign.read(copy_of(f"{release}/clash", tmp_path)).game
    assert (game["own_last_game"], game["last_game"]) == (8, False)


def test_an_old_wrapped_packet_opens():
    wrapped = (SAMPLES / "7d26517" / "wrapped.txt").as_posix()
    checks = "expect own_outlook(ana) == 2 and everyone == [ana, bo]"
    assert riskctl("run", "-", stdin=f'packets "{wrapped}"\nplayers ana bo\n{checks}\n').err == ""


@pytest.mark.parametrize(
    "declaration",
    [
        "value outlook(p: player) = 7\non income: add outlook(p)",
        "game has n: number\nevent epilogue(k: number): n = k\non opening: epilogue(7)",
        "packet has destroyed: number",
        'value subsets = 1\non claim: say "{subsets}"',
    ],
)
def test_any_kind_of_clash_is_renamed_in_the_packet_and_in_those_that_need_it(tmp_path, declaration):
    old = freeze(Bundle.read(write(tmp_path / "old.rules", f"packet old\n  opens at once\n{declaration}\n")))
    other = freeze(
        Bundle.read(write(tmp_path / "other.rules", "packet other\n  opens at once\nvalue fine = 1\n"))
    )
    rules = loading.find_rules("legacy")
    renamed = make_room([rules], [old, other])
    assert (renamed.bundles[rules], renamed.bundles[other]) == (rules, other)
    assert PREFIX in renamed.bundles[old].texts[0][1]
    assert "old" in new_game(loading.fill(rules, packets_in(renamed.bundles[old]))).opened


@pytest.mark.parametrize(
    ("name", "people"), [("marked_once", ["Ali", "bo"]), ("marked_twice", ["Ali_2", "bo", "Ali"])]
)
def test_a_name_with_a_direction_mark_opens(tmp_path, name, people):
    path = copy_of(f"7d26517/{name}", tmp_path)
    with Campaign.open(path) as campaign:
        assert [each.name for each in campaign.game.world.people.values()] == people
        assert [each.id for each in campaign.game.players] == ["ali", "bo"]
        campaign.save()
    assert riskctl("run", "-", stdin=riskctl("campaign", "export", path).out).status == 0


@pytest.mark.slow
def test_the_samples_of_format_3_open_whole(tmp_path):
    path = shutil.copy(SAMPLES / "format_3.toml", tmp_path)
    story = json.loads(riskctl("campaign", "show", path, "--json").out)
    assert [game["winners"] for game in story["games"]] == [["ana"], ["ana"], ["bo"]]
    assert story["in_progress"]["number"] == 4
    exported = outcome_of(SAMPLES / "format_3.game")
    assert (exported["wins"]["ana"], len(exported["owners"])) == (2, 23)
    assert exported == outcome_of("-", stdin=riskctl("campaign", "export", path).out)


def test_the_sample_of_a_packed_box_installs():
    assert riskctl("box", "add", SAMPLES / "rails.box").status == 0
    assert (
        riskctl("run", "-", stdin="rules rails\nplayers a b\nclaim high_line\nexpect a.points == 2").status
        == 0
    )
