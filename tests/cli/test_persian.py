"""The table, the printed rules and the story in Persian."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from playing import BORDER, Sittings, Terminal
from riskctl.cli.locale import catalogue
from riskctl.cli.locale.board import translated_board
from riskctl.cli.locale.choice import chosen, speaking
from riskctl.cli.locale.language import current, tr
from riskctl.cli.locale.rule_texts import own_originals
from riskctl.dsl.sources import Bundle
from riskctl.dsl.support.messages import Sentence
from riskctl.engine.box import loading
from riskctl.engine.machine.things import shown
from riskctl.engine.views.board import board_of
from support import COMMAND, ROOT, riskctl, transcript, write

PERSIAN = ("--language", "fa")
NOUGHTS = ("--rules", "tic_tac_toe")
SAMPLE = ROOT / "tests" / "engine" / "campaigns" / "format_1.toml"
FRONT = """
players سارا رضا
seed 1
given territory owner=رضا armies=1
given alaska, alberta owner=سارا armies=6
start attack سارا
"""
TOLLS = """
"The roads are safe."
packet tolls "Toll Roads"
  opens at once
action collect(land: territory) in attack
  say "{actor} collects {land.armies} coin{plural(land.armies)} in {land}."
  say "Nobody cheers."
"""


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Sittings(Path("ما.toml"))


def latin_share(text):
    letters = [letter for letter in text if letter.isalpha()]
    assert len(letters) > 300
    return sum(map(str.isascii, letters)) / len(letters)


def translate(po, english, persian):
    text = po.read_text(encoding="utf-8")
    entry = rf'(msgid "{re.escape(english)}"\n(?:msgid_plural .*\n)?)((?:msgstr.*\n)+)'
    assert re.search(entry, text)
    text = re.sub(entry, lambda found: found[1] + found[2].replace('""', f'"{persian}"'), text)
    po.write_text(text, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "english"),
    [
        ("حمله آلاسکا کامچاتکا ۲", "attack alaska kamchatka 2"),
        ("سارا: حمله الاسكا كامچاتكا ٢", "attack alaska kamchatka 2"),
        ("attack آلاسکا kamchatka 2", "attack alaska kamchatka 2"),
        ("جابه‌جایی آلاسکا آلبرتا ۳", "fortify alaska alberta 3"),
        ("جابه جایی آلاسکا آلبرتا حداکثر", "fortify alaska alberta 5"),
        ("جابهجايي آلاسکا آلبرتا 3", "fortify alaska alberta 3"),
        ("پایان نوبت", "end"),
    ],
)
def test_the_record_is_the_same_in_any_language(tmp_path, typed, english):
    one, other = Sittings(tmp_path / "fa.toml"), Sittings(tmp_path / "en.toml")
    assert one(FRONT, typed, flags=PERSIAN).err == ""
    assert other(FRONT, english).err == ""
    assert one.record == other.record
    assert english.split()[0] in "".join(one.record)


def test_refusals_are_in_persian(play):
    wrong = ("حمله آلاسکا پرو", "رضا: پایان", "بگذار آلاسکا", "حمله آلاسکا کامچاتکا ۹", "حمله قرمز", "برقص")
    refusals = play(FRONT, *wrong, flags=PERSIAN).err
    assert "آلاسکا مجاور پرو نیست." in refusals
    assert re.findall("[A-Za-z]+", refusals) == ["stdin"] * len(wrong)


def test_names_that_people_chose_are_never_translated(play):
    front = FRONT.replace("سارا", "Wall").replace("رضا", "شهر")
    out = play(front, "next winner Wall", "نام‌گذاری پرو پایان نوبت", flags=PERSIAN).out
    assert "Wall نام پرو را به پایان نوبت تغییر می‌دهد." in out
    out = play("next game", "next winner Wall", "rename brazil Empire", "تخته brazil", flags=PERSIAN).out
    assert "Wall نام برزیل را به Empire تغییر می‌دهد." in out
    assert "امپراتوری" not in out


def test_only_peek_shows_a_secret(play):
    out = play(FRONT.replace("start", "given سارا hand=[peru]\nstart"), "نگاه", "تاریخچه", flags=PERSIAN).out
    assert "`دست`: پرو" in out
    assert out.count("پرو") == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("box", "games"),
    [
        ("legacy", "autoplay 500\nبازی بعد\n" * 4),
        ("classic", "autoplay 30\n"),
        ("saga", "autoplay 500\nبازی بعد\n" * 15),
    ],
    ids=["legacy", "classic", "saga"],
)
def test_a_whole_campaign_has_under_two_per_cent_of_latin_letters(play, box, games):
    flags = [*PERSIAN, "--rules", box, "--players", "سارا,رضا", "--bots", "1", "--seed", "1"]
    result = play(
        "راهنما\nتخته\nپاکت‌ها\nنگاه\nپیشنهاد", games.removesuffix("بازی بعد\n"), "پاکت‌ها", flags=flags
    )
    assert result.err == ""
    assert ("پاکتی باز می‌شود" in result.out) == (box != "classic")
    assert latin_share(result.out) < 0.02
    assert [
        line
        for line in result.out.splitlines()
        if re.search("[a-z]{3,} [a-z]{3,} ", line) and "riskctl" not in line
    ] == []
    assert latin_share(riskctl("rules", "--campaign", play.path, *PERSIAN).out) < 0.02
    if box != "classic":
        assert latin_share(riskctl("campaign", "show", play.path, *PERSIAN).out) < 0.02


@pytest.mark.slow
def test_a_campaign_of_the_first_format_is_told_in_persian(play):
    shutil.copy(SAMPLE, play.path)
    assert "بازی‌ها" in riskctl("campaign", "show", play.path, *PERSIAN).out
    assert "با یک پرتاب تاس به قلمرو مجاور حمله کنید." in riskctl("rules", play.path, *PERSIAN).out
    assert 'lang="fa" dir="rtl"' in riskctl("rules", play.path, "--sheet", *PERSIAN).out


def test_the_locale_chooses_only_for_people(play, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de:fa_IR.UTF-8")
    assert chosen(None, is_for_people=True) == "fa"
    assert chosen("en", is_for_people=True) == "en"
    assert "alice to move" in play(BORDER).out
    assert riskctl("campaign", "show", play.path).out.startswith("Games")


def test_an_unknown_language_is_refused(play):
    result = riskctl("play", "--campaign", play.path, "--language", "xx")
    assert result.status == 2
    assert "There are: en, fa." in result.err


@pytest.mark.slow
def test_english_does_not_load_babel(tmp_path):
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], "play", "--campaign", tmp_path / "c.toml"]
    imports = subprocess.run(command, input=BORDER, capture_output=True, text=True, check=True).stderr
    assert "riskctl.cli.locale.language" in imports
    assert "babel" not in imports


@pytest.mark.slow
def test_people_sit_down_in_persian_at_a_terminal(tmp_path):
    with Terminal("--campaign", tmp_path / "c.toml", LANGUAGE="fa") as terminal:
        for prompt, line in [
            ("کدام جعبه؟", "لجسی"),
            ("چه کسانی در بازی ۱ هستند؟", "سارا، ربات"),
            ("با چه رنگ‌هایی؟", "سبز"),
            ("انتخاب قلمرو", "انتخاب برزیل"),
        ]:
            terminal.sees(prompt)
            terminal.child.send(line + "\r")
        terminal.sees("سارا برزیل را انتخاب می‌کند.")
        terminal.sees("رویین‌تن")


@pytest.mark.slow
def test_a_catalogue_beside_a_packet_travels_with_it(play, tmp_path):
    packet, po = write(tmp_path / "tolls.rules", TOLLS), tmp_path / "tolls.fa.po"
    assert "tolls.fa.po: 6 texts have no translation." in riskctl("translate", packet).out
    translate(po, "collect", "باج بگیر")
    translate(
        po,
        "{actor} collects {land.armies} coin{plural(land.armies)} in {land}.",
        "{land.armies} سکه از {land}",
    )
    assert "4 texts have no translation." in riskctl("translate", packet).out
    assert riskctl("wrap", packet, "-o", "tolls.txt").status == 0
    packet.unlink()
    po.unlink()
    play(FRONT)
    assert riskctl("campaign", "add", play.path, "tolls.txt").status == 0
    out = play("next game", FRONT.split("seed 1")[1], "باج‌بگیر آلاسکا", flags=PERSIAN)
    assert "۶ سکه از آلاسکا\nNobody cheers." in out.out, out.err


@pytest.mark.slow
def test_a_campaign_takes_a_later_translation(play, tmp_path):
    packet = write(tmp_path / "tolls.rules", TOLLS)
    play(FRONT, flags=["--packets", packet])
    riskctl("translate", packet)
    translate(tmp_path / "tolls.fa.po", "Toll Roads", "جاده‌های عوارضی")
    assert riskctl("campaign", "replace", play.path, packet).status == 0
    assert "جاده‌های عوارضی" in riskctl("campaign", "show", play.path, *PERSIAN).out


def test_a_wrong_catalogue_is_reported_and_leaves_the_english(play, tmp_path):
    packet, po = write(tmp_path / "tolls.rules", TOLLS), tmp_path / "tolls.fa.po"
    riskctl("translate", packet)
    translate(po, "Nobody cheers.", "{who:>999999999}")
    result = riskctl("translate", packet)
    assert result.status == 1
    assert "`{who:>999999999}`" in result.err
    assert "Nobody cheers." not in catalogue.load(po.read_text(encoding="utf-8")).texts
    po.write_text('msgid "a"\nnonsense\n')
    assert "tolls.fa.po:2:1: This is not a valid" in riskctl("translate", packet).err
    assert po.read_text() == 'msgid "a"\nnonsense\n'


KEPT = (
    '\ufeff# Zoë’s note\r\nmsgid ""\r\nmsgstr ""\r\n"Language: fa\\n"\r\n"Last-Translator: Zoë\\n"\r\n\r\n'
    '#, fuzzy, python-brace-format\r\n#| msgid "Roads"\r\n'
    'msgid "Toll Roads"\r\nmsgstr "\u200fجاده\u00a0"\r\n\r\n'
    'msgid "Nobody cheers."\r\nmsgstr "یک"\r\n\r\n#~ msgid "Gone."\r\n#~ msgstr "رفته"'
)


def test_translate_only_adds_to_a_catalogue(tmp_path):
    packet, po = write(tmp_path / "tolls.rules", TOLLS), tmp_path / "tolls.fa.po"
    po.write_bytes(KEPT.encode())
    assert "5 texts have no translation." in riskctl("translate", packet).out
    once = po.read_bytes()
    assert once.startswith(KEPT.encode())
    assert b'\r\nmsgid "The roads are safe."\r\n' in once
    assert riskctl("translate", packet).status == 0
    assert po.read_bytes() == once
    po.write_bytes(wide := KEPT[1:].encode("utf-16"))
    assert "not in UTF-8" in riskctl("translate", packet).err
    assert po.read_bytes() == wide


def test_a_half_space_after_a_hole_is_shown(tmp_path):
    packet = write(tmp_path / "tolls.rules", TOLLS)
    write(tmp_path / "tolls.fa.po", 'msgid "{who} pay."\nmsgstr "{who}\u200cها"')
    box = loading.pack(packets=[str(packet)])
    with speaking("fa", lambda: box):
        assert tr(Sentence("{who} pay.", who="علی")) == "علی\u200cها"


@pytest.mark.parametrize(
    "wrong",
    [
        'msgid "Toll Roads"\nmsgtr "x"',
        'msgid "Toll Roads"\nmsgstr "x',
        'msgid "Toll Roads"\nmsgstr "{who}"',
        'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n+;\\n"',
    ],
)
def test_a_broken_catalogue_is_an_error_at_every_door(play, tmp_path, wrong):
    packet = write(tmp_path / "tolls.rules", 'packet tolls "Toll Roads"\n  opens at once')
    write(tmp_path / "tolls.fa.po", wrong)
    play("players ana bo\nmark a1", flags=NOUGHTS)
    for command in (["check", "--games", 0, *NOUGHTS], ["wrap", *NOUGHTS], ["campaign", "add", play.path]):
        status, _, err = riskctl(*command, packet)
        assert (status, "tolls.fa.po:" in err) == (2, True), command


def test_the_number_chooses_the_plural_form():
    polish = "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);"
    entry = catalogue.load(
        f'msgid ""\nmsgstr "Plural-Forms: {polish}\\n"\n\nmsgid "1 army"\nmsgid_plural "{{n}} armies"\n'
        'msgstr[0] "armia"\nmsgstr[1] "armie"\nmsgstr[2] "armii"\n'
    ).texts["{n} armies"]
    assert [entry.form(count) for count in (1, 3, 5, 22)] == ["armia", "armie", "armii", "armie"]


def test_text_that_rules_build_is_translated_and_unknown_text_is_not():
    game = transcript("players ana bo\nclaim peru")
    with speaking("fa", lambda: game):
        assert [tr(game.value("troops", each)) for each in (1, 12)] == ["۱ ارتش", "۱۲ ارتش"]
        assert tr("12 armies") == "12 armies"
        assert tr(Sentence("{who} sneezes.", who="Ana")) == "Ana sneezes."


def test_a_list_is_translated_item_by_item():
    game = transcript("players ana bo\nclaim peru")
    lands = tuple(game.world.by_id("territory", id) for id in ("peru", "japan"))
    with speaking("fa", lambda: game):
        assert tr(shown(lands)) == "پرو، ژاپن"


def test_a_saved_epilogue_is_translated():
    game = transcript("players سارا bo\nclaim peru")
    saved = "To this day, nobody passes the salt to a descendant of سارا."
    game.world.put(game.world.root, "game__epilogue_text", (saved,))
    with speaking("fa", lambda: game):
        assert "سارا" in tr(saved)
        assert not re.search("[a-z]", tr(saved))


def test_a_sealed_move_is_answered_like_one_that_does_not_exist(play):
    play("players ana bo", "claim peru")
    real, made_up = (
        play(f"{word} 1", f"help {word}", flags=["--language", "fa"]) for word in ("fire", "firx")
    )
    assert "fire" in real.out + real.err
    assert (real.out + real.err).replace("fire", "firx") == made_up.out + made_up.err


@pytest.fixture(scope="module")
def front():
    return transcript(FRONT)


@pytest.mark.parametrize(
    ("typed", "english"),
    [
        ("سارا: حمله alaska kamchatka 2", "سارا: attack alaska kamchatka 2"),
        ("جابه جایی alaska alberta حداکثر", "fortify alaska alberta max"),
        ("چرا حمله alaska peru", "why attack alaska peru"),
        ("help حمله", "help attack"),
        ("بازی بعد", "next game"),
        ("برقص", "برقص"),
    ],
)
def test_a_typed_line_is_put_into_english_word_by_word(front, typed, english):
    with speaking("fa", lambda: front):
        assert current().in_english(typed, ["why"]) == english


def test_a_move_is_spelt_in_persian_but_quoted_text_and_shell_commands_are_not(front):
    with speaking("fa", lambda: front):
        assert current().move('attack alaska "peru" 12') == 'حمله آلاسکا "peru" ۱۲'
        assert tr("`attack peru` `riskctl play`") == "`حمله پرو` `riskctl play`"
        assert current().meaning("حمله", ["end", "attack"]) == "attack"
    assert tr("Peru") == "Peru"


def test_the_board_has_persian_names_and_each_player_a_letter_of_their_own():
    game = transcript(FRONT.replace("رضا", "سینا"))
    with speaking("fa", lambda: game):
        board = translated_board(board_of(game))
    peru = board.places["peru"]
    assert [side.tag for side in board.sides] == ["س", "ی"]
    assert (peru.name, peru.owner, peru.group.name) == ("پرو", board.sides[1], "آمریکای جنوبی")
    assert peru.group in board.every_group
    assert not any(marker.meaning.isascii() for marker in board.legend)


def test_the_first_locale_that_is_set_and_known_chooses(monkeypatch):
    for name, value in {"LANGUAGE": "", "LC_ALL": "fa-IR", "LANG": "en_GB"}.items():
        monkeypatch.setenv(name, value)
    assert chosen(None, is_for_people=True) == "fa"
    for locales in ("en_US:fa", "de"):
        monkeypatch.setenv("LANGUAGE", locales)
        assert chosen(None, is_for_people=True) == "en"
    assert chosen("FA_IR", is_for_people=False) == "fa"


def test_a_later_catalogue_wins_and_a_word_may_have_several_spellings():
    entries = 'msgid "Hi."\nmsgstr "{0}"\n\nmsgctxt "move"\nmsgid "wave"\nmsgstr "{0} | x"\n'
    whole = catalogue.Catalogue.merged(catalogue.load(entries.format(each)) for each in ("old", "new"))
    assert (whole.texts["Hi."].form(1), whole.words["move"]) == ("new", {"wave": ["new", "x"]})


def test_translators_get_each_text_move_and_name_once_and_plurals_where_a_number_counts(tmp_path):
    more = 'kind toll_box: gate_1, gate_2\non collect: say "{land}!"\n'
    found = own_originals(Bundle.read(write(tmp_path / "tolls.rules", TOLLS + more)))
    coins = "{actor} collects {land.armies} coin{plural(land.armies)} in {land}."
    assert {each.text: each.plural for each in found if not each.context} == {
        "Toll Roads": None,
        "The roads are safe.": None,
        coins: coins,
        "Nobody cheers.": None,
    }
    assert [each.text for each in found if each.context == "move"] == ["collect"]
    names = ["tolls", "land", "toll_box", "a_toll_box", "toll_boxes", "gate"]
    assert [each.text for each in found if each.context == "name"] == names
