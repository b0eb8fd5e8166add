"""Community maps: both formats, what real files hold, what broken ones are told, and playing on them."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskctl.dsl import maps
from riskctl.dsl.sources import SHIPPED
from riskctl.dsl.support.errors import InputError, Source
from riskctl.dsl.support.text import decode
from riskctl.engine.box import loading
from riskctl.engine.game.game import Game
from riskctl.engine.views.board import board_of
from support import new_game, one_file, play_out, riskctl, transcript, write

DOMINATION = """\
; Two shores
name Strait

[files]
pic strait.png

[continents]
North_Shore 2 #ff0000
Süd 1 yellow

[countries]
1 Old_Harbour 1 10 10
2 Mill 1 60 10
3 Ferry 1 35 50
7 King's_Rest 2 35 110
8 Cape 2 80 130

[borders]
1 2 3
2 1 3
3 1 2 7
7 3 8
8 7 1
"""
CONQUEST = """\
[Map]
author=Nobody
wrap=no

[Continents]
North Shore=2
Süd=1

[Territories]
Old Harbour,10,10,North Shore,Mill,Ferry
Mill,60,10,North Shore,Old Harbour,Ferry
Ferry,35,50,North Shore,Old Harbour,Mill,King's Rest

King's Rest,35,110,Süd,Ferry,Cape
Cape,80,130,Süd,King's Rest,Old Harbour
"""
STRAIT = {
    "Old Harbour": ("North Shore", 2, (10, 10), {"Mill", "Ferry"}),
    "Mill": ("North Shore", 2, (60, 10), {"Old Harbour", "Ferry"}),
    "Ferry": ("North Shore", 2, (35, 50), {"Old Harbour", "Mill", "King's Rest"}),
    "King's Rest": ("Süd", 1, (35, 110), {"Ferry", "Cape"}),
    "Cape": ("Süd", 1, (80, 130), {"King's Rest", "Old Harbour"}),
}


def read(text):
    return maps.read_map(Source("test.map", text))


def contents(box):
    places = board_of(Game(box)).places
    return {
        each.name: (
            each.group.name,
            each.group.worth,
            each.position,
            {places[id].name for id in each.neighbours},
        )
        for each in places.values()
    }


def ring(names, continents=("Mainland",)):
    """A Conquest map on which each territory borders the next."""
    rows = [
        f"{name},{index * 30},{index % 2 * 30},{continents[index % len(continents)]},"
        f"{names[index - 1]},{names[(index + 1) % len(names)]}"
        for index, name in enumerate(names)
    ]
    return "\n".join(["[Continents]", *(f"{each}=2" for each in continents), "[Territories]", *rows])


def boxed(folder, text, packets=("none",), notices=None):
    return loading.pack(packets=packets, map=str(write(folder / "test.map", text)), notices=notices)


@pytest.mark.parametrize(
    "data",
    [
        DOMINATION.encode(),
        DOMINATION.replace("\n", "\r\n").encode("latin-1"),
        DOMINATION.replace(" 1", "\t 1").replace("[c", "[C").encode("utf-16"),
        DOMINATION.replace("Old_H", "Old H").replace("North_S", "North S").replace(" yellow", "").encode(),
        DOMINATION.replace("3 1 2 7", "3 1 2 2 3 ; a ferry\n3 7").encode(),
        CONQUEST.encode("utf-8-sig"),
        CONQUEST.replace(",", " , ").replace("=", " = ").replace("\n", " \r").encode("latin-1"),
        CONQUEST.replace(",Mill,", ",MILL,")
        .replace(",Süd,", ",sud,")
        .replace(",Cape", ",cape,Cape,")
        .encode(),
        CONQUEST.replace("\n", ",,\n").replace(",60,", ",60.0,").encode(),
    ],
    ids=range(9),
)
def test_a_map_is_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "download.txt").write_bytes(data)
    assert contents(loading.pack(packets=["none"], map="download.txt", folder=tmp_path)) == STRAIT


def test_info_counts_directed_pairs_and_names_the_one_way_borders(tmp_path):
    path = write(tmp_path / "strait.map", CONQUEST)
    assert json.loads(riskctl("map", "info", path, "--json").out) == {
        "territories": 5,
        "continents": 2,
        "borders": 11,
        "one_way": [["Cape", "Old Harbour"]],
    }
    assert "Cape -> Old Harbour" in riskctl("map", "info", path).out


def test_an_imported_map_is_the_same_map_and_edits_are_not_overwritten(tmp_path):
    path, rules = write(tmp_path / "strait.map", DOMINATION), tmp_path / "strait.rules"
    assert riskctl("map", "import", path, "-o", rules).status == 0
    assert contents(loading.pack(packets=["none"], map=str(rules))) == STRAIT
    assert riskctl("map", "import", path).out == rules.read_text(encoding="utf-8")
    rules.write_text("# edited")
    assert riskctl("map", "import", path, "-o", rules).status == 2
    assert rules.read_text() == "# edited"


def test_a_one_way_border_is_attacked_one_way(tmp_path):
    write(tmp_path / "strait.map", CONQUEST)
    lines = """
        map strait.map
        players alice bob
        given territory owner=bob armies=3
        given "King's Rest" cape owner=alice
        start attack alice
        attack cape "old harbour" 1
        end
        place old_harbour 3
        refuse attack old_harbour cape
        """
    assert transcript(lines, folder=tmp_path).phase == "attack"


@pytest.mark.slow
def test_names_that_are_numbers_can_be_typed(tmp_path):
    write(tmp_path / "test.map", ring(["1", "2", "3", "4"]))
    game = transcript(
        "map test.map\nplayers alice bob\nclaim 3\nclaim 1\nclaim 2\nclaim 4\nplace 2 1", folder=tmp_path
    )
    assert [place.strength for place in board_of(game).places.values()] == [1, 2, 1, 1]


def test_repeated_names_are_told_apart_by_their_continents(tmp_path):
    text = DOMINATION.replace("Mill", "Port").replace("Ferry", "port").replace("Cape", "Port")
    names = ["Old Harbour", "North Shore Port", "North Shore port 2", "King's Rest", "Süd Port"]
    assert list(contents(boxed(tmp_path, text))) == names


def test_a_repeated_name_as_a_neighbour_means_the_one_that_answers():
    atlas = read(CONQUEST.replace("Mill", "Port").replace("Cape", "Port").replace("Rest,Old Harbour", "Rest"))
    harbour, north, ferry, rest, south = atlas.territories
    assert [set(harbour.neighbours), set(rest.neighbours)] == [{north, ferry}, {ferry, south}]
    assert "is on line 11 too" in atlas.warnings[0].message


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["legacy", "classic"])
def test_places_may_be_named_after_any_word_of_the_rules(tmp_path, rules):
    files = [*SHIPPED.glob("[cl]*/**/*.rules"), SHIPPED.parent / "dsl" / "prelude.rules"]
    code = " ".join(re.sub('".*"|#.*', "", each.read_text(encoding="utf-8")) for each in files)
    words = sorted(set(re.findall("[a-z][a-z0-9_]*", code)) - {"alice", "bob"})
    path = write(tmp_path / "words.map", ring(words, ("none", "player", "attack", "continent", "red")))
    box = loading.pack(rules, map=str(path))
    assert [name.lower().replace(" ", "_") for name in contents(box)] == words
    assert len(box.packets) == len(loading.own_packets(box.rules)) - (rules == "legacy")
    assert play_out(new_game(box), moves=20).phase == "claim"


AWKWARD = [
    *(
        "<script>",
        "[bold]",
        "{0}",
        'The "Rock"',
        "a\\b",
        "No #1",
        "St. Mary's",
        "St Marys",
        "R&D",
        "???",
        "-",
    ),
    *(
        "1st",
        "Territory 2",
        "2",
        "none",
        "player",
        "İzmir",
        "Straße",
        "تهران",
        "東京",
        "दिल्ली",
        "Mainland",
        "😀",
    ),
]


def test_awkward_names_stay_as_written_and_a_game_on_them_replays(tmp_path):
    box = boxed(tmp_path, ring(AWKWARD))
    assert list(contents(box)) == [name.replace("-", "- 1") if name == "-" else name for name in AWKWARD]
    game = play_out(new_game(box, 3, round_limit=3))
    lines = [*loading.box_lines(box, tmp_path), *game.record.seating.lines(), *game.record.lines()]
    assert game.is_over
    assert board_of(transcript(*lines, folder=tmp_path)) == board_of(game)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (DOMINATION.replace("2 1 3", "2 1 2 3"), "20: `Mill` borders itself."),
        (CONQUEST.replace("Süd=1", "Süd=1\nAtlantis=9"), "8: `Atlantis` has no territories"),
        (
            DOMINATION.replace("3 1 2 7", "3 1 2"),
            "15: No chain of borders leads from `Old Harbour` to `King's",
        ),
    ],
    ids=["self", "empty", "island"],
)
def test_oddities_are_mentioned_and_bots_still_finish(tmp_path, text, warning):
    notices = []
    box = boxed(tmp_path, text, notices=notices)
    assert [f"{each.span.line}: {each.message}"[: len(warning)] for each in notices] == [warning]
    assert play_out(new_game(box, 2, round_limit=20)).is_over


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no [countries] or [Territories] section"),
        (DOMINATION.replace("[continents]", "[continent]"), 1, "no [continents] section"),
        (DOMINATION.replace("Süd 1", "Süd one"), 9, "bonus is a whole number, not `one`"),
        (DOMINATION.replace("2 Mill 1", "2 Mill 3"), 13, "no continent 3"),
        (DOMINATION.replace("2 Mill 1", "2 Mill 0"), 13, "no continent 0"),
        (DOMINATION.replace("2 Mill", "1 Mill"), 13, "id 1 is already used on line 12"),
        (DOMINATION.replace("1 60 10", "1 60"), 13, "lacks a field"),
        (DOMINATION.replace("1 60 10", "1 60 " + "9" * 5000), 13, "at most 1,000,000,000"),
        (DOMINATION.replace("7 3 8", "7 3 9"), 22, "no country with the id 9"),
        (DOMINATION.partition("[borders]")[0], 16, "no [borders] section"),
        (CONQUEST.replace("Süd=1", "Süd"), 7, "no bonus"),
        (CONQUEST.replace("Süd=1", "Süd=1\nSüd=2"), 15, "Two continents are called `Süd`"),
        (CONQUEST.replace("10,North Shore,Old", "10,Nowhere,Old"), 11, "no continent `Nowhere`"),
        (CONQUEST.replace("Süd,Ferry", "Süd,Fery"), 14, "no territory `Fery`. Did you mean `Ferry`?"),
        (CONQUEST.replace("Mill,60", "Mill,far"), 11, "coordinate is a whole number, not `far`"),
        (CONQUEST + "Reef,1", 16, "lacks a field"),
        (CONQUEST.replace("Cape,80", "Ca\x1b[2Jpe,80"), 15, "control character"),
        (ring([f"t{number}" for number in range(5001)]), 5004, "at most 5,000 territories"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_broken_map_gets_its_line_and_cause(text, line, cause):
    with pytest.raises(InputError) as failure:
        read(text)
    problem = failure.value.problems[0]
    assert problem.span.line == line
    assert cause in " ".join([problem.message, *problem.notes])


@pytest.mark.slow
def test_packets_for_another_map_are_left_out_by_name_alone(tmp_path):
    packets = {
        "andes": 'packet andes "A"\n  opens on capture if to == peru\n',
        "sequel": 'packet sequel "B"\n  needs andes\n  opens at once\n',
        "local": 'packet local "C"\n  opens at once\ngiven cape: star = true\n',
    }
    words = [str(write(tmp_path / f"{name}.rules", text)) for name, text in packets.items()]
    notices = []
    box = boxed(tmp_path, CONQUEST, words, notices)
    assert list(box.packets) == ["local"]
    assert [re.findall("`(.*?)`", each.message) for each in notices] == [["andes"], ["sequel"]]
    assert not any(each.span or each.notes for each in notices)


@pytest.mark.slow
def test_a_broken_packet_is_not_mistaken_for_one_that_does_not_fit(tmp_path):
    packet = write(tmp_path / "slip.rules", 'packet slip "S"\n  opens at once\non incom\n  add 1\n')
    with pytest.raises(InputError, match="no rule `incom`"):
        boxed(tmp_path, CONQUEST, [str(packet)])


@pytest.mark.slow
def test_a_run_tells_which_packets_are_left_out(tmp_path):
    write(tmp_path / "strait.map", CONQUEST)
    status, _, err = riskctl(
        "run", write(tmp_path / "a.game", "map strait.map\nplayers alice bob\nclaim mill")
    )
    assert (status, err.count("is left out")) == (0, 2)
    assert "madagascar" not in err.lower()


def test_rules_without_a_map_line_refuse_a_map(tmp_path):
    with pytest.raises(InputError, match="no `map` line"):
        loading.pack("tic_tac_toe", map=str(write(tmp_path / "strait.map", CONQUEST)))


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 3, 5, 11, 18, 60, 255])
def test_every_mission_can_be_met(tmp_path, size):
    text = ring([f"t{number}" for number in range(size)], ("East", "West"))
    game = new_game(boxed(tmp_path, text.replace("West=2", "West=2\nSunken=1")), 2)
    stars = sum(game.world.get(each, "star") for each in game.world.every("territory"))
    most = {"warpath": size - 1, "three_fronts": 2, "empire": size, "stargazer": stars, "two_crowns": 2}
    for mission in game.world.every("mission"):
        quota = game.value("quota", mission)
        assert 1 <= quota <= most[mission.id], mission
        assert f" {quota} " in game.world.get(mission, "task")


_PIECES = [*'\n\n,= _-;[]#{}"\\0123é', "[borders]", "[Territories]", "Mill", "none", "-1", "1e9", "\x00", "۲"]


@st.composite
def damaged(draw):
    text = draw(st.sampled_from([DOMINATION, CONQUEST]))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        patch = draw(st.sampled_from(_PIECES) | st.text(max_size=3))
        text = text[:start] + patch + text[start + draw(st.integers(0, 6)) :]
    return text.encode(errors="replace")


@pytest.mark.slow
@settings(max_examples=300)
@given(damaged() | st.binary(max_size=200))
def test_any_bytes_give_a_diagnostic_or_rule_text_that_parses(data):
    try:
        atlas = read(decode(data))
    except InputError as failure:
        problems = failure.problems
    else:
        problems = one_file("a.rules", maps.as_rules(atlas, "a.map")).module().problems
        assert not problems
    assert all(problem.span for problem in problems)


@pytest.mark.slow
@settings(max_examples=12)
@given(
    st.lists(
        st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=4), min_size=5, max_size=5
    )
)
def test_any_names_give_a_map_with_all_its_places_and_borders(names):
    text = DOMINATION
    for old, new in zip(("Old_Harbour", "Mill", "Ferry", "King's_Rest", "Süd"), names, strict=True):
        text = text.replace(old, new.replace(";", ":"))
    atlas = read(decode(text.encode()))
    bundle = one_file("a.rules", loading.converted(atlas, "a.map"))
    found = contents(loading.fill(loading.find_rules("legacy"), [], bundle))
    assert list(found) == [each.name for each in atlas.territories]
    assert sum(len(each[3]) for each in found.values()) == 11


def test_of_two_namesakes_that_both_answer_the_nearer_is_meant():
    rows = "Port,90,0,Land,Mill\nPort,20,0,Land,Mill\nMill,0,0,Land,Port"
    _, near, mill = read(f"[Continents]\nLand=1\n[Territories]\n{rows}").territories
    assert list(mill.neighbours) == [near]


@pytest.mark.parametrize(
    "text",
    [
        "[Continents]\nZone 51=3\n[Territories]\nAsh,Zone 51,Elm\nElm,1.6,-2,Zone 51,Ash",
        "[continents]\nZone 51 3 red\n[countries]\n1 Ash 1\n2 Elm 1 1.6 -2\n[borders]\n1 2\n2 1",
    ],
    ids=["conquest", "domination"],
)
def test_a_position_is_rounded_or_left_out_and_a_name_may_end_in_a_number(text):
    ash, elm = read(text).territories
    assert (ash.position, elm.position, ash.continent.name, ash.continent.bonus) == (
        None,
        (2, -2),
        "Zone 51",
        3,
    )


def test_a_place_with_no_way_back_is_mentioned():
    (warning,) = read(DOMINATION.replace("8 7 1", "8")).warnings
    assert warning.message == "No chain of borders leads from `Cape` to `Old Harbour`."


def test_as_rules_a_border_is_written_once_and_a_taken_word_is_no_id():
    lines = [" ".join(line.split()) for line in maps.as_rules(read(CONQUEST), "a.map", ["mill"]).splitlines()]
    assert 'mill_territory: at = [60, 10], name = "Mill"' in lines
    assert [line for line in lines[lines.index("borders") :] if ":" in line or "->" in line] == [
        "old_harbour: mill_territory, ferry",
        "mill_territory: ferry",
        "ferry: kings_rest",
        "kings_rest: cape",
        "cape -> old_harbour",
    ]
