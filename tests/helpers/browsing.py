"""Opens the web table in the Chromium that is installed on this machine."""

import os
import shutil
from contextlib import contextmanager

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PHONE_SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}


class Browser:
    def __init__(self, chromium):
        self.chromium = chromium
        self.errors = []

    def open(self, url, device=LAPTOP, **options):
        """A page on a device of its own."""
        page = self.chromium.new_context(**device, **{"reduced_motion": "reduce", **options}).new_page()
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
