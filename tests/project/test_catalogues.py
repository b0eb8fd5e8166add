"""Every message that a player can read has a translation."""

import shutil
from collections import Counter
from pathlib import Path

import catalogues
import pytest

from riskctl.cli.locale import catalogue, rule_texts
from riskctl.cli.locale.catalogue import MOVE, Catalogue
from riskctl.cli.locale.rule_texts import Original, originals
from riskctl.dsl.catalogues import catalogue_problems
from riskctl.dsl.support.errors import Source
from riskctl.dsl.support.text import loose_key
from riskctl.engine.box import loading
from riskctl.engine.campaign import Campaign
from support import ROOT

ADVICE = "Run tests/scripts/catalogues.py, and translate the entries that it lists."


@pytest.mark.slow
def test_every_message_has_a_translation():
    updates = list(catalogues.updates())
    assert {str(path): missing for path, _, missing in updates if missing} == {}, ADVICE
    assert [each for path, text, _ in updates for each in catalogue_problems(Source(str(path), text))] == []


def test_a_new_message_is_found_to_be_missing():
    code = """
def f(screen, n):
    screen.say(Sentence("{player} waves.", player=n))
    template = "Up." if n else "Down."
    raise IllegalMove(Message("code", "Not now."), None, counted(n, "{count} day", "{count} days"))
"""
    found = [*catalogues.in_python(code), *catalogues.in_javascript('h("p", t("Hello {name}", { name }))')]
    _, missing = rule_texts.additions(Source("test.po", 'msgid "Up."\nmsgstr "بالا."\n'), found)
    assert set(missing) == {
        *map(Original, ("{player} waves.", "Down.", "Not now.", "Hello {name}")),
        Original("{count} day", plural="{count} days"),
    }


def test_no_two_moves_are_typed_alike():
    moves = Catalogue.merged([catalogue.of_the_program("fa"), catalogue.of_the_rules("fa", None)]).words[MOVE]
    counts = Counter(key for spellings in moves.values() for key in set(map(loose_key, spellings)))
    assert len(moves) > 60
    assert [key for key, count in counts.items() if count > 1] == []


@pytest.mark.slow
def test_the_rules_that_an_old_campaign_has_frozen_are_translated(tmp_path):
    sample = shutil.copy(ROOT / "tests" / "engine" / "campaigns" / "format_1.toml", tmp_path)
    box, known = Campaign.read(Path(sample)).game.box, catalogue.of_the_rules("fa", None)
    shipped = [each for each in box.packets.values() if each.name in loading.pack("legacy").packets]
    found = originals([*box.base, *(line for each in shipped for line in each.inside)])
    said = [each.text for each in found if "{" in each.text]
    assert len(said) > 40
    assert [text for text in said if text not in known.texts] == []
