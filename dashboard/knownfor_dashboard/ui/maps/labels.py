"""Users' words as labels on a map.

A map's own text is set letter by letter from left to right, which garbles Arabic, Hebrew and Hindi. The browser sets
the text of an SVG image properly, so each label is one.
"""

import html
from urllib.parse import quote

import pandas as pd
import pydeck as pdk

from knownfor.core.wording import short
from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.maps import deck

LONGEST = 18
_WIDTH = 500
_HEIGHT = 36
"""Twice the size on screen, to stay sharp."""


def layer(name: str, points: pd.DataFrame, words: pd.Series) -> pdk.Layer:
    data = deck.records(points, image=[_image(word) for word in words])
    placing = {"get_position": "at", "get_size": _HEIGHT / 2, "get_pixel_offset": [0, -14]}
    return pdk.Layer("IconLayer", data, id=name, get_icon="image", **placing)


def _image(word: str) -> dict[str, object]:
    text = "".join(letter for letter in short(word, LONGEST) if letter >= " ")  # XML holds no control characters.
    # The filter backs the text at whatever width it has. It is opaque, as the map would turn a tint grey.
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}">
        <filter id="backing" x="-0.03" y="0" width="1.06" height="1">
        <feFlood flood-color="{palette.paper()}"/><feComposite in="SourceGraphic"/></filter>
        <text x="50%" y="26" text-anchor="middle" filter="url(#backing)" fill="{palette.ink()}"
        style="font:600 22px sans-serif">{html.escape(text)}</text></svg>"""
    return {"url": f"data:image/svg+xml;charset=utf-8,{quote(svg)}", "width": _WIDTH, "height": _HEIGHT}
