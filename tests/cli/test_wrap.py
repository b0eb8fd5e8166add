"""`riskctl wrap`, and `campaign add` of what it writes."""

import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskctl.dsl.packets import packets_in
from riskctl.dsl.sources import Bundle
from riskctl.dsl.support.errors import InputError, Source
from riskctl.engine.box.wrapping import unwrap_packets, wrap_packets
from support import one_file, riskctl, write

# Every word that would spoil it has `kraken` in it.
KRAKEN = """
"A kraken rises."
packet kraken "The Kraken"
  "Open when the second round begins."
  opens on round_start if round == 2
use "kraken_parts/kraken_toll.rules"

packet kraken_returns
  needs kraken
  "Open when the kraken has fed."
  opens on capture
on income: add 1
"""
TOLL = 'setting kraken_toll = 7\non income\n  "The kraken pays."\n  add kraken_toll\n'
STAGED = (
    "players ana bo\ngiven territory owner=bo armies=1\ngiven peru owner=ana armies=5\nstart attack ana\n"
)
TEXTS = (("kraken.rules", KRAKEN), ("kraken_parts/kraken_toll.rules", TOLL))
MESSAGE = wrap_packets(packets_in(Bundle("kraken.rules", TEXTS)))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def wrap(toll, *flags):
    write(Path("kraken.rules"), KRAKEN)
    write(Path("kraken_parts/kraken_toll.rules"), toll)
    return riskctl("wrap", "kraken.rules", *flags)


def added(message, *words):
    """What `campaign add` does in a game under way."""
    if not Path("c.toml").exists():
        riskctl("play", "--campaign", "c.toml", stdin=STAGED)
    write(Path("gift.txt"), message)
    result = riskctl("campaign", "add", "c.toml", "gift.txt", *words)
    assert "kraken" not in (result.out + result.err).lower()
    return result


@pytest.mark.slow
def test_a_friend_reads_only_the_label_until_it_opens():
    assert wrap(TOLL, "--no-check", "-o", "sent.txt").status == 0
    message = Path("sent.txt").read_text(encoding="utf-8")
    assert "Label: Open when the second round begins." in message
    assert "kraken" not in message.lower()
    for file in list(Path().rglob("*.rules")):
        file.unlink()
    status, out, _ = added(message)
    assert (status, out) == (0, "Added packet 6. It is sealed. Open when the second round begins.\n")

    shown = [
        riskctl("campaign", "show", "c.toml"),
        riskctl("play", "--campaign", "c.toml", stdin="packets\nlog all\nhelp income\nwhy income(ana)\n"),
        added(message),
        added(message, "krakn"),
    ]
    assert "already has" in shown[2].err
    assert "kraken" not in str([shown, Path("c.toml").read_text(encoding="utf-8")]).lower()
    _, out, errors = riskctl("play", "--campaign", "c.toml", stdin="next round\nexpect income(ana) == 10\n")
    assert "A kraken rises." in out
    assert errors == ""
    assert riskctl("run", "-", stdin=riskctl("campaign", "export", "c.toml").out).status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("toll", "status", "code"),
    [
        ("on income: add kraken_tol", 2, "`unknown_name`, at line 1"),
        ("on opening: kraken_feeds(0)\nevent kraken_feeds(n: number): round = 1 / n", 2, "Tell its author"),
        ("setting kraken_unused = 1", 0, "Tell its author"),
    ],
)
def test_errors_and_warnings_spoil_nothing(toll, status, code):
    assert "kraken" in wrap(toll).err
    result = added(wrap(toll, "--no-check").out)
    assert result.status == status
    assert code in result.err


@pytest.mark.slow
def test_a_broken_packet_is_not_wrapped():
    status, out, errors = wrap("on incom: add 1")
    assert (status, out) == (2, "")
    assert "Did you mean `income`?" in errors


def test_what_is_wrapped_shows_only_its_label_and_must_be_sound():
    flags = "--rules", "tic_tac_toe"
    head = 'packet omen\n  "Open at the first mark."\n  opens on mark\n'
    out = riskctl("wrap", write(Path("omen.rules"), head + 'on mark: say "Boo."'), *flags).out
    assert ("Open at the first mark." in out, "Boo" in out, "omen" in out) == (True, False, False)
    assert riskctl("wrap", write(Path("omen.rules"), head + "on marc: stop"), *flags)[:2] == (2, "")


def test_a_wrapped_packet_joins_a_campaign_and_its_mistakes_tell_only_a_code_and_a_line():
    def add(body):
        head = 'packet kraken\n  "Open at the first mark."\n  opens on mark\n'
        return added(wrap_packets(packets_in(one_file("kraken.rules", head + body))))

    riskctl("run", "-", "--campaign", "c.toml", stdin="rules tic_tac_toe\nplayers ana bo\nnext winner ana")
    assert "`unknown_name`, at line 4" in add("on mark: round += kraken_toll").err
    status, out, errors = add("setting kraken_toll = 1")
    assert (status, out) == (0, "Added packet 1. It is sealed. Open at the first mark.\n")
    assert "Tell its author" in errors


def test_check_says_what_a_wrapped_packet_is_for():
    write(Path("gift.txt"), MESSAGE)
    assert "campaign add" in riskctl("check", "gift.txt").err


@pytest.mark.slow
def test_it_can_be_in_the_box_from_the_start():
    write(Path("gift.txt"), MESSAGE)
    assert (
        riskctl("run", "-", stdin=f"packets gift.txt\n{STAGED}next round\nexpect income(ana) == 10").status
        == 0
    )
    write(Path("gift.txt"), wrap("on income: add kraken_tol", "--no-check").out)
    status, _, errors = riskctl("run", "-", stdin=f"packets gift.txt\n{STAGED}")
    assert status == 2
    assert "kraken" not in errors


@given(
    width=st.integers(10, 200),
    margin=st.sampled_from(["", "> ", "> > ", "    ", "\u200f"]),
    line_end=st.sampled_from(["\n", "\r\n", " ", "=\n", "\n\n", "\u00a0"]),
    around=st.sampled_from(["", "```", "Hi, try this!\n", MESSAGE]),
)
def test_it_survives_chats_and_mail(width, margin, line_end, around):
    pasted = (
        around + "\n" + line_end.join(margin + line for line in textwrap.wrap(MESSAGE, width)) + "\n" + around
    )
    assert unwrap_packets(Source("gift.txt", pasted)).texts == TEXTS


@given(st.integers(MESSAGE.index("BEGIN"), len(MESSAGE) - 2), st.integers(1, 15))
def test_a_cut_is_noticed(start, length):
    if re.search(r"\w", MESSAGE[start : start + length]):
        with pytest.raises(InputError, match="changed or cut"):
            unwrap_packets(Source("gift.txt", MESSAGE[:start] + MESSAGE[start + length :]))
