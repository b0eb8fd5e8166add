"""Takes docs/web.png: one moment of a game, on the watchers' screen and on a player's phone.

python tests/scripts/web_picture.py
"""

import base64
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from browsing import PHONE, browser
from serving import InProcess
from support import ROOT

POSITION = """
given territory owner=Bo armies=2
given alaska northwest_territory alberta ontario quebec western_united_states owner=Cy armies=1
given eastern_united_states central_america greenland iceland kamchatka owner=Cy armies=3
given venezuela peru argentina brazil congo south_africa madagascar western_europe owner=Ana armies=2
given siam indonesia new_guinea western_australia eastern_australia india china japan owner=Dara armies=1
given siam china armies=5
given ukraine egypt armies=4
given east_africa armies=6
given north_africa owner=Ana armies=11
given Ana points=4 mission=two_crowns hand=[peru, ural]
given Bo points=3
given Cy points=2
given Dara points=5
given round=3
start reinforce Ana
dice 6 5 2  5 3  6 4 4  3 2  6 3 1  4 3
"""
MOVES = """
place north_africa 5
attack north_africa egypt
attack north_africa egypt
occupy 12
"""
FRAME = """
<body style="margin: 0; display: flex; align-items: center; gap: 24px; padding: 12px">
<img src="{laptop}" style="width: 1280px; border: 10px solid #2b2f36; border-radius: 20px">
<img src="{phone}" style="width: 333px; border: 10px solid #2b2f36; border-radius: 40px">
"""


def picture_of(page):
    return f"data:image/png;base64,{base64.b64encode(page.screenshot()).decode()}"


def main():
    os.environ["RISKCTL_HOME"] = folder = tempfile.mkdtemp()
    flags = {"players": "Ana Bo Cy Dara", "seed": "1", "packets": "none"}
    with InProcess(Path(folder, "ours.toml"), **flags) as table, browser() as screens:
        table.host.send(POSITION)
        table["bo"].post("always", line="defend")
        table["ana"].send(MOVES)
        laptop = screens.open(table.watch.url, {"viewport": {"width": 1280, "height": 720}})
        laptop.locator("main[data-revision]").wait_for()
        table["ana"].send("attack egypt east_africa")
        phone = screens.open(table["ana"].url, PHONE, color_scheme="dark", device_scale_factor=2)
        phone.locator("[data-place=egypt] .badge").click()
        phone.locator(".foe").first.wait_for()
        phone.locator("[data-place=east_africa] .badge").click()
        phone.locator(".odds").wait_for()
        for page in (laptop, phone):  # The dice stay until the picture is taken.
            page.evaluate(
                "document.getAnimations().forEach(each => { each.currentTime = 1000; each.pause() })"
            )
        frame = screens.open("about:blank", {"viewport": {"width": 1701, "height": 765}})
        frame.set_content(FRAME.format(laptop=picture_of(laptop), phone=picture_of(phone)))
        frame.screenshot(path=ROOT / "docs" / "web.png", omit_background=True)


if __name__ == "__main__":
    main()
