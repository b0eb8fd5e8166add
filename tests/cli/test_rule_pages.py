"""`riskctl rules` prints the rules that the engine runs, and nothing of a sealed packet."""

import re
from pathlib import Path

import pytest

from campaigns import runner_of
from riskctl.cli.highlight import coloured, highlight
from riskctl.cli.rule_pages.book import rulebook
from riskctl.cli.rule_pages.document import Block, markdown, plural
from riskctl.cli.rule_pages.known_rules import KnownRules
from riskctl.cli.rule_pages.one_rule import help_on, page
from riskctl.cli.rule_pages.reference import names as reference
from riskctl.cli.rule_pages.today import world_today
from riskctl.dsl.support.errors import InputError, Source
from riskctl.engine.box import loading
from riskctl.engine.campaign import Campaign
from support import AT_THE_BORDER, ROOT, riskctl, transcript, write

REFORM = """
"The old ways are over."
packet reform "The Reform"
  opens at once
on income
  alms before minimum: add (p.points - 1) * 2 - (3 - 1)
"No road is too long."
replace fortify.adjacent: require true
replace star_points = 4
replace place.armies = 2
replace beats = attack_die >= defence_die
repeal capture.envelope
repeal resign
on trade in attack
given africa: bonus = 9
action pray in attack
  first(held(actor)).armies += 1
"""
AMBUSH = """
"Wolves come down from the hills."
packet ambush "The Ambush"
  "Open at the third howl."
  opens on capture if howls >= 3
  game has howls: number for the campaign
  on capture
    listen: howls += 1
  replace income.minimum: at least 2
action prowl in attack
  say "Wolves!"
"""
SECRETS = re.compile("ambush|howl|wolves|listen|prowl|at least 2\\b(?! armies|\\.)", re.IGNORECASE)
EXAMPLES = sorted(path.stem for path in loading.EXAMPLES.glob("*.rules"))
COLOUR = re.compile("\x1b\\[[0-9;]*m")


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "reform.rules", REFORM)
    write(tmp_path / "ambush.rules", AMBUSH)


def printed(*arguments):
    status, out, err = riskctl("rules", *arguments)
    assert (status, err) == (0, "")
    return " ".join(out.split())


@pytest.mark.parametrize(("box", "name"), [("saga", "player.renown"), ("tic_tac_toe", "square.owner")])
def test_every_box_has_its_list_of_names(box, name):
    assert f"`{name}`" in printed("--names", "--rules", box)


def test_the_names_say_what_each_step_sees():
    names = printed("--names")
    assert "# Gives attack_roll: list of number, defence_roll: list of number" in names
    assert "`defender: player`, `fewest: number`, `armies: number`" in names


def test_the_rulebook_has_every_move_and_setting_but_no_bots_and_no_spoilers():
    text, box = printed(), loading.pack()
    book = box.book()
    assert all(f"`{rule.usage}`" in text for rule in (*book.of_form("action"), *book.answers))
    assert all(f"`{each.name}`" in text for each in book.every_attribute())
    assert "bot_" not in text
    assert "`appeal" not in text
    assert not any(word in text for packet in box.packets.values() for word in (packet.name, packet.title))


@pytest.mark.parametrize(
    "wanted",
    [
        "`alms`: Add (P's points - 1) × 2 - (3 - 1). [added by reform] - `minimum`",
        "`adjacent`: No road is too long. [replaced by reform]",
        "It is 4. [replaced by reform]",
        "(star_points is 4)",
        "If ARMIES is left out, it is 2. [replaced by reform]",
        "As first written: Whether an attack die beats",
        "It is whether ATTACK_DIE is at least DEFENCE_DIE. [replaced by reform]",
        "`envelope`: [repealed by reform]",
        "`resign`: a move in reinforce or attack [repealed by reform]",
        "It is 9 for Africa. [set by reform]",
        "[added by reform] - `main`: Add 1 to the armies of the first of held(ACTOR).",
        "It is also a move in attack. [added by reform]",
        "## The Reform: the packet `reform` The old ways are over.",
    ],
)
def test_each_amendment_is_marked_by_its_packet(wanted):
    assert wanted in printed("reform.rules")


def test_a_diff_shows_both_sides_and_nothing_else():
    text = printed("--diff", "./reform.rules")
    assert "- `adjacent`: Only if TO is one of fortify_range(ACTOR, FROM)." in text
    assert "+ `adjacent`: No road is too long. [replaced by reform]" in text
    assert "(before `minimum`)" in text
    assert "- It is 3 for Africa. + It is 9 for Africa." in text
    assert "from_territories" not in text
    assert "blitz" not in text


@pytest.mark.slow
def test_a_diff_shows_what_goes_with_a_repealed_packet(tmp_path):
    write(tmp_path / "undo.rules", "packet undo\n  needs reform\n  opens at once\nrepeal packet reform")
    text = printed("--packets", "reform.rules", "--packets", "undo.rules", "--diff", "undo")
    assert "- `alms`" in text
    assert "`pray`: a move in attack [repealed by undo]" in text


@pytest.mark.slow
@pytest.mark.parametrize("name", [*EXAMPLES, *loading.pack().packets])
def test_every_shipped_packet_has_a_diff_with_its_changes(name):
    assert f" by {name}]" in printed("--diff", name)


@pytest.mark.slow
def test_a_box_can_be_named_word_by_word():
    wanted = printed("income", "--rules", "legacy", "--packets", "reform.rules", "--packets", "old_empires")
    assert "[added by old_empires]" in wanted
    assert printed("income", "legacy", "reform.rules", "old_empires") == wanted
    assert printed("--packets", "reform.rules", "old_empires", "income") == wanted
    assert "`pray`: a move" in printed("pray", "reform.rules")


def test_another_rule_set_has_a_rulebook():
    assert printed("tic_tac_toe") == printed("--rules", "tic_tac_toe")
    assert "`mark SPOT`: a move in marking" in printed("tic_tac_toe")


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("Income", "| replace income = VALUE"),
        ("income.minimum", "| on income before minimum"),
        ("attack", "| on phase attack"),
        ("armies", "`territory.armies`"),
        ("fortify", "reform.rules:7, in the packet `reform` 7 | replace fortify.adjacent: require true"),
        ("battle", "After `roll` they also see `attack_roll: list of number`"),
        ("New Guinea", "`continent`: Oceania"),
        ("symbol", "Infantry, Cavalry and Artillery."),
    ],
)
def test_one_name_shows_its_source_and_how_to_amend_it(name, wanted):
    assert wanted in printed(name, "--packets", "reform.rules")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["income", "fortify", "defend", "phase reinforce", "manned", "armies"])
def test_the_advice_on_amending_is_sound(tmp_path, name):
    advice = riskctl("rules", name).out.split("#### To amend it")[-1]
    lines = re.findall(r"^ +\| (on .*\n +\|  .*|repeal .*)$", advice, re.MULTILINE)
    assert lines
    for line in lines:
        body = re.sub(r"\n +\|", "\n", line).replace("CONDITION", "true")
        path = write(tmp_path / "advised.rules", f"packet advised\n  opens at once\n{body}")
        assert loading.pack(packets=[str(path)]).book(("advised",)).problems == []


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        (["incme"], "Did you mean `income`?"),
        (["./nowhere.rules"], "There is no file `nowhere.rules`."),
        (["--diff", "none"], "stands for no packet"),
        (["nowhere.toml"], "nowhere.toml"),
        (["--diff", "fogg"], "Did you mean `fog`?"),
        (["income", "--diff", "fog"], "Give only one"),
        (["--campaign", "a.toml", "--packets", "fog"], "keeps its own"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(arguments, wanted):
    status, _, err = riskctl("rules", *arguments)
    assert status == 2
    assert wanted in err


@pytest.mark.slow
def test_a_campaign_shows_its_open_packets_and_hides_the_sealed():
    game = f"packets ./reform.rules ./ambush.rules\noption round_limit=1\nplayers alice bob\n{AT_THE_BORDER}"
    ending = "end\ncorrect bob reserve=0\nend\npass"
    with Campaign.open(Path("friday.toml"), create_if_missing=True) as campaign:
        runner_of(campaign).run(Source("night.game", game + ending))
        campaign.save()
    calls = [[], ["--names"], ["capture"], ["income"], ["--diff", "reform"]]
    pages = [printed("--campaign", "friday.toml", *call) for call in calls]
    assert pages[0].startswith("# The rules of legacy ")
    assert "[added by reform]" in pages[0]
    assert "nothing is shown: 1." in pages[0]
    assert printed("friday.toml") == pages[0]
    assert [SECRETS.findall(page) for page in pages] == [[]] * len(calls)
    for call in (["--diff", "ambush"], ["ambush"], ["prowl"], ["howls"]):
        sealed, unknown = (
            riskctl("rules", "--campaign", "friday.toml", *call[:-1], word) for word in (call[-1], "zzzzzz")
        )
        assert (sealed.status, sealed.err.replace(call[-1], "zzzzzz")) == (2, unknown.err)


def test_help_at_the_table_follows_the_live_rules():
    header = "packets ./reform.rules ./ambush.rules\noption points_to_win=12\nplayers alice bob"
    game = transcript(header, AT_THE_BORDER)
    assert "It is 12, by an option." in help_on(game, "points_to_win")
    assert "[replaced by reform]" in "".join(help_on(game, "fortify"))
    assert not SECRETS.search("".join(help_on(game, "capture")))
    with pytest.raises(InputError, match="Nothing in these rules"):
        help_on(game, "prowl")


def test_colour_changes_no_letter_of_any_shipped_rule():
    for path in (ROOT / "rules").rglob("*.rules"):
        for line in path.read_text(encoding="utf-8").splitlines():
            assert COLOUR.sub("", highlight(line)) == line


def test_keywords_are_coloured_but_not_within_a_text_or_after_a_dot():
    painted = re.findall(
        "\x1b\\[\\d+m([^\x1b]+)\x1b\\[0m", highlight('  go: require t.at in [1] else "if not"')
    )
    assert painted == ["go", "require", "in", "1", "else", '"if not"']


def test_no_colour_reaches_a_pipe_and_no_control_code_a_terminal():
    assert "\x1b" not in riskctl("rules", "income").out
    assert "\x1b]" not in coloured('   1 | say "\x1b]0;title\x07"')


def test_a_kind_has_its_english_plural():
    kinds = ("territory", "key", "box", "marsh", "point_card")
    assert [*map(plural, kinds)] == ["territories", "keys", "boxes", "marshes", "point cards"]


def test_a_wrapped_item_keeps_its_indent_and_its_code_in_one_piece(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    item = Block(
        text="With an army to spare, you may `attack FROM TO`.",
        bullet="- ",
        under=[Block(text="Roll.", bullet="- ")],
    )
    assert markdown([Block(text="Moves", bullet="# ", under=[item])]) == [
        "# Moves",
        "- With an army to spare, you may",
        "  `attack FROM TO`.",
        "  - Roll.",
    ]


FARM = """
# The farm. It is small.
kind field: east, west
kind card: card_1, card_2, card_3, card_4, joker
field has crop: number = 2 for the campaign
field has wet: flag for the turn
player has coins: number for the campaign
given west: crop = 5
setting price = 3
phase sowing in setup
phase morning in turn
phase evening in turn
action sow in sowing: end_phase()
value yield_of(f: field) = f.crop
  rain: add 1 if f.wet
  cap: at most 9
action sell(f: field, bags in 1 .. 4) in morning
  stocked: require f.crop >= bags and not f.wet else "Too few."
  count: let pay = bags * (price + 1)
  hand_over: f.crop -= bags
  earn: actor.coins += pay
  soak:
    if pay < 6: f.wet = true
    else: f.wet = false
  dry: for g in field if g != f: g.crop = if g.wet then 1 else 7
  win: end_game(actor) if any(g.crop <= 0 for g in field)
  lose: end_game(none) if all(g.crop > 8 for g in field)
"""


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    return KnownRules(loading.pack(str(write(tmp_path_factory.mktemp("farm") / "farm.rules", FARM))))


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("sell", 'Only if F\'s crop is at least BAGS and F has no wet mark. Otherwise: "Too few."'),
        ("sell", "Only if BAGS is from 1 to 4."),
        ("sell", "Let PAY be BAGS × (price (3) + 1)."),
        ("sell", "`hand_over`: Take BAGS from F's crop. - `earn`: Add PAY to ACTOR's coins."),
        ("sell", "if PAY is less than 6, F gets the wet mark - otherwise, F loses the wet mark"),
        ("sell", "For each field G where G is not F, G's crop becomes 1 if G has the wet mark, or else 7."),
        ("sell", "for some field G, G's crop is at most 0, the game ends, and the winner is ACTOR."),
        ("sell", "for each field G, G's crop is more than 8, the game ends in a draw."),
        ("yield_of", "It starts as F's crop. - `rain`: If F has the wet mark, add 1. - `cap`: At most 9."),
        ("crop", "a number that lasts for the campaign It starts as 2. It is 5 for West."),
        ("wet", "a mark that lasts for the turn"),
        ("price", "a setting It is 3."),
        ("card", "Card 1 to Card 4 and Joker."),
        ("sowing", "a phase of the set-up"),
    ],
)
def test_a_rule_with_no_sentence_is_put_into_words(farm, name, wanted):
    assert wanted in " ".join(" ".join(page(farm, name, for_authors=False)).split())


def test_a_rulebook_tells_the_turn_then_its_chapters_and_last_the_small_print(farm):
    lines = rulebook(farm)
    assert lines[0] == "# The rules of farm"
    assert lines[2] == "The set-up goes round the table for `sowing`. A turn is `morning`, then `evening`."
    chapter, small_print = "\n".join(lines).split("## The farm\n")[1].split("## The terms")
    headings = ["Things", "sowing", "morning", "evening", "sow", "sell", "yield_of", "Settings"]
    assert re.findall(r"### `?(\w+)", chapter.partition("\n## ")[0]) == headings
    assert ("`field.crop`" in chapter, "`field.crop`" in small_print) == (False, True)


def test_the_names_give_each_rules_type_start_and_steps(farm):
    text = "\n".join(reference(farm))
    assert "| `field` | `east`, `west` |" in text
    assert "| `price` | number | `3` |" in text
    assert "| `field.crop` | number | `2` | campaign |" in text
    assert "**Gives** `number`.\n**Sees** `f: field`" in text
    assert "**Sees** `actor: player`, `f: field`, `bags: number`." in text
    assert "\naction sell(f: field, bags in 1 .. 4) in morning\n  stocked: require" in text
    assert "  # Gives pay: number\n  count: let pay" in text


def test_the_advice_on_amending_names_the_step_that_was_asked_for_or_else_the_last(farm):
    def advice(name):
        return re.findall(r"(?m)^ +\| ((?:on|replace|repeal) .*)", "\n".join(page(farm, name)))

    assert advice("sell.earn") == [
        "on sell before earn",
        "on sell in ANOTHER_PHASE",
        "replace sell.earn: NEW_STEP",
        "repeal sell.earn",
        "repeal sell",
    ]
    assert advice("yield_of")[-2:] == ["replace yield_of.cap: NEW_STEP", "repeal yield_of.cap"]
    assert advice("price") == ["replace price = VALUE"]


def test_the_world_today_has_only_what_play_has_changed_for_good(farm):
    path = Path(farm.box.rules.folder, farm.box.rules.root)
    changes = 'given east crop=8 wet=true name="Far Acre"\ngiven ana coins=4'
    game = transcript("rules ./farm.rules\nplayers ana bo", changes, "start morning ana", folder=path.parent)
    today = world_today(KnownRules.of(game))
    assert today == ["New names: East is now Far Acre", "Far Acre: crop 8", "ana: coins 4", "bo: coins 0"]
    assert "It is 8 for Far Acre. [changed in play]" in help_on(game, "crop")
