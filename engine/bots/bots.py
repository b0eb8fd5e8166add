"""The random and the default bot. They see what their own seat may see."""

import math
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random

from ...dsl.support import limits
from ...dsl.support.errors import IllegalMove, RiskctlError, RuleError
from ...dsl.terms import Rule
from ..game.fast_game import FastGame
from ..game.game import Game
from ..machine.linked_rules import Arguments, Reply
from ..machine.moves import BareMove, Move
from ..machine.runtime import RULE_ERRORS

_MOVES_LISTED = 2_000  # Of one verb.
_THINGS_LOOKED_AT = 500_000  # In listing them, since each guard may look at every thing in the game.
_PATIENCE = 1_000  # Moves in one round, after which preferences must be leading in a loop.
_SECOND_THOUGHTS = 50
# A move at random ends most loops, so a bot gives up a move only after many repeats.
_REPEATS_IN_A_TURN = 4_000
_REPEATS_IN_A_GAME = 30_000
_OFTEN = 50
_NO_SCORE = -math.inf
_STEPS = limits.STEPS_IN_A_MOVE


def first_moves(game: Game, verb: Rule) -> list[Move]:
    """The legal moves of a verb, or as many as can be listed quickly."""
    things = sum(map(len, game.world.things.values()))
    return list(islice(game.legal_moves(verb.name), min(_MOVES_LISTED, 1 + _THINGS_LOOKED_AT // things)))


class RandomBot:
    """Plays any rule set: it picks a verb at random, and then its arguments. It never gives up."""

    def __init__(self, seed: int | str = 0) -> None:
        self.random = Random(f"bot/{seed}")

    def choose(self, game: Game, avoid: Collection[Rule] = (), blind: bool = False) -> Move:
        """A legal move for whoever must move. A `blind` choice rests on no secret, not even their own."""
        unwanted = (game.book.roles.get("concession"), *avoid)
        verbs = [verb.rule for verb, _ in game.open_verbs() if verb.rule not in unwanted]
        self.random.shuffle(verbs)
        for rule in verbs:
            if moves := first_moves(game, rule):
                return self.random.choice(moves)
        phase = game.flow.phase()
        who = game.mover.name if game.mover else "Nobody"
        advice = "A phase needs an `until` that is sure to come true, or an action that ends it."
        raise RuleError(
            "no_legal_move",
            "{who} has no move to make in the {phase} phase.",
            who=who,
            phase=game.phase,
            at=phase and phase.span,
            advice=advice,
        )

    def move(self, game: Game) -> None:
        """Makes the next move of a game in which this bot plays every seat."""
        self.move_alone(game)

    def move_alone(self, game: Game) -> None:
        """Makes the mover's move, and leaves any question that it raises to whoever is asked."""
        try:
            game.play(self.choose(game))
        except IllegalMove as refusal:
            self._try_other_moves(game, refusal)

    def _try_other_moves(self, game: Game, refusal: IllegalMove) -> None:
        """The guards let a move through, but an action that it set off was refused."""
        for _ in range(_SECOND_THOUGHTS):
            with suppress(IllegalMove):
                return game.play(RandomBot.choose(self, game))
        raise refusal


class DefaultBot(RandomBot):
    """Makes the move that the rules' `prefer` lines score highest, of those that it will `consider`.

    Where the rules teach it nothing, it takes a question's default, or else plays at random.
    """

    def __init__(self, seed: int | str = 0, avoid: Collection[Rule] = ()) -> None:
        super().__init__(seed)
        self._bot_random = self.random.random
        self._round = 0
        self._moves_in_round = 0
        self._loops = LoopDetector([*avoid])

    def choose(self, game: Game, avoid: Collection[Rule] = (), blind: bool = False) -> Move:
        question = game.question
        if question is None:
            favourite = self._favourite(game, avoid, blind)
            return Move(*favourite) if favourite else super().choose(game, avoid)
        answers = [verb.rule for verb, _ in question.answers]
        context = {
            local: value
            for verb, values in question.answers
            for local, value in zip(verb.rule.context, values, strict=True)
        }
        player, reply_to = question.player, game.world.machine.function("reply", answers[0])
        viewer = None if blind else player
        with game.evaluating():
            reply: Reply | None = reply_to(self._bot_random, avoid, viewer, player, *context.values())
        return Move(answers[reply[0]].name, reply[1], player) if reply else super().choose(game, avoid)

    def move(self, game: Game) -> None:
        """It answers on the spot all that its move asks. In a `FastGame`, it makes many moves at once."""
        if game.question:
            return self.move_alone(game)
        try:
            if not self._play_favourite(game):
                game.play(super().choose(game))
        except IllegalMove as refusal:
            self._try_other_moves(game, refusal)

    def _play_favourite(self, game: Game) -> bool:
        """Whether there was one."""
        game.runtime.bot_random = self._bot_random
        try:
            if isinstance(game, FastGame):
                return game.play_on(partial(self._favourite, game, (), False))
            if move := self._favourite(game, (), False):
                game.play_unchecked(move)
            return move is not None
        finally:
            game.runtime.bot_random = None

    def play(self, game: Game, move: Move) -> None:
        """Makes a given move, and answers for every seat all that it goes on to ask."""
        game.runtime.bot_random = self._bot_random
        try:
            game.play(move)
        finally:
            game.runtime.bot_random = None

    def _favourite(self, game: Game, avoid: Collection[Rule], blind: bool) -> BareMove | None:
        """The best action, or None if the rules teach none."""
        root, machine, bot_random = game.world.root, game.world.machine, self._bot_random
        if root.game__round == self._round:
            self._moves_in_round += 1
            if self._moves_in_round > _PATIENCE and bot_random() < 0.01:
                return None
        else:
            self._round, self._moves_in_round = root.game__round, 0
        if self._loops.avoided:
            avoid = (*avoid, *self._loops.avoided)
        player, top, choice = root.game__current, _NO_SCORE, None
        game.runtime.fuel = _STEPS
        try:
            for at_best, rule, name, best in machine.scored_actions[root.game__phase.id]:
                if top >= at_best:
                    break
                if rule not in avoid and (found := best(top, bot_random, None if blind else player, player)):
                    top, choice = found[0], (name, found[1], player)
        except (RiskctlError, *RULE_ERRORS) as error:
            raise machine.explained(error) from None
        if choice and self._moves_in_round > _PATIENCE:
            self._loops.note((self._round, player), game.book.rules[choice[0]], choice[1])
        return choice


class LoopDetector:
    """Finds the move that a bot would repeat for ever. It is told of the moves in overlong rounds."""

    def __init__(self, avoided: list[Rule]) -> None:
        self.avoided = avoided  # The bot no longer prefers these.
        self._turn: object = None
        self._made: set[tuple[Rule, Arguments]] = set()  # In this turn.
        self._in_turn = 0
        self._in_game = 0
        self._counts: Counter[Rule] = Counter()

    def note(self, turn: object, action: Rule, arguments: Arguments) -> None:
        if turn != self._turn:
            self._turn, self._in_turn = turn, 0
            self._made.clear()
        if (action, arguments) not in self._made:
            self._made.add((action, arguments))
            return
        self._in_turn += 1
        self._in_game += 1
        self._counts[action] += 1
        if self._in_turn >= _REPEATS_IN_A_TURN or self._in_game >= _REPEATS_IN_A_GAME:
            self.avoided.append(max(self._counts, key=self._blame))
            self._counts.clear()
            # If another move is to blame too, that soon shows.
            self._in_turn = min(self._in_turn, _REPEATS_IN_A_TURN - 4 * _OFTEN)
            self._in_game = min(self._in_game, _REPEATS_IN_A_GAME - 4 * _OFTEN)

    def _blame(self, action: Rule) -> tuple[bool, int]:
        """Where a packet's move takes back a move of the rule set, the packet's is to blame."""
        count = self._counts[action]
        return action.origin is not None and count >= _OFTEN, count
