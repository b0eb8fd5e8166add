"""Ways to watch a game closely: all of its state at once, and under a cap on time and memory."""

import multiprocessing
import resource
import textwrap
from pathlib import Path

from riskctl.engine.machine.events import ALL_SEEING
from riskctl.engine.views.view import View
from support import AT_THE_BORDER, write


def whole_state(game):
    """To compare a game with another, or with its earlier self."""
    world = game.world
    return {
        **View(game, ALL_SEEING).state(),
        "names": {
            kind: [(each.id, each.name, each.aliases) for each in world.every(kind)] for kind in world.things
        },
        "opened": game.opened,
        "stage": game.stage,
        "record": list(game.record.lines()),
        "queued": ([die.value for die in game.chance.dice], [draw.meanings for draw in game.chance.draws]),
    }


def capped(work, seconds=20, megabytes=600):
    """Does `work` in a process of its own that may take only so much processor time and further memory."""

    def child():
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + megabytes * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        sender.send(work())

    forking = multiprocessing.get_context("fork")
    receiver, sender = forking.Pipe(duplex=False)
    process = forking.Process(target=child)
    process.start()
    sender.close()
    try:
        assert receiver.poll(seconds * 10), "It hangs."
        return receiver.recv()
    except EOFError:
        raise AssertionError("It crashed, or ran out of time or memory.") from None
    finally:
        process.kill()
        process.join()


def house_rule(folder, rules, *lines):
    """Writes a packet that opens at once, and a transcript that takes it to Alice's attack."""
    head = "packet house\n  opens at once\n"
    (folder / "house.rules").write_text(head + textwrap.dedent(rules) + "\n", encoding="utf-8")
    script = ["players alice bob", "packets ./house.rules", AT_THE_BORDER, *map(textwrap.dedent, lines)]
    return write(folder / "house.game", "\n".join(script))
