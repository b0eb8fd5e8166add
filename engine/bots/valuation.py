"""What a position is worth to one player, as a share of the victory."""

from collections import Counter

from ...dsl.terms import Attribute, Rule
from ...dsl.types import PLAYER
from ..game.flow import Stage
from ..game.game import Game
from ..machine.things import Thing, Value
from ..views.view import partners

# Whole numbers keep a search the same on every machine.
VICTORY = 1_000_000
STEEPNESS = 4  # A position that is worth twice as much wins 2 ** 4 times as often.

# The weights for rules that have no `valuation`.
_BASE, _POINT, _CARD, _PLACE, _STRENGTH, _GRIP, _WHOLE_GROUP = 20, 16, 12, 3, 2, 12, 4


class Valuation:
    """Judges positions of a game and its copies for one player, together with all who would win with them."""

    def __init__(self, game: Game, player: Thing) -> None:
        self._player = player.id
        self._partners = {each.id for each in partners(game, player)}
        self._roles = game.book.roles

    @property
    def sees_progress(self) -> bool:
        """Whether a position says enough about who is ahead. If not, only the end of the game does."""
        return "valuation" in self._roles or "strength" in self._roles

    def outcome(self, game: Game) -> int | None:
        """What a game that has been decided is worth. None while it goes on."""
        if game.stage is not Stage.ENDED:
            return None
        if game["winner"] is None:
            return 0 if len(self._partners) == len(game.players) else VICTORY // len(game.players)
        return VICTORY if any(each.id == self._player for each in game.value("winners")) else 0

    def share(self, game: Game) -> int:
        if (outcome := self.outcome(game)) is not None:
            return outcome
        worth = self._worth(game, game.value("contenders"))
        floor = min([0, *worth.values()])
        weights = {player: (each - floor + 1) ** STEEPNESS for player, each in worth.items()}
        ours = sum(weight for player, weight in weights.items() if player.id in self._partners)
        return VICTORY * ours // max(sum(weights.values()), 1)

    def _worth(self, game: Game, players: tuple[Thing, ...]) -> dict[Thing, int]:
        if isinstance(rule := self._roles.get("valuation"), Rule):
            return {player: game.value(rule.name, player) or 0 for player in players}
        board, attributes = self._board(game), game.book.attributes[PLAYER.name].values()
        hands = [each.slot for each in attributes if each.is_secret and each.type.is_list]
        return {
            player: _BASE
            + board[player]
            + _POINT * (self._read(player, "score") or 0)
            + _CARD * sum(len(getattr(player, hand)) for hand in hands)
            for player in players
        }

    def _board(self, game: Game) -> Counter[Thing]:
        """Places and their strength, and each group by how firm a grip a player has on it."""
        owner = self._roles.get("owner")
        worth: Counter[Thing] = Counter()
        groups: dict[Thing, Counter[Thing]] = {}
        for place in game.world.holders(owner) if isinstance(owner, Attribute) else ():
            holder, strength = self._read(place, "owner"), self._read(place, "strength") or 0
            worth[holder] += _PLACE + _STRENGTH * strength
            if group := self._read(place, "group"):
                groups.setdefault(group, Counter())[holder] += max(strength, 1)
        for group, strengths in groups.items():
            value, total = self._read(group, "worth") or 0, strengths.total()
            for holder, strength in strengths.items():
                worth[holder] += _GRIP * value * strength**2 // total**2
                worth[holder] += _WHOLE_GROUP * value if strength == total else 0
        return worth

    def _read(self, thing: Thing, role: str) -> Value:
        attribute = self._roles.get(role)
        return getattr(thing, attribute.slot, None) if isinstance(attribute, Attribute) else None
