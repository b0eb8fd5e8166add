"""`why` explains values and moves, changes nothing, and keeps secrets."""

import pytest

from riskctl.dsl.support.errors import InputError, Source
from riskctl.dsl.transcript import read_line, spans
from riskctl.engine.box import loading
from riskctl.engine.box.box import Box
from riskctl.engine.explain.why import why
from riskctl.engine.game.commands import move_line
from riskctl.engine.machine.events import ALL_SEEING
from riskctl.engine.views.view import View
from support import AT_THE_BORDER, new_game, play_out, riskctl, transcript, write

TOLL = """
packet toll "Toll"
  opens at once
on income
  tolls: add 2
  never: add 9 if p.points > 99
  enough: if p.points == 7
    becomes 70
    stop
  halve: becomes result / 2
on most_dice
  mud: at most 1 if to == kamchatka
"""
SEALED = """
packet ambush "Ambush"
  opens on game_end
  value hidden_fee = 1
  on income
    skim: subtract hidden_fee
  on fortify
    roadblock: require false else "The road is closed."
"""


def asked(game, question):
    return "\n".join(why(game, read_line(next(spans(Source("typed", f"why {question}"))))))


@pytest.fixture
def staged(tmp_path):
    write(tmp_path / "toll.rules", TOLL)
    write(tmp_path / "ambush.rules", SEALED)

    def stage(packets="none", given="", then=""):
        return transcript(
            f"packets {packets}\nplayers alice bob", given, AT_THE_BORDER, then, folder=tmp_path
        )

    return stage


def test_a_value_lists_each_step_with_its_packet_and_position(staged, tmp_path):
    lines = [line.strip() for line in asked(staged("./toll.rules"), "income(alice)").split("\n")]
    toll = tmp_path / "toll.rules"
    assert lines[0] == "income(alice) = 2"
    assert any(line.startswith("income.minimum makes it 3  (riskctl:/common/turn.rules:") for line in lines)
    assert f"income.tolls makes it 5  (packet toll, {toll}:4)" in lines
    assert "4 | tolls: add 2" in lines
    assert f"income.never does not apply  (packet toll, {toll}:5)" in lines
    assert f"income.halve makes it 2  (packet toll, {toll}:9)" in lines


def test_a_step_that_stops_is_the_last(staged):
    answer = asked(staged("./toll.rules", "given alice points=7"), "income(alice)")
    assert "income.enough makes it 70" in answer
    assert "halve" not in answer


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("attack alaska peru", "attack.adjacent forbids it"),
        ("Attack Alaska New Guinea", "Alaska does not border New Guinea."),
        ("blitz alaska peru", "attack.adjacent forbids it"),
        ("bob: end", "end.own_turn forbids it"),
        ("place alaska", "place.timing forbids it"),
        ("attack alaska kamchatka 2", "most_dice.mud makes it 1  (packet toll"),
        ("attack alaska alberta", "`attack alaska alberta 3` is allowed."),
        ("end", "`end` is allowed."),
        ("defend 1", "that question is not open"),
        ("can attack(alaska, peru)", "attack.adjacent refuses"),
        ("most_dice(alaska, kamchatka) + 1", "where most_dice(alaska, kamchatka) = 1"),
        ("alaska.armies", "territory.armies is stored"),
    ],
)
def test_the_answer_names_its_reason(staged, question, wanted):
    assert wanted in asked(staged("./toll.rules"), question)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [("", "Why what"), ("atack alaska peru", "no move `atack`"), ("incme(alice)", "no value `incme`")],
)
def test_a_slip_is_an_error(staged, question, wanted):
    with pytest.raises(InputError, match=wanted):
        asked(staged(), question)


MARKET = """
setting toll = 1
game has wind: number
phase day in turn
value price = 2
  tolled: add toll
  floor: at least 1
value budget = 4
action buy(n in 1 .. 3 = 1) in day
  open: require budget > 0
  afford: require n * price <= 5 else "Too dear."
action blow in day: wind += 1 for 2 rounds
"""


def test_the_answer_tells_what_decided_and_leaves_out_the_rest(tmp_path):
    write(tmp_path / "market.rules", MARKET)
    game = transcript("rules ./market.rules\nplayers ana bo\noption toll=3\nblow", folder=tmp_path)
    refusal = asked(game, "buy 2")
    for words in ("refused: Too dear.", "buy.afford forbids it", "where price = 5", "tolled makes it 5"):
        assert words in refusal
    assert not any(word in refusal for word in ("budget", "floor"))
    assert asked(game, "buy").startswith("`buy 1` is allowed.")
    assert "price.floor changes nothing" in asked(game, "price")
    assert "buy.afford refuses" in asked(game, "can buy(2)")
    assert "An `option` of this game sets it." in asked(game, "toll")
    assert "ends when the turn of ana in round 3 starts" in asked(game, "wind")


def test_an_open_question_is_explained_and_stays_open(staged):
    game = staged(then="dice 6 6 6  1\nattack alaska alberta")
    assert "most_defence.one_each makes it 1" in asked(game, "defend 2")
    assert "`defend 1` is allowed." in asked(game, "defend")
    assert "bob must first answer" in asked(game, "end")
    game.play(game.question.default)
    assert game.question.verbs == ["occupy"]


def test_why_is_a_statement_of_transcripts():
    lines = "attack alaska alberta\nwhy defend 2\ndefend 1\nwhy income(alice)"
    status, out, _ = riskctl("run", "-", stdin=f"players alice bob\n{AT_THE_BORDER}dice 1 1 1 6\n{lines}")
    assert status == 0
    assert "defend.number forbids it" in out
    assert "income(alice) = 3" in out


def test_asking_all_through_a_game_changes_nothing():
    plain, questioned = (new_game(loading.pack(), seed=3, points_to_win=12) for _ in range(2))
    for turn in range(15):
        for game in (plain, questioned):
            play_out(game, seed=turn, moves=12)
        asked(questioned, "income(alice)")
        for move in list(questioned.legal_moves())[:1]:
            assert "is allowed" in asked(questioned, move_line(move))
    assert list(plain.record.lines()) == list(questioned.record.lines())
    assert View(plain, ALL_SEEING).state() == View(questioned, ALL_SEEING).state()


@pytest.mark.parametrize(
    "question",
    [
        "mission_met(alice)",
        "alice.mission",
        "has_set(alice)",
        "trade peru china siam",
        "can trade(peru, china, siam)",
    ],
)
def test_the_table_gets_one_answer_whatever_the_secret(question):
    answers = set()
    for secrets in ("mission=empire hand=[peru, china, siam]", "mission=warpath hand=[peru, ural, egypt]"):
        position = AT_THE_BORDER.replace("start attack", "start reinforce")
        game = transcript("players alice bob", f"given alice {secrets}", position)
        for viewer in (None, game.players[1]):
            game.runtime.viewer = viewer
            answers.add(asked(game, question))
    assert len(answers) == 1
    assert "something secret" in answers.pop()


@pytest.mark.slow
def test_a_player_may_ask_about_their_own_secret():
    position = AT_THE_BORDER.replace("start attack", "start reinforce")
    game = transcript("players alice bob\ngiven alice mission=empire hand=[peru, china, siam]", position)
    game.runtime.viewer = game.players[0]
    assert "is allowed" in asked(game, "trade peru china siam")
    assert "trade.c forbids it" in asked(game, "trade peru china ural")
    assert "mission_met.empire changes nothing" in asked(game, "mission_met(alice)")


def test_a_public_reason_is_given_even_where_the_move_has_secrets(staged):
    game = staged("fog")
    game.runtime.viewer = None
    assert "trade.timing forbids it" in asked(game, "trade peru china siam")
    assert "attack.own_origin forbids it" in asked(game, "attack peru brazil")
    assert "something secret" in asked(game, "attack alaska alberta")


def test_the_table_is_not_told_of_a_sealed_packet(staged):
    game = staged("./ambush.rules")
    assert "income.skim makes it 2  (packet ambush" in asked(game, "income(alice)")
    game.runtime.viewer = None
    answer = asked(game, "income(alice)") + asked(game, "fortify alaska alberta 1")
    assert "A sealed packet makes it 2." in answer
    assert not any(word in answer for word in ("ambush", "skim", "hidden_fee", "roadblock"))


@pytest.mark.slow
def test_why_works_when_the_rules_were_checked_here_but_compiled_by_an_earlier_run():
    box = loading.pack()
    for _ in range(2):  # The first fills the cache.
        later = Box(box.rules, tuple((name, each.bundle) for name, each in box.packets.items()), None)
        later.book()
        assert "income(alice) = 3" in asked(new_game(later), "income(alice)")
