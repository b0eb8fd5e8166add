"""`why` and `--trace` on changes that last some rounds, and on questions put to several players."""

import pytest

from support import AT_THE_BORDER, riskctl, write

PACKET = """
    packet moot
      opens at once
    territory has shield: number
    action guard(land: territory) in attack: land.shield += 1 for 1 round
    action poll in attack
      ask voter in player "Well?" in secret
        answer aye(n in 1 .. 3)
          modest: require n <= voter.seat
          gain: voter.reserve += n
"""


def run(folder, lines, *flags):
    write(folder / "moot.rules", PACKET)
    game = write(folder / "t.game", f"players alice bob\npackets ./moot.rules\n{AT_THE_BORDER}\n{lines}\n")
    status, out, err = riskctl("run", game, *flags)
    assert (status, err) == (0, "")
    return out


@pytest.mark.slow
def test_a_lasting_change_says_when_it_ends(tmp_path):
    out = run(tmp_path, "guard peru\nwhy peru.shield\nwhy siam.shield\nnext round", "--trace")
    assert out.count("A change of it ends when the turn of alice in round 2 starts.") == 1
    assert "a change of peru.shield ends, which makes it 0" in out


@pytest.mark.slow
def test_each_of_several_players_is_judged_and_traced_by_name(tmp_path):
    out = run(tmp_path, "poll\nwhy bob: aye 2\nwhy alice: aye 2\nbob: aye 2\nalice: aye 1", "--trace")
    assert "`bob: aye 2` is allowed." in out
    assert "`alice: aye 2` is refused" in out
    assert "answer aye(1) by alice" in out
    assert "answer aye(2) by bob" in out
    assert out.count("aye.gain") == 2
