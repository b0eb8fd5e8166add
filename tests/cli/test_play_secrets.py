"""A shared screen gives nothing away: two games that differ only in a secret must look the same."""

import io

import pytest

from playing import BORDER, TWO, Sittings
from riskctl.cli.terminal.completion import offers
from riskctl.cli.terminal.keyboard import Pipe
from riskctl.cli.terminal.prompts import dashboard
from riskctl.cli.terminal.screen import Screen
from riskctl.cli.terminal.terminal import Terminal
from riskctl.engine.campaign import Campaign
from riskctl.engine.table.lobby import Setup
from riskctl.engine.table.table import Table
from support import write

REINFORCING = (
    TWO + "given territory owner=bob armies=1\ngiven alaska owner=alice armies=6\n{}\nstart reinforce alice\n"
)
A_SET = REINFORCING.format("given alice hand=[alaska, alberta, egypt] mission=warpath")
NO_SET = REINFORCING.format("given alice hand=[peru, ural, india] mission=empire")
FOG = "packets fog\n" + BORDER.replace("start", "given kamchatka armies={}\ngiven alaska armies={}\nstart")
BIDDING = "packets sealed_bids\n" + TWO + "auto all\n"

BALLOT = """
    packet ballot "Ballot"
      opens at once
    player has vote: flag
      seen if viewer == it
    player has stake: number
      seen if viewer == it
    event note(p: player, n: number)
      p.stake = n
    action poll in attack
      ask actor "For or against?"
        answer aye
          actor.vote = true
        default answer nay
      ask actor "How much?"
        answer wager(n in 1 .. 9)
          note(actor, n)
    """


def seen(folder, start, lines, texts=(), flags=()):
    """All that the screen shows for these lines, then below the prompt, and at Tab after these texts."""
    play = Sittings(folder / "ours.toml")
    play(start, flags=flags)
    result = play(*lines)
    with Campaign.open(play.path) as campaign:
        screen = Screen(is_live=False)
        terminal = Terminal(Table(campaign, Setup()), Pipe(screen, io.BytesIO()))
        shown = screen.codes(dashboard(terminal)), [offers(terminal, text) for text in texts]
    return (result.out + result.err).replace(str(folder), ""), *shown


@pytest.fixture
def same(tmp_path):
    def compare(one, other, *lines, texts=(), flags=()):
        (tmp_path / "1").mkdir()
        (tmp_path / "2").mkdir()
        first, second = (
            seen(tmp_path / n, each, lines, texts, flags) for n, each in (("1", one), ("2", other))
        )
        assert first == second
        return first

    return compare


@pytest.mark.slow
def test_a_hand_and_a_mission_show_nowhere(same):
    out, _, offered = same(
        A_SET,
        NO_SET,
        *("help", "help trade", "hint", "log", "board", "packets"),
        *("trade alaska alberta venezuela", "trade peru ural japan", "trade alask albert japan", "trade al"),
        *("why trade alaska alberta egypt", "why alice.hand", "why mission_met(alice)", "why cards"),
        *("print alice.hand", "print alice.mission", "print cards", "print peru in cards_out"),
        *("print can trade(alaska, alberta, egypt)", "expect alice.mission == warpath"),
        *("refuse trade alaska alberta egypt", "odds alaska kamchatka", "undo 1", "log"),
        texts=["", "trade ", "trade alaska "],
    )
    assert "alice.hand = ?" in out
    assert "are not a set" in out
    assert "the reason is a secret" in out
    assert offered[0]


def test_tab_does_not_tell_who_holds_a_set(same):
    _, below, (verbs, cards, places) = same(A_SET, NO_SET, "", texts=["", "trade ", "place "])
    assert "trade" in verbs
    assert len(cards) == 48
    assert places == ["alaska"]
    assert "hand 3" in below


@pytest.mark.slow
def test_a_drawn_card_shows_in_neither_log_nor_undo(same):
    capture = BORDER + "dice 6 6 6 1\ndraw {}\nattack alaska kamchatka\noccupy 3\n"
    out, *_ = same(capture.format("peru"), capture.format("ural"), "log", "undo", "yes", "log", "next game")
    assert "a draw" in out


@pytest.mark.slow
def test_armies_in_the_fog_show_nowhere(same):
    out, _, (targets, dice) = same(
        FOG.format(1, 3),
        FOG.format(7, 9),
        *("board", "board kamchatka", "hint", "odds alaska kamchatka", "print kamchatka.armies", "log"),
        *("attack alaska kamchatka 4", "fortify alaska peru 5", "why attack alaska kamchatka 3", "help"),
        "attack alaska kamchatka 1",
        texts=["defend ", ""],
    )
    assert "Kamchatka (Asia): bob ?" in out
    assert (targets, dice[0]) == ([], "defend")


@pytest.mark.slow
def test_a_sealed_bid_shows_nowhere(same):
    out, *_ = same(
        BIDDING + "bid 1", BIDDING + "bid 4", "log 1", "print alice.bid", "hint", "undo", texts=["bid "]
    )
    assert "alice: bid (secret)" in out


@pytest.mark.slow
def test_a_secret_answer_shows_nowhere_however_it_is_stored(same, tmp_path):
    flags = ["--packets", write(tmp_path / "ballot.rules", BALLOT)]
    out, *_ = same(
        BORDER + "poll\naye\nwager 2", BORDER + "poll\nnay\nwager 7", "log 1", "wager 2", flags=flags
    )
    assert "alice: (secret); alice: wager (secret)" in out


@pytest.mark.slow
def test_a_sealed_packet_shows_only_its_label(same, tmp_path):
    def box(name, move):
        text = f'"{name}!"\npacket {name} "{name}"\n  "Later."\n  opens on elimination\n'
        text += f"action {move} in attack\n  end_turn()\n"
        return f'packets "{write(tmp_path / f"{name}.rules", text)}"\n{BORDER}'

    out, *_ = same(
        box("dragons", "breathe"),
        box("plagues", "infect"),
        *("packets", "help", "help rules", "help dragon", "breath", "breathe", "open dragon", "print dragon"),
        *(
            "print packet",
            "why packet",
            "expect packet == []",
            "campaign retire dragon",
            "correct dragon x=1",
        ),
        texts=["", "help ", "open "],
    )
    assert "Sealed: Later." in out


def test_the_owner_sees_by_asking_but_nobody_sees_a_bots(tmp_path):
    play = Sittings(tmp_path / "ours.toml")
    assert "Alberta" not in play(A_SET, "mission").out
    assert "Make 6 captures" in play("mission").out
    assert "You can `trade alaska alberta egypt`." in play("hand").out
    assert "Alberta" not in play("peek bob").out
    assert "keeps its secrets" in play("seat bob bot", "peek bob").err


def test_tab_offers_only_what_is_legal_after_each_word(tmp_path):
    texts = [
        "attack ",
        "attack alaska ",
        "attack alaska kamchatka ",
        "bob: attack ",
        "seat ",
        "bob: ",
        "alice: ",
    ]
    _, below, (*words, bobs, alices) = seen(tmp_path, BORDER, [], texts)
    assert [*map(sorted, words)] == [
        ["alaska"],
        ["alberta", "kamchatka", "northwest_territory"],
        ["1", "2", "3"],
        [],
        ["alice", "bob"],
    ]
    assert ("attack" in alices, "attack" in bobs) == (True, False)
    assert "Game 1, round 1, attack" in below
