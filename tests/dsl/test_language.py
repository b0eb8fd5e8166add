"""Each construct of docs/language.md, in a rule set too small to hide behind."""

import textwrap

import pytest

from riskctl.dsl.support.errors import InputError, RiskctlError
from riskctl.dsl.syntax.parser import parse
from support import ROOT, transcript, write

BASE = """
kind town: ash, birch, cedar, dale
town has neighbours: list of town
town has size: number = it.index
borders
  ash: birch
  birch -> cedar
game has log: list of number
phase day in turn
action rest in day: end_turn()
value wage(p: player) = 1
  double: add result
  bonus:  add 3
event bell(n: number)
  first_stroke: log += n
  last_stroke:  log += n + 1
action ring in day: bell(1)
"""


@pytest.fixture
def play(tmp_path):
    """Plays lines, parted by semicolons, on the base with more rules and with packets."""

    def play(rules, lines, packets=""):
        write(tmp_path / "main.rules", BASE + textwrap.dedent(rules) + "\n")
        write(tmp_path / "more.rules", packets)
        header = f"rules ./main.rules\nplayers ann bob\npackets {'./more.rules' if packets else 'none'}"
        return transcript(header, lines.replace("; ", "\n"), folder=tmp_path)

    return play


def test_expressions(play):
    claims = [
        "1 + 2 * 3 == 7 and (1 + 2) * 3 == 9 and -2 - -3 == 1",
        "7 / 2 == 3 and -7 / 2 == -4 and 7 % 3 == 1",
        "not 1 > 2 and (false and true or true) and 1 <= 1 and 2 >= 1 and 1 != 2",
        "(if 1 < 2 then ash else birch) == ash",
        "1 .. 3 == [1, 2, 3] and 3 .. 1 == [] and 2 in 1 .. 3 and 4 not in 1 .. 3",
        "[1] + 2 + [3, 1] == [1, 2, 3, 1] and [1, 2, 1] - 1 == [2, 1] and [1, 2, 1] - [1, 1, 5] == [2]",
        "[ash] + none == [ash] and [4, 5][2] == 5 and town[1] == ash and player == [ann, bob]",
        "[t.size for t in town if t != ash sorted by t.size % 2 then -t.size] == [4, 2, 3]",
        "[a * b for a in 1 .. 2 for b in [10, 100]] == [10, 100, 20, 200]",
        'count(town) == 4 and count("four") == 4 and count(t for t in town if t.size > 1) == 3',
        "sum(t.size for t in town) == 10 and sum(log) == 0 and min(log) == none and max(log) == none",
        "min(3, 1, 2) == 1 and max(3, 4) == 4 and max([1, 9]) == 9 and abs(-3) == 3",
        "any(t.size == 4 for t in town) and not all(t.size == 4 for t in town) and all(n > 0 for n in log)",
        "first(town) == ash and last(town) == dale and first(log) == none and last(log) == none",
        "distinct([2, 1, 2]) == [2, 1] and reversed([1, 2]) == [2, 1]",
        "highest_first([1, 3, 2]) == [3, 2, 1]",
        'plain("New Guinea") == "new_guinea" and ash.id == "ash" and ash.name == "Ash" and dale.index == 4',
        "reachable(ash, town) == [ash, birch, cedar] and reachable(ash, [cedar]) == [ash]",
        "distance(ash, cedar) == 2 and distance(cedar, ash) == 1000000000",
        "wage(ann) == 5",
        "[1, 2, 1, 3, 1, 2] - [1, 1, 2, 7, 8, 9] == [3, 1, 2]",
        "first([4, 5, 6], 2) == [4, 5] and first([4], 3) == [4] and first([4, 5], -1) == []",
        "min(t.size for t in town) == 1 and max(t.size for t in town) == 4",
        "subsets([1, 2, 3], 2 .. 4) == [[1, 2], [1, 3], [2, 3], [1, 2, 3]]",
        "[2, 1] in subsets([1, 2], 2) and [1, 1] not in subsets([1, 2], 2)",
        "paths(ash, town, 2) == [[birch, cedar]] and paths(ash, [birch], 1 .. 2) == [[birch]]",
        "[birch] in paths(ash, town, 1) and [birch, ash] not in paths(ash, town, 2)",
        'loose("São Tomé") == loose("saotome") and plain("São Tomé") != plain("saotome")',
    ]
    play("", "; ".join(f"expect {claim}" for claim in claims))


RULES = {
    "lines that go on": (
        """
        value long = [1,
          2] == [1, 2]
          and true
          or false
        VALUE Next =
          3  # a comment
        """,
        "expect long and next == 3",
    ),
    "braces in a text": (
        'value line = "{{{1 + 1}}} \\"{ash}\\" {[ash, dale]}"',
        'expect line == "{2} \\"Ash\\" Ash, Dale"',
    ),
    "what each type starts as": (
        "game has n: number\ngame has f: flag\ngame has s: text\ngame has t: town",
        'expect n == 0 and not f and s == "" and t == none and log == []',
    ),
    "things, rows, series and facts": (
        """
        town: size = 9
          elm_1 .. elm_3
          fir: size = 8, name = "The Firs", aliases = ["Pine"]
        given ash, birch: size = 7
        """,
        "expect [t.size for t in town] == [7, 7, 3, 4, 9, 9, 9, 8] and Pine == The Firs",
    ),
    "a kind named after another": (
        "kind deed\ndeed for each town\ntown elm\ndeed has price: number = 2",
        "expect count(deed) == 5 and elm.price == 2 and elm.size == 5 and elm in deed",
    ),
    "a setting": (
        "setting toll = 2\nsetting cap: number = none",
        "option toll=3; expect toll == 3 and cap == none",
    ),
    "a deck and chance": (
        """
        deck tours of town
        player has seen: list of town
        action tour
          actor.seen += draw(tours)
          actor.seen += pick(town)
          log = roll([6, 8]) + roll(4)
        """,
        "draw dale dale; dice 2 8 3; tour; expect ann.seen == [dale, dale] and log == [8, 2, 3]; "
        "expect tours == [ash, birch, cedar]",
    ),
    "lifetimes": (
        """
        game has t: number for the turn
        game has r: number for the round
        game has g: number
        game has c: number for the campaign
        action tally
          t += 1
          r += 1
          g += 1
          c += 1
        action quit: end_game(none)
        """,
        "tally; rest; expect [t, r, g, c] == [0, 1, 1, 1]; rest; expect [t, r, g, c] == [0, 0, 1, 1]; "
        "quit; next game; expect [t, r, g, c] == [0, 0, 0, 1]",
    ),
    "steps adjust every write": (
        "on town.size\n  at most 5\n  at least it.index\naction grow(n in -9 .. 9): dale.size += n",
        "grow 9; expect dale.size == 5; grow -9; expect dale.size == 4",
    ),
    "a value's steps": (
        """
        value v(n: number)
          add n
          subtract 1 if n > 2
          at least 1
          at most 5
          becomes result * 10 if n == 2
        """,
        "expect [v(n) for n in [0, 2, 3, 9]] == [1, 20, 2, 5]",
    ),
    "statements": (
        """
        action work
          let n = 0
          let best: town = none
          while n < 2: n += 1
          for t in town if t.size > n
            if t == cedar: log += 30
            else if best == none
              log += 40
            else: log += 50
          stop if n == 2
          log += 60
        """,
        "work; expect log == [30, 40]",
    ),
    "guards, defaults and can": (
        """
        phase night in turn
        action pay(t: town, n in 1 .. t.size = t.size) in day
          log += n
          require n != 2 else "Never two."
        action doze in night
        """,
        "refuse pay ash 2; refuse pay dale 2; refuse bob: pay ash; refuse doze; pay dale; expect log == [4]; "
        "expect can pay(ash) and not can pay(birch) and can doze()",
    ),
    "an action goes through another's guards": (
        """
        action pay(n in 1 .. 2): log += n * actor.seat
        action tax(n in 1 .. 3)
          log += 0
          pay(n) as last(player)
        """,
        "refuse tax 3; expect log == []; tax 2; expect log == [0, 4]",
    ),
    "questions": (
        """
        player ghost
        action offer(n in 1 .. 3)
          for p in [last(player), ghost]
            ask p "Take {n}?"
              answer take(some in 1 .. n): log += some
              default answer leave: log += 0
        """,
        "offer 2; refuse take 3; bob: take 2; expect log == [2, 0]; offer 1; expect log == [2, 0, 0, 0]",
    ),
    "the course of a game": (
        """
        phase unpack in setup
          log += 2
          until true
        phase dawn in turn before day
          log += 6
          end_phase()
        phase feast in ending
        action toast in feast: end_phase()
        on game_start: log += 1
        on setup_end: log += 3
        on round_start: log += 4
        on turn_start: log += 5
        on turn_end: log += 7
        on round_end: log += 8
        on victory_check: end_game(last(player)) if 8 in log
        on game_end: log += 9
        """,
        "rest; rest; expect log == [1, 2, 2, 3, 4, 5, 6, 7, 5, 6, 7, 8, 9]; bob: toast; expect phase == over",
    ),
    "the first end_game counts, once the move is done": (
        "action quit\n  end_game(actor)\n  end_game(none)\n  log += 1",
        "quit; expect winner == ann and log == [1]",
    ),
    "a guard under an if binds only there": (
        """
        action pay(n in 1 .. 6)
          if n > 3
            require n != 5 if log == []
          else
            require n == 2
        """,
        "expect [n for n in 1 .. 6 if can pay(n)] == [2, 4, 6]; ring; expect can pay(5) and not can pay(3)",
    ),
    "any one until ends a phase": (
        "phase dawn in turn first\n  until 2 in log\n  until true if 7 in log\n"
        "action note(n in 1 .. 9): log = [n]",
        "note 1; expect phase == dawn; note 2; note 1; rest; "
        "expect phase == dawn; note 7; expect phase == day",
    ),
    "end_turn outweighs a later end_phase": (
        "phase night in turn\naction leave\n  end_turn()\n  end_phase()",
        "leave; expect current == bob and phase == day",
    ),
    "stop in an answer ends the rule that asked": (
        "action offer\n  ask actor\n    answer halt: stop\n    default answer allow\n  log += 1",
        "offer; halt; expect log == []; offer; allow; expect log == [1]",
    ),
    "a player with no seat and no default gives the first legal answer": (
        "player ghost\naction offer\n  ask ghost\n"
        "    answer take(n in 1 .. 3)\n      require n > 1\n      log += n",
        "offer; expect log == [2]",
    ),
    "the target of a change is worked out once": (
        "action grow: pick(town).size += 10",
        "draw birch; grow; expect [t.size for t in town] == [1, 12, 3, 4]",
    ),
    "a start that is worked out is worked out again": (
        "game has due: number = count(log) + 1 for the turn",
        "ring; expect due == 1; rest; expect due == 3",
    ),
    "the order of turns": (
        "on turn_order: becomes reversed(result)\naction again: waiting = [actor] + waiting",
        "bob: again; bob: rest; bob: rest; ann: rest; expect round == 2",
    ),
}


@pytest.mark.parametrize(("rules", "lines"), RULES.values(), ids=RULES)
def test_a_construct(rules, lines, play):
    play(rules, lines)


AMENDMENTS = {
    "on": ("on bell: log += n * 10", "ring; expect log == [1, 2, 10]"),
    "placements": (
        "on bell\n  a first: log += 7\n  b after first_stroke: log += 8\n"
        "on bell before last_stroke: log += 9",
        "ring; expect log == [7, 1, 8, 9, 2]",
    ),
    "of two that ask for one place, the older goes first": (
        "on bell\n  a last: log += 3\n  b last: log += 4\n  c first: log += 5\n  d first: log += 6\n"
        "  e after first_stroke: log += 7\n  f after first_stroke: log += 8\n  g: log += 9",
        "ring; expect log == [5, 6, 1, 7, 8, 2, 9, 3, 4]",
    ),
    "replacing a rule keeps its unwritten guards and what packets added": (
        "on ring: log += 9\npacket b\n  opens at once\nreplace ring: log += 5",
        "refuse bob: ring; ring; expect log == [5, 9]",
    ),
    "replace a default": (
        "action pay(m in 1 .. 3 = 1, n in 1 .. 3 = 1): log += [m, n]\nreplace pay.n = 3",
        "pay; expect log == [1, 3]",
    ),
    "repeal a phase and an invariant": (
        "phase dawn in turn first\nalways calm: require log == []\n"
        "packet b\n  needs a\n  opens at once\nrepeal dawn\nrepeal calm",
        "ring; rest; expect phase == day and current == bob",
    ),
    "any_action binds later actions too, but for its exceptions": (
        "on any_action\n  toll: log += 9\nrepeal rest.toll\npacket b\n  opens at once\naction nod: log += 5",
        "ring; nod; rest; expect log == [1, 2, 9, 5, 9]",
    ),
    "a repealed packet's actions go with it": (
        "action nod\npacket b\n  opens on ring\nrepeal packet a",
        "nod; ring; refuse nod",
    ),
    "a packet waits for all that it needs": (
        "packet b\n  opens on rest\npacket c\n  needs a, b\n  opens on ring",
        "ring; expect not c.opened; rest; ring; expect c.opened",
    ),
    "in mid-game a new start waits, but a setting and a fact do not": (
        "setting toll = 2\npacket b\n  needs a\n  opens on ring\n"
        "replace toll = 3\nreplace town.size = 6\ngiven dale: size = 9",
        "ring; expect toll == 3 and [t.size for t in town] == [1, 2, 3, 9] and log == [1, 2]",
    ),
    "new borders leave those that play has changed": (
        "on ring: ash.neighbours = [cedar]\npacket b\n  opens on ring\nborders\n  ash: dale",
        "ring; expect ash.neighbours == [cedar, dale] and dale.neighbours == [ash]",
    ),
    "on phase": ("on phase day: log += current.seat", "rest; expect log == [1, 2]"),
    "more phases": ("phase night in turn first\non ring in night", "ring; expect phase == night"),
    "replace a step": ("replace wage.double: add 10", "expect wage(ann) == 14"),
    "replace a rule": ("replace bell: log += 5", "ring; expect log == [5]"),
    "replace a start": ("replace wage = 2\nreplace town.size = 6", "expect wage(ann) == 7 and ash.size == 6"),
    "repeal a step": ("repeal bell.first_stroke", "ring; expect log == [2]"),
    "repeal an action": ("repeal ring", "refuse ring"),
    "an unwritten guard": ("repeal ring.own_turn", "bob: ring; expect log == [1, 2]"),
    "a let is the packet's own": (
        "on bell\n  let n = 5\n  log += n\npacket b\n  opens at once\non bell: log += n",
        "ring; expect log == [1, 2, 5, 1]",
    ),
    "it opens when the move is done": (
        "packet b\n  opens on bell if n == 1\non bell: log += 5\non opening: log += n * 100",
        "ring; expect log == [1, 2, 100] and b.opened and b.opened_in == 1; ring; expect last(log) == 5",
    ),
    "the outside counts while it is sealed": (
        "packet b\n  game has rings: number\n  on bell: rings += 1\n  opens on ring if rings == 2",
        "ring; expect not b.opened; ring; expect b.opened",
    ),
    "needs, and the order opened": (
        "packet c\n  needs b\n  opens at once\non bell: log += gift\npacket b\n  opens on rest\n"
        "setting gift = 9\non bell: log += 8",
        "expect not c.opened; rest; ring; expect log == [1, 2, 8, 9]",
    ),
    "repeal a packet": (
        "town elm\non bell: log += 9\npacket b\n  opens on rest\nrepeal packet a",
        "rest; ring; expect log == [1, 2] and elm.size == 5",
    ),
}


@pytest.mark.parametrize(("body", "lines"), AMENDMENTS.values(), ids=AMENDMENTS)
def test_an_amendment(body, lines, play):
    play("", lines, f"packet a\n  opens at once\n{body}\n")


@pytest.mark.parametrize(("needs", "conflicts"), [("", 1), ("  needs a\n", 0)])
def test_the_later_replacement_holds_and_conflicts_unless_it_needs_the_earlier(play, needs, conflicts):
    packets = "packet a\n  opens at once\nreplace wage.bonus: add 10\n"
    packets += f"packet b\n{needs}  opens at once\nreplace wage.bonus: add 20\n"
    assert len(play("", "expect wage(ann) == 22", packets).book.amended.conflicts) == conflicts


def test_each_seen_if_lets_more_players_look(play):
    rules = """
        town has gold: number
          seen if viewer == player[1]
          if it == ash: seen if viewer == player[2]
        town has silver: number
          if it == ash: seen if viewer == player[2]
        """
    claims = [
        "sees(ann, ash.gold) and sees(bob, ash.gold) and not sees(none, ash.gold)",
        "sees(ann, dale.gold) and not sees(bob, dale.gold)",
        "sees(ann, dale.silver) and not sees(ann, ash.silver)",
    ]
    play(rules, "; ".join(f"expect {claim}" for claim in claims))


def test_use_reads_a_file_once(play, tmp_path):
    write(tmp_path / "parts" / "extra.rules", 'use "../main.rules"\non bell: log += 9')
    play('use "parts/extra.rules"\nuse "parts\\\\extra.rules"', "ring; expect log == [1, 2, 9]")


def test_a_secret_shows_as_a_question_mark(play):
    rules = 'player has coins: number = 3\n  seen if viewer == it\naction brag: say "{actor.coins} coins"'
    game = play(rules, "")
    game.runtime.narrating = True
    for viewer, sentence in [
        (game.players[0], "3 coins"),
        (game.players[1], "? coins"),
        (None, "? coins"),
    ]:
        game.runtime.viewer = viewer
        game.play(next(game.legal_moves("brag")))
        assert game.runtime.events[-1].for_viewer(game.runtime.viewer) == sentence


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ('always calm: require log == [] else "Too loud."\naction go: bell(1)', "Too loud."),
        ("action go: log += 1 / count(log)", "divides by zero"),
        ("action go: log += log[1]", "no item 1"),
        ("action go: log += first(t for t in town if false).size", "of none"),
        ("value v = roll(6)", "cannot be used here"),
        ("action go\n  let n = 1\n  require n > 0", "before any step runs"),
        ("value v = 1 + ash", "does not work on"),
    ],
)
def test_a_mistake(rules, reason, play):
    with pytest.raises(RiskctlError) as failure:
        play(rules, "go")
    assert failure.value.status == 2
    assert reason in failure.value.problems[-1].message


@pytest.mark.parametrize("name", ["income", "outlook", "epilogue"])
def test_every_shipped_name_is_taken(tmp_path, name):
    write(tmp_path / "mine.rules", f"packet mine\n  opens at once\nvalue {name} = 3\n")
    with pytest.raises(InputError, match=f"`{name}` is already"):
        transcript("players alice bob\npackets ./mine.rules", folder=tmp_path)


def test_the_grammar_stays_small():
    assert len((ROOT / "dsl" / "syntax" / "grammar.lark").read_text(encoding="utf-8").splitlines()) < 130


def test_a_series_has_both_ends_and_a_row_adds_to_the_facts_above_it(play):
    rules = """
        kind ship
        ship has crew: number
        ship has guns: number
        ship: crew = 3, guns = 1
          boat_9 .. boat_11
          ark: guns = 4
    """
    play(
        rules,
        "expect ship == [boat_9, boat_10, boat_11, ark] and [s.crew + s.guns for s in ship] == [4, 4, 4, 7]",
    )


def test_a_kind_that_is_named_after_another_follows_its_later_things_and_names(play):
    rules = 'kind deed\ndeed for each town\ntown elm: name = "Old Elm"'
    play(rules, 'expect count(deed) == 5 and last(deed).id == "elm" and last(deed).name == "Old Elm"')


def test_an_inner_name_hides_an_outer_one_only_within_its_block(play):
    rules = "action count_up in day\n  let n = 7\n  for n in 1 .. 2: log += n\n  log += n"
    play(rules, "count_up; expect log == [1, 2, 7]")


def test_a_starting_value_may_read_one_that_is_declared_later(play):
    play("game has a: number = b + 1\ngame has b: number = c * 2\ngame has c: number = 3", "expect a == 7")


def test_a_guard_under_else_holds_only_where_the_condition_does_not(play):
    rules = "action bid(n in 1 .. 4) in day\n  if n > 2\n    require n == 4\n  else\n    require n == 1"
    play(rules, "bid 1; refuse bid 2; refuse bid 3; bid 4")


def test_only_the_text_of_a_packet_keeps_its_paragraphs():
    sentence = '"One"\n"line."\n""\n"Two."\n'
    packet, value = parse("p.rules", f"{sentence}packet toll_roads\n{sentence}value v = 1").declarations
    assert (packet.title, packet.sentence, value.sentence) == (
        "Toll Roads",
        "One line.\n\nTwo.",
        "One line. Two.",
    )


def test_a_box_line_gives_its_parts_and_is_version_1_unless_it_says():
    full, bare = parse("p.rules", 'box "Ours" for "a week" version "2.1" by "Ana"\nbox "Ours"').declarations
    assert (full.title, full.length, full.version, full.author, bare.version) == (
        "Ours",
        "a week",
        "2.1",
        "Ana",
        "1",
    )
