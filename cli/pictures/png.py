"""An SVG picture as a PNG, which chat apps can show."""

from __future__ import annotations

import re
from pathlib import Path

import resvg_py

# It has Latin, Greek, Cyrillic and Persian letters and the rules' signs. The system's fonts add the rest.
_FONT = Path(__file__).with_name("fonts") / "DejaVuSansCondensed-Bold.ttf"
_STYLE = "text { font-family: 'DejaVu Sans'; font-weight: 700; font-stretch: semi-condensed }"
_SHARPNESS = 1.25
_LONGEST_SIDE = 6000


def png(svg: str) -> bytes:
    size = re.search(r'viewBox="0 0 (\d+) (\d+)"', svg)
    assert size
    width, height = int(size[1]), int(size[2])
    scale = min(_SHARPNESS, _LONGEST_SIDE / max(width, height))
    return resvg_py.svg_to_bytes(svg, width=round(width * scale), font_files=[str(_FONT)], style_sheet=_STYLE)
