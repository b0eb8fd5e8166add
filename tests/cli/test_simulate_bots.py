"""`riskctl simulate --bots` and `--rotate`."""

import json

import pytest

from support import riskctl, write

TIC_TAC_TOE = ("simulate", "--rules", "tic_tac_toe", "--json")
BOTS = """
    from dataclasses import dataclass

    @dataclass
    class First:
        seed: int

        def choose(self, game):
            move = next(game.legal_moves())
            game.play(move)
            return move

    class Crashing(First):
        def choose(self, game):
            return 1 / 0

    class Stubborn(First):
        def choose(self, game):
            return "mark a1"

    class Silent(First):
        def choose(self, game):
            pass

    class NoSeed:
        def choose(self, game):
            pass
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write(tmp_path / "mine.py", BOTS)
    write(tmp_path / "broken.py", "def (")
    monkeypatch.chdir(tmp_path)


def results(*flags, workers=1):
    status, out, err = riskctl(*flags, "--workers", workers)
    assert status == 0, err
    return json.loads(out)


def shares(found):
    return {name: share["value"] for name, share in found["wins_by_bot"].items()}


def test_naming_the_default_bots_changes_nothing():
    flags = "simulate", "--games", 3, "--json"
    plain = results(*flags)
    assert results(*flags, "--rotate", "--bots", *["default"] * 4) == plain
    assert shares(plain) == {"default": 0.25}


def test_rotated_bots_share_the_first_seat():
    """Whoever marks first wins this game."""
    flags = *TIC_TAC_TOE, "--games", 4, "--bots", "mine.py:First", "./mine.py:First"
    assert shares(results(*flags)) == {"mine.py:First": 1, "./mine.py:First": 0}
    assert shares(results(*flags, "--rotate")) == {"mine.py:First": 0.5, "./mine.py:First": 0.5}


@pytest.mark.slow
def test_the_results_do_not_depend_on_the_workers():
    flags = "simulate", "--json", "--games", 3, "--option", "round_limit=1", "--rotate"
    bots = "--bots", "search", "mine.py:First", "random"
    assert results(*flags, *bots, workers=2) == results(*flags, *bots)


@pytest.mark.parametrize(
    ("bots", "words"),
    [
        (["serch", "default"], "Did you mean `search`?"),
        (["nowhere.py:Bot", "default"], "`nowhere.py` cannot be read"),
        (["mine.py", "default"], "FILE.py:Class"),
        (["mine.py:Last", "default"], "has no class `Last`"),
        (["mine.py:NoSeed", "default"], "constructor takes a seed"),
        (["broken.py:Bot", "default"], "SyntaxError"),
        (["default", "--players", 2], "Name one bot for each seat"),
    ],
)
def test_a_wrong_bot_is_reported_before_any_game(bots, words):
    status, out, err = riskctl(*TIC_TAC_TOE, "--bots", *bots)
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Crashing", "ZeroDivisionError: division by zero (line 14)"),
        ("Stubborn", "chose `mark a1`, which is not allowed: A1 is taken."),
        ("Silent", "must return a move, not None"),
    ],
)
def test_a_bot_that_goes_wrong_fails_its_game(name, words):
    status, out, _ = riskctl(*TIC_TAC_TOE, "--games", 1, "--bots", f"mine.py:{name}", "random")
    (failure,) = json.loads(out)["failures"]
    assert status == 1
    assert words in failure["cause"]


def test_what_a_bot_prints_stays_out_of_the_results(tmp_path):
    chatty = """
    class Chatty(First):
        def choose(self, game):
            print("Hmm.")
            return super().choose(game)
    """
    path = write(tmp_path / "chatty.py", BOTS + chatty)
    _, out, err = riskctl(*TIC_TAC_TOE, "--games", 1, "--workers", 1, "--bots", f"{path}:Chatty", "random")
    assert json.loads(out)["failures"] == []
    assert "Hmm." in err
