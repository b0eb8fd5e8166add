"""The players' guide says what is in force, and nothing else. SPOILERS for `saga`."""

import re

import pytest

from campaigns import SAMPLE
from riskctl.cli.rule_pages.guide import plain_text
from riskctl.cli.rule_pages.known_rules import KnownRules
from riskctl.dsl import terms as t
from riskctl.dsl.support.text import title
from riskctl.dsl.types import FLAG
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.box import loading
from riskctl.engine.checking.rule_lines import lines_run_by
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.game import Game
from riskctl.engine.views.guide import guide
from support import NAMES, ROOT, riskctl, transcript, write


def printed(*arguments):
    status, out, err = riskctl("rules", "--guide", *arguments)
    assert (status, err) == (0, "")
    return " ".join(out.split())


def packet(tmp_path, lines, sentence=""):
    return write(tmp_path / "p.rules", f'{sentence}\npacket p "Our Rule"\n  opens at once\n{lines}\n')


def text_of(game):
    return " ".join(" ".join(plain_text(KnownRules.of(game))).split())


@pytest.mark.parametrize("box", [each.name for each in loading.known_boxes()])
def test_a_first_game_is_told_in_few_words(box):
    text = printed("--rules", box)
    assert "HOW TO WIN" in text
    assert "MORE MOVES" not in text
    assert len(text.split()) < 900


def test_figures_are_those_of_this_table():
    assert "The first to 25 points" in text_of(transcript("option points_to_win=25\nplayers a b"))
    assert "When someone has 50 points" in text_of(transcript("rules saga\nplayers a b"))


@pytest.mark.parametrize(
    ("lines", "gone", "new"),
    [
        ("repeal capture.star", "Capturing a star", ""),
        ("repeal trade", "Trade:", ""),
        ("replace most_dice = 4", "Roll up to 3 dice", ""),
        ('replace elimination.bounty: say "Oh."', "Knocking a player out", ""),
        ("replace elimination_points = 9", "out: 5", "Knocking a player out: 9"),
        ("repeal guide.turn.resign", "Leave the game for good", "MORE MOVES Resign: Leave the game."),
        ('replace guide.turn.end: say "End: Stop."', "Or just end", "End: Stop."),
        ('replace guide.battle.dice: say "Attack: Four."\nreplace most_dice = 4', "up to 3", "Four."),
        ('on guide.turn: say "Income: And {count(player)} more."', "", "at least 3. And 4 more."),
        ('guide tolls "Tolls" first\n  for c in continent if c.bonus > 5: say "{c}"', "", "TOLLS Asia HOW"),
        ('"Wave."\naction wave in attack: say "Hi."', "", "MORE MOVES Wave: Wave."),
        ('"A fort."\nterritory has fort: flag shown as "F"', "", "F Fort: A fort."),
    ],
)
def test_a_packet_amends_it(tmp_path, lines, gone, new):
    text = printed(packet(tmp_path, lines))
    assert new in text
    assert not gone or (gone in printed() and gone not in text)


def test_a_packet_with_no_lines_is_told_by_its_own_text(tmp_path):
    assert "OPEN PACKETS Our Rule: Pay more." in printed(packet(tmp_path, "on income: add 1", '"Pay more."'))
    assert "Pay more" not in printed(packet(tmp_path, 'on guide.turn: say "Yes."', '"Pay more."'))


def test_a_repealed_packet_takes_its_lines_with_it():
    assert "Missiles:" in printed("missiles")
    assert "Missiles:" not in printed("missiles", "armistice")


def test_it_tells_no_secret_and_nothing_sealed(tmp_path):
    secret = """
        packet open_one
          opens at once
        on guide.turn
          for p in player: say "Peek: {p.hand}"
          odd: say "Odd." if any(alaska in p.hand for p in player)
        packet shut_one
          opens on game_end
          on guide.turn: say "Wolves."
          game has wolves: flag shown as "W"
    """
    write(tmp_path / "s.rules", secret)
    header = "packets ./s.rules\nplayers a b\ngiven territory owner=b armies=1\ngiven peru owner=a"
    hands = ("alaska", "peru")
    one, other = (
        transcript(header, f"given a hand=[{each}]\nstart attack a", folder=tmp_path) for each in hands
    )
    assert text_of(one) == text_of(other)
    assert "Wolves" not in text_of(one)


def test_its_words_are_free_as_names(tmp_path):
    lines = "action guide in attack\n  about: let about = 1\nrepeal guide.about"
    assert "MORE MOVES Guide" in printed(packet(tmp_path, lines))


@pytest.mark.slow
def test_an_old_campaign_has_its_moves_and_packets():
    text = printed("--campaign", SAMPLE)
    assert "Fortify: Move armies between two adjacent" in text
    assert "OPEN PACKETS" in text


@pytest.mark.slow
def test_every_example_is_told_in_each_language():
    for path in sorted((ROOT / "rules" / "examples").glob("*.rules")):
        assert printed(path) != printed(), path
    assert not re.search("[A-Za-z]{2}", printed("--packets", "all", "--language", "fa"))


def in_force(game):
    """Read from the compiled rules and the state, with no help from the guide's own lines."""
    book, repealed = game.book, game.book.amended.repealed_packets
    running = lines_run_by(book, [r for r in book.every_rule() if r.form in ("action", "phase")])
    running += lines_run_by(book, [book.rules[name] for name in LASTING_EVENTS])
    asks = [line.statement for line in running if isinstance(line.statement, t.Ask)]
    answers = [each for ask in asks for each in ask.answers if each.locals or not each.is_default]
    signs = [each for each in book.every_attribute() if each.sign and each.origin not in repealed]
    writes = [line.statement for line in running if isinstance(line.statement, t.Write)]
    put = {each.attribute for each in writes if each.value != t.Constant(False, FLAG)}
    put |= {each for each in signs if any(getattr(it, each.slot) for it in game.world.holders(each))}
    signs = [each for each in signs if each in put]
    factions = game.world.every("faction")
    lessons = [each for people in factions for each in getattr(people, "faction__lessons", ())]
    texts = [v for thing in (*factions, *lessons) for slot, v in vars(thing).items() if "__" in slot]
    scores = [line for line in running if getattr(line.statement, "rule", None) is book.roles["scoring"]]
    has_missions = game.players[0].player__mission
    scores = [line for line in scores if has_missions or line.rule.name != "mission_accomplished"]
    return {
        "moves": {each.name for each in (*book.of_form("action"), *answers)},
        "signs": {each.sign for each in signs},
        "powers": {each for each in texts if isinstance(each, str)},
        "missions": {each.name for each in (*game["missions"], *(p.player__mission for p in game.players))}
        if has_missions
        else set(),
        "scoring": {line.site for line in scores if not line.site.step.power},
    }


LASTING_EVENTS = ("setup_end", "round_start", "turn_start", "turn_end", "round_end", "game_end")


@pytest.mark.slow
@pytest.mark.parametrize(("players", "seed"), [(3, 1), (4, 2), (5, 3), (2, 4)])
def test_it_keeps_up_with_a_whole_saga(players, seed):
    game, bot = Game(loading.pack("saga")), DefaultBot(seed)
    ever = {"moves": set(), "signs": set(), "missions": set()}
    while not game.campaign_is_over:
        game.seat(Seating(tuple(map(Seat, NAMES[:players])), seed=seed))
        game.begin()
        while not game["under_way"]:
            bot.move(game)
        now, text, lines = in_force(game), text_of(game), guide(game)
        assert len(text.split()) < 1500
        assert "MORE MOVES" not in text
        assert "OPEN PACKETS" not in text
        assert [each for each in now["moves"] if not re.search(rf"(?i)\b{each}", text)] == []
        assert [each for each in (*now["signs"], *now["powers"]) if each not in text] == []
        assert {
            line.text.partition(":")[0] for line in lines if line.section == "goals" and not line.about
        } == now["missions"]
        scoring = {name for line in lines if line.section == "scoring" for name in line.about}
        assert [str(site) for site in now["scoring"] if not {str(site), site.rule} & scoring] == []
        assert [each for each in ever["moves"] - now["moves"] if f"{title(each)}:" in text] == []
        assert [each for each in ever["signs"] - now["signs"] if each in text] == []
        assert {line.packet for line in lines} <= {None, *game.opened} - {*game.book.amended.repealed_packets}
        for sort, seen in ever.items():
            seen |= now[sort]
        while not game.is_over:
            bot.move(game)
        assert len(text_of(game).split()) < 1500


def test_it_is_for_the_game_in_play_or_else_the_next():
    start = "rules tic_tac_toe\nplayers a b\nmark a1\nmark b1\nmark a2\nmark b2"
    assert text_of(transcript(start)).startswith("Game 1, for 2 players.")
    assert text_of(transcript(start, "mark a3")).startswith("Game 2, for 2 players.")
