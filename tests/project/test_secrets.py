"""Two games that differ only in what a player cannot see look the same to them, with any house rule."""

import io
import shutil
from random import Random

import pytest
from rich.console import Console

from campaigns import played, runner_of
from riskctl.cli.terminal.completion import offers
from riskctl.cli.terminal.dispatch import take_line
from riskctl.cli.terminal.prompts import prompt
from riskctl.cli.terminal.screen import Screen
from riskctl.cli.terminal.terminal import Terminal
from riskctl.dsl.support.errors import RiskctlError
from riskctl.dsl.transcript import Typed
from riskctl.engine.bots.guessing import Guesser
from riskctl.engine.box import loading
from riskctl.engine.campaign import Campaign
from riskctl.engine.table.lobby import Setup
from riskctl.engine.table.table import Table
from serving import InProcess
from support import play_out
from typist import Typist

RULES = loading.find_rules("legacy")
EXAMPLES = [
    pytest.param(path.stem, marks=() if path.stem == "fog" else pytest.mark.slow)
    for path in sorted(loading.EXAMPLES.glob("*.rules"))
]


def positions(folder, example):
    """Campaign files in which someone is to move. An open question may hold secrets of its own."""
    needed = [name.text for each in loading.find_packets(example, RULES) for name in each.needs]
    packets = " ".join([example, *(each.name for each in loading.own_packets(RULES) if each.name in needed)])
    path = played(folder / "ours.toml", f"players ana bo cy di\npackets {packets}\nseed 3\nexpect true")
    for moves in (70, 45):
        with Campaign.open(path) as campaign:
            game = play_out(runner_of(campaign).under_way(), moves=moves)
            while game.question:
                play_out(game, moves=1)
            campaign.save()
        if not game.is_over:
            yield path, game.mover.id


def disturb(game, viewer, seed):
    """Gives how many secrets it has changed."""
    guesser = Guesser(game, game.world.by_id("player", viewer))
    before = [getattr(thing, attribute.slot) for thing, attribute in guesser.hidden]
    guesser.guess(Random(seed))
    return sum(old != getattr(t, a.slot) for old, (t, a) in zip(before, guesser.hidden, strict=True))


def on_the_web(path, mover, seed):
    with InProcess(shutil.copy(path, path.with_name(f"web{seed}.toml"))) as table:
        changed = disturb(table.game, mover, seed) if seed else 0
        own = table[mover]
        sent = [
            link.get(route)
            for link in (own, table.watch, table.host)
            for route in ("state", "rules", "story")
        ]
        for move in own.state["moves"]:
            if (field := move["field"]) and field.get("choices") and field["type"] != "list":
                first = field["choices"][0]
                sent += [
                    own.get("field", verb=move["verb"], word=first["word"]),
                    own.get("odds", **{"from": first["id"]}),
                ]
        return changed, [each.text for each in (*sent, own.get("hint"))]


def at_the_terminal(path, _mover, seed):
    console = Console(file=io.StringIO(), width=120, height=50, color_system=None, markup=False)
    with Campaign.open(shutil.copy(path, path.with_name(f"terminal{seed}.toml"))) as campaign:
        terminal = Terminal(Table(campaign, Setup()), Typist(Screen(True, console), [""] * 20))
        changed = disturb(terminal.game, None, seed) if seed else 0
        for line in ("status", "board list", "packets", "help", "log", "hint"):
            try:
                take_line(terminal, Typed(line))
            except RiskctlError as failure:
                terminal.report(failure)
        console.print(prompt(terminal).below)
        tab = {word: offers(terminal, f"{word} ") for word in offers(terminal, "")}
    return changed, [*console.file.getvalue().splitlines(), tab]


@pytest.mark.parametrize("screen", [on_the_web, at_the_terminal])
@pytest.mark.parametrize("example", EXAMPLES)
def test_no_screen_and_no_hint_shows_a_secret(tmp_path, example, screen):
    changes = 0
    for path, mover in positions(tmp_path, example):
        (_, real), (changed, other) = screen(path, mover, 0), screen(path, mover, 1)
        assert real == other
        changes += changed
    assert changes
