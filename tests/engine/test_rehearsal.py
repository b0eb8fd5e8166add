"""Whatever is tried in a rehearsal leaves no trace."""

import pytest

from probes import whole_state
from riskctl.dsl.support.errors import IllegalMove
from riskctl.engine.game.rehearsal import rehearsal
from riskctl.engine.machine.moves import Move
from support import AT_THE_BORDER, transcript


def at_the_border(*lines):
    return transcript(
        "players alice bob", AT_THE_BORDER, "correct kamchatka armies=5\ndice 6 6 6  1 1", *lines
    )


def everything(game):
    return whole_state(game), [*game.record.lines()], [*game.chance.dice], [*game.chance.log], game.asked


def attack(game, target="kamchatka"):
    game.play(Move("attack", tuple(game.world.by_id("territory", id) for id in ("alaska", target))))


def test_a_move_is_taken_back_with_its_dice():
    game = at_the_border()
    before = everything(game)
    with rehearsal(game):
        attack(game)
        game.play(game.question.default)
        assert everything(game) != before
    assert everything(game) == before


def test_an_answer_is_taken_back_and_its_question_is_open_again():
    game = at_the_border("attack alaska kamchatka")
    before = everything(game)
    with rehearsal(game):
        game.play(game.question.default)
    assert everything(game) == before
    game.play(game.question.default)
    assert game.world.get(game.world.by_id("territory", "kamchatka"), "armies") == 3


def test_bare_rules_are_taken_back_even_if_they_fail():
    game = at_the_border()
    before, peru = everything(game), game.world.by_id("territory", "peru")

    def meddle():
        game.world.write(peru, game.book.attribute("territory", "armies"), 9)
        game.chance.roll((6, 6))
        game.runtime.end_game(None)
        game.runtime.narrating = True
        attack(game, "peru")

    with pytest.raises(IllegalMove), rehearsal(game):
        meddle()
    assert everything(game) == before
    assert (game.runtime.verdict, game.runtime.narrating) == (None, False)
