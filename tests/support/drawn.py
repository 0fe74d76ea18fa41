"""A map as its SVG says."""

import re
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree


class Mark(NamedTuple):
    title: str
    tip: str | None
    pick: str | None


class Drawn:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.text = " ".join(self.root.itertext())

    @property
    def marks(self):
        """Those that react to the pointer, the topmost last."""
        outlines = set(self.root.iterfind(".//*[@class='chosen']/*"))
        return [_mark(element) for element in self.root.iterfind(".//*[@data-title]") if element not in outlines]

    @property
    def chosen(self):
        return [_mark(element) for element in self.root.iterfind(".//*[@class='chosen']/*")]

    @property
    def labels(self):
        """The point that each word on the map names."""
        return {
            label[-1].text: [float(number) for number in re.findall(r"-?[\d.]+", label.get("transform"))]
            for label in self.root.iterfind(".//*[@data-label]")
        }


def _mark(element):
    pick = element.get("data-pick")
    return Mark(element.get("data-title"), element.get("data-tip"), pick and unquote(pick))
