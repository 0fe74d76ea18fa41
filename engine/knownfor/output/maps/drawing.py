"""A whole map: its picture, its legend, and the two together as a file for print."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd
from markupsafe import Markup

from knownfor.output.figures.figure import Figure
from knownfor.output.figures.palette import Palette
from knownfor.output.maps import ground, legend
from knownfor.output.maps.marks import BLEED
from knownfor.output.maps.view import View
from knownfor.output.markup import LETTER_WIDTH, joined, tag
from knownfor.output.outlines import CREDITS

_FONT = {"font_family": "Source Sans, Source Sans Pro, Helvetica, Arial, sans-serif", "font_size": 12}
_TITLE_FONT = {"font_family": "Georgia, serif", "font_weight": "700"}
_MARGIN = 18
_NARROWEST_PAGE = 560
_BETWEEN_PARTS = 22
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REACTIONS = re.compile(r' data-\w+="[^"]*"')
_EXAMPLES = 3


@dataclass(frozen=True)
class Map(Figure):
    view: View
    palette: Palette
    layers: Sequence[Markup]
    """From the ground up."""
    key: Sequence[legend.Part] = ()
    note: str = ""
    """What the map leaves out."""
    shading: Markup = field(default_factory=Markup)
    """What lies under the coasts and borders."""

    def picture(self, bleed: float = 0, **placing: object) -> Markup:
        view = self.view
        left, top = -bleed * view.size
        width, height = (1 + 2 * bleed) * view.size
        sea = tag("rect", x=left, y=top, width=width, height=height, fill=ground.sea_colour(view, self.palette))
        land = ground.on_land(view, self.palette, bleed, self.shading)
        world = tag("g", sea, land, *self.layers, class_="world")
        frame = f"0 0 {view.width} {view.height}"
        return tag("svg", world, class_="picture", viewBox=frame, role="img", aria_label=self.title, **_FONT, **placing)

    def still(self) -> Markup:
        """The picture without the tooltips and ids that a page reacts to, which may hold more than it shows."""
        return Markup(_REACTIONS.sub("", self.picture()))

    def legend(self) -> Markup:
        return joined(_legend_part(part) for part in self.key)

    def printed(self, remark: str = "") -> str:
        """An SVG file with the title, the legend and the credit. `remark` is said of the data."""
        width = max(self.view.width, _NARROWEST_PAGE)
        height = width * self.view.height / self.view.width
        page = _Page(width, self.palette)
        page.write(self.title, 19, **_TITLE_FONT)
        page.write(self.explanation, 13)
        page.top += 8
        page.marks.append(self.picture(BLEED, x=_MARGIN, y=page.top, width=width, height=height))
        page.top += height + 8
        page.add_legend(self.key)
        page.write(self.note, 11, class_="framing")
        page.write(remark, 11)
        page.write(f"Made with Knownfor. {CREDITS}", 10)
        return _NOT_IN_XML.sub("", page.document())


class _Page:
    """Fills from the top down."""

    def __init__(self, width: float, palette: Palette) -> None:
        self._width = width
        self._palette = palette
        self.marks: list[Markup] = []
        self.top = float(_MARGIN)

    def write(self, text: str, size: int, **style: str) -> None:
        letters = int(self._width / (LETTER_WIDTH * size / 12))
        for line in textwrap.wrap(text, letters):
            self.top += 1.35 * size
            baseline = self.top - 0.35 * size
            self.marks.append(tag("text", line, x=_MARGIN, y=baseline, font_size=size, fill=self._palette.ink, **style))

    def add_legend(self, parts: Sequence[legend.Part]) -> None:
        left = 0.0
        for part in parts:
            if left and left + part.width > self._width:
                left = 0
                self.top += legend.HEIGHT
            self.marks.append(_legend_part(part, x=_MARGIN + left, y=self.top))
            left += part.width + _BETWEEN_PARTS
        if parts:
            self.top += legend.HEIGHT + 6

    def document(self) -> str:
        size = {"width": round(self._width + 2 * _MARGIN), "height": round(self.top + _MARGIN)}
        paper = tag("rect", fill=self._palette.paper, **size)
        frame = "0 0 {width} {height}".format(**size)
        return str(tag("svg", paper, *self.marks, xmlns="http://www.w3.org/2000/svg", viewBox=frame, **size, **_FONT))


def _legend_part(part: legend.Part, **placing: object) -> Markup:
    size = {"width": round(part.width), "height": legend.HEIGHT}
    return tag("svg", part.marks, class_="legend", overflow="visible", **size, **_FONT, **placing)


def out_of_frame(view: View, places: pd.DataFrame, count: str, noun: str) -> str:
    """A note on what lies beyond the frame, with examples from the places' `name`. `noun` is a plural."""
    counts = places[count]
    outside = ~view.holds(places) & places.latitude.notna().to_numpy() & (counts > 0).to_numpy()
    if not outside.any():
        return ""
    note = f"Beyond the frame are {counts[outside].sum():,.0f} of the {counts.sum():,.0f} {noun}"
    examples = counts[outside].groupby(places.name[outside].to_numpy()).sum().nlargest(_EXAMPLES).index
    return f"{note}, in places such as {'; '.join(examples)}." if len(examples) else f"{note}."
