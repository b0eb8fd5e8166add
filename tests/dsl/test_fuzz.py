"""Any bytes give a result or a diagnostic, never a traceback.

Raw bytes try the doors. Real files with a few words changed get past them, to the checker, the compiler
and the engine. `FUZZ=20 pytest tests/dsl/test_fuzz.py` tries twenty times as many, and others each time.
"""

import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskctl.cli.output import problem_lines
from riskctl.dsl.sources import SHIPPED
from riskctl.dsl.support.errors import RiskctlError, Source
from riskctl.dsl.support.text import decode, has_control
from riskctl.dsl.syntax.parser import parse
from riskctl.dsl.transcript import read_line, spans
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.box import loading
from riskctl.engine.machine.events import ALL_SEEING
from riskctl.engine.transcript.runner import TranscriptRunner
from riskctl.engine.views.view import View
from support import ROOT, new_game, one_file

EFFORT = int(os.environ.get("FUZZ", "0"))
PIECE = re.compile(r'"[^"\n]*"|\w+|\n *| +|[=!<>+-]=|\.\.|.')
GRAMMAR_WORDS = set(re.findall(r'"([a-z]+)"', (ROOT / "dsl/syntax/grammar.lark").read_text(encoding="utf-8")))
ODD_VALUES = ["none", "[]", "[none]", "[[]]", "-1", '""', '"{none}"', "first([])", "pick([])", "actor", "it"]
ODD_NUMBERS = ["0", "(-1)", "999999999", "max(1 .. 0)", "(1 / (round - 1))", "[1][round]"]
ODDITIES = [*ODD_VALUES, *ODD_NUMBERS, "\n", "\n  ", "(", ")", ":", "=", ",", '"', "\x1b", "۳"]


def texts_of(paths):
    found = (re.sub(r"(?m)^ *(#.*|\"[^\n]*\")?\n", "", path.read_text(encoding="utf-8")) for path in paths)
    return [text for text in found if len(text) < 4_000]


PACKETS = texts_of(
    sorted(
        [
            *SHIPPED.glob("legacy/packets/*.rules"),
            *SHIPPED.glob("examples/*.rules"),
            ROOT / "tests/helpers/restless.rules",
        ]
    )
)
RULE_SETS = texts_of([SHIPPED / "examples/tic_tac_toe/main.rules"])
TRANSCRIPTS = texts_of(sorted((ROOT / "tests/rules/games").rglob("*.game")))


def tries(count):
    return settings(max_examples=count * max(EFFORT, 1), derandomize=not EFFORT)


def slip_anywhere(luck, text, other):
    pieces = PIECE.findall(text)
    at = luck.randrange(len(pieces))
    pieces[at] = luck.choice(["", pieces[at] * 2, luck.choice(ODDITIES), luck.choice(PIECE.findall(other))])
    return "".join(pieces)


def slip_of_a_name(luck, text, other):
    names = [found for found in re.finditer(r"\b[a-z]\w*", text) if found[0] not in GRAMMAR_WORDS]
    name = luck.choice(names)
    return (
        text[: name.start()]
        + luck.choice([luck.choice(names)[0], luck.choice(ODD_VALUES)])
        + text[name.end() :]
    )


def slip_of_a_value(luck, text, other):
    """The types still fit, so the file is likely to run."""
    swaps = {"==": ["!="], "!=": ["=="], "+=": ["-=", "="], "and": ["or"], "any": ["all"], "true": ["false"]}
    pieces = PIECE.findall(text)
    places = [at for at, piece in enumerate(pieces) if piece in swaps or piece.isdigit()]
    for at in luck.sample(places, min(len(places), 1)):
        pieces[at] = luck.choice(swaps.get(pieces[at], ODD_NUMBERS))
    return "".join(pieces)


def slip_of_a_line(luck, text, other):
    lines = text.splitlines(keepends=True)
    at = luck.randrange(len(lines))
    lines[at] = luck.choice(["", "", lines[at] * 2, luck.choice(other.splitlines(keepends=True)) + lines[at]])
    return "".join(lines) or text


@st.composite
def mutated(draw, originals):
    """A real file with a slip or two."""
    luck = draw(st.randoms(use_true_random=True))
    text = luck.choice(originals)
    slips = [slip_anywhere, slip_of_a_name, slip_of_a_value, slip_of_a_line]
    for slip in luck.choices(slips, weights=[1, 2, 4, 3], k=luck.choice([1, 1, 2])):
        text = slip(luck, text, luck.choice(originals))
    return text


def assert_tellable(problems):
    assert not any(has_control(line) for problem in problems for line in problem_lines(problem))


def survives(work):
    try:
        work()
    except RiskctlError as failure:
        assert_tellable(failure.problems)


def play_a_little(box, players):
    game = new_game(box, players)
    game.runtime.narrating = game.runtime.watching = True
    bots = [BOTS["default"](0), BOTS["random"](0)]
    for number in range(150):
        if not game.is_over:
            game.play(bots[number % 2].choose(game))
    for viewer in (ALL_SEEING, None, *game.players):
        View(game, viewer).state()


noise = st.one_of(
    st.binary(max_size=200),
    st.builds(str.encode, st.text(max_size=80), st.sampled_from(["utf-8", "utf-16", "utf-16-be", "utf-32"])),
    st.lists(st.sampled_from(sorted({*ODDITIES, *PIECE.findall("".join(PACKETS))})), max_size=30).map(
        lambda pieces: " ".join(pieces).encode()
    ),
)


@pytest.mark.slow
@tries(80)
@given(noise)
def test_any_bytes_as_a_rule_file(data):
    assert_tellable(parse("noise.rules", decode(data)).problems)


@pytest.mark.slow
@tries(80)
@given(noise)
def test_any_bytes_as_a_transcript(data):
    for span in spans(Source("noise.game", decode(data))):
        survives(lambda span=span: read_line(span))


@pytest.mark.slow
@tries(50)
@given(
    st.sampled_from(["", "expect", "given", "draw", "attack", "players", "option", "refuse", "why"]), noise
)
def test_any_bytes_after_a_statement(word, data):
    survives(
        lambda: TranscriptRunner().run(Source("noise.game", f"players alice bob\n{word} {decode(data)}"))
    )


@pytest.mark.slow
@tries(120)
@given(mutated(TRANSCRIPTS))
def test_a_transcript_with_slips(text):
    """The game goes on after each failure, as it does at a table."""
    runner = TranscriptRunner()
    for span in spans(Source("slips.game", text)):
        survives(lambda span=span: (line := read_line(span)) and runner.feed(line))
    survives(runner.conclude)


@pytest.mark.slow
@tries(60)
@given(mutated(RULE_SETS))
def test_a_rule_set_with_slips(text):
    survives(lambda: play_a_little(loading.fill(one_file("slips.rules", text), []), 2))


@pytest.mark.slow
@tries(30)
@given(text=mutated(PACKETS))
def test_a_packet_with_slips(text, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "slips.rules"
    path.write_text(re.sub(r"(?m)^  opens on .*", r"\g<0>\n  opens at once", text), encoding="utf-8")
    survives(lambda: play_a_little(loading.pack("legacy", [str(path)]), 3))
