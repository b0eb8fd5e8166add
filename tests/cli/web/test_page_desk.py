"""A winner writes a packet on a phone."""

import pytest

from browsing import PHONE, answer_dialogs, button, settle, tap, words_of
from serving import InProcess

pytestmark = pytest.mark.slow

PACKET = """"The zorkmid pays."
packet mint "The Mint"
  "Open when game 2 begins."
  opens on game_start

on income: add p.winns
on guide.turn
  say "Income: 1 zorkmid more for each win."
"""


def test_a_winner_writes_a_packet_that_opens_in_the_next_game(screens, tmp_path):
    with InProcess(tmp_path / "c.toml", players="ana,bo") as table:
        table.host.send("next winner ana\ncity peru")
        host, ana, bo = (screens.open(link.url, PHONE) for link in (table.host, table["ana"], table["bo"]))
        for page in (host, ana, bo):
            settle(page, table)
            tap(page, button(page, "Packets"))
        assert button(ana, "Write a packet").count() == 0
        tap(host, host.get_by_label("ana", exact=True))
        host.screenshot(path=tmp_path / "1.png")

        tap(ana, button(ana, "Write a packet"))
        ana.get_by_text("No mistakes so far.").wait_for()
        ana.screenshot(path=tmp_path / "2.png")
        ana.get_by_label("The packet").fill(PACKET)
        mistake = ana.locator(".verdict .request")
        assert words_of(mistake).startswith("Line 6: A player has no winns. Did you mean wins?")
        ana.screenshot(path=tmp_path / "3.png")
        ana.get_by_label("The packet").fill(PACKET.replace("winns", "wins"))
        ana.get_by_text("Your turn · Income:").filter(has_text="1 zorkmid more for each win.").wait_for()
        ana.get_by_label("Look up a name").fill("incom")
        tap(ana, button(ana, "income"))
        assert "from_territories" in words_of(ana.locator(".lookup pre"))
        tap(ana, button(ana, "Try it"))
        ana.screenshot(path=tmp_path / "4.png")
        with ana.context.expect_page() as opened:
            ana.get_by_text("Play the scratch game").tap()
        assert "The zorkmid pays." in words_of(opened.value.locator("dialog.occasion"))
        opened.value.screenshot(path=tmp_path / "5.png")
        opened.value.close()

        answer_dialogs(ana, agrees=True)
        tap(ana, button(ana, "Seal it"))
        for page in (host, ana, bo):
            page.locator(".envelope", has_text="Open when game 2 begins.").wait_for()
            assert "zorkmid" not in page.content()
        for link in (table.host, table["bo"], table.watch):
            for route in ("state", "history", "rules", "story", "desk"):
                assert "zorkmid" not in link.get(route).text

        table.host.send("next game")
        assert "The zorkmid pays." in words_of(bo.locator("dialog.occasion"))
