"""The replay, the report and the sheet in Chromium, and with them the map that the web table shares."""

import re
from itertools import combinations

import pytest

from browsing import LAPTOP, PHONE, PHONE_SIDEWAYS, browser
from riskctl.engine.box.loading import known_boxes
from support import riskctl, write

pytestmark = pytest.mark.slow

GAME = """
players alice bob
given territory owner=bob armies=1
given siam owner=alice armies=6
start attack alice
dice 6 6 6  1
attack siam india
occupy 4
"""
# The box on the screen of each element that is shown, and its font's size there.
SHOWN = """selector => [...document.querySelectorAll(selector)].flatMap(each => {
  const { left, top, right, bottom, width } = each.getBoundingClientRect();
  const size = parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().d ?? 1);
  return width ? [{ left, top, right, bottom, size, text: each.textContent }] : [];
})"""


@pytest.fixture(scope="module")
def chromium():
    with browser() as opened:
        yield opened


@pytest.fixture
def opened(chromium, tmp_path):
    pages = []

    def open_output(*command, device=LAPTOP):
        assert riskctl(*command, tmp_path / "page.html").status == 0
        pages.append(chromium.open((tmp_path / "page.html").as_uri(), device, reduced_motion="reduce"))
        return pages[-1]

    yield open_output
    for page in pages:
        page.context.close()


@pytest.fixture
def replay(opened, tmp_path):
    return lambda device=LAPTOP: opened("replay", write(tmp_path / "a.game", GAME), "-o", device=device)


def centre(page, id):
    box = page.locator(f"[data-place={id}] .pad").bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def selected(page):
    return page.evaluate("document.querySelector('.label.selected')?.dataset.place")


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


def test_a_replay_steps_back_and_forth(replay):
    page, seen = replay(), []
    for button in ("back", "forward", "forward", "round-back"):
        page.click(f"#{button}")
        seen.append(f"{page.text_content('[data-place=siam] .badge')} at {page.text_content('#count')}")
    assert seen == ["6 at 0 / 1", "2 at 1 / 1", "2 at 1 / 1", "6 at 0 / 1"]


def test_a_laptop_shows_every_name(replay):
    assert len(replay().evaluate(SHOWN, ".name")) == 42


@pytest.mark.parametrize("device", [PHONE, PHONE_SIDEWAYS])
def test_a_phone_follows_the_action_with_text_that_can_be_read(replay, device):
    page = replay(device)
    for _ in ("the whole map", "close up"):
        assert min(each["size"] for each in page.evaluate(SHOWN, ".map :is(.name, .badge) text")) >= 10.9
        page.tap("#forward")
    stage = page.evaluate(SHOWN, "#stage")[0]
    names = page.evaluate(SHOWN, ".name")
    inside = [each for each in names if stage["left"] < each["left"] and each["right"] < stage["right"]]
    assert {"Siam", "India"} <= {each["text"] for each in inside}
    for a, b in combinations(names, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 3, (a, b)
    assert not is_too_wide(page)


def test_every_territory_can_be_tapped_on_a_phone(replay):
    page = replay(PHONE)
    missed = page.evaluate("""() => [...document.querySelectorAll('[data-place]')].filter(label => {
      const { x, y, width, height } = label.querySelector('.pad').getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2).closest('[data-place]') !== label;
    }).map(label => label.dataset.place)""")
    assert missed == []
    at = centre(page, "iceland")
    page.touchscreen.tap(at.real, at.imag)
    assert selected(page) == "iceland"


def test_two_fingers_zoom_and_a_drag_moves_the_map_and_picks_nothing(replay):
    page = replay(PHONE)
    touch, at = page.context.new_cdp_session(page), centre(page, "egypt")
    apart = abs(centre(page, "india") - at)

    def gesture(*frames):
        for index, points in enumerate(frames):
            touches = [{"x": each.real, "y": each.imag, "id": id} for id, each in enumerate(points)]
            kind = "touchMove" if index else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    gesture(*([at - spread, at + spread] for spread in (20, 40, 60, 80)))
    assert abs(centre(page, "india") - centre(page, "egypt")) / apart == pytest.approx(4, rel=0.05)
    at = centre(page, "egypt")
    gesture(*([at + step * (1 + 1j)] for step in (0, 20, 40)))
    assert abs(centre(page, "egypt") - at - (40 + 40j)) < 2
    assert selected(page) is None


def test_the_keyboard_reaches_every_territory(replay):
    page = replay()
    reached = page.evaluate("""() => {
      const found = new Set([document.querySelector('[data-place][tabindex="0"]')]);
      for (const label of found) for (const way of ["Left", "Right", "Up", "Down"]) {
        label.focus();
        const press = { key: `Arrow${way}`, bubbles: true, cancelable: true };
        label.dispatchEvent(new KeyboardEvent("keydown", press));
        found.add(document.activeElement);
      }
      return found.size;
    }""")
    assert reached == 42
    page.focus("[data-place=japan]")
    page.keyboard.press("Enter")
    assert selected(page) == "japan"


def test_the_reports_bars_and_map_fit_a_phone(opened):
    page = opened("simulate", "--games", 2, "--workers", 1, "--packets", "none", "--report", device=PHONE)
    bars = page.evaluate(SHOWN, ".bar")
    assert bars
    assert all(each["left"] >= 0 and 300 < each["right"] <= 390 for each in bars)
    assert min(each["size"] for each in page.evaluate(SHOWN, ".histogram li, .map .name text")) >= 11
    assert not is_too_wide(page)


@pytest.mark.parametrize("box", [each.name for each in known_boxes()])
def test_a_sheet_takes_at_most_two_pages(opened, box):
    late = {"legacy": ["all"], "saga": ["lessons starstruck five_chairs gates_open we_stay last_night"]}
    packets = [f"--packets={name}" for names in late.get(box, ()) for name in names.split()]
    page = opened("rules", "--rules", box, *packets, "--sheet", "-o")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) in (1, 2)
