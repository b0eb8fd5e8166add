"""An SVG picture as a PNG, which chat apps can show, in the fonts that the machine has."""

import re
from functools import partial

import resvg_py

from ...dsl.support.errors import InputError

# The first that the machine has is used. Its other fonts supply the letters that this one lacks.
_FAMILIES = "'DejaVu Sans', 'Segoe UI', 'Helvetica Neue', 'Noto Sans', Arial, 'Liberation Sans', Roboto"
_LINE = re.compile(r'(<text class="line" (y="\d+")[^>]*>)([^<]*)')
_LETTER_OF_ANOTHER_SCRIPT = "[\u0590-\u1dff\u2e80-\U0010ffff]"  # Not Latin, Greek or Cyrillic.
_OTHER_SCRIPT = re.compile(f"({_LETTER_OF_ANOTHER_SCRIPT}(?:[ \u200c\u200d]*{_LETTER_OF_ANOTHER_SCRIPT})*)")
_SHARPNESS = 1.25
_LONGEST_SIDE = 6000


def png(svg: str) -> bytes:
    draw = partial(
        resvg_py.svg_to_bytes,
        style_sheet=f"text {{ font-family: {_FAMILIES}; font-stretch: semi-condensed }}",
    )
    sample = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20"><text y="15">{}</text></svg>'
    if draw(sample.format("A")) == draw(sample.format("")):
        advice = "Install the font DejaVu Sans or Noto Sans, or write an .svg file."
        raise InputError("no_font", "This computer has no font for the text of a PNG.", advice=advice)
    size = re.search(r'viewBox="0 0 (\d+) (\d+)"', svg)
    assert size
    width, height = int(size[1]), int(size[2])
    scale = min(_SHARPNESS, _LONGEST_SIDE / max(width, height))
    return draw(_LINE.sub(_in_one_script_at_a_time, svg), width=round(width * scale))


def _in_one_script_at_a_time(line: re.Match[str]) -> str:
    """resvg may find no font for a line in two scripts. It treats a part with a `y` of its own as a line."""
    return line[1] + "".join(f"<tspan {line[2]}>{part}</tspan>" for part in _OTHER_SCRIPT.split(line[3]))
