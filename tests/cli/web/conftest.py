import pytest

from browsing import browser


@pytest.fixture(scope="module")
def chromium():
    with browser() as opened:
        yield opened


@pytest.fixture
def screens(chromium):
    yield chromium
    chromium.close_pages()
