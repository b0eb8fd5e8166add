"""A stranger's file cannot hurt: past a limit the refusal is quick and clear, and the move is undone."""

import os
import re
import textwrap

import pytest

from probes import capped, house_rule, whole_state
from riskctl.dsl.support import cache, limits
from riskctl.dsl.support.errors import RuleError
from riskctl.engine.box import loading
from riskctl.engine.machine.moves import Move
from support import ROOT, new_game, one_file, riskctl, transcript, write

pytestmark = pytest.mark.skipif(not os.access("/proc/self/statm", os.R_OK), reason="The caps need Linux.")

STEPS, NUMBER, LIST = "limit of 1,000,000 steps", "limit of 1,000,000,000.", "limit of 100,000 items"
TOO_DEEP = "nested too deeply"


def lines(pattern, count):
    """`pattern` again and again, with N counting from 0 and M from 1."""
    return "".join(pattern.replace("N", str(n)).replace("M", str(n + 1)) + "\n" for n in range(count))


def move(steps, declared=""):
    """The action `go`, which changes something before it goes too far."""
    return f"{declared}\naction go\n  alaska.armies += roll(6)\n{textwrap.indent(steps, '  ')}"


def for_ever(step, first="", declared=""):
    return move(f"{first}\nlet n = 1\nlet f = false\nwhile true: {step}", declared)


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


def cases(quick, others):
    return pytest.mark.parametrize(
        ("text", "reason"),
        [*quick.values(), *(slow(*case) for case in others.values())],
        ids=[*quick, *others],
    )


BIG = "let big = 1 .. 99999\nlet twin = 1 .. 99999"
LONG = f'let long = "{"ي" * 1_990}{{round}}"'
TOWERS = "let a0 = [1]\nlet b0 = [1]\n" + lines("let aM = [aN, aN]\nlet bM = [bN, bN]", 60)
CROWD = "kind k\n" + lines("k aN_1 .. aN_500", 38)
RESTLESS_TURNS = "game has restless: flag\non turn_start: end_turn() if restless\n"
NUMBERS = "game has store: list of number"


@pytest.mark.slow
@cases(
    {
        "a loop": (for_ever("n += 0"), STEPS),
        "a chain of events": (move("ping()", "event ping: pong()\nevent pong: ping()"), "more than 60 deep"),
        "a number": (for_ever("n = n * 2"), NUMBER),
        "a list": (for_ever("big += big", "let big = [1]"), LIST),
        "dice": (move("roll([6 for die in 1 .. 50001])"), "limit of 50,000 dice"),
        "a die": (move("roll(1001)"), "1 to 1,000 sides"),
        "searching a list": (for_ever("f = 0 in big", BIG), STEPS),
    },
    {
        "a range": (move("let n = 1 .. 1000000000"), LIST),
        "a gathering": (move("let n = [a for a in 1 .. 1000 for b in 1 .. 200]"), LIST),
        "a number in a list": (for_ever("big = [big[1] + big[1]]", "let big = [1]"), NUMBER),
        "a number in a function": (for_ever("n = max(n + n, 1)"), NUMBER),
        "a number in a value": (for_ever("n = twice(n)", "", "value twice(n: number) = n + n"), NUMBER),
        "a number in an event": (
            for_ever(
                "keep(store[1] + store[1])", "keep(1)", f"{NUMBERS}\nevent keep(n: number): store = [n]"
            ),
            NUMBER,
        ),
        "comparing lists": (for_ever("f = big == twin", BIG), STEPS),
        "copying a list": (for_ever("n = count(big + 0 - 0)", BIG), STEPS),
        "sorting a list": (for_ever("n = count(highest_first(big))", BIG), STEPS),
        "showing a list": (for_ever('n = count("{big}")', BIG), STEPS),
        "undo's memory": (for_ever("store = store - 1 + 1", "store = 1 .. 99999", NUMBERS), STEPS),
        "comparing lists of lists": (move(TOWERS + "let same = a60 == b60"), STEPS),
        "hashing lists of lists": (move(TOWERS + "let once = distinct(a60)"), STEPS),
        "storing one list often": (
            move(f"{BIG}\nstore = [big for n in 1 .. 9999]", "game has store: list of list of number"),
            STEPS,
        ),
        "folding a text": (for_ever("n = count(plain(long))", LONG), STEPS),
        "comparing texts": (
            for_ever('f = "x" in many', LONG + "\nlet many = [long for n in 1 .. 9999]"),
            STEPS,
        ),
        "storing texts": (for_ever('alaska.name = "{n}{long}"', LONG), STEPS),
        "values that branch": (
            move(
                "let n = v60(1)", "value v0(n: number) = n\n" + lines("value vM(n: number) = vN(vN(n))", 60)
            ),
            STEPS,
        ),
        "events that branch": (
            move("e60()", "event e0: stop\n" + lines("event eM\n  eN()\n  eN()", 60)),
            STEPS,
        ),
        "guards that branch": (
            move("a60()", "action a0\n" + lines("action aM: require can aN() and can aN()", 60)),
            STEPS,
        ),
        "a long value": (for_ever("n = v(1)", "", "value v(n: number)\n" + lines("  add 0", 500)), STEPS),
        "a long guard": (
            for_ever("f = can a()", "", "action a\n" + lines("  require round > -N", 500)),
            STEPS,
        ),
        "turns that never wait": (move("restless = true\nend_turn()", RESTLESS_TURNS), STEPS),
        "turns with much to reset": (
            move("restless = true\nend_turn()", f"{RESTLESS_TURNS}{CROWD}k has x: number for the turn"),
            STEPS,
        ),
        "a long queue of players": (
            move("restless = true\nwaiting = [actor for n in 1 .. 99999]\nend_turn()", RESTLESS_TURNS),
            STEPS,
        ),
        "questions to nobody": (move("while true\n  ask ghost\n    answer boo", "player ghost"), STEPS),
        "a search for an answer": (
            move("ask actor\n  answer say_when(n in 1 .. 1000000000)\n    require n < 0"),
            STEPS,
        ),
    },
)
def test_a_move_that_goes_too_far_is_refused_and_undone(text, reason, tmp_path):
    def work():
        game = transcript(house_rule(tmp_path, text, "dice 4").read_text(), folder=tmp_path)
        game.runtime.narrating = True
        before = whole_state(game)
        with pytest.raises(RuleError) as fault:
            game.play(Move("go"))
        assert whole_state(game) == before
        game.play(Move("end"))
        return str(fault.value)

    assert reason in capped(work)


@pytest.mark.slow
@cases(
    {
        "bytes": ("#" * 1_000_000, "limit of 1,000,000 bytes"),
        "brackets": ("value v = " + "(" * 400_000, TOO_DEEP),
        "operations": ("value v = 1" + " + 1" * 51, TOO_DEEP),
        "blocks": (
            move("".join(" " * n + "for x in [1]\n" for n in range(13)) + " " * 13 + "stop"),
            TOO_DEEP,
        ),
        "a number": ("value v = 1" + "0" * 5_000, "at most 1,000,000,000"),
        "a text": (f'value v = "{"x" * 2_001}"', "at most 2,000 characters"),
        "a name": (f"kind {'x' * 201}", "at most 200 characters"),
        "a series": ("kind k: a1 .. a501", "at most 500 names"),
        "facts in a row": ("given peru: " + ", ".join(["star = true"] * 101), "at most 100 facts"),
        "parameters": (f"action go({', '.join(f'a{n}: flag' for n in range(9))})", "at most 8 parameters"),
        "kinds": (lines("kind kN", 200), "at most 200 kinds"),
        "packets": (lines("packet pN", 100), "at most 100 packets"),
        "unclosed quotes": ("«" * 400_000, "no closing quote"),
        "escaped quotes": ('"' + '\\"' * 400_000, "no closing quote"),
        "a kind named after itself": ("kind a\nkind b\na for each b\nb for each a", "named after itself"),
    },
    {
        "words in a line": ("value v = 1" + "+1" * 400_000, "at most 110,000 words"),
        "series": (lines("kind kN: a1 .. a500", 30_000), "at most 100,000 names"),
        "things": ("kind k\n" + lines("k aN_1 .. aN_500", 41), "at most 20,000 things"),
        "attributes": (CROWD + lines("k has xN: number", 30), "at most 500,000 attributes"),
        "facts": (CROWD + "k has x: number\n" + lines("given k: x = N", 30), "at most 500,000 facts"),
        "borders": (
            CROWD + "k has neighbours: list of k\nborders\n" + lines("  a0_1: aM_1 .. aM_500", 3),
            "at most 1,000 borders",
        ),
        "lines": (move(lines("round += N", 5_000)), "at most 5,000 lines"),
        "one amendment to many answers": (
            move(lines("ask actor\n  answer x", 100)) + "\non x\n" + lines("  round += N", 100),
            "at most 5,000 lines",
        ),
        "slips": (CROWD + lines("value vN = nothingN", 3_000), "Nothing is called `nothing99`"),
        "a chain of values": (
            move(
                "let n = v2000(1)", lines("value vN(n: number) = vM(n)", 2_000) + "value v2000(n: number) = n"
            ),
            "too deep",
        ),
        "starting values": (CROWD + "k has x: list of k = k", STEPS),
        "questions": (
            "on turn_start\n  while true\n    ask current\n      default answer again\naction go: end_turn()",
            STEPS,
        ),
    },
)
def test_a_packet_that_asks_too_much_is_refused(text, reason, tmp_path):
    path = house_rule(tmp_path, text, "go")
    status, _, errors = capped(lambda: riskctl("run", path))
    assert status == 2
    assert reason in errors
    assert len(errors) < 100_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "\r" * 900_000,
        "# a" + "\u0301" * 200_000 + "\u0316" * 200_000,
        "value v = " + "min(" * 40 + "1" + ", 1, 1)" * 40,
        move(BIG + '\nsay "{[big for n in 1 .. 9999]}"').replace("action go", "on end"),
        "packet p0\npacket p1\n" + "".join(f"packet p{n + 2}\n  needs p{n}, p{n + 1}\n" for n in range(32)),
    ],
    ids=["line ends", "accents", "nested min", "a sentence of lists", "a ladder of needs"],
)
def test_what_is_odd_but_within_the_limits_is_quick(text, tmp_path):
    path = house_rule(tmp_path, text, "end")
    assert capped(lambda: riskctl("run", "--verbose", path)).status == 0


@cases(
    {
        "bytes": ("#" * 8_000_000, "limit of 8,000,000 bytes"),
        "a word": ("place " + "x" * 2_001, "at most 2,000 characters"),
        "a text without quotes": ("given peru name=" + "x " * 2_000, "at most 2,000 characters"),
        "a number": ("given peru armies=1000000001", "at most 1,000,000,000"),
        "a die": ("dice 1001", "1001"),
        "a formula": ("expect count([1 for a in 1 .. 99999 for b in 1 .. 99999 if a < 0]) == 0", STEPS),
    },
    {
        "words": ("dice " + "1 " * 110_000, "at most 110,000 words"),
        "targets": (
            "given " + "territory " * 3_000 + "armies=1 " * 3_000 + "colour=red",
            "has no `colour`",
        ),
    },
)
def test_a_transcript_that_asks_too_much_is_refused(text, reason):
    status, _, errors = capped(lambda: riskctl("run", "-", stdin=f"players alice bob\n{text}"))
    assert status == 2
    assert reason in errors


@pytest.mark.parametrize(
    "text",
    [
        "value v = count(1 " + lines("for aN in [1]", 25).replace("\n", " ") + ")",
        slow(lines("value vN(n: number) = vM(n)", 2_000) + "value v2000(n: number) = n"),
    ],
    ids=["loops", "values"],
)
def test_rules_that_are_too_deep_are_blamed_in_their_own_file(text, tmp_path):
    status, _, errors = riskctl("run", house_rule(tmp_path, text, "end"))
    assert status == 2
    assert re.search(r"house\.rules:\d+:\d+: .*too deep", errors)


@pytest.mark.slow
def test_undo_keeps_little_of_a_move_that_writes_in_a_loop(tmp_path):
    rules = "game has total: number\naction go: for n in 1 .. 20000: total = n"
    game = transcript(house_rule(tmp_path, rules).read_text(), folder=tmp_path)
    before, size = whole_state(game), len(game.world.journal)
    game.play(Move("go"))
    assert game["total"] == 20_000
    assert len(game.world.journal) - size < 1_100
    game.take_back_last()
    assert whole_state(game) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "steps",
    ["for n in 1 .. 400000\n" + lines("  total = N", 8), 'for n in 1 .. 400000: say "{n}"'],
    ids=["writes", "sentences"],
)
def test_one_move_cannot_fill_the_memory(steps, tmp_path):
    def work():
        path = house_rule(tmp_path, move(steps, "game has total: number"))
        game = transcript(path.read_text(), folder=tmp_path)
        game.runtime.narrating = True
        game.play(Move("go"))
        return len(game.runtime.events)

    assert capped(work, seconds=40, megabytes=100) < limits.SENTENCES_IN_A_MOVE + 10


@pytest.mark.parametrize(
    ("step", "most", "reason"),
    [
        ("store = 0 - 999999999 - n", 1, NUMBER),
        ("let product = 1000000 * n", 1_000, NUMBER),
        ("let long = 1 .. n", 100_000, LIST),
        ("let long = (1 .. n) + [1, 2]", 99_998, LIST),
        ("let long = (1 .. n) + 1", 99_999, LIST),
        ("roll(n)", 1_000, "1 to 1,000 sides"),
        ("echo(n)", 60, "more than 60 deep"),
    ],
)
def test_a_move_may_reach_a_limit_but_not_pass_it(step, most, reason):
    text = "game has store: number\nphase day in turn\nevent echo(n: number): echo(n - 1) if n > 1\n"
    text += f"action go(n in 1 .. 200000): {step}\n"
    game = new_game(loading.fill(one_file("main.rules", text), []), 2)
    game.play(Move("go", (most,)))
    with pytest.raises(RuleError, match=reason):
        game.play(Move("go", (most + 1,)))


def test_real_use_is_far_within_the_limits():
    """Five players are each asked about a missile at every roll of this one move."""
    staged = """
        players alice bob carol dave erin
        given territory owner=bob armies=1
        given alaska owner=alice armies=2000
        given kamchatka armies=2000
        given peru owner=carol
        given siam owner=dave
        given congo owner=erin
        start attack alice
        open missiles
        blitz alaska kamchatka
        expect alaska.armies == 1 or kamchatka.armies == 0
    """
    assert riskctl("run", "-", stdin=staged).status == 0


def test_a_blitz_between_vast_armies_pauses_before_the_dice_run_out():
    staged = """
        players alice bob
        given territory owner=bob armies=30000
        given alaska owner=alice
        start attack alice
        blitz alaska kamchatka
        expect alaska.armies + kamchatka.armies == 40000
    """
    assert riskctl("run", "-", stdin=staged).status == 0


@pytest.mark.parametrize("target", ["secret.txt", "link.rules", "device.rules", "pipe.rules", "/dev/zero"])
def test_a_rule_file_reaches_only_other_rule_files(target, tmp_path):
    write(tmp_path / "secret.txt", "swordfish swordfish")
    (tmp_path / "link.rules").symlink_to("secret.txt")
    (tmp_path / "device.rules").symlink_to("/dev/zero")
    os.mkfifo(tmp_path / "pipe.rules")
    path = house_rule(tmp_path, f'use "{target}"')
    status, _, errors = capped(lambda: riskctl("run", path))
    assert status == 2
    assert "only other `.rules` files" in errors
    assert "swordfish" not in errors


@pytest.mark.parametrize(
    "target", ["loop.rules", "folder.rules", "x" * 1_000 + ".rules"], ids=lambda n: n[:9]
)
def test_a_file_that_cannot_be_used_gets_a_message(target, tmp_path):
    (tmp_path / "loop.rules").symlink_to("loop.rules")
    (tmp_path / "folder.rules").mkdir()
    status, _, errors = riskctl("run", house_rule(tmp_path, f'use "{target}"'))
    assert status == 2
    assert "house.rules:3:1: " in errors


@pytest.mark.parametrize(
    ("files", "padding", "reason"), [(100, 0, "at most 100 others"), (3, 400_000, "1,000,000 characters")]
)
def test_the_files_that_a_packet_uses_are_limited_together(files, padding, reason, tmp_path):
    for n in range(files):
        write(tmp_path / f"{n}.rules", f'use "{(n + 1) % files}.rules"\n' + "#" * padding)
    assert reason in riskctl("run", house_rule(tmp_path, 'use "0.rules"')).err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["__class__", "__dict__", "kind", "import", "exec"])
def test_no_name_leads_into_python(name, tmp_path):
    assert f"has no `{name.strip('_')}`" in riskctl("run", house_rule(tmp_path, f"value v = peru.{name}")).err
    own = f"territory has {name}: number = 7"
    assert riskctl("run", house_rule(tmp_path, own, f"expect peru.{name} == 7")).status == 0


def test_the_cache_of_parsed_files_keeps_to_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "MOST_ENTRIES", 5)
    monkeypatch.setattr(cache, "MOST_BYTES", 10_000)
    foreign = write(tmp_path / "grammar", "")
    for n in range(9):
        assert cache.remembered(str(n), lambda n=n: n) == n
    assert len(list(tmp_path.iterdir())) == 5 + 1
    for n in range(9):
        cache.remembered(f"large {n}", lambda: "x" * 4_000)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 10_000
    assert foreign.exists()


def test_a_damaged_cache_costs_only_time(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    assert cache.remembered("key", lambda: 1) == cache.remembered("key", lambda: 2) == 1
    next(tmp_path.iterdir()).write_bytes(b"damaged")
    assert cache.remembered("key", lambda: 3) == 3


def test_a_damaged_cache_entry_that_still_loads_is_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    cache.remembered("key", lambda: "at least 3")
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"least 3", b"least 7"))
    assert cache.remembered("key", lambda: "at least 3") == "at least 3"

    cache.remembered("other", lambda: "another")
    (other,) = set(tmp_path.iterdir()) - {entry}
    other.replace(entry)
    assert cache.remembered("key", lambda: "at least 3") == "at least 3"


def test_the_manual_states_every_limit():
    stated = re.findall(r"\d[\d,]*\d|\d", (ROOT / "docs" / "limits.md").read_text(encoding="utf-8"))
    assert not [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in stated]
