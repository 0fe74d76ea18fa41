"""Showing a map that the engine drew. `static/map.js` adds zooming, tooltips, clicks and saving."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from urllib.parse import unquote

import streamlit as st

from knownfor.core import stand_in
from knownfor.output.maps.drawing import Map
from knownfor_dashboard.session import workspaces

OnClick = Callable[[str], None]
"""Gets the `pick` of the mark that was clicked."""

_SYNTHETIC = "The data is synthetic: the cities are real, and the accounts are invented."


def show(drawn: Map, key: str, on_click: OnClick | None = None, legend: bool = True) -> None:
    """`key` also names the saved file, which has the legend even if the page leaves it out."""
    study = workspaces.current()
    remarks = [_SYNTHETIC] if study.is_sample else []
    if study.has_read_stand_in:
        remarks.append(stand_in.NOTE)
    data = {
        "svg": drawn.printed(" ".join(remarks)),
        "view": repr(drawn.view),
        "legend": legend,
        "note": drawn.note if legend else "",
        # A map shows real names and exact places, so under pseudonyms it cannot be saved.
        "fileName": None if study.pseudonyms() else f"map-{key}",
    }
    widget_key = f"map-{key}"

    def clicked() -> None:
        pick = st.session_state[widget_key].get("pick")
        if on_click and isinstance(pick, str):
            on_click(unquote(pick))

    component = st.components.v2.component("map", html=_asset("html"), css=_asset("css"), js=_asset("js"))
    component(key=widget_key, data=data, on_pick_change=clicked, on_theme_change=lambda: None)


@cache
def _asset(ending: str) -> str:
    return files("knownfor_dashboard").joinpath("static", f"map.{ending}").read_text(encoding="utf-8")
