"""Makes cli/pictures/world.toml, the coastlines of the 42 territories, from Natural Earth.

    npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
    pip install -e ".[coastlines]"
    python tests/scripts/world_map.py package/countries-50m.json

Natural Earth is in the public domain. The territories are those of a game: their borders are drawn so that
exactly those touch that the rules say, and mean nothing else. All places below are (longitude, latitude).
"""

import json
import sys
from collections import defaultdict
from itertools import accumulate, combinations
from math import hypot, log, pi, radians, sin, tan
from pathlib import Path

import numpy
import shapely
import tomli_w
from shapely import LineString, Point, Polygon, affinity, box, unary_union
from shapely.ops import linemerge, nearest_points, polygonize, polylabel

from riskctl.engine.box import loading
from riskctl.engine.game.game import Game
from riskctl.engine.views.board import board_of

TARGET = Path(__file__).parents[2] / "cli" / "pictures" / "world.toml"
HEADING = "# Made by tests/scripts/world_map.py. Change that script, not this file.\n"
CREDIT = "Made with Natural Earth (public domain), from the package world-atlas 2.0.2."

COUNTRIES = {
    "greenland": "Greenland",
    "central_america": "Mexico, Guatemala, Belize, Honduras, El Salvador, Nicaragua, Costa Rica, Panama",
    "venezuela": "Venezuela, Colombia, Guyana, Suriname",
    "peru": "Peru, Ecuador, Bolivia, Paraguay",
    "brazil": "Brazil",
    "argentina": "Argentina, Chile, Uruguay",
    "iceland": "Iceland",
    "great_britain": "United Kingdom, Ireland",
    "scandinavia": "Norway, Sweden, Finland",
    "northern_europe": "Germany, Poland, Netherlands, Belgium, Luxembourg, Denmark, Czechia, Slovakia",
    "western_europe": "Spain, Portugal, Andorra",
    "southern_europe": "Italy, Switzerland, Austria, Hungary, Slovenia, Croatia, Bosnia and Herz., Serbia, "
    "Montenegro, Kosovo, Albania, Macedonia, Greece, Bulgaria, Romania",
    "ukraine": "Ukraine, Belarus, Moldova, Lithuania, Latvia, Estonia, Georgia, Armenia, Azerbaijan",
    "north_africa": "Morocco, W. Sahara, Algeria, Tunisia, Mauritania, Mali, Niger, Chad, Senegal, Gambia, "
    "Guinea-Bissau, Guinea, Sierra Leone, Liberia, Côte d'Ivoire, Burkina Faso, Ghana, Togo, Benin, Nigeria",
    "egypt": "Egypt, Libya",
    "east_africa": "Sudan, S. Sudan, Eritrea, Djibouti, Ethiopia, Somalia, Somaliland, Kenya, Uganda, "
    "Tanzania",
    "congo": "Cameroon, Central African Rep., Eq. Guinea, Gabon, Congo, Dem. Rep. Congo, Rwanda, Burundi",
    "south_africa": "Angola, Zambia, Malawi, Mozambique, Zimbabwe, Namibia, Botswana, South Africa, Lesotho, "
    "eSwatini",
    "madagascar": "Madagascar",
    "middle_east": "Turkey, Syria, Lebanon, Israel, Palestine, Jordan, Iraq, Iran, Kuwait, Saudi Arabia, "
    "Qatar, United Arab Emirates, Oman, Yemen",
    "afghanistan": "Afghanistan, Turkmenistan, Uzbekistan, Tajikistan",
    "india": "India, Pakistan, Nepal, Bhutan, Bangladesh, Sri Lanka, Siachen Glacier",
    "siam": "Myanmar, Thailand, Laos, Cambodia, Vietnam",
    "mongolia": "North Korea, South Korea",
    "japan": "Japan",
    "indonesia": "Brunei",
    "new_guinea": "Papua New Guinea",
}


def west_of(*line):
    """All that lies west of a line, which runs from north to south."""
    return Polygon([(line[0][0], 90), *line, (line[-1][0], -90), (-200, -90), (-200, 90)])


def north_of(*line):
    """All that lies north of a line, which runs from west to east."""
    return Polygon([(-200, line[0][1]), *line, (200, line[-1][1]), (200, 90), (-200, 90)])


ALL = box(-200, -90, 200, 90)
# Countries that are shared out. Each territory takes its area from what those before it have left.
SHARED = {
    "United States of America, Canada": {
        "alaska": west_of((-138, 70), (-138, 63), (-132, 60), (-128, 57), (-131, 54)) & north_of((0, 53)),
        "northwest_territory": north_of((0, 60)) - box(-80, 55, -60, 62.7),
        "alberta": north_of((0, 49)) & west_of((-104, 60)),
        "western_united_states": west_of((-95, 49), (-95, 41), (-99, 37), (-102, 33), (-103, 29))
        - north_of((0, 49)),
        "eastern_united_states": box(-110, 24, -60, 50)
        - north_of((-95, 49), (-88, 48), (-83, 45.5), (-82, 42), (-75, 44.5), (-70, 45.5), (-67, 44.5))
        - box(-67, 40, -50, 50),
        "ontario": west_of((-80, 60), (-79.5, 51), (-79, 47), (-76, 44)),
        "quebec": box(-90, 40, -50, 70),
    },
    "Russia, Kazakhstan, Kyrgyzstan, Mongolia, China": {
        "northern_europe": box(19, 54, 23, 55.5),
        "ukraine": west_of((66, 69), (60, 65), (58, 60), (59, 55), (56, 52), (51, 50), (50, 46), (49.5, 42)),
        "afghanistan": Polygon(
            [(45, 54), (58, 53), (66, 52), (72, 50), (75, 46), (77, 41.5), (75, 38), (45, 38)]
        ),
        "ural": west_of((78, 73), (80, 67), (83, 62), (82, 57), (86, 52), (89, 47), (89, 44))
        & north_of((75, 41.5), (80, 43), (86, 46), (91, 45.5)),
        "china": ALL
        - north_of(
            (75, 41.5),
            (80, 43),
            (86, 46),
            (93, 45.5),
            (100, 42.5),
            (108, 41),
            (115, 42),
            (120, 39.5),
            (124, 37),
        ),
        "siberia": west_of(
            (113, 74), (109, 69), (107, 64), (101, 60), (98, 55), (99, 51), (98, 48), (98, 43)
        ),
        "yakutsk": north_of((105, 63), (114, 61.5), (122, 62), (131, 60), (140, 61))
        & west_of((158, 71), (156, 67), (147, 65), (140, 62), (135, 59)),
        "irkutsk": north_of((98, 51), (107, 50), (116, 50), (122, 52), (128, 50))
        & west_of((135, 61), (131, 57), (132, 53), (128, 49)),
        "mongolia": west_of((128, 51), (131, 48), (134, 47), (131, 44), (131, 42)),
        "kamchatka": ALL,
    },
    "France": {"western_europe": box(-6, 42, 8.3, 52), "venezuela": box(-56, 1, -50, 7)},
    "Malaysia, Indonesia": {
        "siam": Polygon([(99.5, 7), (105, 7), (105, 1.3), (103.3, 1.3), (100.3, 3.5)]),
        "new_guinea": box(130.8, -10, 142, 0),
        "indonesia": box(90, -9, 125.5, 8),
    },
    "Australia": {
        "western_australia": west_of((136, -12), (136, -25), (133, -26), (133, -33)),
        "eastern_australia": ALL,
    },
}
# Land that would hide a sea lane, or seem to make a border that the rules do not have.
LEFT_OUT = [
    box(-130, 74.3, -73.5, 90),  # The far north of Canada
    Polygon([(-75, 78.6), (-60, 82.4), (-60, 90), (-75, 90)]),
    box(-88, 61, -78.5, 65.8) - box(-90, 64.3, -86.8, 67),  # The islands of Hudson Bay
    box(-80, 61, -60, 68.6) - box(-80, 55, -69, 62.6),  # The south of Baffin Island
    box(5, 77.9, 190, 90) | box(130, 73.2, 160, 78),  # Arctic islands
    box(45, 70.3, 69, 78) - box(66, 68, 75, 73.6),  # Novaya Zemlya
    box(141.5, 45.7, 145, 55),  # Sakhalin
]
# Each island's scale, how far it moves (in the picture's units), and how much its coast is thickened.
ISLANDS = {
    "greenland": (0.68, (-22, 22), 0),
    "iceland": (1.45, (62, -20), 2),
    "great_britain": (1.02, (-42, -2), 1.5),
    "madagascar": (1.55, (32, 12), 2),
    "japan": (1.25, (44, 10), 3.5),
    "indonesia": (1.15, (4, 50), 2),
    "new_guinea": (1.3, (52, 26), 1.5),
    "western_australia": (1.1, (20, 84), 0),
}
# Necks of land that would be too thin to see.
THICKER = {"central_america": box(-88, 5, -75, 13), "siam": box(97, 5, 102, 13)}
MOVES_WITH = {"eastern_australia": "western_australia"}
# Where a lens makes the picture larger: its centre, its reach in degrees, and its power.
LENSES = [((10, 48), 20, 0.8), ((-92, 17), 14, 0.35), ((102, 15), 14, 0.3)]
# Where each lane leaves one coast and reaches the other, and how much it bends.
LANES = {
    ("alaska", "kamchatka"): ((-165, 65), (188, 66), 0),
    ("greenland", "northwest_territory"): ((-55, 73), (-70, 70), 0.15),
    ("greenland", "ontario"): ((-52, 66), (-86, 55.5), 0.36),
    ("greenland", "quebec"): ((-48, 61), (-60, 55), -0.15),
    ("greenland", "iceland"): ((-30, 68.5), (-22, 65.5), -0.15),
    ("iceland", "scandinavia"): ((-14, 65), (10, 63.5), -0.15),
    ("great_britain", "iceland"): ((-6, 58), (-18, 63.5), -0.15),
    ("great_britain", "scandinavia"): ((-2, 57.5), (5.5, 60), -0.15),
    ("great_britain", "northern_europe"): ((0, 53.5), (6, 53.2), -0.15),
    ("great_britain", "western_europe"): ((-4, 50.5), (-4, 48.3), 0.2),
    ("northern_europe", "scandinavia"): ((17, 54.6), (15, 56.3), 0.15),
    ("north_africa", "western_europe"): ((4, 36.8), (0, 39.5), 0.2),
    ("north_africa", "southern_europe"): ((9, 37), (12, 42), -0.15),
    ("egypt", "southern_europe"): ((22, 32.7), (22, 37), 0.15),
    ("brazil", "north_africa"): ((-36, -5.5), (-14, 10), -0.15),
    ("east_africa", "middle_east"): ((50, 10.5), (54, 17), 0.3),
    ("east_africa", "madagascar"): ((39, -8), (48, -14), -0.15),
    ("madagascar", "south_africa"): ((44, -23), (35, -23), -0.15),
    ("japan", "kamchatka"): ((142, 44.5), (140, 49), 0.15),
    ("japan", "mongolia"): ((134, 35.5), (129, 37), 0.15),
    ("indonesia", "siam"): ((112, 3), (107, 10.5), 0.15),
    ("indonesia", "new_guinea"): ((124.5, 1), (132, -1), -0.15),
    ("indonesia", "western_australia"): ((113, -8), (117, -21), 0.15),
    ("new_guinea", "western_australia"): ((136, -4.5), (131, -12), 0.15),
    ("eastern_australia", "new_guinea"): ((146, -18), (148, -10), 0.15),
}
# Labels that read better a little way from the middle of their land, in the picture's units.
NUDGES = {
    "northwest_territory": (50, 0),
    "alberta": (-14, 0),
    "ontario": (22, 14),
    "quebec": (10, 0),
    "western_united_states": (-14, -4),
    "eastern_united_states": (14, -6),
    "central_america": (8, 16),
    "peru": (-4, 2),
    "brazil": (12, -16),
    "argentina": (-6, 10),
    "great_britain": (0, -6),
    "scandinavia": (8, -14),
    "northern_europe": (8, -10),
    "western_europe": (-6, 12),
    "southern_europe": (0, -2),
    "middle_east": (8, 6),
    "egypt": (-22, -4),
    "east_africa": (22, 14),
    "congo": (-6, -4),
    "western_australia": (-12, -8),
    "eastern_australia": (8, -8),
}
# Where each continent's name stands, in the sea.
CAPTIONS = {
    "north_america": (-142, 36),
    "south_america": (-97, -18),
    "europe": (3, 75),
    "africa": (-8, -12),
    "asia": (142, 20),
    "oceania": (94, -24),
}

SCALE = 5.2  # The picture's units in a degree.
NARROWER_ATLANTIC = 30
TALLER = 1.13
CHANNEL = 7  # Half of the least water between two territories that do not touch.
SMALLEST_ISLAND = 170
MARGIN = 46


def read_countries(path):
    topology = json.loads(Path(path).read_text(encoding="utf-8"))
    (wide, high), (left, bottom) = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [
        [
            (x * wide + left, y * high + bottom)
            for x, y in accumulate(arc, lambda at, step: (at[0] + step[0], at[1] + step[1]))
        ]
        for arc in topology["arcs"]
    ]

    def polygon(indices):
        points = [point for index in indices for point in (arcs[index] if index >= 0 else arcs[~index][::-1])]
        # Siberia reaches past 180 degrees, and must stay in one piece.
        is_east = any(x > 170 or x < -177 for x, _ in points)
        return Polygon([(x % 360 if is_east else x, y) for x, y in points]).buffer(0)

    countries = {}
    for each in topology["objects"]["countries"]["geometries"]:
        parts = [each["arcs"]] if each["type"] == "Polygon" else each["arcs"]
        countries[each["properties"]["name"]] = unary_union([polygon(rings[0]) for rings in parts])
    return countries


def moved(shape, move):
    return shapely.transform(shape, lambda points: numpy.array([move(x, y) for x, y in points]))


def winding(area):
    """The same area with edges that wind a little, as a border along a river does."""

    def move(x, y):
        return (
            x + 0.45 * sin(y * 1.1 + x * 0.2) + 0.2 * sin(y * 2.9),
            y + 0.22 * sin(x * 0.55 + y * 0.3) + 0.1 * sin(x * 1.6),
        )

    return moved(area.segmentize(0.4), move).buffer(0)


def territories_of(countries):
    def land(names):
        return unary_union([countries[name] for name in names.split(", ")])

    parts = defaultdict(list, {id: [land(names)] for id, names in COUNTRIES.items()})
    for names, areas in SHARED.items():
        rest = land(names) - unary_union(LEFT_OUT)
        for id, area in areas.items():
            parts[id].append(rest & winding(area))
            rest -= winding(area)
    parts["scandinavia"] = [parts["scandinavia"][0] & box(0, 50, 35, 72)]
    return {id: unary_union(each) for id, each in parts.items()}


def cylindrical(longitude, latitude):
    """Like Miller's projection, with a little less stretch near the poles."""
    return longitude, -180 / pi * 1.4 * log(tan(pi / 4 + radians(latitude) / 2.8))


def projected(longitude, latitude):
    x, y = start = cylindrical(longitude, latitude)
    for centre, reach, power in LENSES:
        across, down = (a - b for a, b in zip(start, cylindrical(*centre), strict=True))
        push = power / (1 + (hypot(across, down) / reach) ** 2) ** 0.7
        x, y = x + across * push, y + down * push
    return x * SCALE, y * SCALE * TALLER


def placers(territories, board):
    """For each territory, the function that takes a shape on the globe to the picture."""

    def placer(id):
        island = MOVES_WITH.get(id, id)
        scale, (right, down), _ = ISLANDS.get(island, (1, (0, 0), 0))
        centre = moved(territories[island], projected).centroid
        if board.places[id].group.id in ("north_america", "south_america"):
            right += NARROWER_ATLANTIC
        return lambda shape: affinity.translate(
            affinity.scale(moved(shape, projected), scale, scale, origin=centre), right, down
        )

    return {id: placer(id) for id in territories}


def pieces(shape):
    return [each for each in shapely.get_parts(shape) if isinstance(each, Polygon)]


def without_specks(shape):
    return unary_union([each for each in pieces(shape) if each.area > SMALLEST_ISLAND / 2])


def smoothed(shape):
    """Without narrow bays, thin capes, small lakes and small islands."""
    rounded = shape.buffer(1.6).buffer(-2.6).buffer(1.6)
    return unary_union(
        [
            Polygon(each.exterior, [hole for hole in each.interiors if Polygon(hole).area > 900])
            for each in pieces(rounded)
            if each.area > SMALLEST_ISLAND
        ]
    )


def with_channels(shapes, touching):
    """Takes land away wherever two territories that must not touch come close."""
    parted = dict(shapes)
    for one, other in combinations(shapes, 2):
        if (one, other) not in touching and shapes[one].distance(shapes[other]) < 2 * CHANNEL:
            gap = shapes[one].distance(shapes[other])
            parted[one] -= shapes[other].buffer(CHANNEL + gap / 2)
            parted[other] -= shapes[one].buffer(CHANNEL + gap / 2)
    return parted


def simplified(shapes):
    """Smooths the coasts and drops points, so that neighbours still share the very same border."""
    land = smoothed(unary_union(list(shapes.values())))
    free, grown = land, {}
    for id, shape in shapes.items():
        others = [each for other, each in shapes.items() if other != id and each.distance(shape) < 8]
        grown[id] = (shape.buffer(5) - unary_union(others)) & free
        free -= grown[id]
    lines = unary_union([part.boundary for each in grown.values() for part in pieces(each)], grid_size=0.1)
    faces = defaultdict(list)
    for face in polygonize(lines):
        if land.contains(inside := face.representative_point()):
            faces[min(grown, key=lambda id: grown[id].distance(inside))].append(face)
    whole = {
        id: unary_union([part for part in pieces(unary_union(faces[id])) if part.area > SMALLEST_ISLAND])
        for id in shapes
    }
    return dict(zip(whole, shapely.coverage_simplify(list(whole.values()), 2.4), strict=True))


def port(shape, near):
    """The point just inside the coast that is nearest to `near`."""
    return nearest_points(shape.buffer(-4).boundary, near)[0]


def main(source):
    board = board_of(Game(loading.pack(packets=["none"])))
    borders = {(id, other) for id, place in board.places.items() for other in place.neighbours}
    touching = {pair for pair in borders if tuple(sorted(pair)) not in LANES}
    territories = territories_of(read_countries(source))
    place = placers(territories, board)
    shapes = {id: without_specks(place[id](territories[id])) for id in board.places}
    shapes |= {id: shapes[id].buffer(thicker) for id, (_, _, thicker) in ISLANDS.items()}
    for id, area in THICKER.items():
        others = unary_union([each for other, each in shapes.items() if other != id])
        shapes[id] |= (shapes[id] & place[id](area)).buffer(4) - others
    shapes = simplified(with_channels(shapes, touching))
    left, top, right, bottom = unary_union(list(shapes.values())).bounds

    def written(points):
        rounded = [f"{x - left + MARGIN:.0f},{y - top + MARGIN:.0f}" for x, y in points]
        return " ".join(
            each for index, each in enumerate(rounded) if index == 0 or each != rounded[index - 1]
        )

    def label(id):
        middle = polylabel(max(pieces(shapes[id]), key=lambda part: part.area), 0.5)
        return affinity.translate(middle, *NUDGES.get(id, (0, 0)))

    def frontier(one, other):
        shared = shapely.get_parts(shapes[one].boundary & shapes[other].boundary)
        lines = [each for each in shared if isinstance(each, LineString)]
        assert lines, f"{one} and {other} do not touch"
        return [written(line.coords) for line in shapely.get_parts(linemerge(lines))]

    def lane(pair, start, end, bend):
        ports = [port(shapes[id], place[id](Point(at))) for id, at in zip(pair, (start, end), strict=True)]
        return {"ports": written(each.coords[0] for each in ports), "bend": bend}

    world = {
        "credit": CREDIT,
        "size": [round(right - left + 2 * MARGIN), round(bottom - top + 2 * MARGIN)],
        "places": {
            id: {
                "position": board.places[id].position,
                "label": written(label(id).coords),
                "coasts": [written(part.exterior.coords[:-1]) for part in pieces(shape)],
            }
            for id, shape in shapes.items()
        },
        "frontiers": {
            f"{one} {other}": frontier(one, other) for one, other in sorted(touching) if one < other
        },
        "lanes": {" ".join(pair): lane(pair, *route) for pair, route in LANES.items()},
        "captions": {id: written([projected(*at)]) for id, at in CAPTIONS.items()},
    }
    TARGET.write_text(HEADING + tomli_w.dumps(world), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
