"""The board as a viewer sees it, in the terminal, as SVG, and as a page."""

import io
import itertools
import json
import re
import xml.etree.ElementTree as xml
from functools import partial

import pytest
import resvg_py
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from campaigns import runner_of
from riskctl.cli.pictures import replay_page
from riskctl.cli.pictures.find_game import game_in, state_of, title_of
from riskctl.cli.pictures.layout import CLOSEST, MapNode, lay_out, layout_of
from riskctl.cli.pictures.map_data import heat_looks
from riskctl.cli.pictures.palette import NAMED, colours_of, ink_on, mix
from riskctl.cli.pictures.picture import picture
from riskctl.cli.pictures.png import png
from riskctl.cli.pictures.text_board import BoardList, BoardMap, ScoreLine, fitted
from riskctl.dsl.support.errors import Source
from riskctl.engine.campaign import Campaign
from riskctl.engine.views.board import Board, Group, Marker, Place, Side, board_of
from support import AT_THE_BORDER, riskctl, transcript, write

TWO = "players alice bob"
CAPTURE = """
given kamchatka star=true
given alice mission=two_crowns hand=[siam]
start attack alice
dice 6 6 6  1
attack alaska kamchatka
occupy 4
"""
STAGED = AT_THE_BORDER.replace("start attack alice", "")
HOSTILE = ["</script><b>x", "[bold]{0}{{7*7}}", "a&b'c<!--"]
TOKENS = """
packet tokens "Tokens"
  opens at once
territory atlantis: continent = europe
borders
  atlantis: iceland
  atlantis -> greenland
territory has gold: number shown as "$"
territory has haunted: flag
territory has trap: flag shown as "!"
  seen if viewer == it.owner
game has dragon: territory = peru shown as "D"
continent has age: number = 4 shown as "@"
given peru: gold = 3, haunted = true, trap = true
"""


def screen(drawing, width):
    out = io.StringIO()
    Console(file=out, width=width, color_system=None).print(drawing)
    return out.getvalue()


def texts(svg):
    return [each.text for each in xml.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def steps_of(page):
    return json.loads(re.search('id="steps">(.*?)</script>', page)[1])


@pytest.fixture
def tokens(tmp_path):
    write(tmp_path / "tokens.rules", TOKENS)
    return transcript("packets ./tokens.rules", TWO, AT_THE_BORDER, folder=tmp_path)


def test_a_packets_places_and_tokens_appear_and_its_secrets_do_not(tokens):
    board = board_of(tokens)
    assert {str(each) for each in board.places["peru"].markers} == {"$3", "h", "D"}
    assert "!" in map(str, board_of(tokens, tokens.players[1]).places["peru"].markers)
    points = layout_of(board).points
    assert abs(points["atlantis"] - points["iceland"]) < 2
    for shown in (
        screen(BoardMap(board), 160),
        screen(BoardList(board), 80),
        " ".join(filter(None, texts(picture(board, "")))),
    ):
        assert "Atlantis" in shown
        assert re.search("h +haunted", shown)
        assert "trap" not in shown
        assert re.search("Oceania.{3,5} @4", shown)
    assert "Atlantis → Greenland" in screen(BoardMap(board), 160)
    assert picture(board, "").count('marker-end="') == 1


def test_a_sealed_packets_counter_is_not_shown(tmp_path):
    write(tmp_path / "p.rules", 'packet p "P"\n  territory has doom: number = 1\n  opens on capture\n')
    game = transcript("packets ./p.rules", TWO, AT_THE_BORDER, folder=tmp_path)
    assert {marker.meaning for marker in board_of(game).legend} == {"star", "envelope"}


def test_hidden_strengths_show_as_hidden_and_so_do_their_sums():
    game = transcript("packets fog", TWO, AT_THE_BORDER)
    board = board_of(game, game.players[0])
    assert [board.places[id].strength for id in ("alaska", "kamchatka", "peru")] == [6, 1, "?"]
    assert [board.strength(side) for side in board.sides] == [6, "?"]
    assert "6" not in screen(BoardMap(board_of(game)), 120) + screen(ScoreLine(board_of(game)), 120)


def test_a_board_needs_few_roles():
    board = board_of(transcript("rules tic_tac_toe\nplayers xena otto\nmark b2\nmark a1"))
    rows = [line.split() for line in screen(BoardMap(board), 80).splitlines() if line]
    assert rows[:4] == [["A1", "B1", "C1"], ["O", "-", "-"], ["A2", "B2", "C2"], ["-", "X", "-"]]
    assert {"X", "O", "C3"} <= set(texts(picture(board, "")))


def test_players_with_one_initial_get_different_tags():
    assert [side.tag for side in board_of(transcript("players ann al آرش")).sides] == ["A", "L", "G"]


@pytest.mark.parametrize(("width", "height"), [(100, 20), (110, 26), (120, 30), (200, 50)])
def test_the_world_map_shows_every_place_and_hides_no_border(width, height):
    game = transcript(TWO, AT_THE_BORDER, "open new_world")
    drawing = BoardMap(board_of(game), height)
    shown, chart = screen(drawing, width), drawing.chart(width)
    assert (shown.count("B 1"), shown.count("A 6"), len(chart.slots)) == (41, 1, 43)
    assert chart.height <= height
    under = {cell: id for id, slot in chart.slots.items() for cell in slot.cells()}
    for border, line in chart.lines.items():
        assert {under.get((int(each.real), int(each.imag))) for each in line} == {
            None,
            border.start,
            border.end,
        }


def test_at_eighty_columns_the_map_gives_way_to_the_list():
    board = board_of(transcript(TWO, AT_THE_BORDER))
    shown = screen(BoardMap(board), 80)
    assert shown == screen(BoardList(board), 80)
    assert len(shown.splitlines()) <= 18
    assert re.search(r"Ontario +B 1 ★", shown)
    assert "Oceania +2 B" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["ایران‌زمین بزرگ و پهناور", "東京特別区の中心部と周辺", "e\u0301\u0301te", *HOSTILE]
)
@pytest.mark.parametrize("width", [80, 120])
def test_a_name_moves_nothing_else(name, width):
    def columns(game):
        lines = screen(BoardMap(board_of(game)), width).splitlines()
        assert max(map(cell_len, lines)) <= width
        return [[cell_len(line[: each.start()]) for each in re.finditer("B 1", line)] for line in lines]

    renamed = transcript(TWO, f'given alaska name="{name}"', AT_THE_BORDER)
    assert columns(renamed) == columns(
        transcript(TWO, f'given alaska name="{"x" * cell_len(name)}"', AT_THE_BORDER)
    )
    assert name[:3] in screen(BoardMap(board_of(renamed)), width)


@st.composite
def sites(draw):
    size = draw(st.integers(1, 14))
    coordinates = st.integers(0, 60) | st.sampled_from([0, -1_000_000_000, 1_000_000_000])
    return tuple(
        MapNode(
            f"p{index}",
            draw(st.none() | st.tuples(coordinates, coordinates)),
            tuple(
                f"p{other}" for other in sorted(draw(st.sets(st.integers(0, size - 1), max_size=3)) - {index})
            ),
        )
        for index in range(size)
    )


@settings(max_examples=40)
@given(sites(), st.integers(12, 160))
def test_any_map_is_drawn_whole_with_nothing_overlapping(sites, width):
    for one, other in itertools.combinations(lay_out(sites).points.values(), 2):
        assert abs(one - other) >= CLOSEST - 1e-9
    places = {id: Place(id, f"<{id}>", None, None, None, (), at, borders) for id, at, borders in sites}
    board = Board(places, (), (), {})
    shown = screen(BoardMap(board), width)
    assert all(place.name in shown for place in places.values())
    assert max(map(cell_len, shown.splitlines())) <= width
    assert {place.name for place in places.values()} <= set(texts(picture(board, "")))


def test_a_heat_map_is_deeper_where_the_number_is_higher():
    shown = heat_looks(board_of(transcript(TWO)), {"peru": 8.0, "siam": 2.0})
    assert [shown[id]["figure"] for id in ("peru", "siam", "japan")] == ["8.0", "2.0", "0.0"]
    assert shown["peru"]["depth"] > shown["siam"]["depth"] > shown["japan"]["depth"] == 0


def test_hostile_names_stay_text_in_pictures_and_pages(tmp_path):
    one, two, three = HOSTILE
    path = write(
        tmp_path / "a.game", f'players "{one}" "{two}"\nclaim peru\ncorrect peru name="{three}"\nclaim siam'
    )
    shown = texts(riskctl("draw", path).out)
    assert all(any(name in (text or "") for text in shown) for name in HOSTILE)
    page = riskctl("replay", path).out
    assert (page.count("</script>"), page.count("<b>"), page.count("<!--")) == (2, 0, 0)
    assert [f"{one} claims Peru."] in [step["sentences"] for step in steps_of(page)]


def test_a_png_needs_a_font_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(resvg_py, "svg_to_bytes", partial(resvg_py.svg_to_bytes, skip_system_fonts=True))
    status, _, err = riskctl("draw", "-o", tmp_path / "board.png")
    assert (status, "no font" in err, list(tmp_path.iterdir())) == (2, True, [])


def test_each_script_in_a_pngs_legend_is_set_by_itself(monkeypatch):
    """Else a Hindi name is boxes, even on a machine that has a font for it."""
    monkeypatch.setattr(resvg_py, "svg_to_bytes", lambda svg, **_: svg)
    svg = png(picture(board_of(transcript('players प्रिया "علی رضا"')), "हमारा, game 1"))
    parts = [
        each.text for each in xml.fromstring(svg).iter("{http://www.w3.org/2000/svg}tspan") if each.get("y")
    ]
    assert {"प्रिया", "علی رضا", "हमारा", ", game 1"} <= set(parts)


def test_a_replay_steps_from_the_staged_position_and_keeps_secrets(tmp_path):
    page = riskctl("replay", write(tmp_path / "a.game", TWO + STAGED + CAPTURE)).out
    first, capture = steps_of(page)
    assert len(first["changes"]) == 42
    assert {id: look["figure"] for id, look in capture["changes"].items()} == {
        "alaska": "2",
        "kamchatka": "4",
    }
    assert [step["standings"][0] for step in (first, capture)] == ["0 points · 6 on 1", "1 point · 6 on 2"]
    assert not re.search("crowns|golden|missile|fortune", page, re.IGNORECASE)
    assert set(re.findall(r"https?://[^\"]*|\bsrc=", page)) == {"http://www.w3.org/2000/svg"}


def test_a_vast_replay_has_fewer_steps_and_loses_nothing(tmp_path, monkeypatch):
    def replayed():
        steps = steps_of(riskctl("replay", write(tmp_path / "a.game", TWO + "\nautoplay 50")).out)
        board = {id: look for step in steps for id, look in step["changes"].items()}
        return len(steps), board, [each for step in steps for each in step["sentences"]]

    every_move, *whole = replayed()
    monkeypatch.setattr("riskctl.cli.pictures.replay_page._MOST_PLACES_READ", 1_000)
    fewer, *shortened = replayed()
    assert fewer < every_move / 2
    assert shortened == whole


def test_a_replay_under_fog_gives_no_strength_away(tmp_path):
    lines = f"packets fog\n{TWO}{STAGED}given alaska armies=7771\nstart reinforce alice\nplace alaska 3"
    steps = steps_of(riskctl("replay", write(tmp_path / "a.game", lines)).out)
    assert "reinforces Alaska" in str(steps)
    assert "777" not in str([step | {"geometry": None} for step in steps])


def test_a_replay_changes_its_map_when_a_packet_does(tmp_path):
    page = riskctl("replay", write(tmp_path / "a.game", TWO + AT_THE_BORDER + "open new_world")).out
    assert [len(step["geometry"]["places"]) for step in steps_of(page)] == [42, 43]


def test_any_game_of_a_campaign_can_be_drawn_and_replayed(tmp_path):
    won = STAGED + CAPTURE.replace("given alice", "given alice points=29") + "{}\n"
    lines = TWO + won.format("city peru") + "next game\n" + won.format('rename peru "Inca"')
    campaign = tmp_path / "ours.toml"
    assert riskctl("run", write(tmp_path / "a.game", lines), "--campaign", campaign).status == 0
    assert {"Inca", "⌂", "Won by alice\u200e in round 1"} <= set(texts(riskctl("draw", campaign).out))
    assert "Peru" in texts(riskctl("draw", campaign, "--game", 1).out)
    assert steps_of(riskctl("replay", campaign, "--game", 1).out)[-1]["sentences"] == [
        "alice founds a city in Peru."
    ]
    assert "has no game 3" in riskctl("draw", campaign, "--game", 3).err
    saved = campaign.read_bytes()
    assert riskctl("draw", campaign, "-o", campaign).status == 2
    assert campaign.read_bytes() == saved


@pytest.mark.slow
def test_a_map_is_drawn_by_itself_or_under_a_transcript(tmp_path):
    path = write(
        tmp_path / "two.map", "[Continents]\nIsle=1\n[Territories]\nAft,0,0,Isle,Bow\nBow,0,0,Isle,Aft"
    )
    assert riskctl("draw", "--map", path, "-o", tmp_path / "two.svg").status == 0
    assert {"Aft", "Bow"} <= set(texts((tmp_path / "two.svg").read_text(encoding="utf-8")))
    game = write(tmp_path / "games" / "a.game", TWO + "\nclaim bow")
    assert "Bow · Isle · alice" in riskctl("draw", game, "--map", path).out


@pytest.mark.slow
def test_a_campaign_on_a_community_map_is_drawn_with_its_question_still_open(tmp_path):
    path = write(
        tmp_path / "two.map", "[Continents]\nIsle=1\n[Territories]\nAft,0,0,Isle,Bow\nBow,9,0,Isle,Aft"
    )
    lines = "given aft owner=alice armies=6\ngiven bow owner=bob armies=2\nstart attack alice\nattack aft bow"
    with Campaign.open(tmp_path / "ours.toml", create_if_missing=True) as campaign:
        runner_of(campaign).run(Source("typed", f'map "{path.as_posix()}"\n{TWO}\n{lines}'))
        assert campaign.game.question.verbs == ["defend"]
        campaign.save()
    path.unlink()
    assert {"Aft", "6", "2"} <= set(texts(riskctl("draw", campaign.path).out))
    assert steps_of(riskctl("replay", campaign.path).out)[-1]["sentences"] == ["alice attacks Bow from Aft."]


def test_a_player_with_no_colour_of_their_own_gets_one_that_nobody_wants():
    wishes = {"ana": "red", "bo": "red", "cy": None, "dee": "black"}
    colours = colours_of([Side(id, id, "", colour) for id, colour in wishes.items()])
    assert (colours["ana"], colours["dee"]) == (NAMED["red"], NAMED["black"])
    assert len({colours[id] for id in wishes}) == 4


def test_ink_stands_out_and_a_tint_deepens_with_its_share():
    assert (ink_on(NAMED["black"]), ink_on(NAMED["white"]) < "#4") == ("#ffffff", True)
    assert mix("#000064", "#c86400", 0.25) == "#32194b"


def test_a_caption_says_where_the_game_stands():
    assert state_of(transcript(TWO, "claim peru")) == "Set-up, claim: bob"
    assert state_of(transcript(TWO, STAGED, "given round=3\nstart attack bob")) == "Round 3, attack: bob"


def test_a_layout_keeps_its_positions_in_units_of_the_usual_gap_and_closes_voids():
    positions = {"a": (50, 20), "b": (60, 20), "c": (50, 30), "d": (60, 30), "stray": (9000, 30)}
    layout = lay_out(tuple(MapNode(id, at, ()) for id, at in positions.items()))
    assert layout.points == pytest.approx({"a": 0, "b": 1, "c": 1j, "d": 1 + 1j, "stray": 5 + 1j})
    assert (layout.width, layout.height) == pytest.approx((5, 1))


def test_each_border_is_laid_out_once_and_only_one_from_edge_to_edge_wraps():
    borders = {0: ("p1", "p9"), 1: ("p0",), 5: ("p2",), 9: ("p0",)}
    layout = lay_out(tuple(MapNode(f"p{x}", (x, 1), borders.get(x, ())) for x in range(10)))
    assert layout.borders == [
        ("p0", "p1", False, False),
        ("p0", "p9", False, True),
        ("p5", "p2", True, False),
    ]


def test_places_with_no_position_lie_as_their_borders_say():
    chain = {"b": "ac", "d": "ce", "a": "b", "c": "bd", "e": "d"}
    points = lay_out(tuple(MapNode(id, None, tuple(others)) for id, others in chain.items())).points
    assert sorted(points, key=lambda id: abs(points[id] - points["a"])) == [*"abcde"]


def test_of_two_places_at_one_position_the_first_keeps_it():
    positions = {"a": (1, 1), "b": (2, 1), "c": (3, 1), "late": (1, 1)}
    points = lay_out(tuple(MapNode(id, at, ("c",) * (id == "late")) for id, at in positions.items())).points
    assert points["c"] - points["a"] == pytest.approx(2)
    assert abs(points["late"] - points["c"]) < 1.5


@pytest.fixture
def islands():
    ana, bo = (
        Side("ana", "Ana", "A", score=0),
        Side("bo", "Bo", "B", score=4, markers=(Marker("$", "gold", "3"),)),
    )
    north, south = Group("north", "North", 2), Group("south", "South", 5)
    places = (
        Place("ash", "Ash", north, ana, 12, (Marker("*", "star"),), (1, 1), ("elm",)),
        Place("elm", "Elm", north, ana, 3, (), (2, 1), ()),
        Place("fir", "Fir", south, bo, 7, (), (1, 2), ("ash",)),
        Place("oak", "Oak", south, None, 0, (), (2, 2), ()),
    )
    sides = ana, bo, Side("cy", "Cy", "C", is_playing=False)
    return Board(
        {each.id: each for each in places}, sides, (Marker("!", "doom", "2", top=9),), {north: (), south: ()}
    )


def spaced(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_list_runs_down_its_columns_group_by_group(islands):
    rows = ["North +2 A South +5", "Ash A 12 * Fir B 7", "Elm A 3 Oak -"]
    assert spaced(screen(BoardList(islands, is_tight=True), 24)) == rows
    assert spaced(screen(BoardList(islands), 24))[:4] == [*rows, "A Ana B Bo C Cy"]


def test_the_score_line_has_each_sides_figures_and_breaks_between_sides(islands):
    assert screen(ScoreLine(islands), 36).splitlines() == [
        "A Ana 0 (15 on 2)",
        "B Bo 4 (7 on 1) $3   C Cy (out)",
        "doom !2/9",
    ]


def test_a_one_way_border_has_an_arrow_toward_its_end(islands):
    drawing, _, notes = screen(BoardMap(islands), 80).partition("North")
    assert sorted(re.findall("[←→↑↓]", drawing)) == sorted("→↑")
    assert "Ash → Elm   Fir → Ash" in notes


def test_a_name_is_shortened_from_its_first_word_and_only_as_far_as_needed():
    forms = ["Western United States", "W United States", "W U States", "WU States", "WU St…"]
    assert [fitted("Western United States", width) for width in (21, 20, 14, 9, 6)] == forms


NOUGHTS = "rules tic_tac_toe\nplayers xena otto\n"
WON = "mark a1\nmark b1\nmark a2\nmark b2\nmark a3\n"


def test_a_transcript_gives_its_last_game_or_the_one_that_is_asked_for(tmp_path):
    path = write(tmp_path / "night.game", f"{NOUGHTS}{WON}next game\nmark c3")
    last, first = game_in(path), game_in(path, 1)
    assert (title_of(path, last), state_of(last)) == ("night\u200e, game 2", "Round 1, marking: otto")
    assert (title_of(path, first), state_of(first)) == ("night\u200e, game 1", "Won by xena\u200e in round 3")
    assert "Its last is game 2." in riskctl("draw", path, "--game", 3).err


def test_a_campaigns_game_in_progress_is_drawn_but_replayed_only_once_someone_has_moved(tmp_path):
    path = tmp_path / "ours.toml"
    riskctl("play", "--campaign", path, stdin=f"{NOUGHTS}{WON}next game\nprint round")
    assert [game_in(path, for_replay=each)["game_number"] for each in (False, True)] == [2, 1]
    assert game_in(path, 2, for_replay=True)["game_number"] == 2


def test_a_replay_heads_each_move_with_its_mover_and_charts_the_places_held(tmp_path, monkeypatch):
    monkeypatch.setattr(replay_page, "render", lambda _, **parts: parts)
    path = write(tmp_path / "a.game", f"{NOUGHTS}mark a1\nmark b1\nmark a2")
    parts = replay_page.page(game_in(path), "")
    assert [(step["heading"], step["sentences"], [*step["changes"]]) for step in parts["steps"][-2:]] == [
        ("Round 1, marking: otto", ["otto marks B1."], ["b1"]),
        ("Round 2, marking: xena", ["xena marks A2."], ["a2"]),
    ]
    assert (parts["measure"], parts["outcome"]) == ("Places held", "Round 2, marking: otto")
    assert parts["chart"]["ticks"] == [(0, 100), (1, 50), (2, 0)]
    assert parts["chart"]["ends"] == [0, 50]
    assert parts["chart"]["lines"][0].endswith("H100.0V0.0")
    assert parts["chart"]["packets"] == []
