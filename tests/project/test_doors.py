"""A transcript, the prompt, HTTP and the API are four doors into one game."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskctl.engine import IllegalMove, RandomBot, new_game
from riskctl.engine.campaign import Campaign
from serving import InProcess
from support import riskctl, transcript

PLAYERS = ("ana", "bo", "cy")


def game_with_slips(rules, seed, length):
    """Through the API: the lines that were tried, the refusal of each that was refused, and the record."""
    game, bot, random = new_game(PLAYERS, seed=seed, rules=rules), RandomBot(seed), Random(seed)
    lines, refusals, made = [], {}, []
    while not game.is_over and (len(made) < length or game.view(None)["question"]):
        if made and not game.view(None)["question"] and random.random() < 0.2:
            slip = random.choice(made)
            try:
                game.copy().play(slip)
            except IllegalMove as refusal:
                # An answer that comes twice does no harm at a table, and a reason may be a secret there.
                if "answers a question" not in str(refusal) and "trade" not in slip:
                    refusals[len(lines)] = str(refusal)
                    lines.append(slip)
        line = f"{game.mover}: {bot.choose(game)}"
        game.play(line)
        lines.append(line)
        made.append(line.partition(": ")[2])
    return lines, refusals, game.transcript().partition("\n\n")[2].splitlines()


def through_a_transcript(rules, seed, lines, refusals, _folder):
    header = f"rules {rules}\nplayers {' '.join(PLAYERS)}\nseed {seed}"
    legal = [line for index, line in enumerate(lines) if index not in refusals]
    found = {}
    for index in list(refusals)[:3]:  # A transcript stops at its first refusal.
        with pytest.raises(IllegalMove) as refusal:
            transcript(
                header,
                *(line for at, line in enumerate(lines[: index + 1]) if at == index or at not in refusals),
            )
        found[index] = str(refusal.value)
    return dict([*refusals.items()][3:]) | found, list(transcript(header, *legal).record.lines())


def through_the_prompt(rules, seed, lines, _refusals, folder):
    flags = "--rules", rules, "--players", ",".join(PLAYERS), "--seed", seed
    played = riskctl("play", "--campaign", folder / "prompt.toml", *flags, stdin="\n".join(lines))
    found = {int(number) - 1: text for number, text in re.findall(r"(?m)^<stdin>:(\d+): (.*)$", played.err)}
    return found, list(Campaign.read(folder / "prompt.toml").game.record.lines())


def over_http(rules, seed, lines, _refusals, folder):
    found = {}
    with InProcess(folder / "web.toml", rules=rules, players=" ".join(PLAYERS), seed=str(seed)) as table:
        for index, line in enumerate(lines):
            table.session.table.hold()  # However slow the machine is, no default is taken meanwhile.
            response = table.host.move(line, revision=table.session.table.revision)
            if response.status_code != 200:
                found[index] = response.json()["message"]
        return found, list(table.game.record.lines())


def agree(folder, rules, seed, length):
    lines, refusals, record = game_with_slips(rules, seed, length)
    assert refusals
    for door in (through_a_transcript, through_the_prompt, over_http):
        refused, recorded = door(rules, seed, lines, refusals, folder)
        assert refused == refusals, door.__name__
        assert recorded == record, door.__name__


def test_every_door_gives_the_same_record_and_refusals(tmp_path):
    agree(tmp_path, "classic", 1, 90)


@pytest.mark.slow
@settings(max_examples=12)
@given(st.sampled_from(["legacy", "classic", "saga"]), st.integers(0, 10**6))
def test_that_holds_for_any_game(tmp_path_factory, rules, seed):
    agree(tmp_path_factory.mktemp("doors"), rules, seed, 160)


@pytest.mark.parametrize(("line", "flags"), [("seed 1", []), ("", ["--seed", 1]), ("", [])])
def test_classic_pays_the_same_however_its_seed_is_given(tmp_path, line, flags):
    game = f"""
        rules classic
        players ana bo cy
        {line}
        given territory owner=bo armies=1
        given japan owner=cy
        given indonesia new_guinea western_australia eastern_australia owner=ana
        start reinforce ana
        print ana.reserve
        """
    assert "ana.reserve = 5" in riskctl("play", "--campaign", tmp_path / "c.toml", *flags, stdin=game).out
