"""The parts of a map's legend. Each is a small drawing of its own, so that a row of them can wrap."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale, css_colours
from knownfor.output.maps.marks import area_radii
from knownfor.output.markup import TO_BASELINE, joined, tag, text_width

HEIGHT = 44
_MIDDLE = 23.0
_BAR_WIDTH = 250
_BAR_STEPS = 50
_TICK_ROOM = 14
"""For half of a tick's label, at each end of the bar."""


class Part(NamedTuple):
    width: float
    marks: Markup


def colour_bar(scale: Scale, palette: Palette) -> Part:
    step = _BAR_WIDTH / _BAR_STEPS
    marks = [_text(scale.title, 0, 7, palette, font_weight="600")]
    for at, colour in enumerate(css_colours(scale.rgb_at(np.linspace(0, 1, _BAR_STEPS)))):
        # The overlap hides the seams.
        marks.append(tag("rect", x=_TICK_ROOM + at * step, y=17, width=step + 0.5, height=9, fill=colour))
    for tick in scale.ticks():
        x = _TICK_ROOM + tick.position * _BAR_WIDTH
        marks.append(tag("line", x1=x, x2=x, y1=26, y2=29, stroke=palette.ink, stroke_width="0.7"))
        marks.append(_text(tick.label, x, 37, palette, text_anchor="middle"))
    return Part(max(_BAR_WIDTH + 2 * _TICK_ROOM, text_width(scale.title)), joined(marks))


def swatch(
    shape: Literal["dot", "ring", "square", "small square", "outline"], colour: str, meaning: str, palette: Palette
) -> Part:
    paint = {"fill": colour}
    if shape in ("ring", "outline"):
        paint = {"fill": "none", "stroke": colour, "stroke_width": "1.6"}
    if shape in ("dot", "ring"):
        mark = tag("circle", cx=7, cy=_MIDDLE, r=5.5, **paint)
    else:
        side = 6 if shape == "small square" else 11
        mark = tag("rect", x=7 - side / 2, y=_MIDDLE - side / 2, width=side, height=side, **paint)
    return Part(19 + text_width(meaning), mark + _text(meaning, 19, _MIDDLE, palette))


def dot_sizes(largest: float, noun: str, palette: Palette) -> Part:
    """For dots of `area_radii`."""
    sizes = pd.Series(sorted({max(float(f"{largest / divisor:.1g}"), 1) for divisor in (1, 4, 20)}))
    marks = [_text(noun.capitalize(), 0, _MIDDLE, palette, font_weight="600")]
    x = text_width(noun) + 12
    for size, radius in zip(sizes, area_radii(sizes, largest), strict=True):
        label = f"{size:,.0f}"
        marks.append(tag("circle", cx=x + radius, cy=_MIDDLE, r=radius, fill="none", stroke=palette.place_names))
        marks.append(_text(label, x + 2 * radius + 4, _MIDDLE, palette))
        x += 2 * radius + text_width(label) + 16
    return Part(x, joined(marks))


def _text(content: str, x: float, y: float, palette: Palette, **style: str) -> Markup:
    return tag("text", content, x=float(x), y=float(y + TO_BASELINE), fill=palette.ink, **style)
