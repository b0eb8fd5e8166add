"""The map shows the rules' borders and no others, with real coasts for the world."""

import json
import re
import xml.etree.ElementTree as xml
from itertools import combinations

import pytest

from campaigns import SAMPLE
from riskctl.cli.pictures.layout import Grid
from riskctl.cli.pictures.map_data import geometry, looks, styles
from riskctl.cli.pictures.shapes import Land, edges, in_steps
from riskctl.engine.campaign import Campaign
from riskctl.engine.views.board import board_of
from support import AT_THE_BORDER, ROOT, transcript, write

TWO = "players alice bob"
FOUNDED = (ROOT / "rules/examples/new_realm.game").read_text(encoding="utf-8")
WATER = 10  # Lands that are nearer than this seem to touch.


def points(path):
    return [complex(int(x), int(y)) for x, y in re.findall(r"(-?\d+),(-?\d+)", path)]


def paths(map, name):
    """Those of the still layers that have this class, or with None, the outlines."""
    layers = xml.fromstring(f"<g>{map['sea']}{map['borders']}</g>")
    holder = layers.find("g" if name else "defs/g")
    return [each for each in holder.iter("path") if each.get("class") == name]


def lands(map):
    return {
        each["id"]: Land(
            complex(each["x"], each["y"]), [points(part) for part in path.get("d").split("Z")[:-1]]
        )
        for each, path in zip(map["places"], paths(map, None), strict=True)
    }


def seeming_to_touch(map):
    shores = [
        (id, point)
        for id, land in lands(map).items()
        for coast in land.coasts
        for point in in_steps(edges(coast), WATER / 2)
    ]
    grid = Grid({}, WATER)
    for id, point in shores:
        grid.add(id, point)
    return {frozenset((id, other)) for id, point in shores for other, _ in grid.near(point) if other != id}


def borders(board):
    return {frozenset((id, other)) for id, place in board.places.items() for other in place.neighbours}


def lanes(map, one_way=False):
    """Each as the lands in which it starts and ends."""
    shapes = lands(map)
    lines = [points(each.get("d")) for each in paths(map, "lane") if each.get("marker-end") or not one_way]
    return {
        tuple(next(id for id, land in shapes.items() if land.contains(end)) for end in (line[0], line[-1]))
        for line in lines
    }


@pytest.mark.parametrize(
    "lines", [TWO, f"{TWO}{AT_THE_BORDER}open new_world", f"map ./isles.rules\npackets none\n{TWO}"], ids=len
)
def test_lands_touch_or_have_a_lane_exactly_if_they_border(lines):
    board = board_of(transcript(lines, folder=ROOT / "rules/examples/maps"))
    map = json.loads(json.dumps(geometry(board)))
    assert seeming_to_touch(map) | {frozenset(ends) for ends in lanes(map)} == borders(board)
    shapes = lands(map)
    assert all(land.contains(land.label) for land in shapes.values())


def test_the_world_has_its_islands_and_room_to_tap():
    map = geometry(board_of(transcript(TWO)))
    islands = lands(map).keys() - set().union(*seeming_to_touch(map))
    assert islands == {
        "greenland",
        "iceland",
        "great_britain",
        "madagascar",
        "japan",
        "indonesia",
        "new_guinea",
    }
    assert min(each["room"] for each in map["places"]) * 390 / map["width"] > 14  # Pixels on a phone.
    assert "Natural Earth" in map["credit"]


@pytest.mark.slow
def test_an_old_campaign_has_the_real_coasts_too():
    new, old = (lands(geometry(board_of(game))) for game in (transcript(TWO), Campaign.read(SAMPLE).game))
    assert {id: old[id] for id in new} == new


def test_another_map_with_the_same_names_keeps_generated_shapes():
    board = board_of(transcript(TWO))
    for id, place in board.places.items():
        board.places[id] = place._replace(position=place.position[::-1])
    assert not geometry(board)["credit"]


@pytest.mark.slow
@pytest.mark.parametrize("lines", [FOUNDED, f"map ./maps/isles.rules\npackets none\n{TWO}"], ids=len)
def test_every_continent_has_its_name_on_the_map(lines):
    board = board_of(transcript(lines, folder=ROOT / "rules/examples"))
    names = [each["text"].rpartition(" ")[0] for each in geometry(board)["captions"]]
    assert names == [group.name for group in board.every_group]


def test_new_lands_lie_in_the_open_sea_and_move_nothing(tmp_path):
    new = ["at = [75, 20]", "at = [75, 20]", "at = [-900, 9000]", *["aliases = []"] * 5]
    rules = "".join(
        f"territory isle{number}: continent = asia, {at}\nborders\n  isle{number}: china\n"
        for number, at in enumerate(new)
    )
    write(tmp_path / "p.rules", f'packet p "P"\n  opens at once\n{rules}')
    before = geometry(board_of(transcript(TWO)))
    after = geometry(board_of(transcript("packets ./p.rules", TWO, folder=tmp_path)))
    assert seeming_to_touch(after) == seeming_to_touch(before)
    shapes = lands(after)
    assert all(shapes[id] == each for id, each in lands(before).items())
    for id in shapes.keys() - lands(before).keys():
        assert [other for other, land in shapes.items() if land.contains(shapes[id].label)] == [id]
        assert all(
            0 < at.real < after["width"] and 0 < at.imag < after["height"] for at in shapes[id].coasts[0]
        )


def test_a_border_that_is_lost_becomes_a_channel_or_an_arrow():
    board = board_of(transcript(TWO))
    whole = geometry(board)
    for id, lost in (("peru", "brazil"), ("brazil", "peru"), ("india", "china"), ("japan", "mongolia")):
        place = board.places[id]
        board.places[id] = place._replace(neighbours=tuple(each for each in place.neighbours if each != lost))
    map = geometry(board)
    before, channel = (points(paths(each, "channels")[0].get("d")) for each in (whole, map))
    assert (before, whole["key"] == map["key"]) == ([], False)
    assert set() < set(channel) <= {*lands(map)["peru"].coasts[0]} & {*lands(map)["brazil"].coasts[0]}
    assert lanes(map, one_way=True) == {("china", "india"), ("mongolia", "japan")}
    assert map["wrapping"] == [("alaska", "kamchatka")]


def test_owners_differ_in_more_than_colour():
    owners = styles(board_of(transcript("players a b c d e"))).values()
    for one, other in combinations(owners, 2):
        assert one["shape"] != other["shape"]
        assert one["pattern"] != other["pattern"]


def test_closed_land_is_dark_and_cut_off_and_a_threat_stands_on_each_place(tmp_path):
    rules = 'packet omen\n  opens at once\ngame has doomed: continent = oceania shown as "!"'
    write(tmp_path / "omen.rules", rules)
    header = "packets foreign_shore ./omen.rules\nplayers a b"
    board = board_of(transcript(header, "open foreign_shore", folder=tmp_path))
    drawn = looks(board)
    assert board.places["madagascar"].neighbours == ()
    assert "madagascar" not in board.places["east_africa"].neighbours
    assert drawn["madagascar"]["tint"] != drawn["congo"]["tint"]
    threatened = [id for id, look in drawn.items() if [each["text"] for each in look["pieces"]] == ["!"]]
    assert threatened == [each.id for each in board.groups[board.places["indonesia"].group]]
