"""Games that are not Risk, on every screen: nodes, links, pieces, tracks, open cards and shared endings."""

import shutil

import pytest

from riskctl.cli.pictures import map_data
from riskctl.cli.pictures.palette import NAMED
from riskctl.cli.pictures.picture import side_entries
from riskctl.dsl.sources import SHIPPED
from riskctl.engine.table import table_view
from riskctl.engine.views.board import board_of
from support import riskctl, transcript

ISLES = "rules lantern_isles\nplayers ana bo\ndraw gull skerry norse marram puffin tern selkie kelp\n"
NIGHT = SHIPPED / "examples" / "lantern_isles" / "first_night.game"


@pytest.fixture
def rails(tmp_path):
    folder = shutil.copytree(SHIPPED / "starter" / "my_box", tmp_path / "rails")

    def rails(more=""):
        with (folder / "main.rules").open("a", encoding="utf-8") as file:
            file.write(more)
        return folder

    return rails


def pieces(board, id):
    return [(each["text"], each["colour"]) for each in map_data.looks(board)[id]["pieces"]]


def test_pawns_have_their_owners_colours_beside_the_counts():
    board = board_of(transcript(ISLES, "sail skerry"))
    assert [text for text, _ in pieces(board, "skerry")] == ["▲", "≋2"]
    assert ("▲", NAMED["red"]) in pieces(board, "skerry")
    assert ("▲", NAMED["blue"]) in pieces(board, "haven")


def test_only_the_figures_that_a_game_has_are_shown():
    game = transcript(ISLES, "load")
    board = board_of(game)
    assert [board.held(side) for side in board.sides] == [None, None]
    legend = [each.text for each in side_entries(board)]
    assert {"ana\u200e · ●2/3", "forecast Selkie, Kelp", "wrecks 0/5 ○○○○○"} <= set(legend)
    facts = {each["name"]: each for each in table_view.facts(game, None, game.world.root)}
    assert (facts["Wrecks"]["value"], facts["Wrecks"]["top"]) == (0, 5)
    assert [card["label"] for card in facts["Forecast"]["cards"]] == ["Selkie", "Kelp"]


def test_a_link_is_drawn_between_its_ends_in_its_owners_colour(rails):
    folder = rails("route twin: ends = [brook, ashby], cost = 1\n")
    board = board_of(transcript("rules ./main.rules\nplayers ana bo\nclaim high_line", folder=folder))
    at = {each["id"]: complex(each["x"], each["y"]) for each in map_data.geometry(board)["places"]}
    assert abs(at["coal_line"] - (at["brook"] + at["cole"]) / 2) < 2
    assert abs(at["twin"] - at["high_line"]) > 30
    assert map_data.looks(board)["high_line"]["tint"] == NAMED["red"]
    assert [board.held(side) for side in board.sides] == [1, 0]


def test_a_table_on_a_place_is_a_count_in_each_colour(rails):
    folder = rails('town has cubes: number for each colour shown as "■"\n')
    start = (
        "rules ./main.rules\nplayers ana bo\ngiven elm cubes=[green, 2, red, 0, blue, 1]\nstart building ana"
    )
    assert pieces(board_of(transcript(start, folder=folder)), "elm") == [
        ("■2", NAMED["green"]),
        ("■1", NAMED["blue"]),
    ]


def test_a_shared_ending_is_told_and_simulated_as_one():
    told = riskctl("run", NIGHT, "--verbose").out
    assert told.index("The players lose together.") < told.index("ana and bo win the game.")
    assert "Lost by all" in riskctl("draw", NIGHT, "--game", "1").out
    assert "wrecks 5/5" in riskctl("replay", NIGHT, "--game", "1").out
    figures = riskctl("simulate", "--rules", "lantern_isles", "--games", "4", "--workers", "1").out
    assert "all together" in figures
    assert "seat 1" not in figures


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("role strength: route.cost\n", "It must be an attribute of `town`."),
        ("town has tax: number\nrole worth: town.tax\n", "It needs the role `group` too."),
        ("route loop: ends = [elm, elm]\n", "`loop` must join two places."),
        ('kind card\ncard has gold: flag shown as "$"\n', "The sign of `card.gold` will not be drawn."),
    ],
)
def test_check_says_what_will_not_be_drawn(rails, more, message):
    assert message in riskctl("check", rails(more), "--games", "0").err
