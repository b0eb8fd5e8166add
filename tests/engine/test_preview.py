"""What a move is said to do is what it does, and saying so tells no secret."""

from itertools import islice
from random import Random

import pytest

from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.box import loading
from riskctl.engine.game.rehearsal import rehearsal
from riskctl.engine.machine.things import plain_data
from riskctl.engine.views.changes import for_good, in_words, preview
from support import new_game, transcript, write

BOARD = """
given territory owner=bob armies=1
given peru brazil owner=alice armies=6
"""


def told(game, verb, *ids):
    moves = game.legal_moves(verb)
    move = next(each for each in moves if plain_data(each.arguments)[: len(ids)] == [*ids])
    return in_words(preview(game, move, game.mover), game.mover)


def test_a_move_tells_its_price_and_its_gain():
    game = transcript(
        "option quick_start=true\nplayers alice bob\ncorrect alice legacy_points=3\ncorrect peru owner=alice"
    )
    assert told(game, "recruit") == ["legacy points -1, reserve +2"]
    assert told(game, "base", "peru") == ["legacy points -2", "Peru: ▲ base"]
    assert game.mover.player__legacy_points == 3


def test_an_attack_tells_what_comes_before_the_dice():
    lines = "start attack alice\ntruce bob\naccept"
    game = transcript("packets treaty\nplayers alice bob", BOARD, lines)
    assert told(game, "blitz", "peru", "argentina") == ["points -3 (breaking a truce)"]


UNKNOWN = """
packet tricks
  opens at once
territory has trap: number
  seen if false
action dig in attack
  actor.reserve += 1
  actor.points += peru.trap
action gamble in attack
  actor.reserve += 1
  actor.points += roll(6)
action riddle in attack
  let answer_is = roll(6)
  ask actor "Which?"
    answer guess(n in 1 .. 6): actor.points += 1 if n == answer_is
action recall in attack
  let depth = peru.trap
  ask actor "Take it?"
    answer take: actor.points += depth
action knock in attack: actor.reserve += 1
packet door
  needs tricks
  opens on knock
on opening: current.points += 7
"""


@pytest.mark.parametrize("trap", [0, 4])
def test_it_stops_at_a_secret_a_roll_and_a_sealed_packet(tmp_path, trap):
    write(tmp_path / "t.rules", UNKNOWN)

    def after(line):
        start = f"given peru trap={trap}\nstart attack alice"
        return transcript("packets ./t.rules\nplayers alice bob", BOARD, start, line, folder=tmp_path)

    assert [told(after(""), verb) for verb in ("dig", "gamble", "knock")] == [["reserve +1"]] * 3
    assert [told(after("dice 3\nriddle"), "guess", n) for n in (3, 4)] == [[], []]
    assert told(after("recall"), "take") == []


def test_what_a_game_changed_for_good():
    game = transcript("players alice bob", BOARD, "start attack bob\nresign\ncity peru")
    assert sorted(in_words(for_good(game))) == ["Peru: ⌂ city", "alice: wins +1", "bob: legacy points +2"]


def test_what_was_shown_is_what_happens_in_a_short_game():
    assert compared("legacy", ["treaty"], seed=0, moves=130) > 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "packets"),
    [
        ("legacy", ["all", "treaty", "sanctions", "airlift", "fog"]),
        ("classic", ["bombard"]),
        ("saga", ["all"]),
    ],
)
def test_what_was_shown_is_what_happens(rules, packets):
    assert compared(rules, packets, seed=1, moves=400) > 10


def compared(rules, packets, seed, moves):
    """Tries a random move of a random verb at each turn of a game by bots. Gives how many changes held."""
    game, random, bot, count = (
        new_game(loading.pack(rules, packets), 3, seed),
        Random(seed),
        DefaultBot(seed),
        0,
    )
    for _ in range(moves):
        if game.is_over:
            break
        verb, _ = random.choice(game.open_verbs())
        for move in random.sample(
            legal := [*islice(game.legal_moves(verb.rule.name), 50)], min(1, len(legal))
        ):
            shown = preview(game, move, game.mover)
            before = game["current"], game["round"], game.opened, len(game.chance.log)
            holders = [
                game.world.by_id(each.holder.kind, each.holder.id)
                if each.holder.kind != "game"
                else game.world.root
                for each in shown
            ]
            assert [
                plain_data(getattr(it, each.attribute.slot)) for it, each in zip(holders, shown, strict=True)
            ] == [plain_data(each.old) for each in shown]
            with rehearsal(game):
                game.play(move)
                # A new turn and a new packet bring changes of their own.
                if before == (game["current"], game["round"], game.opened, len(game.chance.log)):
                    now = [getattr(it, each.attribute.slot) for it, each in zip(holders, shown, strict=True)]
                    assert [*map(plain_data, now)] == [plain_data(each.new) for each in shown], move
                    count += len(shown)
        bot.move(game)
    return count
