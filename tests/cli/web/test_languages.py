"""Each player of the web table has a language of their own."""

import re

import pytest

from browsing import browser
from serving import InProcess

FRONT = """
given territory owner=bob armies=1
given alaska owner=سارا armies=6
start attack سارا
dice 6 6 6 1
attack alaska kamchatka
"""


@pytest.fixture
def table(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="سارا Bob", seed="1") as served:
        served.host.send(FRONT)
        yield served


def test_text_is_translated_and_ids_are_not(table):
    seat = table["سارا"]
    persian, english = seat.get("state", language="fa").json(), seat.state
    assert english["question"]["prompt"] == "How many armies move into Kamchatka?"
    assert persian["question"]["prompt"] == "چند ارتش به کامچاتکا منتقل شود؟"
    assert [(move["verb"], move["label"]) for move in persian["moves"]] == [("occupy", "اشغال")]
    assert persian["board"]["places"] == english["board"]["places"]
    drawn = seat.get("map", language="fa").json()
    assert drawn["key"] == persian["board"]["key"]
    assert "آسیا +7" in [caption["text"] for caption in drawn["captions"]]
    assert persian["state"] == english["state"]


def test_a_refusal_is_translated_and_a_latin_name_keeps_its_place(table):
    body = {"line": "bob: resign", "revision": table.host.state["revision"]}
    refusal = table.client.post(table.host.url + "move?language=fa", json=body).json()["message"]
    assert re.search("[آ-ی]", refusal)
    table.host.send("occupy 3\nend")
    news = [item["text"] for item in table.watch.get("history", language="fa").json()]
    assert any(text.startswith("\u2068Bob\u2069 ") and "ارتش دریافت می‌کند" in text for text in news)


@pytest.mark.slow
def test_one_player_reads_persian_and_another_english(table):
    with browser() as screens:
        sara, bob = screens.open(table["سارا"].url, locale="fa-IR"), screens.open(table["bob"].url)
        sara.get_by_text("چند ارتش به کامچاتکا منتقل شود؟").wait_for()
        sara.locator("[data-place=alaska]").wait_for()
        assert sara.locator("html").get_attribute("dir") == "rtl"
        assert "۶" in sara.locator("[data-place=alaska]").text_content()
        assert set(re.findall("[A-Za-z0-9]+", sara.locator("body").inner_text())) <= {"Bob", "B"}
        bob.get_by_role("button", name="Menu").click()
        bob.get_by_role("button", name="Options").click()
        bob.get_by_label("Language").select_option("fa")
        bob.get_by_role("button", name="منو").wait_for()
