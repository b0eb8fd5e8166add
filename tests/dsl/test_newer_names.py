"""Rules that were written for release 0.1 may use any name that riskctl has gained since."""

import tomllib
from pathlib import Path

import pytest

from riskctl.dsl.amendments import prelude
from riskctl.dsl.errors import InputError
from riskctl.dsl.newer_names import NEWER_NAMES, step_names
from riskctl.dsl.packet_text import declared_names
from riskctl.engine.box import loading
from riskctl.engine.box.frozen_sources import freeze
from support import AT_THE_BORDER, ROOT, new_game, play_out, transcript, write

_RELEASED = tomllib.loads(Path(__file__).with_name("released_names.toml").read_text(encoding="utf-8"))
DECLARED, OTHERS = (set(_RELEASED[part].split()) for part in ("declared", "others"))
NEW_KEYWORDS = ("box", "to", "rounds", "secret", "one", "speaks")
NAMES = sorted({*NEWER_NAMES, *NEW_KEYWORDS})

# Ways to declare a name, each with a check that it means what the packet says.
USES = {
    "value": ("value {0}(p: player) = 7\non income: add {0}(p)", "{0}(bob) == 7"),
    "event": ("game has n: number\nevent {0}(k: number): n = k\non opening: {0}(7)", "n == 7"),
    "attribute": ("game has {0}: number = 6\npacket has {0}: number\non opening: {0} += 1", "{0} == 7"),
    "thing": ("kind omen\nomen\n  {0}\ngame has n: omen = {0}", "n == {0} and count([{0}]) == 1"),
    "kind": ("kind {0}\n{0} comet, eclipse\nvalue n = comet in {0}", "n and count({0}) == 2"),
    "step": ("value n = 1\non n\n  {0}: add 1\nreplace n.{0}: add 6", "n == 7"),
}


def shipped():
    rule_sets = (loading.find_rules(name).module().declarations for name in ("legacy", "classic"))
    return [*prelude(), *(each for declarations in rule_sets for each in declarations)]


def test_every_new_name_is_listed():
    new = (declared_names(shipped()) - DECLARED) | (set(step_names(shipped())) - DECLARED - OTHERS)
    assert new - NEWER_NAMES == set(), "Add these to NEWER_NAMES in dsl/newer_names.py."
    assert set() == NEWER_NAMES & (DECLARED | OTHERS), "Release 0.1 uses these words. Choose others."


def try_packet(folder, name, use):
    rules, check = (text.format(name) for text in USES[use])
    write(folder / "old.rules", f"packet old\n  opens at once\n{rules}\n")
    rule_set = "classic" if name not in declared_names(loading.pack().base) and name in _CLASSIC else "legacy"
    header = f"rules {rule_set}\nplayers alice bob carol\npackets all ./old.rules"
    return transcript(header, f"expect {check}", folder=folder)


_CLASSIC = declared_names(loading.find_rules("classic").module().declarations)


@pytest.mark.slow
@pytest.mark.parametrize("use", USES)
def test_a_packet_keeps_a_name_of_the_prelude(tmp_path, use):
    try_packet(tmp_path, "epilogue", use)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_packet_keeps_any_new_name(tmp_path, name):
    for use in USES:
        game = try_packet(tmp_path, name, use)
    assert play_out(game, moves=80).record.entries


@pytest.mark.slow
def test_other_packets_still_get_the_shipped_meaning(tmp_path):
    old = """
        packet old
          opens at once
        game has last_game: number = 5 for the campaign
        value everyone = 1
        event epilogue: last_game = 6
        event open(n: number): last_game += n
        packet older
          opens at once
          needs old
        on opening: open(everyone)
        """
    write(tmp_path / "old.rules", old)
    lines = "option campaign_games=1\nnext winner bob\nsword\nsword\npass\nexpect last_game == 6"
    game = transcript("players alice bob\npackets ./old.rules finale vote", lines, folder=tmp_path)
    assert game.campaign_is_over
    assert "bob has won 1" in game.epilogue[1]
    assert "age_of_war" in game.opened


def test_a_rule_set_keeps_its_names(tmp_path):
    rules = 'use "riskctl:/legacy/main.rules"\ngame has last_game: flag = true\nvalue destroy = 3\n'
    write(tmp_path / "main.rules", rules)
    header = "rules ./main.rules\nplayers alice bob"
    game = transcript(header, AT_THE_BORDER, "resign\npass\nexpect destroy == 3\nnext game", folder=tmp_path)
    assert game["game_number"] == 2


@pytest.mark.slow
def test_frozen_rules_make_room_too(tmp_path):
    write(tmp_path / "old.rules", "packet old\n  opens at once\nvalue end_campaign = 3\n")
    box = loading.pack("legacy", ["./old.rules"], folder=tmp_path)
    game = new_game(loading.fill(freeze(box.rules), list(box.packets.values())))
    assert game.value("end_campaign") == 3


def test_a_released_name_is_still_taken(tmp_path):
    write(tmp_path / "old.rules", "packet old\n  opens at once\nvalue income = 3\n")
    with pytest.raises(InputError, match="already"):
        loading.pack("legacy", ["./old.rules"], folder=tmp_path)


def test_the_grammar_stays_small():
    assert len((ROOT / "dsl" / "grammar.lark").read_text(encoding="utf-8").splitlines()) < 130
