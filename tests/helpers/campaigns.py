"""What the campaign tests share: campaigns that bots have played, and a packet or two."""

import textwrap
from pathlib import Path

from riskctl.dsl.support.errors import Source
from riskctl.engine.campaign import Campaign
from support import NAMES, ROOT, play_out

SAMPLE = ROOT / "tests" / "engine" / "campaigns" / "format_1.toml"

# A whole game in a few lines. Alice wins, and may still take her reward.
WON = """
given territory owner=bob armies=1
given alaska owner=alice armies=6
start attack bob
resign
"""

TOLL = """
"Each star pays its holder one more army."
packet toll "Toll Roads"
  "Open when a star is captured."
  opens on capture if to.star

setting toll_rate = 1
territory has booth: flag for the campaign

on opening
  to.booth = true

on income
  tolls: add toll_rate * count(t for t in held(p) if t.star or t.booth)
"""


def runner_of(campaign, folder=None):
    """One for each campaign, so that a header may be fed in parts."""
    runner = getattr(campaign, "test_runner", None)
    if runner is None or (runner.has_game and runner.match is not campaign.live):
        runner = campaign.test_runner = campaign.runner()
    runner.finder.folder = folder or runner.finder.folder
    return runner


def feed(campaign, *parts, folder=Path()):
    """Plays lines, and puts them on the disk as `play` does. A question stays open."""
    runner_of(campaign, folder).run(Source("test.game", "\n".join(map(textwrap.dedent, parts))))
    campaign.sync()
    return campaign


def played(path, *parts):
    """Founds or continues the campaign at `path`, and folds its log in."""
    with Campaign.open(path, create_if_missing=True) as campaign:
        feed(campaign, *parts, folder=path.parent).save()
    return path


def bot_game(campaign, seed, *header):
    """Lets the bots play the campaign's next game, at a table that changes from game to game."""
    names = [NAMES[(seed + step) % len(NAMES)] for step in range(3 + seed % 3)]
    feed(campaign, *(["next game"] if campaign.history else []), f"players {' '.join(names)}", *header)
    play_out(runner_of(campaign).under_way(), seed=seed)
    campaign.sync()
    return campaign.game
