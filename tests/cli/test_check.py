"""`riskctl check` and `riskctl new` as an author uses them. Each diagnostic is in `test_diagnostics`."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pairs
from riskctl.dsl.packets import packets_in
from riskctl.dsl.sources import Bundle
from riskctl.dsl.support.errors import Source, Span
from riskctl.dsl.syntax.recovery import recover
from riskctl.engine.box import loading
from riskctl.engine.box.box import Box
from riskctl.engine.checking.checks import Check
from riskctl.engine.checking.conditions import can_hold
from riskctl.engine.checking.packet_links import choices_in, smallest_box
from riskctl.engine.game.formulas import evaluate, read_formula
from support import AT_THE_BORDER, ROOT, one_file, riskctl, transcript, write

QUICK = ("--games", 0)
ONE_GAME = f"players alice bob\n{AT_THE_BORDER}\nresign\npass\n"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def packet(name, body, opens="opens at once", sentence=""):
    return write(Path(f"{name}.rules"), f"{sentence}packet {name}\n  {opens}\n{body}\n")


@pytest.mark.slow
def test_a_new_packet_is_clean_and_its_transcript_holds():
    status, out, _ = riskctl("new", "packets/Toll Roads")
    assert status == 0
    assert "riskctl check packets/toll_roads.rules" in out
    assert riskctl("run", "packets") == (0, "1 passed, 0 failed\n", "")
    status, out, err = riskctl("check", "packets", "--games", 2)
    assert (status, err) == (0, "")
    assert re.fullmatch(r"1 packet, \d random games: no problems\n", out)


@pytest.mark.slow
def test_the_lines_that_a_new_packet_suggests_are_sound():
    riskctl("new", "tolls")
    text, found = re.subn(
        r"(?m)^# (?=replace|repeal|on )", "", Path("tolls.rules").read_text(encoding="utf-8")
    )
    write(Path("tolls.rules"), text)
    assert found == 4
    assert riskctl("check", "tolls", *QUICK) == (0, "1 packet: no problems\n", "")


@pytest.mark.parametrize("name", ["mine", "none", "9 lives", 'a"b', "", "missiles"])
def test_new_refuses_a_name_that_will_not_do_and_writes_nothing(name):
    write(Path("mine.game"), "# Mine.")
    assert riskctl("new", name).status == 2
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [("mine.game", "# Mine.")]


def test_a_problem_has_its_place_a_caret_and_a_suggestion():
    packet("typo", "on capture: atacker.points += 1")
    status, out, err = riskctl("check", "typo.rules")
    assert (status, out) == (2, "1 packet: 1 error\n")
    assert err.splitlines()[:4] == [
        "typo.rules:3:13: Nothing is called `atacker` here.",
        "    on capture: atacker.points += 1",
        "                ^^^^^^^",
        "  Did you mean `attacker`?",
    ]


def test_json_for_editors_and_a_warning_does_not_fail():
    packet("idle", "setting toll = 2")
    status, out, err = riskctl("check", "idle.rules", "--json", *QUICK)
    (problem,) = json.loads(out).pop("problems")
    assert (status, err) == (0, "")
    assert json.loads(out) == {"errors": 0, "warnings": 1, "games": 0, "problems": [problem]}
    assert problem | {"notes": []} == {
        "file": "idle.rules",
        "line": 3,
        "column": 9,
        "end_column": 13,
        "severity": "warning",
        "message": "No rule uses `toll`.",
        "notes": [],
        "transcript": None,
    }


def test_a_path_that_is_wrong_hides_no_other():
    packet("good", "on income: add 1")
    packet("twin", "on income: add 1").write_text("packet good\n  opens at once\n")
    status, out, err = riskctl("check", "god.rules", "good.rules", "twin.rules", "test.game", *QUICK)
    assert (status, out) == (2, "1 packet: 3 errors\n")
    assert "Did you mean `good.rules`?" in err
    assert "There is already a packet `good` in the box." in err
    assert "Play it with `riskctl run test.game`." in err


def test_a_rule_set_is_checked_with_its_parts_and_its_own_packets():
    write(Path("mine/main.rules"), 'use "riskctl:/examples/tic_tac_toe/main.rules"\nuse "part.rules"\n')
    write(Path("mine/part.rules"), "on mark: say 'Hm.'\non mark: spot.ownr = none\n")
    write(Path("mine/packets/one.rules"), "packet one\n  opens on mark\non mark: require spot != b4\n")
    for path in ("mine", "mine/main.rules", "mine/part.rules"):
        places = re.findall(r"(?m)^mine/(\S+):\d+: ", riskctl("check", path).err)
        assert places == ["part.rules:1", "part.rules:2"]
    write(Path("mine/part.rules"), "")
    assert "one.rules:3:26: Nothing is called `b4` here." in riskctl("check", "mine/packets/one.rules").err


def test_a_packet_for_another_rule_set_and_a_map():
    packet("centre", 'on mark: require spot != b2 or round > 1 else "Not yet."')
    assert riskctl("check", "centre", "--rules", "tic_tac_toe").status == 0
    assert riskctl("check", "centre", *QUICK).status == 2
    write(Path("isles.rules"), "territory north, south, east\nborders\n  north: south, west\n")
    assert "There is no territory `west`." in riskctl("check", "isles.rules").err


@pytest.mark.slow
def test_a_failure_is_saved_as_a_transcript_but_never_over_a_file_of_the_author():
    packet("hunger", "on turn_start: for t in held(current): t.armies -= 1")
    write(Path("hunger.failure.game"), "# Mine.")
    for _ in range(2):
        status, _, err = riskctl("check", "hunger", "--games", 1)
        assert status == 2
        assert "To see it again: riskctl run hunger.failure2.game" in err
    assert Path("hunger.failure.game").read_text() == "# Mine."
    assert "has an owner but no army" in riskctl("run", "hunger.failure2.game").err


@pytest.mark.slow
def test_a_failure_is_blamed_on_the_packet_that_has_it():
    packet("good", "on income: add 1")
    packet("bad", "on turn_start: current.reserve += 1 / current.wins")
    problems = json.loads(riskctl("check", "good", "bad", "--games", 8, "--json").out)["problems"]
    assert [(each["file"], each["line"]) for each in problems] == [("bad.rules", 3)]
    assert problems[0]["transcript"].startswith("packets ./bad.rules\n")


@pytest.mark.slow
def test_no_failure_is_made_up_by_opening_a_packet_without_its_condition():
    packet("revenge", "on opening: by.points += 1", "opens on elimination if by != none", '"It scores."\n')
    status, _, err = riskctl("check", "revenge", "--games", 4)
    assert (status, err) == (0, "")


SIBLINGS = """
packet b
  opens on elimination
on income: add 1
"""


@pytest.mark.slow
@pytest.mark.parametrize("line", ["repeal packet b", "on income: add 1 if b.opened"])
def test_a_packet_may_name_its_sibling(line):
    packet("a", line + SIBLINGS, "opens on capture")
    status, _, err = riskctl("check", "a.rules", "--games", 1)
    assert (status, err) == (0, "")


@pytest.mark.slow
def test_a_transcript_shows_its_failure_although_a_sibling_would_hide_it():
    cure = "packet cure\n  opens at once\non turn_start first: stop"
    packet("ill", f"on turn_start: current.reserve += 1 / current.wins\n{cure}")
    assert "riskctl run ill.failure.game" in riskctl("check", "ill.rules", "--games", 1).err
    assert "divides by zero" in riskctl("run", "ill.failure.game").err


@pytest.mark.slow
def test_no_transcript_is_offered_that_would_fail_in_another_way():
    packet(
        "ill",
        "on turn_start: current.reserve += 1 / current.wins\npacket odd\n  opens on capture\non nap: stop",
    )
    problems = json.loads(riskctl("check", "ill.rules", "--games", 1, "--json").out)["problems"]
    assert [(each["line"], each["transcript"]) for each in problems] == [(6, None), (3, None)]


def test_a_packet_that_a_rule_opens_is_blamed_for_its_own_failure():
    packet("first", "on mark: open(second)\npacket second\non mark: round += 1 / 0")
    found = json.loads(riskctl("check", "first", "--rules", "tic_tac_toe", "--games", 1, "--json").out)
    assert [(each["line"], each["severity"]) for each in found["problems"]] == [(5, "error")]


@pytest.mark.slow
def test_land_that_a_rule_cuts_off_is_found_in_play():
    packet("moat", "on opening: for t in territory: t.neighbours -= japan", "opens on capture")
    status, _, err = riskctl("check", "moat.rules", "--games", 2)
    assert (status, err.count("No border leads to `japan`")) == (0, 1)


@pytest.mark.slow
def test_retiring_a_packet_warns_of_land_that_only_its_borders_reached():
    packet("isle", "territory mu: continent = europe\nborders\n  mu: japan, peru")
    closed = "correct kamchatka neighbours=[alaska]\ncorrect mongolia neighbours=[china]"
    game = f"players alice bob\npackets ./isle.rules\n{closed}\ncampaign retire isle\n"
    status, _, err = riskctl("run", "-", stdin=game)
    assert (status, err.count("No border leads to `japan` from")) == (0, 1)
    assert riskctl("run", "-", stdin=game.replace(closed, "")).err == ""


NOUGHTS = ("--rules", "tic_tac_toe")


def problems_in_noughts(text, *flags):
    result = riskctl("check", write(Path("p.rules"), text), *NOUGHTS, "--json", *flags)
    return json.loads(result.out)["problems"]


def test_a_fault_in_play_gets_its_line_and_the_shortest_transcript():
    rules = "packet p\n  opens at once\ngame has marks: number\n"
    rules += "on mark\n  marks += 1\n  marks = 9 / (marks - 5) if marks == 5"
    (problem,) = problems_in_noughts(rules, "--games", 2)
    assert (problem["line"], problem["severity"]) == (6, "error")
    assert "marks=4" in problem["transcript"]
    assert problem["transcript"].count("mark ") == 1
    assert problem["message"] in riskctl("run", "-", stdin=problem["transcript"]).err


@pytest.mark.parametrize(
    ("one", "other", "told"),
    [
        ("game has toll: number", "game has toll: number", "already"),
        ("on mark: stop", 'on mark last: say "Seen."', "never runs"),
    ],
)
def test_two_packets_that_are_sound_alone_may_clash(one, other, told):
    text = f"packet one\n  opens at once\n{one}\npacket other\n  opens at once\n{other}"
    (problem,) = problems_in_noughts(text, "--games", 0)
    assert told in " ".join([problem["message"], *problem["notes"]])


def test_a_fault_in_play_is_told_once_for_the_packet_that_has_it():
    text = 'packet good\n  opens at once\non mark: say "Seen."\n'
    text += "packet bad\n  opens at once\non mark: round += 1 / (round - 1)"
    (problem,) = problems_in_noughts(text, "--games", 2)
    assert (problem["line"], problem["severity"]) == (6, "error")


def test_a_packet_is_tried_in_the_game_after_the_one_in_which_it_opened():
    text = "packet p\n  opens at once\non mark: round += 0 / (2 - game_number)"
    (problem,) = problems_in_noughts(text, "--games", 1)
    assert (problem["line"], problem["message"]) == (3, "This divides by zero.")
    assert problem["message"] in riskctl("run", "-", stdin=problem["transcript"]).err


def test_a_failure_is_saved_beside_a_file_of_the_author_and_replays():
    packet("zero", "on mark: round += 1 / (round - 1)")
    write(Path("zero.failure.game"), "# Mine.")
    status, _, err = riskctl("check", "zero", *NOUGHTS, "--games", 1)
    assert (status, Path("zero.failure.game").read_text()) == (2, "# Mine.")
    assert "To see it again: riskctl run zero.failure2.game" in err
    assert "divides by zero" in riskctl("run", "zero.failure2.game").err


def test_the_two_branches_of_a_choice_never_clash():
    choice = "packet vote\n  opens at once\non game_end\n" + "".join(
        f"  if round {test} 3\n    open({one})\n    destroy({other})\n"
        for test, one, other in ((">", "war", "peace"), ("<=", "peace", "war"))
    )
    branches = "".join(f"packet {name}\n  needs vote\ngame has toll: number\n" for name in ("war", "peace"))
    assert problems_in_noughts(choice + branches, "--games", 0) == []


@pytest.mark.parametrize(
    ("line", "is_moved"),
    [("destroy(omen) if game_number >= 8", False), ("open(omen) if round > 8", False), ("end_turn()", True)],
)
def test_a_sealed_packet_may_destroy_or_open_itself(line, is_moved):
    path = write(Path("omen.rules"), f"packet omen\n  opens on mark\n  on turn_start: {line}\n")
    status, _, err = riskctl("check", path, *NOUGHTS, "--games", 0)
    assert (status, "Move this to the margin" in err) == (0, is_moved)


class TestAgainstACampaign:
    SECRET = """
        "Dragons wake."
        packet dragons "Dragons"
          opens on game_end if game_number == 9
        territory has lair: flag = true
        replace income.minimum: at least 9
        on opening: peru.neighbours = []
    """

    @pytest.fixture(autouse=True)
    def _campaign(self):
        secret = write(Path("wyrm.rules"), self.SECRET)
        packet("known", 'replace capture.star: say "A star." if to.star')
        game = write(Path("one.game"), f"packets ./wyrm.rules ./known.rules\n{ONE_GAME}")
        assert riskctl("run", game, "--campaign", "ours.toml").status == 0
        secret.unlink()
        Path("known.rules").unlink()

    def check(self, body, games=0):
        packet("mine", body)
        before = Path("ours.toml").read_bytes()
        status, out, _ = riskctl("check", "mine", "--campaign", "ours.toml", "--games", games, "--json")
        assert not re.search("(?i)dragon|wyrm|lair|at least 9", out.replace("mine.rules", ""))
        assert Path("ours.toml").read_bytes() == before
        return status, json.loads(out)["problems"]

    def test_a_clash_with_a_sealed_packet_shows_only_the_authors_line(self):
        status, problems = self.check("territory has lair: number = 1\nreplace income.minimum: at least 1")
        assert status == 2
        assert [(each["line"], each["severity"]) for each in problems] == [(3, "error"), (4, "warning")]
        assert all("a packet that is still sealed" in each["message"] for each in problems)

    def test_no_suggestion_comes_from_a_sealed_packet(self):
        _, problems = self.check("repeal packet dragins")
        assert [(each["line"], each["notes"]) for each in problems] == [(3, [])]

    def test_an_open_packet_is_named(self):
        _, (problem,) = self.check("repeal capture.star")
        assert problem["message"] == "`mine` repeals `capture.star`, which `known` replaces."

    @pytest.mark.slow
    def test_a_failure_that_needs_a_sealed_packet_has_no_transcript(self):
        _, (problem,) = self.check("on turn_start: current.reserve += 1 / count(peru.neighbours)", games=8)
        assert (problem["line"], problem["transcript"]) == (3, None)

    @pytest.mark.slow
    def test_a_transcript_carries_the_open_packets_that_only_the_campaign_has(self):
        _, (problem,) = self.check("on turn_start: current.reserve += 1 / (1 - known.opened_in)", games=1)
        assert "campaign source" in problem["transcript"]
        assert "divides by zero" in riskctl("run", write(Path("again.game"), problem["transcript"])).err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["legacy", "classic", "tic_tac_toe"])
def test_the_shipped_rule_sets_are_clean(name):
    status, _, err = riskctl("check", name, "--games", 0 if name == "legacy" else 2)
    assert (status, err) == (0, "")


def test_a_rule_set_is_checked_as_itself_even_if_another_is_built_on_it(tmp_path):
    base = write(tmp_path / "base" / "main.rules", 'use "riskctl:/classic/main.rules"')
    write(tmp_path / "more" / "main.rules", 'use "../base/main.rules"\non incom: add 1')
    assert riskctl("check", base, "--games", 0).status == 0


@pytest.mark.slow
def test_the_examples_have_no_problem_of_their_own():
    box = pairs.whole_box()
    assert [problem for name in box.packets for problem in pairs.PacketCheck(box, name).alone()] == []


@pytest.mark.slow
@pytest.mark.parametrize("pair", pairs.pairs(sample=6), ids=" and ".join)
def test_a_pair_of_packets_is_a_conflict_or_survives(pair):
    verdict, told = pairs.judge(pair)
    assert verdict != "fails", "\n".join(told)


@pytest.mark.slow
def test_a_pair_that_fails_only_together_is_found():
    one = packet("one", "on game_start: peru.neighbours = []")
    other = packet("other", "on turn_start: current.reserve += 1 / count(peru.neighbours)")
    box = loading.pack(packets=[]).holding(
        [each for path in (one, other) for each in packets_in(Bundle.read(path))]
    )
    verdict, told = pairs.judge(("one", "other"), games=1, box=box)
    assert verdict == "fails"
    assert "  It happens with `one` in the box too." in told


SHIPPED_LINES = [
    file.read_text(encoding="utf-8").splitlines() for file in sorted(ROOT.glob("rules/examples/*.rules"))
]


@pytest.mark.slow
@settings(max_examples=60)
@given(st.sampled_from(SHIPPED_LINES), st.data())
def test_whatever_is_salvaged_parses_and_keeps_its_lines(lines, data):
    lines = list(lines)
    for _ in range(3):
        index = data.draw(st.integers(0, len(lines) - 1))
        at = data.draw(st.integers(0, len(lines[index])))
        lines[index] = lines[index][:at] + data.draw(st.sampled_from('(]":= ,{')) + lines[index][at + 1 :]
    mended = recover(one_file("p.rules", "\n".join(lines)))
    assert mended.bundle.module().problems == ()
    for was, left in zip(lines, mended.bundle.texts[0][1].split("\n"), strict=True):
        assert was.startswith(left) or left.startswith("packet ")


NUMBERS = st.sampled_from(
    ["round", "peru.armies", "peru.armies % 2", "count(alice.hand)", "0", "1", "2", "1 + 2"]
)
TESTS = st.builds(
    "{} {} {}".format,
    NUMBERS,
    st.sampled_from(["==", "!=", "<", "<=", ">", "in 1 ..", "not in 0 .."]),
    NUMBERS,
)
CONDITIONS = st.recursive(
    TESTS | st.sampled_from(["peru.star", "peru.owner == none", "peru.owner == current", "true"]),
    lambda part: (
        st.builds("not ({})".format, part)
        | st.builds("({}) {} ({})".format, part, st.sampled_from(["and", "or"]), part)
    ),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def game():
    return transcript("players alice bob\npackets none\nclaim peru")


@given(condition=CONDITIONS)
def test_a_condition_that_holds_is_never_called_impossible(game, condition):
    def term(text):
        return read_formula(game, Span(Source("", text), 0, len(text)))

    assert can_hold(term(condition if evaluate(game, term(condition)) else f"not ({condition})"))


def test_a_condition_is_impossible_only_beyond_the_edge_of_what_can_be(game):
    def holds(text):
        return can_hold(read_formula(game, Span(Source("", text), 0, len(text))))

    for possible, impossible in [
        ("round <= 1", "round < 1"),
        ("count(alice.hand) < 1", "count(alice.hand) < 0"),
        ("peru.armies % 3 == 2", "peru.armies % 3 == 3"),
        ("round > 2 and round < 4", "round > 2 and round < 3"),
        ("round in 2 .. 4 and round >= 4", "round in 2 .. 4 and round > 4"),
        ("round in [2, 5] and round != 2", "round in [2, 5] and round == 3"),
        ("round > 5 - 2 and round < 5", "round > 2 * 2 and round < 5"),
        ("peru.star or not peru.star", "peru.star and not peru.star"),
    ]:
        assert (possible, holds(possible), holds(impossible)) == (possible, True, False)


# On rules of a few lines

SMALL = """
player has gold: number
player has code: number
  seen if viewer == it
value wage = 1
  bonus: add 1
event bell
phase day in turn
action work in day
  pay: actor.gold += wage
  ring: bell()
  done: end_turn()
action win in day: end_game(actor)
"""


def small_box(text):
    packets = packets_in(one_file("p.rules", text))
    return Box.of(one_file("small.rules", SMALL), packets)


def small_problems(text):
    box = small_box(text)
    return [each.problem for each in Check(box, [*box.packets.values()]).findings(games=0)]


@pytest.mark.parametrize(
    ("one", "other", "found"),
    [
        ("replace wage.bonus: add 2", "replace wage.bonus: add 3", "warning"),
        ("repeal wage.bonus", "replace wage.bonus: add 3", "warning"),
        ("on wage: add 2", "replace wage.bonus: add 3", None),
        ("on bell: stop if round > 2", 'on bell last: say "Late." if round > 3', "warning"),
        ("on bell: stop if round > 2", 'on bell last: say "Late." if round > 1', None),
        ("kind ship", "kind ship", "error"),
    ],
)
def test_a_pair_of_packets_is_told_of_once_and_only_if_they_clash(one, other, found):
    problems = small_problems(f"packet one\n  opens at once\n{one}\npacket other\n  opens at once\n{other}\n")
    assert ["warning" if each.warning else "error" for each in problems] == ([found] if found else [])


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ('on work: say "{actor.code}" to actor', None),
        ('on work: say "{actor.code}"', "secret_said_as_blank"),
        ('on work\n  let c = actor.code\n  say "{c}"', "secret_said"),
        ("on work: actor.gold = actor.code + 1", "secret_copied"),
        ("on work: actor.code = actor.gold", None),
        ('event tell(n: number): say "{n}"\non work: tell(actor.code)', "secret_passed_on"),
        ("setting toll = 2\npacket heir\n  needs p\n  opens at once\non wage: add toll", None),
        ("packet sequel\n  needs p", "nothing_opens"),
        ("packet sequel\non wage: add 1\npacket key\n  opens at once\non bell: open(sequel)", None),
        ("packet sequel\n  opens on bell if round < 1", "cannot_open"),
    ],
)
def test_a_lapse_is_told_and_its_sound_twin_is_not(lines, code):
    problems = small_problems(f"packet p\n  opens at once\n{lines}\n")
    assert [each.code for each in problems] == ([code] if code else [])


def test_a_packet_takes_along_those_that_it_needs_or_names():
    box = small_box(
        "packet base\n  opens at once\npacket idle\n  opens at once\npacket war\npacket peace\n"
        "packet vote\n  needs base\n  opens at once\non bell\n  open(war)\n  destroy(peace)\n"
    )
    assert [*smallest_box(box, ["vote"]).packets] == ["base", "war", "peace", "vote"]
    assert [*smallest_box(box, ["war"]).packets] == ["war"]
    assert (choices_in(box).opened, choices_in(box).destroyed) == ({"war"}, {"peace"})


def test_a_broken_invariant_is_blamed_on_the_line_that_breaks_it_and_shown_with_one_player():
    write(Path("small.rules"), SMALL + "always solvent(p: player): require p.gold >= 0")
    packet("fine", "on turn_start\n  current.gold -= 1\n  current.code += 1")
    box = loading.pack("small.rules", ["fine.rules"])
    (finding,) = Check(box, [box.packets["fine"]]).findings(games=1)
    assert (finding.problem.code, finding.problem.span.line) == ("forbidden_position", 4)
    assert (finding.blamed, finding.script.lines) == ("fine", ["players alice"])


def test_a_line_that_cannot_be_read_is_cut_with_its_block_and_no_more():
    lines = ['"Kept."', "on work", '  "Cut."', "  if gold >", "    stop", "  else", "    bell()", "  stop"]
    lines += ["on bell", "  if round > 1", "    round +="]
    mended = recover(one_file("p.rules", "\n".join(lines)))
    assert [each.span.line for each in mended.problems] == [4, 11]
    assert mended.bundle.texts[0][1].split("\n") == [*lines[:2], *[""] * 5, "  stop", "", "", ""]
    assert ("gold" in mended.lost, "work" in mended.lost) == (True, False)
