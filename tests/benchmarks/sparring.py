"""Sparring bots: plain ways in which people play Risk, written against the public API with no look-ahead.

    riskctl simulate --rules classic --rotate --bots search tests/benchmarks/sparring.py:Holder default

`search` was tuned against `Holder`, `Hunter` and `Turtle`. Keep the others for measuring only.
"""

from contextlib import suppress
from random import Random

from riskctl.engine import DefaultBot, IllegalMove


class Board:
    """What the mover sees."""

    def __init__(self, game):
        view = game.view(game.mover)
        things, self.me, self.turn = view["things"], game.mover, view["game"]
        self.lands = {
            id: each
            for id, each in things["territory"].items()
            if not (each.get("foreign") or each.get("sunken"))
        }
        self.players = things["player"]
        self.bonus = {id: each["bonus"] for id, each in things["continent"].items()}
        self.owner = {id: each["owner"] for id, each in self.lands.items()}
        self.armies = {id: each["armies"] for id, each in self.lands.items()}
        self.mine = [id for id in self.lands if self.owner[id] == self.me]
        self.continents = {}
        for id, each in self.lands.items():
            self.continents.setdefault(each["continent"], []).append(id)

    def continent(self, land):
        return self.lands[land]["continent"]

    def near(self, land):
        return [each for each in self.lands[land]["neighbours"] if each in self.lands]

    def foes(self, land):
        return [each for each in self.near(land) if self.owner[each] != self.me]

    def threat(self, land):
        return max((self.armies[each] for each in self.foes(land)), default=0)

    def holder(self, continent):
        owners = {self.owner[each] for each in self.continents[continent]}
        return owners.pop() if len(owners) == 1 else None

    def gates(self, continent):
        return [
            t for t in self.continents[continent] if any(self.continent(n) != continent for n in self.near(t))
        ]

    def force(self, player):
        return sum(armies for land, armies in self.armies.items() if self.owner[land] == player)

    def prize(self, land):
        return bool(self.lands[land].get("star")) + bool(self.lands[land].get("envelope"))


class Holder:
    """Takes a small continent, guards its borders, attacks only at good odds, and then takes the next."""

    odds = 1.5  # Attackers for each defender.
    guard = 1.0  # Of the threat next door, to stay on a continent's border.

    def __init__(self, seed):
        self.random, self.helper = Random(seed), DefaultBot(seed)

    def choose(self, game):
        verb = next(game.legal_moves()).verb
        usual = self.helper.choose(game)  # It trades cards, defends, and makes the moves of packets.
        if verb != "occupy" and usual.verb not in ("claim", "place", "blitz", "fortify", "end"):
            return usual
        board = Board(game)
        ideas = {"claim": self.claims, "place": self.placings, "occupy": self.advances}
        for line in ideas.get(usual.verb, self.attacks)(board):
            with suppress(IllegalMove):
                game.play(line)
                game.undo()
                return line
        return usual

    def goal(self, board):
        """The continent that it could take and hold most easily."""

        def ease(continent):
            lands = board.continents[continent]
            own = sum(board.armies[t] + 1 for t in lands if board.owner[t] == board.me)
            others = sum(board.armies[t] + 1 for t in lands if board.owner[t] not in (board.me, None))
            return (own + 2) / (others + len(lands) + len(board.gates(continent)))

        return max((c for c in board.continents if board.holder(c) != board.me), key=ease, default=None)

    def garrison(self, board, land):
        is_border = board.holder(board.continent(land)) == board.me or board.prize(land)
        return 1 + int(self.guard * (board.threat(land) + 1)) if is_border and board.foes(land) else 1

    def desire(self, board, land):
        """How much it wants a territory. It leaves alone one that it does not want at all."""
        return 4 * (board.continent(land) == self.goal(board)) + 3 * board.prize(land)

    def claims(self, board):
        goal, free = self.goal(board), [t for t in board.lands if board.owner[t] is None]
        self.random.shuffle(free)
        free.sort(key=lambda t: (board.continent(t) != goal, len(board.foes(t)) - len(board.near(t))))
        return (f"claim {land}" for land in free)

    def placings(self, board):
        reserve, front = board.players[board.me]["reserve"], [t for t in board.mine if board.foes(t)]
        for land in front:
            if (lack := self.garrison(board, land) - board.armies[land]) > 0 and reserve > 1:
                yield f"place {land} {min(lack, reserve // 2 + 1)}"

        def promise(land):
            return max(self.desire(board, each) for each in board.foes(land)), board.armies[land]

        yield from (f"place {land} {reserve}" for land in sorted(front, key=promise, reverse=True))

    def attacks(self, board):
        is_strongest = board.force(board.me) > 1.5 * max(map(board.force, board.players.keys() - {board.me}))
        found = []
        for land in (each for each in board.mine if board.armies[each] > 2):
            for target in board.foes(land):
                keep = 1 if is_strongest or len(board.foes(land)) == 1 else self.garrison(board, land)
                ratio = (board.armies[land] - keep) / (board.armies[target] + 0.5)
                desire = self.desire(board, target)
                is_wanted = desire or is_strongest or not board.turn["captures"]
                if is_wanted and ratio >= (1.1 if is_strongest else self.odds):
                    found.append((desire, ratio, f"blitz {land} {target} {keep}"))
        yield from (line for *_, line in sorted(found, reverse=True))
        yield from self.marches(board)
        yield "end"

    def marches(self, board):
        """Its largest idle army goes one step towards the front."""
        steps, edge = {}, [t for t in board.mine if board.foes(t)]
        for distance in range(len(board.mine)):
            steps |= dict.fromkeys(edge, distance)
            edge = [n for t in edge for n in board.near(t) if board.owner[n] == board.me and n not in steps]
            edge = list(dict.fromkeys(edge))
        for land in sorted(steps, key=lambda t: -board.armies[t]):
            if steps[land] and board.armies[land] > 1:
                to = min(board.near(land), key=lambda n: (steps[n], -board.threat(n)))
                yield f"fortify {land} {to} {board.armies[land] - 1}"

    def advances(self, board):
        to = next(t for t in board.turn["targets"] if board.armies.get(t) == 0)
        board.owner[to] = board.me
        origin = max((t for t in board.mine if to in board.near(t)), key=board.armies.get, default=to)
        most = board.armies[origin] - 1
        wanted = max(board.armies[origin] - self.garrison(board, origin), most // 2) if board.foes(to) else 1
        return (f"occupy {armies}" for armies in (wanted, 1, 2, 3))


class Turtle(Holder):
    """Sits in one continent behind large armies, takes one safe card a turn, and comes out when ahead."""

    odds, guard = 2.5, 1.5

    def desire(self, board, land):
        has_a_home = any(board.holder(each) == board.me for each in board.continents)
        return board.prize(land) if has_a_home else super().desire(board, land)


class Hunter(Holder):
    """Keeps one great army, takes a card each turn, and finishes off whoever is weak."""

    odds, guard = 1.3, 0

    def desire(self, board, land):
        owner = board.owner[land]
        is_prey = owner in board.players and board.force(owner) * 1.8 < board.force(board.me)
        return 6 * is_prey + super().desire(board, land) // 3


class Spoiler(Holder):
    """Breaks the others' continents, and attacks the leader."""

    odds, guard = 1.3, 0.5

    def desire(self, board, land):
        def lead(player):
            return board.players[player].get("points", 0), board.force(player)

        owner, leader = board.owner[land], max(board.players.keys() - {board.me}, key=lead)
        is_whole = owner and board.holder(board.continent(land)) == owner
        return 5 * bool(is_whole) + 2 * (owner == leader) + super().desire(board, land) // 2


class Raider(Holder):
    """Blocks in the draft, and then takes all that is thinly held, with no thought of defence."""

    odds, guard = 1.1, 0

    def claims(self, board):
        def free(continent):
            return [t for t in board.continents[continent] if board.owner[t] is None]

        for continent, lands in board.continents.items():
            owners = {board.owner[t] for t in lands} & board.players.keys()
            if len(free(continent)) == 1 and len(owners) == 1:
                yield f"claim {free(continent)[0]}"
        yield from super().claims(board)

    def desire(self, board, land):
        return 2 * (board.armies[land] <= 2) + super().desire(board, land)
