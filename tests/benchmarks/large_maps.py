"""What a move costs on a map of 255 territories and on one of 2,550, as ratios from one run.

python tests/benchmarks/large_maps.py [--sizes 255 2550] [--moves 3000]
"""

import argparse
import gc
import tempfile
import time
import tracemalloc
from collections import Counter
from math import isqrt
from pathlib import Path

from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.box import loading
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.game import Game


def grid(size):
    """A Domination map: rows of territories with up to six borders each, ten to a continent."""
    width = isqrt(size)
    steps = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1))
    spots = {(index % width, index // width): index + 1 for index in range(size)}
    lines = [
        "[continents]",
        *(f"Realm_{each} 3 red" for each in range(1, (size + 9) // 10 + 1)),
        "[countries]",
    ]
    lines += [f"{id} Land_{id} {(id + 9) // 10} {x * 40} {y * 40}" for (x, y), id in spots.items()]
    lines += ["[borders]"]
    for (x, y), id in spots.items():
        lines += [" ".join(map(str, [id, *filter(None, (spots.get((x + a, y + b)) for a, b in steps))]))]
    return "\n".join(lines)


def seated(box):
    game = Game(box)
    game.seat(Seating(tuple(map(Seat, ("ada", "ben", "cyd", "dot"))), {"points_to_win": 1_000_000}))
    game.begin()
    return game


def measure(path, moves):
    """Bots choose the moves. The same moves are then made again, under the eye of tracemalloc."""
    began = time.process_time()
    box = loading.pack(packets=["none"], map=str(path))
    game, bot, played = seated(box), DefaultBot(), []
    load_time = time.process_time() - began
    seconds, counts = Counter(), Counter()
    while counts["move"] < moves and not game.is_over:
        stage = "move" if game["under_way"] else "set-up move"
        began = time.process_time()
        played.append(bot.choose(game))
        chosen = time.process_time()
        game.play(played[-1])
        seconds[stage] += time.process_time() - chosen
        seconds["bot's choice"] += (chosen - began) * (stage == "move")
        counts[stage] += 1
    figures = {"loading the map (ms)": load_time * 1e3}
    figures |= {f"a {each} (µs)": seconds[each] / (counts[each] or counts["move"]) * 1e6 for each in seconds}
    game.undo(2)
    for move in played[: counts["set-up move"]]:
        game.play(move)
    gc.collect()
    tracemalloc.start()
    for move in played[counts["set-up move"] :]:
        game.play(move)
    figures["memory that a move keeps (bytes)"] = tracemalloc.get_traced_memory()[0] / counts["move"]
    tracemalloc.clear_traces()
    game = seated(box)
    figures["memory of a new game (kB)"] = tracemalloc.get_traced_memory()[0] / 1e3
    tracemalloc.stop()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[255, 2550])
    parser.add_argument("--moves", type=int, default=3000)
    arguments = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for size, moves in ((12, 10), *((size, arguments.moves) for size in arguments.sizes)):
            path = Path(folder, f"grid_{size}.map")
            path.write_text(grid(size))
            results.append(measure(path, moves))
    _, small, large = results  # The first only warms up.
    print(f"{'territories':34}{arguments.sizes[0]:>10,}{arguments.sizes[1]:>10,}{'ratio':>8}")
    for name in small:
        print(f"{name:34}{small[name]:>10,.0f}{large[name]:>10,.0f}{large[name] / small[name]:>8.1f}")


if __name__ == "__main__":
    main()
