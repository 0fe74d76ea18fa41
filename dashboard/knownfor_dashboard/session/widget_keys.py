"""Keys under which Streamlit's widgets cannot drift from the selections that they show.

Streamlit keeps each widget's state in the browser, where the server cannot always reach it, as in a closed popover. So
a widget is never told a new value. When it is out of step, it is replaced by one with a new key.
"""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import streamlit as st

from knownfor_dashboard.session import selections

_MOUNTED = "widget-keys"
_CLICKED = "widget-clicks"


@dataclass(frozen=True)
class Mounted:
    key: str
    initial: Any
    """The value that the widget was created with. Some widgets are rebuilt if they are given another."""
    options: object


def showing(name: str, value: object, options: object = None) -> Mounted:
    """For a widget that is to show `value`. It keeps its key, and so the focus, while only its user changes it."""
    widgets: dict[str, Mounted] = st.session_state.setdefault(_MOUNTED, {})
    old = widgets.get(name)
    if old and old.options == options and old.key in st.session_state and st.session_state[old.key] == value:
        return old
    widgets[name] = Mounted(f"{name}-{uuid4().hex}", value, options)
    return widgets[name]


@dataclass
class _Clicks:
    replacements: int = 0
    led_to: selections.Values | None = None


def clickable(name: str) -> str:
    """For a map, a chart or a table, which remembers its last click and would take the same one again for undoing it.

    It is replaced once the selections have moved on from where that click left them.
    """
    clicks = _clicks(name)
    if clicks.led_to is not None and clicks.led_to != selections.current():
        clicks.replacements += 1
        clicks.led_to = None
    return f"{name}-{clicks.replacements}" if clicks.replacements else name


def clicked(name: str) -> None:
    """Called after a click on a `clickable` has made its changes."""
    _clicks(name).led_to = selections.current()


def _clicks(name: str) -> _Clicks:
    all_clicks: dict[str, _Clicks] = st.session_state.setdefault(_CLICKED, {})
    return all_clicks.setdefault(name, _Clicks())
