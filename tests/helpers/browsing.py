"""Opens the web table in the Chromium that is installed on this machine."""

import os
import re
import shutil
from contextlib import contextmanager

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
PHONE_SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
CARDS_SEEN = """if (location.protocol === "http:")
  localStorage[`occasions seen ${location.pathname.slice(-5, -1)}`] ??= '["game 1", "game 2", "game 3"]'"""


class Browser:
    def __init__(self, chromium):
        self.chromium = chromium
        self.errors = []

    def open(self, url, device=LAPTOP, is_new=False, **options):
        """A page on a device of its own. Unless it `is_new`, it has seen each game's opening card."""
        context = self.chromium.new_context(**device, **{"reduced_motion": "reduce", **options})
        return self.open_tab(context, url, is_new)

    def open_tab(self, context, url, is_new=False):
        page = context.new_page()
        if not is_new:
            page.add_init_script(CARDS_SEEN)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note)
        page.goto(url)
        return page

    def close_pages(self):
        for context in self.chromium.contexts:
            context.close()
        errors, self.errors = self.errors, []
        assert errors == []

    def _note(self, message):
        """A refused move is no fault of the page, but anything else is, such as a breach of its policy."""
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.errors.append(message.text)


@contextmanager
def browser():
    """It fails, and never skips, if there is no Chromium."""
    from playwright.sync_api import sync_playwright  # The quick tests do without it.

    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, ("chromium", "chrome"))), None)
    assert found, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=found, args=["--disable-gpu", "--disable-quic"])
        opened = Browser(chromium)
        try:
            yield opened
        finally:
            opened.close_pages()
            chromium.close()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tap(page, target):
    """With a finger, if the page is on a phone. The page takes no tap while it waits for the server."""
    wait_until_idle(page)
    target.tap() if page.viewport_size == PHONE["viewport"] else target.click()
    wait_until_idle(page)


def wait_until_idle(page):
    page.locator("[aria-busy=true]").wait_for(state="detached")


def settle(page, table):
    """Waits until the page shows the table as it is now, and takes taps."""
    wait_until_idle(page)
    page.wait_for_function(
        "revision => document.querySelector('main')?.dataset.revision >= revision",
        arg=table.watch.state["revision"],
    )
    wait_until_idle(page)


def close_packets(page):
    while page.locator("dialog.occasion").count():
        tap(page, button(page, "Play on"))


def place(page, id):
    return page.locator(f"[data-place={id}] .badge")


def open_tab_of_menu(page, name):
    tap(page, button(page, "Menu"))
    tap(page, page.locator("nav").get_by_role("button", name=name, exact=True))


def answer_dialogs(page, agrees):
    """Gives the list that the page's questions are put in."""
    asked = []

    def answer(dialog):
        asked.append(re.sub("[\u2068\u2069]", "", dialog.message))
        dialog.accept() if agrees else dialog.dismiss()

    page.on("dialog", answer)
    return asked


def words_of(locator):
    return re.sub("[\u2068\u2069]", "", locator.inner_text())
