"""The printed rules follow the campaign, and the sheet for the table spoils nothing."""

import html
import re

import pytest

from campaigns import SAMPLE, TOLL, WON, played
from riskctl.cli.rule_pages.book import rulebook
from riskctl.cli.rule_pages.known_rules import KnownRules
from riskctl.dsl.support.messages import Sentence, fill
from support import riskctl, transcript, write

pytestmark = pytest.mark.slow

SECRET = """
"Wolves come down from the hills."
packet ambush "The Ambush"
  "Open at the third cry."
  opens on capture if howls >= 3
  game has howls: number = 1 for the campaign
  on game_end
    "The wolves draw near."
    listen: howls += 1
action prowl in attack
  say "Wolves!"
packet hoard "The Hoard"
  opens at once
territory has treasure: number for the campaign shown as "$"
  seen if false
player has savings: number for the campaign
  seen if viewer == it
on game_end
  peru.treasure += 7770 + 7
  winner.savings += 7770 + 7
"""


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    write(folder / "secret.rules", SECRET)
    write(folder / "toll.rules", TOLL)
    header = "packets all ./secret.rules ./toll.rules\noption points_to_win=25\nplayers alice bob"
    opened = "open golden_age whole=south_america\nopen toll to=egypt\nresign"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RISKCTL_HOME", str(folder))
        played(folder / "ours.toml", header, WON.replace("resign", opened), "city japan")
        return played(folder / "ours.toml", WON, 'rename siam "<b>Jade</b>"')


def printed(*arguments):
    status, out, err = riskctl("rules", *arguments)
    assert (status, err) == (0, "")
    return " ".join(out.split())


def sheet(*arguments):
    page = printed(*arguments, "--sheet")
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page)).split())


def test_the_rulebook_has_todays_figures_first_and_no_old_ones(campaign):
    text = printed("--campaign", campaign)
    today = text.partition("### ")[0]
    for wanted in (
        "South America 3",
        "city: Japan",
        "Siam is now <b>Jade</b>",
        "bob: legacy points 4, wins 0",
    ):
        assert wanted in today
    assert "It is 3 for South America. [changed in play]" in text
    assert "It is 25, by an option." in text
    assert not re.search(r"2 for South America|points_to_win \(30\)", text)
    assert "India, <b>Jade</b>, Indonesia" in text
    assert text.index("`attack FROM") < text.index("`scaled(FIGURE)`")
    assert "`bonus`: 3" in printed("--campaign", campaign, "south_america")


def test_the_sheet_has_the_turn_and_the_world_today(campaign):
    text = sheet("--campaign", campaign)
    for wanted in (
        "Game 3, for 2 players.",
        "South America 3",
        "city : Japan",
        "Egypt : booth",
        "Siam is now <b>Jade</b>",
        "bob : legacy points 4",
        "You get at least 3.",
        "The first to 25 points",
        "Toll Roads : Each star pays its holder one more army.",
    ):
        assert wanted in text


def test_nothing_sealed_or_secret_is_printed(campaign):
    for flags in ([], ["--sheet"], ["--guide"]):
        text = re.sub(r' d="[^"]*"', "", printed("--campaign", campaign, *flags))
        assert re.findall("(?i)ambush|howl|wolves|prowl|missile|zealand|fortune|7777", text) == []


def test_a_figure_that_depends_on_the_table_is_worked_out(tmp_path):
    rules = '"A story."\n""\n"A rule."\npacket p\n  opens at once\nreplace points_to_win = 60 / count(player)'
    text = sheet(write(tmp_path / "p.rules", rules))
    assert "The first to 15 points" in text
    assert "A story. A rule." in text


def test_the_sheet_has_what_is_printed_on_factions():
    assert "Masons : Their stars defend with up to three dice" in sheet("saga")


def test_a_sheet_that_is_named_as_a_pdf_says_what_it_is(tmp_path):
    result = riskctl("rules", "--sheet", "-o", tmp_path / "sheet.pdf")
    assert result.status == 0
    assert "This is no .pdf file" in result.err


def test_any_box_has_a_sheet():
    assert "Three of your marks in a line win" in sheet("tic_tac_toe")
    assert "The table's sets give 4, 6, 8" in sheet("classic")
    assert "Attack : Attack an adjacent" in sheet("--campaign", SAMPLE)


def test_every_word_of_the_rulebook_can_be_translated(monkeypatch):
    """With each template in capitals, only names and code in backticks keep their small letters."""

    def shouted(text):
        if not isinstance(text, Sentence):
            return text
        template = re.sub(
            r"\{[^}]*\}|(\w+)", lambda word: word[0].upper() if word[1] else word[0], text.template
        )
        return fill(template, {name: shouted(value) for name, value in text.arguments.items()})

    game = transcript("packets all vote\nplayers alice bob", WON.replace("resign", "open missiles"))
    rules = KnownRules.of(game)
    monkeypatch.setattr("riskctl.cli.rule_pages.document.tr", shouted)
    text = re.sub(r'`[^`]*`|"[^"]*"|\w+\(', "", " ".join(rulebook(rules)))
    names = {rule.name for rule in game.book.every_rule()} | {*game.opened, "legacy", "alice", "bob"}
    assert set(re.findall(r"\b[a-z_]+\b", text)) - names == set()
