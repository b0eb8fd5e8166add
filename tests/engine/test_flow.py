"""The course of a game, and the lines of a transcript that steer and check it, on a game of a few lines."""

from functools import cache

import pytest

from riskctl.dsl.packets import packets_in
from riskctl.dsl.support.errors import ExpectationFailed, IllegalMove, InputError, Source
from riskctl.engine.box import loading
from riskctl.engine.game.borders import cut_off, newly_cut_off
from riskctl.engine.game.game import Game
from riskctl.engine.game.match import Match
from riskctl.engine.transcript.runner import TranscriptRunner
from support import one_file

RULES = """
colour red, green, blue
kind card: ace, king, queen
deck pile of card
setting stride = 1
game has diary: list of text
game has noise: number for the turn
game has dust: number for the round
player has steps: number
player has out: flag
player has wins: number for the campaign
player has hand: list of card
replace in_game = not p.out
always forward(p: player)
  require p.steps >= 0 else "Nobody walks backwards."

phase camp in setup
phase morning in turn
phase evening in turn
phase feast in ending
on game_start: diary += "game"
on setup_end: diary += "ready"
on round_start: diary += "round"
on turn_start: diary += current.id
on turn_end: diary += "rest"
on round_end: diary += "night"
on game_end: winner.wins += 1 if winner != none
on victory_check
  for p in player if p.steps >= 9: end_game(p)

action done: end_phase()
action sleep: end_turn()
action trip(p: player): p.out = true
action walk(far in 1 .. 3 = 1) in morning
  fresh: require noise < 5 else "Too tired."
  actor.steps += far * stride
  noise += far
  dust += far
  say "{actor} walks."
action throw: actor.steps = roll(6)
action take: actor.hand += draw(pile)
action whisper(p: player): say "Psst." to p
action beg(p: player)
  ask p "Alms?"
    answer give(n in 1 .. 3): actor.steps += n
    default answer deny: diary += "denied"
action collect
  ask p in player "How much?" in secret
    answer pay(n in 0 .. 3): p.steps += n
action retire: end_campaign()
on epilogue
  say "Farewell."
  say "You did well." to winner
"""
PACKETS = """
packet storm
  opens on whisper
on opening: p.steps += 4
packet flood
  needs storm
"""
MORNING = "start morning ana; "


@cache
def box():
    rules, packets = (one_file(name, text) for name, text in (("m", RULES), ("p", PACKETS)))
    return loading.fill(rules, packets_in(packets))


def running(lines, players="ana bo cy"):
    runner = TranscriptRunner(match=Match(Game(box())))
    runner.run(Source("test.game", f"players {players}; {lines}".replace("; ", "\n")))
    return runner


def played(lines, players="ana bo cy"):
    return running(lines, players).game


def where(game):
    return game["round"], game["current"].id, game.phase


def each_players(game, word):
    return [game.world.get(player, word) for player in game.players]


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        ("done", (1, "bo", "camp")),
        ("done; done; done", (1, "ana", "morning")),
        (MORNING + "done", (1, "ana", "evening")),
        (MORNING + "done; done", (1, "bo", "morning")),
        (MORNING + "sleep", (1, "bo", "morning")),
        ("start evening bo; done", (1, "cy", "morning")),
        ("start evening cy; done", (2, "ana", "morning")),
        (MORNING + "next phase", (1, "ana", "evening")),
        (MORNING + "next turn", (1, "bo", "morning")),
        (MORNING + "next round", (2, "ana", "morning")),
    ],
)
def test_phases_turns_and_rounds_follow_in_order(lines, place):
    assert where(played(lines)) == place


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        ("trip bo; done", (1, "cy", "camp")),
        (MORNING + "trip bo; sleep", (1, "cy", "morning")),
        (MORNING + "trip cy; sleep; sleep", (2, "ana", "morning")),
        (MORNING + "trip ana", (1, "bo", "morning")),
        (MORNING + "trip ana; next round", (2, "bo", "morning")),
    ],
)
def test_a_player_who_is_out_gets_no_more_turns_or_phases(lines, place):
    assert where(played(lines)) == place


def test_no_turn_starts_or_ends_for_a_player_who_is_out():
    diary = played(MORNING + "trip bo; sleep; sleep")["diary"]
    assert diary == ("ana", "rest", "cy", "rest", "night", "round", "ana")


def test_the_events_of_a_game_run_in_their_order():
    diary = played("done; done; sleep; sleep", "ana bo")["diary"]
    assert diary == ("game", "ready", "round", "ana", "rest", "bo", "rest", "night", "round", "ana")


def test_a_staged_turn_starts_only_if_it_is_entered_at_its_first_phase():
    assert [played(f"start {phase} bo")["diary"] for phase in ("morning", "evening")] == [("bo",), ()]


@pytest.mark.parametrize(("then", "left"), [("done", (2, 2)), ("sleep", (0, 2)), ("next round", (0, 0))])
def test_an_attribute_lasts_for_its_turn_or_its_round(then, left):
    game = played(f"{MORNING}walk 2; {then}")
    assert (game["noise"], game["dust"]) == left


def test_the_winner_takes_the_ending_even_out_of_turn_and_then_the_game_is_over():
    won = MORNING + "correct cy steps=9"
    game = played(won)
    assert (game["winner"].id, where(game), game.is_over) == ("cy", (1, "cy", "feast"), False)
    assert played(f"{won}; done; refuse done").is_over


def test_a_draw_has_no_ending():
    game = played(MORNING + "next winner none")
    assert (game.is_over, game["winner"]) == (True, None)


def test_finish_lets_the_round_be_played_out():
    assert [played(MORNING + "finish" + "; sleep" * n).phase for n in (2, 3)] == ["morning", "feast"]


def test_the_next_game_keeps_the_header_and_only_what_lasts_for_the_campaign():
    game = played(f"option stride=2; {MORNING}walk 3; next winner bo; done; next game; {MORNING}walk")
    assert game["game_number"] == 2
    assert (each_players(game, "steps"), each_players(game, "wins")) == ([2, 0, 0], [0, 1, 0])


def test_a_new_option_takes_the_place_of_the_last_games():
    assert played(f"option stride=2; {MORNING}next game 2; option stride=3; {MORNING}")["stride"] == 3


def test_the_first_seat_that_is_still_in_wins_each_skipped_game():
    game = played(f"{MORNING}trip ana; next game 4; {MORNING}")
    assert (game["game_number"], each_players(game, "wins")) == (4, [2, 1, 0])


def test_the_epilogue_keeps_what_all_heard_and_no_game_follows_it():
    assert not played(MORNING + "retire; next winner bo").campaign_is_over
    game = played(MORNING + "retire; next winner bo; done; refuse next game")
    assert (game.campaign_is_over, game.epilogue) == (True, ("Farewell.",))


def test_players_who_choose_no_colour_get_the_free_ones_in_order():
    game = played(MORNING, "ana bo:red cy")
    assert [colour.id for colour in each_players(game, "colour")] == ["green", "red", "blue"]


@pytest.mark.parametrize("line", ["whisper bo", "open storm p=bo"])
def test_a_packet_opens_once_with_the_facts_of_its_event(line):
    game = played(f"{MORNING}next game 2; {MORNING}{line}; whisper cy; expect storm.opened_in == 2")
    assert (game.opened, each_players(game, "steps")) == (("storm",), [0, 4, 0])


def test_a_card_that_is_given_leaves_its_deck_and_one_that_is_taken_away_goes_back():
    game = played(f"given ana hand=[ace, king]; {MORNING}correct ana hand=[king]")
    assert sorted(card.id for card in game["pile"]) == ["ace", "queen"]


def test_a_question_takes_its_default_unless_the_next_line_answers_it():
    assert each_players(played(MORNING + "beg cy; give 2"), "steps") == [2, 0, 0]
    assert played(MORNING + "beg cy; done")["diary"] == ("ana", "denied")


def test_players_who_are_asked_at_once_answer_in_any_order():
    game = played(MORNING + "collect; cy: pay 3; ana: pay 1")
    assert ([each.id for each in game.asked], each_players(game, "steps")) == (["bo"], [0, 0, 0])
    assert each_players(played(MORNING + "collect; cy: pay 3; ana: pay 1; pay 2"), "steps") == [1, 2, 3]


def test_the_record_has_each_move_below_its_chance_and_signs_the_answers():
    game = played(MORNING + "dice 4 2; draw queen; throw; take; throw; beg bo; give 3; walk")
    assert "; ".join(game.record.lines()) == (
        MORNING + "dice 4; throw; draw queen; take; dice 2; throw; beg bo; bo: give 3; walk 1"
    )


def test_a_move_that_is_undone_and_made_again_meets_the_same_dice():
    for pips in (1, 6):
        runner = running(f"{MORNING}dice {pips}; throw")
        runner.match.undo(len(runner.game.record.entries) - 1)
        assert each_players(runner.game, "steps") == [0, 0, 0]
        runner.run(Source("more.game", "throw"))
        assert each_players(runner.game, "steps") == [pips, 0, 0]


def test_the_end_of_a_file_takes_the_default_and_warns_of_unused_dice():
    runner = running(MORNING + "dice 3; throw; dice 5; beg bo")
    runner.conclude()
    assert runner.game["diary"] == ("ana", "denied")
    assert [each.span.line for each in runner.warnings] == [5]


@pytest.mark.parametrize(("line", "place"), [("autoplay", (1, "bo")), ("autoplay 4", (2, "bo"))])
def test_autoplay_plays_so_many_turns(line, place):
    rules = one_file("m", "phase day in turn\naction rest: end_phase()")
    runner = TranscriptRunner(match=Match(Game(loading.fill(rules, []))))
    runner.run(Source("test.game", f"players ana bo cy\n{line}"))
    assert where(runner.game)[:2] == place


@pytest.mark.parametrize(
    "lines",
    [
        "walk 3; walk 2; refuse walk because fresh; refuse walk because walk.fresh",
        "refuse bo: walk because own_turn; refuse walk 4 because far; done; refuse walk because timing",
        "expect asked none; beg bo; expect asked bo; expect asked bo to give; expect not asked ana",
        "beg bo; expect not asked bo to pay; expect not asked none; refuse give 4; give 1",
        "collect; expect asked cy to pay; cy: pay 1; expect not asked cy",
        'walk; expect said "ana walks"; done; expect not said "walks"',
        'whisper bo; expect said "Psst" to bo; expect not said "Psst" to cy; expect not said "Psst"',
    ],
)
def test_a_true_check_holds(lines):
    running(MORNING + lines)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("walk 2; expect round == 1 and ana.steps > 5", "left side is 2, and the right side is 5"),
        ("refuse walk", "allow this move"),
        ("refuse walk because fresh", "allow this move"),
        ("refuse walk 4 because fresh", "not by `fresh`"),
        ("expect asked ana", "nobody is asked"),
        ("beg bo; expect asked ana", "bo is asked"),
        ("beg bo; expect asked bo to pay", "bo is asked"),
        ('walk; expect said "runs"', "The last move said"),
        ('walk; expect not said "walks"', "The last move said"),
    ],
)
def test_a_false_check_fails(lines, words):
    with pytest.raises(ExpectationFailed, match=words):
        running(MORNING + lines)


@pytest.mark.parametrize(
    ("lines", "error", "words"),
    [
        ("given bo out=true; start morning bo", IllegalMove, "bo is not in the game"),
        ("given bo steps=-1; start morning ana", IllegalMove, "backwards"),
        (MORNING + "correct bo steps=-1", IllegalMove, "backwards"),
        ("done; given bo steps=1", InputError, "before a game's first move"),
        ("done; seed 1", InputError, "belongs in the header"),
        ("next turn", IllegalMove, "set-up is not over"),
        (MORNING + "next game", IllegalMove, "not over"),
        (MORNING + "next game 1", IllegalMove, "next game is game 2"),
        (MORNING + "next winner bo; next winner cy", IllegalMove, "already ended"),
        (MORNING + "open storm", IllegalMove, "needs facts"),
        (MORNING + "open flood", IllegalMove, "needs `storm`"),
        (MORNING + "collect; done", IllegalMove, "ana must first answer"),
        (MORNING + "dice 0", InputError, "No die shows"),
    ],
)
def test_a_line_that_does_not_fit_the_game_is_refused(lines, error, words):
    with pytest.raises(error, match=words):
        running(lines)


def test_land_is_cut_off_if_no_border_leads_to_it_from_the_largest_part():
    before = {"isle": [], "a": ["b"], "b": ["a", "c"], "c": ["b", "pit"], "pit": []}
    after = before | {"cliff": ["a"]}
    assert (cut_off(after), newly_cut_off(before, after)) == (["isle", "cliff"], ["cliff"])
