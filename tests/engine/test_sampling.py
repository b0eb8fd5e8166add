"""A sample rests on nothing that its viewer cannot see."""

from pathlib import Path
from random import Random

import pytest

from riskctl.engine import DefaultBot, IllegalMove, new_game
from riskctl.engine.api.game import live_game, sample_of
from riskctl.engine.game.invariants import check_all
from riskctl.engine.machine.chance import QueuedDie
from support import transcript, write

BORDER = """
given territory owner=bob armies=1
given siam, japan owner=carol
given alaska owner=alice armies=9
given kamchatka armies=2
given alice hand=[peru] mission=empire
"""
SECRETS = (
    "given bob hand=[siam, ural] mission=warpath\ngiven carol hand=[egypt] mission=stargazer",
    "given bob hand=[china, india] mission=two_crowns\ngiven carol hand=[siam] mission=warpath",
)


def twins(*lines, packets="all", secrets=SECRETS, folder=Path()):
    """Two games that differ in their secrets, their seeds and the dice that are queued."""
    games = []
    for number, secret in enumerate(secrets, 1):
        header = f"packets {packets}\nplayers alice bob carol\nseed {number}"
        games.append(transcript(header, BORDER, secret, "start attack alice", *lines, folder=folder))
        games[-1].chance.dice += [QueuedDie(number)] * 5
    return games


def sample(game, viewer, seed=5):
    return sample_of(game, game.world.by_id("player", viewer), seed)


def all_that_it_tells(game, moves=40):
    """With an undo and a copy on the way, since those go back to where the sample began."""
    bot = DefaultBot(0)
    game.play(bot.choose(game))
    game.undo()
    told, game = [[game.view(player) for player in game.players]], game.copy()
    while moves and not game.is_over:
        game.play(bot.choose(game))
        moves -= 1
    return told, [game.view(player) for player in game.players], game.transcript()


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [(), ("blitz alaska kamchatka",), ("dice 6 6 6 1 1", "attack alaska kamchatka", "defend 2")],
    ids=["a turn", "defend", "occupy"],
)
def test_games_that_differ_in_secrets_give_the_same_sample(lines):
    one, other = twins(*lines)
    assert bool(one.question) == bool(lines)
    assert all_that_it_tells(sample(one, "alice")) == all_that_it_tells(sample(other, "alice"))


@pytest.mark.slow
def test_hidden_numbers_are_drawn_anew_within_the_invariants():
    one, other = twins(packets="fog", secrets=("given egypt armies=30", "given peru armies=7"))
    assert all_that_it_tells(sample(one, "alice")) == all_that_it_tells(sample(other, "alice"))
    drawn = [sample(one, "alice", seed) for seed in range(10)]
    assert len({each.view("bob")["things"]["territory"]["egypt"]["armies"] for each in drawn}) > 1
    for each in drawn:
        check_all(live_game(each).world)


@pytest.mark.slow
def test_empty_land_in_the_fog_gets_no_armies():
    game = new_game(["ana", "bo"], packets=["fog"])
    game.play("claim peru")
    drawn = game.sample("bo", 1)
    check_all(live_game(drawn).world)


@pytest.mark.slow
def test_a_sample_can_be_played_even_if_no_guess_keeps_an_invariant(tmp_path):
    rules = """
        packet vaults
          opens at once
        player has vault: number = 1000 * it.seat
          seen if viewer == it
        on claim: actor.vault += 0
        always all_the_gold
          require sum(p.vault for p in player) == 3000
    """
    drawn = new_game(["ana", "bo"], packets=[write(tmp_path / "vaults.rules", rules)]).sample("ana", 1)
    drawn.play("claim peru")
    assert drawn.view("bo")["things"]["player"]["bo"]["vault"] != 2000


GUESSING = """
packet guessing
  opens at once
action challenge in attack
  let rival = player[2]
  let truth = {truth}
  {then}
  ask actor
    answer look
      actor.legacy_points = truth.index
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("truth", "then"),
    [("rival.mission", "actor.reserve = 0"), ("draw(cards)", "rival.hand += truth")],
)
def test_a_secret_that_the_open_move_holds_is_drawn_anew(tmp_path, truth, then):
    text = GUESSING.format(truth=truth, then=then)
    write(tmp_path / "guessing.rules", text)
    one, other = twins("challenge", packets="./guessing.rules", folder=tmp_path)
    assert all_that_it_tells(sample(one, "alice")) == all_that_it_tells(sample(other, "alice"))


VOTE = """
packet vote
  opens at once
action call_a_vote in attack
  ask voter in player "How much?" in secret
    answer stake(n in 1 .. 9): voter.legacy_points = n
"""


@pytest.mark.slow
def test_the_secret_votes_of_others_are_drawn_anew(tmp_path):
    write(tmp_path / "vote.rules", VOTE)
    one, other = (
        twins("call_a_vote", "bob: stake 4", f"alice: stake {n}", packets="./vote.rules", folder=tmp_path)[0]
        for n in (1, 9)
    )
    assert all_that_it_tells(sample(one, "bob")) == all_that_it_tells(sample(other, "bob"))
    drawn = sample(one, "bob")
    drawn.play("stake 2")
    assert drawn.view("bob")["things"]["player"]["bob"]["legacy_points"] == 4


SHELL_GAME = """
packet shells
  opens at once
player has ward: number
  seen if viewer == it
event guess_the(pea: number)
  ask player[2] "Which cup?"
    answer lift(cup in 1 .. 9): score(player[2], 1, "the pea") if cup == pea
action shuffle(aloud: flag) in attack
  ask p in [actor] "Hide the pea." in secret
    answer hide(pea in 1 .. 9)
      say "It is under cup {pea}." if aloud
      guess_the(pea)
action toss(aloud: flag) in attack
  let pea = roll(9)
  say "It is under cup {pea}." to (if aloud then player else [actor])
  guess_the(pea)
action shield in attack
  ask p in [actor] "How strong?" in secret
    answer raise_ward(n in 1 .. 9): p.ward += n for 1 round
"""


def cups_with_the_pea(folder, *lines):
    write(folder / "shells.rules", SHELL_GAME)
    game, _ = twins(*lines, packets="./shells.rules", folder=folder)

    def pays(seed, cup):
        drawn = sample(game, "bob", seed)
        drawn.play(f"lift {cup}")
        return drawn.view("bob")["things"]["player"]["bob"]["points"]

    return [cup for seed in range(4) for cup in range(1, 10) if pays(seed, cup)]


@pytest.mark.slow
@pytest.mark.parametrize("lines", ["shuffle {aloud}\nhide {pea}", "dice {pea}\ntoss {aloud}"])
def test_what_an_open_move_has_kept_from_the_viewer_is_drawn_anew(tmp_path, lines):
    one, other = (cups_with_the_pea(tmp_path, lines.format(aloud="no", pea=pea)) for pea in (2, 5))
    assert one == other
    assert len(set(one)) > 1
    assert cups_with_the_pea(tmp_path, lines.format(aloud="yes", pea=2)) == [2] * 4


def test_the_end_of_a_timed_change_gives_no_secret_away(tmp_path):
    write(tmp_path / "shells.rules", SHELL_GAME)
    one, other = (
        twins("shield", f"raise_ward {n}", packets="./shells.rules", folder=tmp_path)[0] for n in (2, 8)
    )
    assert all_that_it_tells(sample(one, "bob"), 80) == all_that_it_tells(sample(other, "bob"), 80)


def test_a_sample_keeps_what_its_viewer_sees_and_deals_each_card_once():
    game, _ = twins()
    samples = [sample(game, "bob", seed) for seed in range(8)]
    drawn = [live_game(each) for each in samples]
    for each in drawn:
        alice, bob, carol = each.players
        assert ([card.id for card in bob.player__hand], bob.player__mission.id) == (
            ["siam", "ural"],
            "warpath",
        )
        assert (len(alice.player__hand), len(carol.player__hand)) == (1, 1)
        cards = [*each["cards"], *(card for player in each.players for card in player.player__hand)]
        assert sorted(card.id for card in cards) == sorted(game.world.things["card"])
        check_all(each.world)
    assert len({each.players[0].player__hand[0].id for each in drawn}) > 4
    assert len({each.players[0].player__mission.id for each in drawn}) > 1


def test_a_sample_has_no_past_and_other_dice_whatever_its_seed():
    game, bot = new_game(["ana", "bo"], seed=3), DefaultBot(0)
    for _ in range(50):
        game.play(bot.choose(game))
    drawn = game.sample("ana", seed=3)
    with pytest.raises(IllegalMove):
        drawn.undo()
    assert "seed" not in drawn.transcript()
    real, other = (live_game(each).chance.roll((100,) * 5) for each in (game, drawn))
    assert real != other


@pytest.mark.slow
def test_sealed_packets_stay_sealed_in_a_sample_and_in_its_copies():
    game, bot = new_game(["ana", "bo"], seed=3), DefaultBot(0)
    games = [game.sample("ana", 1), game.sample("ana", 1).copy(), game.copy()]
    for each in games:
        while not each.is_over:
            each.play(bot.choose(each))
    assert ["golden_age" in each.view("ana")["things"]["packet"] for each in games] == [False, False, True]


@pytest.mark.slow
@pytest.mark.parametrize(
    "packets",
    [
        ["all", "vote", "factions"],
        ["fog", "commander"],
        ["assassin", "sealed_bids", "second_chance", "zombies"],
    ],
)
def test_a_sample_of_a_sample_is_the_same_as_a_sample_of_the_game(packets):
    """The two differ in all that the viewer cannot see, at every kind of position that a game reaches."""
    random, game, bot = Random(1), new_game(["ana", "bo", "cy"], seed=2, packets=packets), DefaultBot(0)
    for _ in range(400):
        if game.is_over:
            break
        if random.random() < 0.2:
            viewer = random.choice(game.players)
            first = game.sample(viewer, 1)
            assert (first.view(viewer), first.mover) == (game.view(viewer), game.mover)
            one, other = game.sample(viewer, 2), first.sample(viewer, 2)
            assert [one.view(each) for each in game.players] == [other.view(each) for each in game.players]
        game.play(bot.choose(game))
