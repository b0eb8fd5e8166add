"""The file itself: safe on the disk, free of spoilers, open to an editor, and harmless from a stranger."""

import base64
import codecs
import errno
import json
import os
import re
import subprocess
import sys
import tomllib
import zlib
from contextlib import suppress

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns import SAMPLE, TOLL, WON, feed, played
from kills import kill_often
from probes import whole_state
from riskctl.dsl.sources import LANGUAGE_VERSION
from riskctl.dsl.support import limits
from riskctl.dsl.support.errors import RiskctlError, Source
from riskctl.dsl.support.text import decode
from riskctl.dsl.transcript import Typed
from riskctl.engine.box.frozen_sources import Decoder, wrap
from riskctl.engine.campaign import Campaign, locations, toml
from riskctl.engine.campaign.repair import change_box
from support import riskctl, write

TEXT = SAMPLE.read_text(encoding="utf-8")


@pytest.fixture
def path(tmp_path):
    return played(tmp_path / "ours.toml", "players alice bob", WON, 'rename peru "Inca #1"')


def files(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.suffix != ".lock"}


def story(path):
    result = riskctl("campaign", "show", path, "--json")
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out) | {"file": None}


def refusal(path, *command):
    """What the command says of a file, having changed nothing."""
    before = files(path.parent)
    result = riskctl(*command or ("run", "-", "--campaign"), path, stdin=WON + "pass")
    assert result.status == 2
    assert files(path.parent) == before
    return result.err


def with_hidden(**changes):
    """The sample's tables, with its hidden part changed."""
    data = tomllib.loads(TEXT)
    hidden = json.loads(Decoder().unwrap(data["encoded"]["hidden"]))
    data["encoded"]["hidden"] = wrap(json.dumps(hidden | changes))
    return data


# Safe on the disk


@pytest.mark.slow
def test_a_second_writer_is_refused_and_a_reader_is_not(path):
    with Campaign.open(path):
        assert "open in another riskctl" in refusal(path)
        assert riskctl("campaign", "show", path).status == 0
        assert riskctl("run", "-", "--campaign", path, "--dry-run", stdin=WON + "pass").status == 0
    Campaign.open(path).close()


@pytest.mark.slow
def test_the_lock_dies_with_its_process(path):
    code = "import sys, pathlib; from riskctl.engine.campaign import Campaign\n"
    code += "held = Campaign.open(pathlib.Path(sys.argv[1])); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=-1, stdout=-1) as holder:
        holder.stdout.readline()
        assert "open in another riskctl" in refusal(path)
        holder.kill()
    Campaign.open(path).close()


@pytest.mark.slow
def test_play_resumes_after_every_kill(tmp_path):
    tally = kill_often(tmp_path, rounds=10)
    assert tally["moves"] > 100
    assert tally["with a side log"]


def test_a_campaign_that_would_not_open_again_is_not_saved(path, monkeypatch):
    before = files(path.parent)
    with Campaign.open(path) as campaign:
        monkeypatch.setattr(limits, "CAMPAIGN_UNPACKED_BYTES", 1_000)
        with pytest.raises(RiskctlError, match="cannot be saved"):
            campaign.save()
    assert files(path.parent) == before


@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_changes_nothing(path, monkeypatch, writes_that_fit):
    room = iter(range(writes_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "the disk is full" in refusal(path)


def test_a_move_that_did_not_fit_is_saved_with_the_next(path, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with Campaign.open(path) as campaign:
        feed(campaign, "claim peru")
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            with pytest.raises(RiskctlError, match="full"):
                feed(campaign, "claim china")
        feed(campaign, "claim siam")
        assert whole_state(Campaign.read(path).game) == whole_state(campaign.game)


def test_a_move_is_one_synced_line_whatever_the_file_holds(path, monkeypatch):
    with Campaign.open(path) as campaign:
        feed(feed(campaign, "claim peru"), "claim china")
        before, synced = path.read_bytes(), []
        monkeypatch.setattr(os, "fsync", lambda handle: synced.append(campaign.disk.log.read_bytes()))
        feed(campaign, "claim siam")
        assert [log.count(b"\n") for log in synced] == [2]
        assert path.read_bytes() == before


def logged(path, *moves):
    """Plays moves and leaves as a crash would. Gives the side log."""
    with Campaign.open(path) as campaign:
        for move in moves:
            feed(campaign, move)
    return campaign.disk.log


def claims(path):
    return [line for line in Campaign.read(path).game.record.lines() if line.startswith("claim")]


@pytest.mark.slow
def test_a_log_that_is_cut_anywhere_gives_its_whole_lines(path):
    moves = ["claim peru", "claim china", "claim siam"]
    log = logged(path, *moves)
    data = log.read_bytes()
    for size in range(0, len(data) + 1, 9):
        log.write_bytes(data[:size])
        assert claims(path) == moves[: 1 + data[: size + 1].count(b"\n")]
    log.write_bytes(data[:-20])
    logged(path, "claim japan", "claim ural")
    assert claims(path) == ["claim peru", "claim china", "claim japan", "claim ural"]


def test_damage_within_the_log_is_reported(path):
    log = logged(path, "claim peru", "claim china", "claim siam")
    log.write_bytes(b"AAAA" + log.read_bytes()[4:])
    assert "Line 1 of the side log" in refusal(path)


def test_a_log_that_was_folded_in_is_not_played_twice(path):
    log = logged(path, "claim peru", "claim china")
    stale = log.read_bytes()
    played(path, "claim siam")
    log.write_bytes(stale)
    assert claims(path) == ["claim peru", "claim china", "claim siam"]


def test_the_copy_brings_back_a_damaged_file_with_its_log(path):
    logged(path, "claim peru", "claim china")
    path.write_bytes(path.read_bytes()[:700])
    said = refusal(path)
    assert "cut off" in said
    assert "ours.toml.bak" in said
    path.write_bytes(path.with_name("ours.toml.bak").read_bytes())
    assert claims(path) == ["claim peru", "claim china"]


def test_a_new_campaign_spares_the_copy_of_a_deleted_one(path):
    old = path.read_bytes()
    path.unlink()
    played(path, "players carol dave\nclaim peru")
    assert old in files(path.parent).values()


def test_a_file_that_is_cut_off_anywhere_is_refused():
    ends = [found.end() for found in re.finditer("\n", TEXT.rstrip())]
    for size in [0, *ends[:90], *ends[-5:], *range(1, len(TEXT) - 1, 997), len(TEXT) - 2]:
        with pytest.raises(RiskctlError):
            toml.validated(toml.tables(source := Source("cut", TEXT[:size])), source)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 3", "format = 4", "format 4, which needs a newer riskctl"),
        ("format = 3", "format = ", r"ours.toml:4:\d+: This is not valid TOML"),
        ("\n[seating]", "\n[seatng]", "Did you mean `seating`"),
        ("rounds = 1", 'rounds = "one"', "`history.0.rounds` is wrong"),
        ('hidden = """\ne', 'hidden = """\nf', "changed or cut"),
        ('record = """\ne', 'record = """\nf', "changed or cut"),
        ("legacy_points = 2", "legacy_pints = 2", r"(?s)legacy_pints = 2.*Did you mean `legacy_points`"),
        ("legacy_points = 2", "legacy_points = true", "must be a number"),
        ("legacy_points = 2", "legacy_points = 2000000000000", "A number is at most"),
        ("game_number = 1", "game_number = {}", "must be a number"),
        ("territory.peru", "territory.perru", "Did you mean `peru`"),
        ('"Inca #1"', '"Inca\\u001b[2J"', "no control code"),
        ('name = "Inca #1"', "armies = 3", "no `armies` that lasts for the campaign"),
    ],
)
def test_damage_gets_its_place_and_cause(path, old, new, message):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    assert re.search(message, refusal(path))


@pytest.mark.parametrize("text", ["", '[project]\nname = "other"\n', "players alice bob\n"])
def test_another_file_is_never_overwritten(tmp_path, text):
    assert "ours.toml:1" in refusal(write(tmp_path / "ours.toml", text))


def test_sources_in_a_newer_language_are_refused(tmp_path):
    data = tomllib.loads(TEXT)
    source = json.loads(Decoder().unwrap(data["encoded"]["sources"][0]))
    data["encoded"]["sources"][0] = wrap(json.dumps(source | {"language": LANGUAGE_VERSION + 1}))
    assert "needs a newer riskctl" in refusal(write(tmp_path / "ours.toml", tomli_w.dumps(data)))


# No spoilers


@pytest.mark.slow
def test_a_glance_spoils_nothing(tmp_path):
    secretive = """
        packet vault "The Vault"
          player has sins: number for the campaign
          on game_end: winner.sins += 1
          opens on game_end if winner.sins > 5
    """
    write(tmp_path / "vault.rules", secretive)
    path = played(tmp_path / "ours.toml", "packets all ./vault\nplayers alice bob\nseed 987654", WON, "pass")
    logged(path, "autoplay 46", "autoplay 1")
    game = Campaign.read(path).game
    assert game.world.get(game.players[0], "sins") == 1
    secrets = [game.world.get(player, "mission").id for player in game.players]
    seen = b"".join(files(tmp_path)[name] for name in ("ours.toml", "ours.toml.log")).decode()
    seen += riskctl("campaign", "show", path).out + riskctl("campaign", "show", path, "--json").out
    for secret in [
        *secrets,
        *(game.box.packets.keys() - game.opened),
        "sins",
        "Vault",
        "987654",
        "Madagascar",
        "dice ",
    ]:
        assert not re.search(rf"\b{secret}\b", seen)
    assert str(tmp_path) not in "".join(
        map(Decoder().unwrap, tomllib.loads(seen.split("[end]")[0])["encoded"]["sources"])
    )


# Edited by hand


def curly(text):
    return re.sub(r'(?<!")"([^"\n]+)"(?!")', r"“\1”", text)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "curly quotes": lambda text: curly(text).encode(),
    "all quotes curly": lambda text: curly(text).replace('= """', "= “““").replace('\n"""', "\n”””").encode(),
    "guillemets": lambda text: text.replace('"alice"', "«alice»").encode(),
    "half curly": lambda text: text.replace('"alice"', '"alice”').encode(),
    "odd spaces": lambda text: text.replace(" = ", "\u00a0=\t").replace("    ", "\t").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "persian digits": lambda text: text.replace("legacy_points = 3", "legacy_points = ۳").encode(),
    "capitals": lambda text: text.replace("siam]\ncity = true", "Siam]\nCity = True").encode(),
    "comments": lambda text: text.replace("\n[game]", "\n# Bob's \"note\n[game]  # it’s “ours”").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.slow
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_campaign_reads_the_same_however_it_is_saved(form, tmp_path):
    path = tmp_path / "ours.toml"
    path.write_bytes(SAVED_AS[form](TEXT))
    assert path.read_bytes() != TEXT.encode()
    assert story(path) == story(SAMPLE)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["“Peru” «x» ‘y’", "a”", 'say \\"true\\" # ۳', "[bold] {0} <script>", "a.b.c.d.e.f.g.h.i.j"]
)
def test_a_name_stays_text(name, tmp_path):
    path = played(
        tmp_path / "ours.toml",
        'players "O\'Neil #1" alice bob',
        WON.replace("start", 'given peru owner="O\'Neil #1"\nstart'),
        "resign",
    )
    played(path, f'rename peru "{name}"')
    assert story(path)["world"]["territory"]["peru"]["name"] == name.replace("\\", "")
    assert riskctl("run", "-", stdin=riskctl("campaign", "export", path).out).status == 0


def test_an_edit_of_the_world_holds(path):
    text = path.read_text(encoding="utf-8").replace("legacy_points = 2", "legacy_points = 7")
    path.write_text(text + '\n[world.territory."New Guinea"]\ncity = true\n', encoding="utf-8")
    played(path, "expect bob.legacy_points == 7 and new_guinea.city")


# From a stranger


def test_a_small_file_cannot_unpack_to_a_huge_one(tmp_path):
    data = tomllib.loads(TEXT)
    bomb = base64.b64encode(zlib.compress(b" " * 12_000_000, 1)).decode()
    data["history"] = [data["history"][0] | {"record": bomb}] * 3
    assert "more than the limit" in refusal(write(tmp_path / "ours.toml", tomli_w.dumps(data)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "a" + ".a" * 200_000 + " = 1",
        "a = " + "[" * 100_000,
        "a = " + "9" * 100_000,
        "“" * 300_000,
        '"""' + '"a\n' * 99_000,
        "a = " + "«" * 300_000,
        "#" * 16_000_001,
    ],
    ids=["dotted", "nested", "digits", "quotes", "unclosed", "guillemets", "large"],
)
def test_outsize_toml_is_refused(tmp_path, text):
    assert "ours.toml" in refusal(write(tmp_path / "ours.toml", text))


@pytest.mark.slow
@pytest.mark.parametrize(
    "line", ["campaign add {}", "campaign upgrade {}", "packets {}", "refuse campaign add {}"]
)
def test_a_record_reaches_no_file(tmp_path, line):
    private = write(tmp_path / "private.rules", "my private words")
    moves = [line.format(f'"{private.as_posix()}"')]
    path = write(tmp_path / "ours.toml", tomli_w.dumps(with_hidden(moves=moves)))
    assert "cannot be played again" in (said := refusal(path))
    assert "private words" not in said
    assert "names a file that it does not hold" in refusal(path, "campaign", "export")


def test_an_export_writes_only_within_its_folder(tmp_path):
    data = tomllib.loads(TEXT)
    texts = {"toll.rules": TOLL, "../../out.rules": "", str(tmp_path / "abs.rules"): "", "..": ""}
    source = {"language": 1, "folder": "toll-0123456789", "root": "toll.rules", "texts": texts}
    data["encoded"]["sources"].append(wrap(json.dumps(source)))
    path = write(tmp_path / "ours.toml", tomli_w.dumps(data))
    assert riskctl("campaign", "export", path, "--to", tmp_path / "a" / "b").status == 0
    assert all(each.is_relative_to(tmp_path / "a" / "b") for each in tmp_path.rglob("*.rules"))
    data["encoded"]["sources"][-1] = wrap(json.dumps(source | {"folder": "../toll-0123456789"}))
    assert "not a frozen rule file" in riskctl("campaign", "show", write(path, tomli_w.dumps(data))).err


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Links need special rights.")
@pytest.mark.parametrize("ending", ["log", "bak"])
def test_a_link_beside_it_is_not_written_through(path, ending):
    other = write(path.with_name("diary.txt"), "dear")
    link = path.with_name(f"ours.toml.{ending}")
    link.unlink(missing_ok=True)
    link.symlink_to(other)
    logged(path, "claim peru", "claim china")
    assert other.read_text() == "dear"


def use_in_every_way(path):
    for command in ("show", "export"):
        assert riskctl("campaign", command, path).status in (0, 2)
    assert riskctl("run", "-", "--campaign", path, "--dry-run", stdin="autoplay 1").status in (0, 1, 2)


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.integers(0, 2_000),
    st.integers(0, 12),
    st.binary(max_size=6) | st.text("\"'“”«[]{}=.#\\\n ").map(str.encode),
)
def test_any_bytes_give_a_document_or_a_diagnostic(start, length, noise):
    data = TEXT.encode()
    try:
        assert (
            toml.validated(
                toml.tables(
                    source := Source("fuzzed", decode(data[:start] + noise + data[start + length :]))
                ),
                source,
            ).format
            == 3
        )
    except RiskctlError as failure:
        assert failure.problems[0].span.whole_line is not None  # noqa: PT017


WORDS = st.sampled_from(
    ["", "alice", "Bob", "peru", "toll", "player", "game", "name", "index", "continent", "city", "none", "_"]
)
ANYTHING = st.recursive(
    st.booleans() | st.integers(-3, 10**10) | WORDS | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


def spots(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from spots(data[key])


@pytest.mark.slow
@pytest.mark.parametrize("examples", [15, pytest.param(60, marks=pytest.mark.slow)])
def test_any_values_give_a_result_or_a_diagnostic(examples, tmp_path):
    @settings(max_examples=examples)
    @given(st.data())
    def check(data):
        tables = tomllib.loads(TEXT)
        hidden = json.loads(Decoder().unwrap(tables["encoded"]["hidden"]))
        holder, key = data.draw(st.sampled_from([*spots(tables), *spots(hidden)]))
        if isinstance(holder, dict) and data.draw(st.booleans()):
            holder[data.draw(WORDS)] = holder.pop(key)
        else:
            holder[key] = data.draw(ANYTHING)
        with suppress(TypeError, KeyError):
            tables["encoded"]["hidden"] = wrap(json.dumps(hidden))
        use_in_every_way(write(tmp_path / "ours.toml", tomli_w.dumps(tables)))

    check()


# In a game of a few lines

SMALL = """
kind town: ash, elm
town has mill: flag for the campaign
player has gold: number
player has wins: number for the campaign
player has vice: number for the campaign
  seen if viewer == it
role score: player.gold
setting wage = 2
phase day in turn
action work in day
  actor.gold += wage
  end_turn()
action win in day
  actor.wins += 1
  actor.vice += 1
  end_game(actor)
phase spoils in ending
  until elm.mill
action build(t: town) in spoils: t.mill = true
"""


@pytest.fixture
def small(tmp_path):
    write(tmp_path / "small.rules", SMALL)
    write(tmp_path / "tax.rules", "packet tax\n  opens on win\non work: actor.gold -= 1\n")
    header = "rules ./small.rules\npackets ./tax.rules\nplayers ana bo\noption wage=3"
    return played(tmp_path / "ours.toml", header, "work\nwork\nwork\nwin\nbuild elm")


def test_the_story_tells_each_game_and_what_it_left_behind(small):
    told = story(played(small, "players bo ana\nwork"))
    (game,) = told["games"]
    assert [game[key] for key in ("number", "rounds", "winners", "opened")] == [1, 2, ["bo"], ["tax"]]
    assert game["standings"] == [{"name": "bo", "score": 3}, {"name": "ana", "score": 6}]
    assert game["rewards"] == [{"player": "bo", "move": "build elm"}]
    assert told["players"] == [{"name": "ana", "wins": 0}, {"name": "bo", "wins": 1}]
    assert told["world"] == {"town": {"elm": {"mill": True}}}
    assert told["in_progress"] == {"number": 2, "players": ["bo", "ana"], "round": 1, "phase": "day"}
    assert [(each["number"], each["name"], each["opened_in"]) for each in told["packets"]] == [(1, "tax", 1)]


def test_the_file_shows_only_what_has_changed_and_is_no_secret(small):
    world = tomllib.loads(small.read_text(encoding="utf-8"))["world"]
    assert (world["town"], world["player"]["bo"]["wins"]) == ({"elm": {"mill": True}}, 1)
    assert "vice" not in world["player"]["bo"]
    played(small, "players ana bo\nwork\nexpect bo.vice == 1 and ana.gold == 3 - 1")


def test_a_slip_in_an_edit_gets_its_line_and_cause(small):
    text = small.read_text(encoding="utf-8")
    for old, new, message in [
        ("format = 3", "format = 4", "format 4, which needs a newer riskctl"),
        ("rounds = 2", "rounds = ?", "not valid TOML"),
        ("rounds = 2", 'rounds = "two"', "`history.0.rounds` is wrong"),
        ("wins = 1", "wons = 1", "Did you mean `wins`?"),
        ("mill = true", "mill = 3", "must be true or false"),
    ]:
        small.write_text(text.replace(old, new), encoding="utf-8")
        with pytest.raises(RiskctlError) as failure:
            _ = Campaign.read(small).game
        (problem,) = failure.value.problems
        assert problem.span.whole_line == new
        assert message in " ".join([problem.message, *problem.notes])


def test_what_a_word_processor_makes_of_a_value_is_read_as_it_was_meant():
    text = 'a = “x”\nb = «y»\nc = ‘z’\nd = [True, −۱۲]\ne = "True ۳"  # “Ours\n'
    meant = {"a": "x", "b": "y", "c": "z", "d": [True, -12], "e": "True ۳"}
    assert toml.tables(Source("ours.toml", text)) == meant


def test_a_torn_last_line_of_the_log_is_dropped_and_a_missing_one_is_reported(small):
    played(small, "players ana bo")
    log = logged(small, *["work"] * 4)
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join(lines)[:-10])
    assert [*Campaign.read(small).game.record.lines()].count("work") == 3
    log.write_bytes(b"".join([*lines[:-2], lines[-1]]))
    with pytest.raises(RiskctlError, match=f"lacks a line before line {len(lines) - 1}"):
        Campaign.read(small)


def test_an_export_replays_every_game_and_every_change_of_the_box(small):
    played(small, "campaign retire tax", "players bo ana\nwork")
    checks = "\nexpect game_number == 2 and elm.mill and bo.wins == 1 and bo.gold == 3 and current == ana"
    assert riskctl("run", "-", stdin=Campaign.read(small).transcript() + checks).err == ""


def test_a_change_that_does_not_fit_takes_back_only_the_moves_in_its_way(small):
    played(small, "players ana bo\nwork\nwork\nwork\nwork")
    cap = write(
        small.with_name("tax.rules"), "packet tax\n  opens on win\nalways cap(p: player): require p.gold < 4"
    )
    words = Typed(f'campaign replace "{cap.as_posix()}"').line().words
    with Campaign.open(small) as campaign:
        with pytest.raises(RiskctlError):
            change_box(campaign, words)
        assert change_box(campaign, words, rewind=True).lines_lost == 2
        assert [campaign.game.world.get(each, "gold") for each in campaign.game.players] == [2, 2]


def test_campaigns_are_listed_by_their_last_move_wherever_they_lie(tmp_path):
    first = write(locations.new_campaign_path("Our game!"), "")
    second = write(locations.new_campaign_path("Our game!"), "")
    assert (first.name, second.name) == ("Our-game.toml", "Our-game-2.toml")
    elsewhere, scratch = write(tmp_path / "far.toml", ""), write(locations.scratch_folder() / "try.toml", "")
    log = write(first.with_suffix(".toml.log"), "")
    for seconds, each in enumerate([first, second, elsewhere, log], 1):
        os.utime(each, (seconds, seconds))
    for each in (elsewhere, scratch, tmp_path / "gone.toml"):
        locations.remember(each)
    assert locations.kept_campaigns() == [first, second]
    assert locations.known_campaigns() == [first, elsewhere, second]
