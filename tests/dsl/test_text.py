"""Text as people type and save it gives the same result as clean text, and hostile names stay text."""

import json
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probes import house_rule, whole_state
from riskctl.dsl.support.errors import InputError, Source
from riskctl.dsl.support.text import clean, decode, has_control
from riskctl.dsl.transcript import read_line, spans, spell
from support import AT_THE_BORDER, riskctl, transcript, write

GAME = """\
players Zoë bob   # two of us
packets ./toll.rules
given territory owner=bob armies=1
given new_guinea owner=Zoë armies=14 name="Far Isle"
given Zoë hand=[peru, siam]
start attack Zoë

dice 6 5 4  3
attack new_guinea indonesia 3
bob: defend 1
occupy 10
expect indonesia.armies == 10 - 2
expect new_guinea.name == "Far Isle"
"""
PACKET = """\
"Each capture costs two armies."
packet toll "Café Toll"  # a house rule
    opens at once

setting toll_armies = 2

on capture
    if to.armies > toll_armies and to in [indonesia, siam]
        to.armies -= toll_armies * 1
        say "{attacker} pays {toll_armies}."
"""


def outside_quotes(change):
    return lambda text: re.sub(r'("[^"]*"|\./\S+)|[^".]+', lambda found: found[1] or change(found[0]), text)


def quoted_with(opening, closing):
    return lambda text: re.sub(r'"([^"]*)"', rf"{opening}\1{closing}", text)


def digits_from(zero):
    return lambda text: re.sub(r"\d", lambda digit: chr(ord(zero) + int(digit[0])), text)


HABITS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CRLF twice over": lambda text: text.replace("\n", "\r\r\n"),
    "no last line end": str.rstrip,
    "spaces at line ends": lambda text: text.replace("\n", " \t\n"),
    "empty lines": lambda text: text.replace("\n", "\n \n"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: quoted_with("“", "”")(text).encode("cp1252"),
    "an end-of-file mark": lambda text: text + "\x1a",
    "tabs": lambda text: text.replace("    ", "\t").replace(" = ", "\t=\t").replace("dice ", "dice\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "curly quotes": quoted_with("“", "”"),
    "German quotes": quoted_with("„", "“"),
    "guillemets": quoted_with("«", "»"),
    "capitals": outside_quotes(
        lambda text: re.sub(r"(?!Zo|bob)\b[a-z]\w*", lambda word: word[0].upper(), text)
    ),
    "accents apart": lambda text: unicodedata.normalize("NFD", text),
    "Persian digits": digits_from("۰"),
    "Arabic digits": digits_from("٠"),
    "full-width digits": digits_from("０"),
    "Persian commas": lambda text: text.replace(",", "،"),
    "dashes for minus": lambda text: text.replace(" - ", " – ").replace("-=", "−="),
    "direction marks": lambda text: text.replace("\n", "\u200f\n\u202b").replace(" = ", "\u200e = "),
    "stray joiners": outside_quotes(lambda text: re.sub(r"(?<=[a-z\d]) ", "\u200c ", text)),
}


def outcome(folder, game, packet):
    for name, content in (("a.game", game), ("toll.rules", packet)):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return riskctl("run", "--json", "--verbose", folder / "a.game")


@pytest.mark.slow
@pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)
def test_a_habit_changes_nothing(habit, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp()  # One for all, so that equal rules are compiled once.
    expected = outcome(folder, GAME, PACKET)
    assert expected.status == 0
    assert "Zoë pays 2." in expected.err
    assert (habit(GAME), habit(PACKET)) != (GAME, PACKET)
    assert outcome(folder, habit(GAME), habit(PACKET)) == expected


@pytest.mark.parametrize(
    "name",
    [
        *("New-Guinea", "New Guinea", "new  guinea", "NEW\tGUINEA", "New–Guinea", "newguinea", "Nèw Guinea"),
        *('"new guinea"', "'New Guinea'", "‘New Guinea’", "گینه نو", "گينه\u200cنو", "گینهٔ نو"),
    ],
)
def test_a_name_in_any_spelling(name):
    game = transcript(
        f"players alice bob\ngiven territory owner=bob armies=1\ngiven {name} owner=alice armies=3",
        f"start attack alice\ndice 1 1 6\nattack {name} Eastern Australia 2\nexpect {name}.armies == 2",
        f"expect {name} in held(alice)",
    )
    assert "attack new_guinea eastern_australia 2" in game.record.lines()


@pytest.mark.parametrize("dice", ["6,5,4, 1", "6، 5، 4، 1", "6; 5; 4; 1", "+6 5 4 1", "۶ ۵ ۴ ۱"])
def test_dice_with_anything_between(dice):
    game = transcript("players alice bob", AT_THE_BORDER, f"dice {dice}")
    assert [die.value for die in game.chance.dice] == [6, 5, 4, 1]


@pytest.mark.parametrize(
    ("seated", "typed"),
    [
        *(("علی", "علي"), ("کیان", "كيان"), ("آرش", "ارش"), ("Ирина", "ИРИНА"), ("李雷", "李雷")),
        *(("สมศักดิ์", "สมศักดิ์"), ("प्रिया", "प्रिया"), ("İpek", "İpek"), ("O'Brien", "o’brien"), ("🦊", "🦊")),
        *(('"Mary Ann"', "Mary Ann"), ("'Mary Ann'", "mary-ann"), ("2pac", "2Pac"), ("Strauß", "STRAUSS")),
    ],
)
def test_players_in_any_script(seated, typed):
    signed = f'"{typed}"' if " " in typed else typed
    game = transcript(
        f"players bob {seated}\nclaim peru\nexpect current == {typed}\n{signed}: claim siam",
        f"expect {typed}.reserve == 29 and siam.owner == {typed}",
    )
    assert len(game.players) == 2


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("players علي رضا", "cp1256"),
        ("rename peru «چين» # “x”", "cp1256"),
        ("players Zoë Jürgen Größe", "cp1252"),
        ("players João Conceição Þórður # déjà à côté", "cp1252"),
        ("players Łukasz Paweł", "cp1250"),
        ("players Иван Ольга", "cp1251"),
        ("players Νίκος Ελένη", "cp1253"),
        ("players Ayşe Çağrı Işıl # dağın başında", "cp1254"),
        ("players דוד שרה", "cp1255"),
        ("# " + "بازی" * 30 + "\nend", "utf-16-le"),
        ("players alice bob", "utf-16-be"),
        ("players alice bob", "utf-16"),
        ("players علی bob", "utf-8-sig"),
    ],
)
def test_an_encoding_is_told_from_a_few_names(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_rule_file_may_name_things_in_any_script(tmp_path):
    rules = "kind میوه: سیب, ทุเรียน\nvalue شمار = count(ميوه - سيب)"
    assert riskctl("run", house_rule(tmp_path, rules, "expect شمار == ۱")).status == 0


def test_a_text_without_quotes_keeps_its_commas():
    assert transcript("players a b\ngiven peru name=Lima,  at last").world.by_name(
        "territory", "peru"
    ).name == ("Lima, at last")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("players peru bob", "could mean either"),
        ("players Bob bob", "Two players are called"),
        ('players "alice bob', "no closing quote"),
        ("players a b\ngiven peru armies=1,000", "Only one value"),
        ("players a b\nclaim new ginea", "Did you mean `new_guinea`?"),
        ("players a b\nclaim asia", "It is a continent."),
        ("{\\rtf1\\ansi players a b}", "Save it again as plain text."),
    ],
)
def test_what_is_unclear_gets_its_reason(line, reason):
    status, _, errors = riskctl("run", "-", stdin=line)
    assert status == 2
    assert reason in errors


def test_a_record_reads_back_as_itself_where_one_name_begins_another():
    header = "players alice bob"
    game = transcript(
        header,
        'given territory owner=bob armies=1\ngiven china name="Peru 3"\ngiven siam name="Peru Brazil"',
        "given peru, brazil owner=alice\nstart reinforce alice\nplace peru 3",
        "expect peru.armies == 4 and siam.owner == bob",
    )
    assert whole_state(transcript(header, *game.record.lines())) == whole_state(game)


HOSTILE = [
    *("<script>", "[bold]x[/]", "{0}", "{actor}", "%s", 'say "hi"', "a#b", "back\\", "a:b", "a=b", "a, b"),
    *("'so'", "“so”", "«so", "$(true)", "dice", "7"),
]


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_name_stays_text(name, tmp_path):
    word = spell(name)
    game = transcript(
        f"players {word} bob\ngiven territory owner=bob armies=1\ngiven alaska owner={word} armies=4",
        f"start attack bob\nresign\nrename peru {word}",
    )
    lines = [*game.record.seating.lines(), *game.record.lines()]
    path = write(tmp_path / "record.game", "\n".join(lines))
    status, out, told = riskctl("run", "--json", "--verbose", path)
    things = json.loads(out)["files"][0]["state"]["things"]
    assert status == 0
    assert f"{name} renames Peru to {name}." in told
    assert [player["name"] for player in things["player"].values()] == [name, "bob"]
    assert things["territory"]["peru"]["name"] == name


@pytest.mark.parametrize("code", ["\x1b[2J", "\x1b]0;title\x07", "\x9b2J", "\x08", "\x00"], ids=repr)
def test_an_escape_code_never_reaches_the_terminal(code, tmp_path):
    files = [
        write(tmp_path / "name.game", f'players "a{code}" bob'),
        write(tmp_path / "comment.game", f"players alice bob\nfly  # {code}"),
        house_rule(tmp_path, f'on turn_start: say "{code}"\nkind {code}'),
        tmp_path / f"missing{code}.game",
    ]
    for flag in ("--verbose", "--json"):
        status, out, errors = riskctl("run", flag, *files)
        assert status == 2
        assert not has_control((out + errors).replace("\n", ""))


@given(st.text(min_size=1, max_size=12) | st.text("\"'‘’“”«»\\#:=[], a", min_size=1, max_size=6))
def test_any_name_is_spelt_as_one_word_or_refused(typed):
    name = clean(typed).replace("\n", " ")
    (span,) = spans(Source("", f"players {spell(name)} {spell(name)}"))
    if has_control(name):
        with pytest.raises(InputError):
            read_line(span)
    else:
        assert [word.text for word in read_line(span).words] == [name, name]


def test_a_joiner_stays_only_where_it_joins_letters():
    assert clean("claim\u200c peru 3\u200d") == "claim peru 3"
    assert clean("جابه\u200cجایی") == "جابه\u200cجایی"
