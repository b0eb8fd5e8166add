"""All that there is to know of a game, to compare it with another or with its earlier self."""

from riskctl.engine.runtime import REFEREE
from riskctl.engine.views import View


def whole_state(game):
    world = game.world
    return {
        **View(game, REFEREE).state(),
        "names": {
            kind: [(each.id, each.name, each.aliases) for each in world.every(kind)] for kind in world.things
        },
        "opened": game.opened,
        "stage": game.stage,
        "record": list(game.record.lines()),
        "queued": ([die.value for die in game.chance.dice], [draw.meanings for draw in game.chance.draws]),
    }
