"""`refuse ... because`, `expect asked`, `expect said` and the `next` lines."""

import pytest

from riskctl.engine.campaign import Campaign
from support import riskctl, write

BORDER = (
    "players ana bo; given territory owner=bo armies=2; given brazil owner=ana armies=5; start attack ana; "
)
ASKED = BORDER + "dice 6 6 6 1 1; attack brazil peru; "
WON = BORDER + "next winner ana; "
HOUSE = """
packet house
  opens at once
game has turns_ended: number
game has asked: flag = true
player has code: number = 7
  seen if viewer == it
kind word
word because, timing
on game_start: say "Welcome."
on turn_end: turns_ended += 1
on round_end
  ask first(player) "Rest?"
    default answer rest: say "All rest."
    answer hurry: say "All hurry."
action tell in attack: say "The code is {actor.code}."
action spell(one: word, two: word) in attack
  never: require false else "No spelling."
"""
AT_HOME = "packets ./house.rules; " + BORDER

HOLDING = {
    "a guard by its name": BORDER + "refuse attack brazil japan because adjacent",
    "a guard with its rule": BORDER + "refuse attack brazil japan because attack.adjacent",
    "unwritten guards": BORDER + "refuse bo: end because own_turn; refuse place brazil because timing",
    "a guard of an answer": ASKED + "refuse defend 3 because number; bo: defend 2",
    "a guard after a text": WON
    + 'refuse rename peru "Siam" because unique; refuse rename peru Siam because unique',
    "`because` in a text": BORDER + "refuse rename peru Just because reasons",
    "things called like a reason": AT_HOME
    + "refuse spell because timing; refuse spell because timing because never",
    "who is asked": ASKED + "expect asked bo; expect asked bo to defend; expect not asked ana; "
    "expect not asked bo to occupy; defend 2; expect asked ana to occupy; occupy 3; expect asked none",
    "a name `asked`": AT_HOME
    + "expect asked; expect asked and true; expect asked == true; expect asked none",
    "a player called Said": 'players "Said Ali" bo; expect Said Ali.seat == 1',
    "what was said": BORDER + 'next turn; expect said "receives"; place peru; expect not said "receives"',
    "what was said at the start": 'packets ./house.rules; players ana bo; expect said "Welcome"',
    "what one player heard": AT_HOME + 'tell; expect said "is 7" to ana; expect not said "is 7" to bo; '
    'expect not said "is 7"; expect said "The code is" to bo',
    "a phase": BORDER + "next turn; next phase; expect current == bo and phase == attack and bo.reserve > 0",
    "a turn": AT_HOME + "next turn; expect current == bo and turns_ended == 1",
    "a round, with its question": AT_HOME + "next round; expect asked ana; hurry; "
    "expect [round, turns_ended] == [2, 2] and current == ana",
    "the last round": BORDER + "finish; next round; expect winner == bo",
    "nothing to skip": "players ana bo; refuse next turn; next winner bo; refuse next round; "
    "refuse next game; refuse next winner ana; next phase; refuse next phase; refuse next game 1; next game",
    "a draw": BORDER + "next winner none; expect phase == over and winner == none",
    "game N": "players ana bo; next game 3; players bo ana; next game 4; next game 4; "
    "expect [game_number, ana.wins, bo.wins] == [4, 2, 1] and phase == claim",
    "game N from an ending": WON + "next game 2; expect game_number == 2 and last_winner == ana",
    "another game's rules": "rules tic_tac_toe; players ana bo; next turn; mark a1; "
    "expect a1.owner == bo; next game 3",
}
FAILING = {
    "another guard": (BORDER + "refuse attack peru brazil because adjacent", 1, "attack.own_origin"),
    "an allowed move": (BORDER + "refuse attack brazil peru because adjacent", 1, "allow this move"),
    "no default is taken": (ASKED + "refuse end because timing", 1, "must first answer with `defend`"),
    "a misspelt guard": (
        BORDER + "refuse attack brazil japan because adjacnet",
        2,
        "Did you mean `adjacent`?",
    ),
    "an unknown guard": (BORDER + "refuse end because xyz", 2, "own_turn, timing"),
    "another is asked": (ASKED + "expect asked ana", 1, "bo is asked to answer with `defend`"),
    "nobody is asked": (BORDER + "expect asked ana", 1, "nobody is asked"),
    "a misspelt player": (ASKED + "expect not asked anna", 2, "Did you mean `ana`?"),
    "a misspelt answer": (ASKED + "expect not asked bo to defnd", 2, "Did you mean `defend`?"),
    "other words": (BORDER + 'next turn; expect said "pays"', 1, '"bo receives'),
    "words that were said": (BORDER + 'next turn; expect not said "receives"', 1, '"bo receives'),
    "no words": (BORDER + 'expect said ""', 2, "between the quotes"),
    "a misspelt next": (BORDER + "next trun", 2, "Did you mean `turn`?"),
    "a turn of the set-up": ("players ana bo; next turn", 1, "The set-up is not over"),
    "a past game": (BORDER + "next game 1", 1, "The next game is game 2"),
    "too many games": (BORDER + "next game 5000", 2, "at most 100 games"),
}


@pytest.fixture(autouse=True)
def _house_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "house.rules", HOUSE)


def lines(text):
    return text.replace("; ", "\n") + "\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", HOLDING)
def test_it_holds(name):
    status, _, errors = riskctl("run", "-", stdin=lines(HOLDING[name]))
    assert (status, errors) == (0, "")


@pytest.mark.slow
@pytest.mark.parametrize("name", FAILING)
def test_it_fails(name):
    text, wanted, words = FAILING[name]
    status, _, errors = riskctl("run", "-", stdin=lines(text))
    assert status == wanted
    assert words in errors


@pytest.mark.slow
@pytest.mark.parametrize("name", HOLDING)
def test_it_holds_in_piped_play(name):
    status, _, errors = riskctl("play", "--campaign", "c.toml", stdin=lines(HOLDING[name]))
    assert (status, errors) == (0, "")
    assert riskctl("run", "-", stdin=riskctl("campaign", "export", "c.toml").out).status == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", FAILING)
def test_it_fails_in_piped_play(name):
    text, _, words = FAILING[name]
    assert words in riskctl("play", "--campaign", "c.toml", stdin=lines(text)).err


@pytest.mark.slow
def test_the_table_does_not_repeat_what_one_player_heard():
    _, out, errors = riskctl("play", stdin=lines(AT_HOME + 'tell; expect said "is 8" to ana'))
    assert "rests on a secret" in out + errors
    assert "is 7" not in out + errors


@pytest.mark.slow
def test_a_game_with_skipped_turns_is_resumed():
    riskctl("play", "--campaign", "c.toml", stdin=lines(AT_HOME + "next turn; next round"))
    resumed = "expect asked ana; rest; expect round == 2 and turns_ended == 2"
    assert riskctl("run", "-", "--campaign", "c.toml", stdin=lines(resumed)).status == 0


def test_skipped_games_are_saved_and_their_export_replays(tmp_path):
    text = (
        "players ana bo; next game 3; " + BORDER + "next phase; next turn; next round; next winner bo; pass"
    )
    assert riskctl("run", "-", "--campaign", "c.toml", stdin=lines(text)).status == 0
    assert riskctl("run", "-", "--campaign", "c.toml", stdin="next game 5\n").status == 0
    campaign = Campaign.read(tmp_path / "c.toml")
    assert len(campaign.history) == 4
    replayed = campaign.transcript() + "expect [game_number, ana.wins, bo.wins] == [4, 3, 1]\n"
    assert riskctl("run", "-", stdin=replayed) == (0, "1 passed, 0 failed\n", "")
