"""Two games that are not Risk, played to their ends on a phone."""

import pytest

from browsing import PHONE, button, close_packets, place, settle, tap, words_of
from riskctl.dsl.sources import SHIPPED
from riskctl.engine.bots.by_name import BOTS
from serving import InProcess

pytestmark = pytest.mark.slow


def play_by_taps(pages, table, folder):
    """A bot says what to do, and it is done on the page. Pictures are left in the folder, to look at."""
    bot, count = BOTS["default"](1), 0
    while not table.watch.state["over"]:
        with table.session.table.lock:
            move, page = bot.choose(table.game), pages[table.game.mover.id]
        settle(page, table)
        close_packets(page)
        if (named := page.locator(f"[data-verb={move.verb}]")).count():
            tap(page, named)
        for argument in move.arguments:
            for each in argument if isinstance(argument, tuple) else [argument]:
                if page.locator(f"[data-place={each.id}].choice").count():
                    tap(page, place(page, each.id))
                else:
                    tap(page, page.locator(".controls .chip", has_text=each.name))
        if (count := count + 1) % 4 == 0:
            page.screenshot(path=folder / f"{count:02}.png")
        if move.arguments and named.count():
            tap(page, named)
    for page in pages.values():
        settle(page, table)
        close_packets(page)
    page.screenshot(path=folder / "end.png")
    return page


def test_the_cooperative_game_ends_for_all_together(screens, tmp_path):
    with InProcess(tmp_path / "c.toml", rules="lantern_isles", players="ana,bo", seed="1") as table:
        pages = {id: screens.open(table[id].url, PHONE) for id in ("ana", "bo")}
        settle(pages["ana"], table)
        tap(pages["ana"], button(pages["ana"], "Sail"))
        offered = pages["ana"].locator(".controls .chip strong").all_inner_texts()
        assert offered == ["Skerry", "Marram", "Puffin", "Selkie"]
        tap(pages["ana"], button(pages["ana"], "Cancel"))
        page = play_by_taps(pages, table, tmp_path)
        assert words_of(page.locator(".standings h2")).strip() in (
            "You all win together.",
            "You all lose together.",
        )
        assert page.locator(".figure").count() == 0


def test_routes_are_claimed_on_the_map(screens, tmp_path):
    rules = str(SHIPPED / "starter" / "my_box")
    with InProcess(tmp_path / "c.toml", rules=rules, players="ana,bo", seed="1") as table:
        page = play_by_taps({id: screens.open(table[id].url, PHONE) for id in ("ana", "bo")}, table, tmp_path)
        assert sum(each["held"] for each in table.watch.state["players"]) == 7
        assert "wins the game" in words_of(page.locator(".standings"))
