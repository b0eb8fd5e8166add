"""The `classic` rule set, where its transcripts cannot reach."""

import re

import pytest

from riskctl.engine.box import loading
from riskctl.engine.campaign import Campaign
from support import NAMES, ROOT, new_game, play_out, riskctl


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 4, 5, 6])
@pytest.mark.parametrize("seed", range(3))
def test_bots_conquer_the_world_and_lose_no_card(players, seed):
    game = play_out(new_game(loading.pack("classic"), players, seed), seed=seed, moves=30_000)
    assert game.is_over
    assert game.value("contenders") == (game["winner"],)
    cards = game["cards"] + game["discards"] + game.world.get(game["winner"], "hand")
    assert len(cards) == len(set(cards)) == 44


@pytest.mark.parametrize("players", [3, 6])
def test_random_play_always_has_a_move(players):
    assert play_out(new_game(loading.pack("classic"), players, round_limit=30), "random").is_over


@pytest.mark.parametrize("names", [NAMES[:2], (*NAMES, "grace")])
def test_other_tables_are_refused(names):
    result = riskctl("run", "-", stdin=f"rules classic\nplayers {' '.join(names)}")
    assert result.status == 2
    assert "3 to 6 players" in result.err


def test_it_shares_files_with_legacy():
    shared = set(loading.find_rules("classic").texts) & set(loading.find_rules("legacy").texts)
    assert {"world", "battle"} <= set(re.findall(r"common/(\w+)\.rules", str([path for path, _ in shared])))


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(loading.EXAMPLES.glob("*.rules")), ids=lambda path: path.stem)
def test_an_example_works_with_it_or_says_that_it_does_not(path):
    page = (ROOT / "docs" / "classic.md").read_text(encoding="utf-8")
    is_excepted = f"`{path.stem}`" in page.partition("except these:")[2].partition(".")[0]
    assert path.read_text(encoding="utf-8").startswith("# This needs the `legacy` rules") is is_excepted
    if is_excepted:
        errors = riskctl("run", "-", stdin=f"rules classic\npackets {path.stem}\nplayers a b c").err
        assert re.search("does not work with these rules|is not in the box", errors)
    else:
        assert play_out(new_game(loading.pack("classic", [path.stem]), round_limit=6)).is_over


@pytest.mark.parametrize(
    ("flags", "header", "is_on"),
    [
        ((), "", True),
        (("--seed", 5), "", True),
        (("--option", "by_the_book=false"), "", False),
        ((), "seed 5\n", True),
    ],
    ids=["new", "with a seed", "turned off", "recorded"],
)
def test_a_table_plays_a_new_campaign_by_the_book(flags, header, is_on, tmp_path):
    path = tmp_path / "ours.toml"
    riskctl("play", "--campaign", path, *flags, stdin=f"rules classic\nplayers a b c\n{header}claim peru\n")
    assert Campaign.read(path).game["by_the_book"] is is_on
