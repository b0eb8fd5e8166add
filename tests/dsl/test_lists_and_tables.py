"""Attributes for a pair, items of lists, decks with an order, and list arguments whose order matters."""

import textwrap

import pytest

from campaigns import feed
from riskctl.dsl.support.errors import IllegalMove, InputError, RuleError
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.campaign import Campaign
from riskctl.engine.table import table_view
from riskctl.engine.views.view import View
from support import riskctl, transcript, write

BASE = """
kind town: ash, birch, cedar, dale
town has neighbours: list of town
borders
  ash: birch, cedar
  birch: dale
game has log: list of number = [1, 2, 3]
player has grudge: number for each player for the campaign
  at most 5
player has truce: flag for each player
game has price: number for each town = 2
deck towns of town
phase day in turn
action rest in day: end_turn()
action win in day: end_game(actor)
action insult(other: player, n in 1 .. 9) in day: other.grudge[actor] += n
"""


def header(folder, rules):
    write(folder / "main.rules", BASE + textwrap.dedent(rules) + "\n")
    return "rules ./main.rules\nplayers ann bob cy\npackets none"


@pytest.fixture
def play(tmp_path):
    """Plays lines, parted by semicolons. The game's record must then replay to the same state."""

    def play(rules, lines=""):
        start = header(tmp_path, rules)
        game = transcript(start, lines.replace("; ", "\n"), folder=tmp_path)
        again = transcript(start, *game.record.lines(), folder=tmp_path)
        assert View(again, None).state() == View(game, None).state()
        return game

    return play


def listed(game, verb):
    return [" ".join(each.id for each in move.arguments[-1]) for move in game.legal_moves(verb)]


def test_each_pair_has_its_own_entry_and_steps_adjust_it(play):
    lines = "insult bob 2; insult bob 1; insult cy 9; expect bob.grudge[ann] == 3 and cy.grudge[ann] == 5"
    game = play("", f"{lines}; expect ann.grudge[bob] == 0 and bob.grudge[cy] == 0 and price[ash] == 2")
    facts = {each["name"]: each["value"] for each in table_view.facts(game, None, game.players[1])}
    assert facts == {"Grudge": "ann: 3"}


def test_entries_can_be_staged(play):
    play("", "given ann grudge=[bob, 2, cy, 9]; start day ann; expect ann.grudge[bob] + ann.grudge[cy] == 7")


def test_timed_changes_of_two_entries_end_apart(play):
    rules = "action ally(other: player, n in 1 .. 2) in day: actor.truce[other] = true for n rounds"
    after = "expect ann.truce[bob] == {} and ann.truce[cy] == {}".format
    play(
        rules,
        f"ally bob 2; ally cy 1; next round; {after('true', 'false')}; next round; {after('false', 'false')}",
    )


def test_entries_outlast_the_game_the_seats_and_a_new_name(tmp_path):
    with Campaign.open(tmp_path / "c.toml", create_if_missing=True) as campaign:
        feed(campaign, header(tmp_path, ""), "insult bob 4", "win", folder=tmp_path)
        campaign.save()
    assert riskctl("campaign", "rename", tmp_path / "c.toml", "ann", "anna").status == 0
    lines = "players cy bob anna\nexpect bob.grudge[anna] == 4 and bob.grudge[cy] == 0"
    assert riskctl("run", "-", "--campaign", tmp_path / "c.toml", stdin=lines).err == ""


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("value all_of(p: player) = p.grudge", "kept for each player"),
        ("on rest: actor.grudge[ash] = 1", "must be a player"),
        ("player has debts: list of number for each player", "keeps one number"),
        ("player has debt: number for each player = round", "starts as a plain"),
        ("on rest: log[1] += 1 for 2 rounds", "does not last for rounds"),
        ('on rest: say "{pick(town)}"', "let it = pick(town)"),
        ("on rest: shuffle(towns)", "shuffled(DECK)"),
    ],
)
def test_mistakes_are_explained(play, rules, message):
    with pytest.raises(InputError) as failure:
        play(rules)
    problem = failure.value.problems[0]
    assert message in " ".join([problem.message, *problem.notes])


def test_an_item_of_a_list_changes_in_place(play):
    rules = """
    game has grid: list of list of number = [[1, 2], [3, 4]]
    action poke in day
      let own = log
      own[1] = 7
      log[roll(3)] += own[1]
      grid[2][1] -= 3
      towns[1].neighbours[2] = dale
    """
    play(
        rules,
        "dice 2; poke; expect log == [1, 9, 3] and grid[2] == [0, 4] and ash.neighbours == [birch, dale]",
    )
    with pytest.raises(RuleError, match="no item 4"):
        play("on rest: log[4] = 1", "rest")


def test_a_shuffled_deck_keeps_its_order(play):
    rules = """
    game has taken: town
    action mix in day: towns = shuffled(towns)
    action take in day: taken = draw_top(towns)
    action put_back in day: towns = [taken] + towns
    """
    lines = "draw cedar ash dale; mix; take; expect taken == cedar and first(towns, 2) == [ash, dale]"
    play(rules, f"{lines}; put_back; expect towns == [cedar, ash, dale, birch]")
    assert (
        len({tuple(each.id for each in play(rules, f"mix; {'mix; ' * n}rest")["towns"]) for n in range(4)})
        > 1
    )


@pytest.mark.parametrize(
    ("step", "count"),
    [
        ("log += count(way)", 6),
        ("require way[1] == dale", 3),
        ("towns = way + towns", 12),
        ("require leads(way)\nvalue leads(places: list of town) = first(places) == dale", 3),
    ],
)
def test_orders_are_listed_only_if_the_rule_tells_them_apart(play, step, count):
    assert len(listed(play(f"action go(way in subsets(town, 2)) in day\n  {step}"), "go")) == count


def test_paths_follow_borders_for_people_and_bots(play):
    rules = "action go(way in paths(cedar, town, 1 .. 3)) in day\n  prefer count(way)"
    game = play(rules, "go ash birch")
    assert listed(game, "go") == ["ash", "ash birch", "ash birch dale"]
    assert len(BOTS["default"](0).choose(game).arguments[0]) == 3
    for wrong in ("birch ash", "ash dale", "ash cedar", "ash birch ash"):
        with pytest.raises(IllegalMove):
            play(rules, f"go {wrong}")


def test_a_packet_brings_the_example_that_it_needs(tmp_path):
    packet = write(tmp_path / "p.rules", "packet mist\n  needs fog\n  opens at once\non income: add 1\n")
    assert riskctl("check", packet, "--games", "0").status == 0
    assert transcript("players a b\npackets ./p.rules", folder=tmp_path).opened == ("fog", "mist")


def test_an_unknown_name_points_to_the_box_that_has_it(tmp_path):
    packet = write(tmp_path / "p.rules", "packet fame\n  opens at once\non income: add p.renown\n")
    assert "--rules saga" in riskctl("check", packet, "--games", "0").err
    assert "--rules saga" in riskctl("rules", "--packets", packet).err


def test_a_packet_that_destroys_itself_is_not_told_to_move_that_rule(tmp_path):
    text = "packet omen\n  opens on elimination\n  on game_end\n    destroy(omen)\n    winner.wins += 1\n"
    said = riskctl("check", write(tmp_path / "p.rules", text), "--games", "0").err
    assert "Keep the line" in said
    assert "margin" not in said
