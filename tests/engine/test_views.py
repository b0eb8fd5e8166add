"""What each viewer is shown of a game of a few lines: its state, board, choices, previews and guide."""

from functools import cache

import pytest

from riskctl.dsl.packets import packets_in
from riskctl.dsl.support.errors import Source
from riskctl.dsl.transcript import Typed
from riskctl.engine.box import loading
from riskctl.engine.game.game import Game
from riskctl.engine.game.match import Match
from riskctl.engine.game.notation import read_move
from riskctl.engine.machine.events import ALL_SEEING
from riskctl.engine.machine.things import plain_data
from riskctl.engine.transcript.runner import TranscriptRunner
from riskctl.engine.views.board import board_of
from riskctl.engine.views.changes import for_good, in_words, preview
from riskctl.engine.views.guide import guide
from riskctl.engine.views.move_options import MoveOptions, OwnOptions
from riskctl.engine.views.redaction import redacted
from riskctl.engine.views.view import View, is_cooperative
from support import one_file

RULES = """
kind shire: north, south
kind town: ash, elm, oak
kind card: ace, king, queen
shire has tax: number = 2 * it.index
town has shire: shire = if it == oak then south else north
town has spot: list of number = [it.index, 7]
town has neighbours: list of town
borders
  elm: ash, oak
town has owner: player
town has troops: number
town has mill: flag for the campaign shown as "M"
player has gold: number
player has out: flag
player has home: town shown as "H"
player has fame: number shown as "F"
  at most 5
player has code: number shown as "C"
  seen if viewer == it
player has hand: list of card
  seen if viewer == it
role place: town
role position: town.spot
role group: town.shire
role worth: shire.tax
role owner: town.owner
role strength: town.troops
role score: player.gold
replace in_game = not p.out

phase day in turn
on turn_start: current.gold += 1
action haggle
  actor.gold += 5
  actor.gold -= 2
action juggle
  actor.gold += 5
  actor.gold -= 5
action rest
  actor.fame += 1
  end_phase()
action build(t: town): t.mill = not t.mill
action muster
  for t in town if t.owner == actor: t.troops += 2
action march(from: town, to in from.neighbours, n in 1 .. from.troops - 1 = 1)
  require from.owner == actor
  from.troops -= n
  to.troops += n
action lock(n in 1 .. 9): actor.code = n
action show(c in actor.hand): say "{actor} shows {c}."
action crack(p: player, n in 1 .. 3)
  require p.code == n
action whisper(p: player)
  ask q in [p] "A bribe?" in secret
    answer accept: q.code += 1
    answer decline
"""
SEALED = """
packet plague
  opens on game_end
  town has rats: number = 3
"""
POSITION = """
players ana abe cy
given ash elm owner=ana troops=1
given elm troops=3
given oak owner=abe troops=5
given ana gold=9 code=2 hand=[king]
given abe code=3 home=elm fame=2
given cy out=true
start day ana
"""


@cache
def box_of(rules):
    main, packets = (one_file(name, text) for name, text in (("m", rules), ("p", SEALED)))
    return loading.fill(main, packets_in(packets) if rules is RULES else [])


def played(*lines, rules=RULES, position=POSITION):
    runner = TranscriptRunner(match=Match(Game(box_of(rules))))
    runner.narrate(True)
    runner.run(Source("test.game", position + "\n".join(lines)))
    return runner.game


@pytest.fixture(scope="module")
def game():
    return played()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("haggle", ["gold +3"]),
        ("juggle", []),
        ("rest", ["F fame +1"]),
        ("march elm oak 2", ["Elm: troops -2", "Oak: troops +2"]),
        ("muster", ["Ash, Elm: troops +2"]),
    ],
)
def test_a_preview_tells_the_net_change_up_to_the_end_of_the_phase(game, line, words):
    assert in_words(preview(game, read_move(game, Typed(line).line()), game.mover), game.mover) == words


def test_only_what_lasts_and_was_not_changed_back_is_changed_for_good():
    assert in_words(for_good(played("build ash", "build oak", "haggle", "build ash"))) == ["Oak: M mill"]


def test_a_view_has_the_viewers_own_secrets_and_no_others(game):
    def codes(viewer):
        return [each.get("code") for each in View(game, viewer).state()["things"]["player"].values()]

    assert codes(None) == [None, None, None]
    assert codes(game.players[1]) == [None, 3, None]
    assert codes(ALL_SEEING) == [2, 3, 0]


def test_a_view_has_nothing_of_a_sealed_packet(game):
    table, all_seen = (View(game, viewer).state()["things"] for viewer in (None, ALL_SEEING))
    assert ("rats" in table["town"]["ash"], [*table["packet"]]) == (False, [])
    assert (all_seen["town"]["ash"]["rats"], [*all_seen["packet"]]) == (3, ["plague"])


def test_all_see_who_is_asked_but_only_that_player_reads_a_secret_question():
    game = played("whisper abe")
    assert View(game, None).state()["question"] == {"player": "abe", "answers": ["accept", "decline"]}
    assert [View(game, each).prompt(game.question) for each in game.players] == ["", "A bribe?", ""]


def test_a_place_is_read_through_the_roles(game):
    elm = board_of(game).places["elm"]
    assert (elm.owner.id, elm.strength, elm.position, elm.neighbours) == ("ana", 3, (2, 7), ("ash", "oak"))
    assert (elm.group.id, elm.group.worth) == ("north", 2)


def test_each_side_has_a_letter_of_its_own_and_its_totals(game):
    board = board_of(game)
    rows = [(it.tag, it.score, board.held(it), board.strength(it), it.is_playing) for it in board.sides]
    assert rows == [("A", 10, 2, 4, True), ("B", 0, 1, 5, True), ("C", 0, 0, 0, False)]


def test_a_group_has_a_holder_only_if_one_side_has_all_of_it(game):
    whole, split = board_of(game), board_of(played("correct ash owner=abe"))
    assert [whole.holder(group).id for group in whole.groups] == ["ana", "abe"]
    assert split.holder(split.places["ash"].group) is None


def test_a_sign_stands_on_its_holder_or_on_the_place_that_it_names():
    board = board_of(played("build oak"))
    signs = [[(it.sign, it.owner) for it in place.markers] for place in board.places.values()]
    assert signs == [[], [("H", "abe")], [("M", "")]]
    assert [each.meaning for each in board.legend] == ["home", "mill", "fame"]


def test_a_track_shows_even_at_0_and_a_secret_sign_only_to_its_holder(game):
    sides = board_of(game, game.players[0]).sides
    assert [[it.in_full for it in side.markers] for side in sides] == [["F0/5", "C2"], ["F2/5"], ["F0/5"]]


def options(every, verb):
    return next(each for each in every if each.rule.name == verb)


def test_only_arguments_with_which_a_move_can_be_completed_are_offered(game):
    march = options(MoveOptions.open(game), "march")
    ash, elm, oak = game.world.every("town")
    assert [march.after(given) for given in ([], [elm], [elm, oak])] == [[elm], [ash, oak], [1, 2]]
    assert not march.after([oak])
    assert march.is_possible
    assert not options(MoveOptions.open(played("correct elm troops=1")), "march").is_possible


def test_the_choices_rest_on_a_players_own_secrets_and_no_others(game):
    ana, abe, _ = game.players
    public, own = MoveOptions.open(game), OwnOptions.of(game, ana, None)
    assert options(public, "crack").after([ana]) == [1, 2, 3]
    assert [options(own, "crack").after([whose]) for whose in (ana, abe)] == [[2], [1, 2, 3]]
    assert plain_data((*options(own, "show").after([]),)) == ["king"]


@pytest.mark.parametrize(
    ("line", "made", "tried"),
    [
        ("march elm oak 2", "march elm oak 2", "march elm oak 2"),
        ("lock 7", "lock (secret)", "lock (secret)"),
        ("why ana: lock 7", "why ana: lock (secret)", "why ana: lock (secret)"),
        ("show king", "show king", "show (secret)"),
        ("abe: decline", "abe: (secret)", "abe: (secret)"),
        ("draw ace", "draw (secret)", "draw (secret)"),
        ("given ana gold=1 code=7", "given ana gold=1 code=(secret)", "given ana gold=1 code=(secret)"),
    ],
)
def test_a_line_is_repeated_only_up_to_its_first_secret(game, line, made, tried):
    assert (redacted(game, line), redacted(game, line, attempt=True)) == (made, tried)


GUIDED = """
setting goal = 4
player has code: number
  seen if viewer == it
phase day in turn
"Do nothing."
action idle: end_phase()
action walk: end_phase()
on guide.turn
  walking about walk: say "Walk: Go on."
  leak: say "The code is {current.code}."
on guide.winning
  goal: say "Reach {goal}."
replace winners = player
"""


def test_the_guide_has_todays_figures_no_secret_and_the_moves_that_no_line_is_about():
    game = played(rules=GUIDED, position="players ana bo\noption goal=6\nstart day ana")
    assert [(line.section, line.text) for line in guide(game)] == [
        ("winning", "Reach 6."),
        ("turn", "Walk: Go on."),
        ("moves", "Idle: Do nothing."),
    ]


def test_a_game_is_cooperative_only_if_all_win_together(game):
    together = played(rules=GUIDED, position="players ana bo\nstart day ana")
    assert (is_cooperative(together), is_cooperative(game)) == (True, False)
    assert game["winner"] is None
