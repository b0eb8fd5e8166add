"""Every diagnostic has a broken file, with the expected message beside the line.

`# error: MESSAGE | NOTE` and `# warning: ...` give the whole message, in which `...` stands for any
words, and a part of one of its notes. A file must give exactly the problems that it lists.
"""

import ast
import json
import re

import pytest

from riskctl.dsl.support import limits
from riskctl.dsl.syntax.syntax_errors import common_mistakes
from riskctl.engine.checking import playtest
from support import ROOT, riskctl, write

BROKEN = sorted((ROOT / "tests" / "dsl" / "broken").glob("*.rules"))
FAULTS = sorted((ROOT / "tests" / "dsl" / "broken" / "faults").glob("*.rules"))
SLOW = ("choices", "pairs", "stops")  # These have many packets, and each pair of them is checked.
HEAD = "packet p\n  opens at once\n"

# Files that are too large or too odd to keep, by the message that each earns.
MADE = {
    "This is nested too deeply.": HEAD + f"value v = {'(' * 99}1{')' * 99}",
    "A name holds at most 200 characters.": HEAD + f"kind {'k' * 201}",
    "A text holds at most 2,000 characters.": HEAD + f'on capture: say "{"x" * 2001}"',
    "This text holds a control character.": HEAD + 'on capture: say "\x1b[2J"',
    "This is a control character.": HEAD + "\x1b[32mon capture: stop\x1b[0m",
    "One row gives at most 100 facts.": HEAD + "given peru: " + ", ".join(["star = true"] * 101),
    "The series of one file hold at most 100,000 names.": HEAD + "card " + ", ".join(["c_1 .. c_500"] * 201),
    "A game holds at most 20,000 things.": HEAD
    + "card "
    + ", ".join(f"c{n}_1 .. c{n}_500" for n in range(41)),
    "A rule has at most 8 parameters.": HEAD + f"event e({', '.join(f'p{n}: flag' for n in range(9))})",
    "A game holds at most 200 kinds.": HEAD + "".join(f"kind k{n}\n" for n in range(200)),
    "The rules in force fill at most 5,000 lines.": HEAD + "event long\n" + "  stop\n" * 5000,
    "A place has at most 1,000 borders.": HEAD
    + "territory a_1 .. a_500, b_1 .. b_500\nborders\n  peru: a_1 .. a_500, b_1 .. b_500",
    "Rules give at most 500,000 facts.": HEAD
    + "kind speck\nspeck has n: number\n"
    + "".join(f"speck s{n}_1 .. s{n}_500\n" for n in range(11))
    + f"given speck: {', '.join(['n = 1'] * 100)}",
    "These rules depend on one another too deeply to follow.": HEAD
    + "".join(f"value v{n} = v{n + 1}\n" for n in range(500)),
    "`p.rules` is larger than the limit of 1,000,000 bytes.": "#" * (limits.RULE_FILE_BYTES + 1),
    "All things together have at most 500,000 attributes.": HEAD
    + "kind speck\n"
    + "".join(f"speck s{n}_1 .. s{n}_500\n" for n in range(11))
    + "".join(f"speck has a{n}: flag\n" for n in range(100)),
    "`any_action` takes only `on`, and steps that ask nothing.": HEAD + "repeal any_action",
    "A power belongs to a thing, and `card` is a kind.": HEAD + "given card\n  on income: add 1",
    "The role `valuation` needs a value that takes only a player, and gives a number.": HEAD
    + "value v(p: player) = true\nrole valuation: v",
    "`p.rules` is a wrapped packet.": "BEGIN RISKCTL PACKET",
    "This is not a valid gettext catalogue.": HEAD,
    "`p.rules` is not plain text.": "{\\rtf1 packet p}",
    "`p.rules` holds no rules.": "# Nothing yet.",
    "There is no file `gone.rules`.": HEAD + 'use "gone.rules"',
    "`folder.rules` is not a file.": HEAD + 'use "folder.rules"',
    "`p.rules/x.rules` cannot be read: Not a directory.": HEAD + 'use "p.rules/x.rules"',
    "A rule file can use only other `.rules` files.": HEAD + 'use "notes.txt"',
    "A rule file may use at most 100 others.": HEAD + "".join(f'use "part_{n}.rules"\n' for n in range(101)),
    "A rule file and all that it uses hold at most 1,000,000 characters.": HEAD
    + f'use "part_0.rules"\n{"#" * (limits.RULE_FILE_BYTES - 50)}',
    "`p.rules` has no phase of a turn, so nobody could ever move.": "phase attack in setup",
}

# Lines of a transcript that cannot even be split into words.
MISWRITTEN = {
    "dice": "`dice` needs something after it.",
    'rename peru "Inca': "This text has no closing quote.",
    "end\x07": "This holds a control character.",
    "x" * 2001: "A word or a text holds at most 2,000 characters.",
    "dice" + " 1" * 110_000: "A line holds at most 110,000 words.",
    "alice:": "A move must follow the name.",
    "given peru armies=": "Write it as `name=value`.",
    "given alice hand=[peru": "This list is never closed.",
    "packets " + "a:" * 1001: "A path holds at most 2,000 characters.",
}

TOO_SLOW = "The random games were stopped for being slow."

# No rule file on a disk can lead to these.
OUT_OF_REACH = (
    "`...` is missing.",  # From a frozen source that was tampered with.
    "A name cannot hold a control character.",  # The readers of text refuse one first.
    "The rules here go too deep or grow too large.",  # Python's own limits, behind those of the language.
)


def expectations(path):
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if found := re.search(r"# (error|warning): (.*?)(?: \| (.*))?$", line):
            yield number, found[1], found[2], found[3] or ""


def fits(message, pattern):
    return re.fullmatch(".*".join(map(re.escape, pattern.split("..."))), message) is not None


def marked_if_slow(path):
    return pytest.param(path, marks=pytest.mark.slow if path.stem in SLOW else ())


def check(path, games):
    status, out, _ = riskctl("check", path, "--json", "--games", games, "--rules", "bare.rules")
    return status, json.loads(out)["problems"]


def assert_as_expected(path, status, problems):
    expected = list(expectations(path))
    by_line = {line: (message, note) for line, _, message, note in expected}

    def as_written(problem):
        message, note = by_line.get(problem["line"], ("", ""))
        return (
            problem["line"],
            problem["severity"],
            message if fits(problem["message"], message) else problem["message"],
            note if note in " ".join(problem["notes"]) else " ".join(problem["notes"]),
        )

    assert {problem["file"] for problem in problems} == {str(path)}
    assert set(map(as_written, problems)) ^ set(expected) == set()
    assert len(problems) == len(expected)
    assert status == 2 * any(severity == "error" for _, severity, _, _ in expected)


@pytest.fixture(autouse=True)
def _the_legacy_rules_without_their_packets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "bare.rules", 'use "riskctl:/legacy/main.rules"')


@pytest.mark.parametrize("path", [*map(marked_if_slow, BROKEN)], ids=lambda path: path.stem)
def test_a_broken_file_gives_the_problems_beside_its_lines(path):
    assert_as_expected(path, *check(path, games=0))


@pytest.mark.slow
@pytest.mark.parametrize("path", FAULTS, ids=lambda path: path.stem)
def test_random_play_finds_a_fault_and_a_short_transcript_that_shows_it(path, tmp_path):
    status, problems = check(path, games=4)
    assert_as_expected(path, status, problems)

    (problem,) = problems
    shown = riskctl("run", "--verbose", write(tmp_path / "again.game", problem["transcript"]))
    told = "This does not hold" if problem["severity"] == "warning" else problem["message"].split(": ")[-1]
    assert shown.status != 0
    assert told in shown.err
    assert len(problem["transcript"].splitlines()) <= 15


@pytest.mark.slow
@pytest.mark.parametrize("message", MADE, ids=lambda message: message[:40])
def test_a_file_that_is_too_much(message, tmp_path):
    (tmp_path / "folder.rules").mkdir()
    for number in range(101):
        write(tmp_path / f"part_{number}.rules", "#" * 60)
    write(tmp_path / "p.rules", MADE[message])
    write(tmp_path / "p.fa.po", "nonsense" if "catalogue" in message else "")
    status, problems = check("p.rules", games=0)
    assert status == 2
    assert message in [problem["message"] for problem in problems]


def test_games_that_take_too_long_are_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(playtest, "SECONDS_A_GAME", 0)
    status, problems = check(write(tmp_path / "p.rules", HEAD), games=1)
    assert (status, [problem["message"] for problem in problems]) == (0, [TOO_SLOW])


@pytest.mark.parametrize("line", MISWRITTEN, ids=lambda line: ascii(line[:20]))
def test_a_miswritten_line_of_a_transcript(line):
    status, _, err = riskctl("run", "-", stdin=f"players alice bob\n{line}\n")
    assert status == 2
    assert re.match(rf"<stdin>:2:\d+: {re.escape(MISWRITTEN[line])}\n", err)


def templates_in(file, calls):
    """The second argument of these calls, and each text that is put in a `template` for one."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in calls:
            texts = node.args[3:4] if ast.unparse(node.func) == "limits.enforce" else node.args[1:2]
        else:
            texts = (
                [node.value]
                if isinstance(node, ast.Assign) and ast.unparse(node.targets) == "template"
                else []
            )
        yield from (each.value for each in texts if isinstance(each, ast.Constant))


def written_messages():
    """The template of each diagnostic in the source, with `...` for each of its holes."""
    for pattern in ("dsl/*.py", "dsl/syntax/*.py", "dsl/typecheck/*.py", "engine/checking/*.py"):
        files = sorted(ROOT.glob(pattern))
        calls = ["Problem.of", "warning", "limits.enforce", *(["InputError"] if "dsl" in pattern else [])]
        found = [template for file in files for template in templates_in(file, calls)]
        assert len(found) > 10
        yield from (re.sub(r"\{\w+(:,)?\}", "...", template) for template in found)
    for group in ("marks", "lines", "expressions"):
        yield from (re.sub(r"\{\d\}", "...", habit["message"]) for habit in common_mistakes()[group])


def test_no_diagnostic_is_left_out():
    tested = [message for path in BROKEN + FAULTS for _, _, message, _ in expectations(path)]
    tested += [*MADE, *MISWRITTEN.values(), *OUT_OF_REACH, TOO_SLOW]
    assert [each for each in written_messages() if not any(fits(message, each) for message in tested)] == []
