"""What must hold of every legal game, tried on random ones."""

import os
import subprocess
from itertools import islice, product
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from probes import whole_state
from riskctl.dsl.sources import SHIPPED
from riskctl.dsl.support.errors import IllegalMove
from riskctl.dsl.types import FLAG, NUMBER, TEXT
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.box import loading
from riskctl.engine.game import invariants
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.game import Game
from riskctl.engine.machine.moves import Move
from riskctl.engine.machine.things import plain_data
from support import COMMAND, NAMES, ROOT, new_game, play_out, transcript

RESTLESS = str(ROOT / "tests" / "helpers" / "restless.rules")
# Each table: the words that pack its box, its seats, and the packets that are open from the start.
TABLES = {
    "legacy": (("legacy", ["all"]), 3, ()),
    "opened": (("legacy", ["all"]), 5, ("foreign_shore", "new_world", "missiles", "fortunes")),
    "restless": (("legacy", ["all", RESTLESS]), 2, ()),
    "tic_tac_toe": (("tic_tac_toe", ["none"]), 2, ()),
    **{
        path.parent.name: ((path.parent.name, ["all"]), 4, ())
        for path in SHIPPED.glob("*/main.rules")
        if path.parent.name != "legacy"
    },
}

every_table = pytest.mark.parametrize("table", TABLES)
seeds = st.integers(0, 2**32)
# The same properties on a few short games, and on more and longer ones.
every_effort = pytest.mark.parametrize(
    ("games", "moves"), [(1, 130), pytest.param(3, 400, marks=pytest.mark.slow)], ids=["quick", "long"]
)


def begun(table, seed, traced=False):
    words, players, opened = TABLES[table]
    game = Game(loading.pack(*words), opened, traced)
    game.seat(Seating(tuple(map(Seat, NAMES[:players])), {}, seed))
    game.begin()
    return game


def random_moves(game, seed, most):
    """Legal moves for the caller to make: some by lot for variety, some sound so that the game gets on."""
    luck, bots = Random(seed), [BOTS["default"](seed), BOTS["random"](seed)]
    for _ in range(most):
        if game.is_over:
            return
        yield luck.choice(bots).choose(game)


def for_random_games(games, check):
    settings(max_examples=games, phases=[Phase.generate])(given(seeds)(check))()


def arguments_to_try(game, type):
    if type == NUMBER:
        return [-1, 0, 1, 2, 3, 4, 7, 1_000]
    if type == FLAG:
        return [False, True]
    return list(game.world.fresh_texts() if type == TEXT else game.world.every(type.name))


def imaginable_moves(game, legal, luck, count):
    """Well-formed moves: wild ones, and near misses that differ from a legal one in one place."""
    actions = game.book.of_form("action")
    asked = [verb.rule for verb, _ in game.question.answers] if game.question else []
    rules = {rule.name: rule for rule in (*game.book.answers, *actions, *asked)}
    for _ in range(count):
        model = luck.choice(legal) if luck.random() < 0.6 else None
        rule = rules[model.verb if model else luck.choice(list(rules))]
        arguments = [luck.choice(arguments_to_try(game, local.type)) for local in rule.locals]
        if model and arguments:
            changed = luck.randrange(len(arguments))
            arguments = [*model.arguments[:changed], arguments[changed], *model.arguments[changed + 1 :]]
        player = game.mover if luck.random() < 0.9 else luck.choice(game.players)
        yield Move(rule.name, tuple(arguments), player)


def is_allowed(game, move):
    try:
        with game.evaluating():
            game.validate(move)
    except IllegalMove:
        return False
    return True


def values(game, luck):
    """Each value of the rules that takes only things, for some of its arguments."""
    for rule in game.book.of_form("value"):
        if all(local.type.is_thing for local in rule.locals):
            choices = [game.world.every(local.type.name) for local in rule.locals]
            for arguments in product(*(luck.sample(each, min(len(each), 3)) for each in choices)):
                yield rule.name, plain_data(arguments), plain_data(game.value(rule.name, *arguments))


def in_game(game, move):
    """The same move in another game of the same kind."""

    def own(value):
        return game.world.by_id(value.kind, value.id) if hasattr(value, "kind") else value

    return Move(move.verb, tuple(map(own, move.arguments)), own(move.player))


def as_transcript(game):
    opened_before = [name for name in game.opened if not game.world.by_id("packet", name).packet__opened]
    assert not opened_before, "no transcript can say that a packet was open before the first game"
    return "\n".join([*loading.box_lines(game.box, ROOT), *game.record.seating.lines(), *game.record.lines()])


@pytest.mark.slow
@every_table
@every_effort
def test_all_invariants_hold_after_each_move(table, games, moves):
    def check(seed):
        game = begun(table, seed)
        for move in random_moves(game, seed, moves):
            game.play(move)
            if game.question is None:
                with game.evaluating():
                    invariants.check_all(game.world)

    for_random_games(games, check)


@pytest.mark.slow
@every_table
@every_effort
def test_exactly_the_listed_moves_are_accepted_and_a_refusal_changes_nothing(table, games, moves):
    def check(seed):
        game, luck = begun(table, seed), Random(seed)
        for move in random_moves(game, seed, moves):
            if luck.random() < (0.3 if game.question else 0.1) or table == "tic_tac_toe":
                before, legal = whole_state(game), list(game.legal_moves())
                assert len(set(legal)) == len(legal)
                assert move in legal
                assert all(is_allowed(game, each) for each in luck.sample(legal, min(len(legal), 30)))
                for other in imaginable_moves(game, legal, luck, 30):
                    if other not in legal:
                        with pytest.raises(IllegalMove):
                            game.play(other)
                assert whole_state(game) == before
            game.play(move)

    for_random_games(games, check)


@pytest.mark.slow
@every_table
@every_effort
def test_undo_restores_everything_and_the_same_moves_come_out_the_same(table, games, moves):
    def check(seed):
        game, luck = begun(table, seed), Random(seed)
        played, marks = [], []
        for move in random_moves(game, seed, moves):
            if game.question is None and luck.random() < 0.1:
                marks.append((len(game.record.entries), len(played), whole_state(game)))
            game.play(move)
            played.append(move)
        end, first = whole_state(game), len(played)
        for entries, first, state in reversed(marks):
            game.undo(entries)
            assert whole_state(game) == state, played[first]
        for move in played[first:]:
            game.play(in_game(game, move))
        assert whole_state(game) == end

    for_random_games(games, check)


def test_undo_crosses_the_opening_of_a_packet():
    game = begun("restless", 0)
    for move in random_moves(game, 0, 500):
        if game.question is None:
            entries, before, cached = len(game.record.entries), whole_state(game), [*values(game, Random(0))]
        game.play(move)
        if "upheaval" in game.opened:
            break
    assert game.world.by_name("territory", "atlantis")
    game.undo(entries)
    assert whole_state(game) == before
    assert [*values(game, Random(0))] == cached
    assert game.world.by_name("territory", "atlantis") is None
    assert "upheaval" not in game.opened


@pytest.mark.slow
@every_table
@every_effort
def test_kept_values_equal_a_fresh_computation(table, games, moves):
    """A traced game keeps no value, so it stands witness for the fast one, also after an undo."""

    def check(seed):
        game, witness, luck = begun(table, seed), begun(table, seed, traced=True), Random(seed)
        for number, move in enumerate(random_moves(game, seed, moves)):
            game.play(move)
            witness.play(in_game(witness, move))
            if luck.random() < 0.05:
                for each in (game, witness):
                    each.undo(len(each.record.entries) - 1)
            if luck.random() < 0.25:
                assert [*values(game, Random(number))] == [*values(witness, Random(number))]
        assert whole_state(game) == whole_state(witness)

    for_random_games(games, check)


@pytest.mark.slow
@pytest.mark.parametrize("table", [name for name, (_, _, opened) in TABLES.items() if not opened])
@every_effort
def test_a_recorded_game_replays_to_the_same_state_whatever_the_seed(table, games, moves):
    def check(seed):
        game = begun(table, seed)
        for move in random_moves(game, seed, moves):
            game.play(move)
        text = as_transcript(game)
        assert whole_state(transcript(text, folder=ROOT)) == whole_state(game)
        if game.question is None:  # Chance that is still to come is the seed's to give.
            other_seed = "\n".join(["seed -1", *(line for line in text.split("\n") if line[:5] != "seed ")])
            assert whole_state(transcript(other_seed, folder=ROOT)) == whole_state(game)

    for_random_games(games, check)


def test_set_up_neither_loses_nor_invents_armies():
    for players, each in {2: 30, 3: 25, 4: 21, 5: 18}.items():
        game = new_game(loading.pack(), players, seed=players)
        while game.phase in ("claim", "deploy"):
            for player in game.players:
                assert game.value("armies_of", player) + game.world.get(player, "reserve") == each
            play_out(game, "random", seed=len(game.record.entries), moves=1)
        assert [game.value("armies_of", player) for player in game.players] == [each] * players


@pytest.mark.slow
def test_nothing_depends_on_the_order_of_hashes(tmp_path):
    """The moves are given but chance is not, so each process must also roll and draw alike."""
    game = begun("restless", 5)
    for move in islice(random_moves(game, 5, 10_000), 300):
        game.play(move)
    lines = [*loading.box_lines(game.box, tmp_path), *game.record.seating.lines(), *game.record.lines()]
    path = tmp_path / "moves.game"
    path.write_text("\n".join(line for line in lines if line.split()[0] not in ("dice", "draw")))
    outputs = {
        subprocess.run(
            [*COMMAND, "run", "--json", "--verbose", path],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=True,
        ).stdout
        for hash_seed in ("0", "1", "4242")
    }
    assert len(outputs) == 1
