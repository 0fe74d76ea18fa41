"""Widgets that show a selection and propose changes to it. Each returns the selection's present value.

A URL may hold anything, so a value that a widget does not offer counts as the default. Further keyword arguments go to
Streamlit's widget.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from knownfor.core.errors import KnownforError
from knownfor.data.accounts import Accounts
from knownfor.data.listings import Listings
from knownfor_dashboard.session import selections, widget_keys
from knownfor_dashboard.session.selections import Selection
from knownfor_dashboard.ui.widgets import explaining_errors

Option = TypeVar("Option")

MOST_OPTIONS = 3000
"""A longer list makes a select box slow. Anything beyond it can still be typed."""
_ONE_AT_A_TIME: dict[str, Any] = {"select_all": False}
"""Otherwise Enter takes every option that matches what was typed."""
_EARLIEST_DAY = date(1990, 1, 1)
_LATEST_DAY = date(2100, 1, 1)


def chosen(selection: Selection, options: Sequence[Option], describe: Callable[[Option], str] = str) -> Option | None:
    """The option that the URL names, by its value or else by its label."""
    wanted = selection.get()
    for spell in (selections.as_text, describe):
        for option in options:
            if spell(option) == wanted:
                return option
    return None


def _bound(selection: Selection, value: object, options: object = None) -> tuple[Any, dict[str, Any]]:
    """The value to create a widget with, and the arguments that tie it to the selection."""
    widget = widget_keys.showing(selection.name, value, options)
    return widget.initial, {"key": widget.key, "on_change": lambda: selection.set(st.session_state[widget.key])}


def _select_box(
    label: str, options: Sequence[Any], selection: Selection, value: Any, describe: Callable[[Any], str], **more: Any
) -> None:
    initial, binding = _bound(selection, value, [describe(option) for option in options])
    index = None if initial is None else list(options).index(initial)
    st.selectbox(label, options, index, describe, **(binding | more))


def choice(
    label: str,
    options: Sequence[Option],
    selection: Selection,
    default: Option | None = None,
    describe: Callable[[Option], str] = str,
    **more: Any,
) -> Option:
    """A select box. Without a `default`, it starts on the first option."""
    value = chosen(selection, options, describe)
    if value is None:
        value = options[0] if default is None else default
    _select_box(label, options, selection, value, describe, **more)
    return value


def optional_choice(
    label: str, options: Sequence[str], selection: Selection, typing: bool = False, **more: Any
) -> str | None:
    """A select box that starts empty and can be cleared. With `typing`, it also takes what it does not offer."""
    value = selection.get() if typing else chosen(selection, options)
    if value is not None and value not in options:
        options = [value, *options]
    # Streamlit offers to clear only a box that was created empty, so this one is filled through its state.
    initial, binding = _bound(selection, value, list(options))
    st.session_state.setdefault(binding["key"], initial)
    st.selectbox(label, options, None, accept_new_options=typing, **binding, **more)
    return value


def typed_choice(label: str, options: Sequence[str], selection: Selection, **more: Any) -> str:
    """A select box that starts on its first option, and also takes what it does not offer."""
    value = selection.get() or options[0]
    if value not in options:
        options = [value, *options]
    _select_box(label, options, selection, value, str, accept_new_options=True, **more)
    return value


def switch(
    label: str,
    options: Sequence[Option],
    selection: Selection,
    default: Option | None = None,
    describe: Callable[[Option], str] = str,
    **more: Any,
) -> Option:
    """A row of buttons, of which one is on."""
    value = chosen(selection, options, describe)
    if value is None:
        value = options[0] if default is None else default
    initial, binding = _bound(selection, value, list(options))
    st.segmented_control(label, options, default=initial, required=True, format_func=describe, **binding, **more)
    return value


def several(
    label: str,
    options: Sequence[str],
    selection: Selection,
    default: Sequence[str] = (),
    typing: bool = False,
    most: int | None = None,
    **more: Any,
) -> list[str]:
    """A box for any number of options. With `typing`, it also takes what it does not offer."""
    values = selection.get_all()
    values = list(dict.fromkeys(default if values is None else values))
    if typing:
        options = list(dict.fromkeys([*options, *values]))
    values = [value for value in values if value in options][:most]
    initial, binding = _bound(selection, values, list(options))
    st.multiselect(
        label, options, initial, accept_new_options=typing, max_selections=most, **_ONE_AT_A_TIME, **binding, **more
    )
    return values


def whole_number(label: str, selection: Selection, default: int, lowest: int, highest: int = 2**31, **more: Any) -> int:
    value = number_in(selection, default, lowest, highest)
    initial, binding = _bound(selection, value)
    st.number_input(label, lowest, highest, initial, **binding, **more)
    return value


def number_in(selection: Selection, default: int, lowest: int, highest: int = 2**53 - 1) -> int:
    try:
        value = int(selection.get() or default)
    except ValueError:
        return default
    return value if lowest <= value <= highest else default


def toggle(label: str, selection: Selection, **more: Any) -> bool:
    value = selection.get() == selections.as_text(True)
    initial, binding = _bound(selection, value)
    st.toggle(label, initial, **binding, **more)
    return value


def text(label: str, selection: Selection, default: str = "", **more: Any) -> str:
    value = selection.get() or default
    initial, binding = _bound(selection, value)
    st.text_input(label, initial, **binding, **more)
    return value.strip()


def day(label: str, selection: Selection) -> date | None:
    try:
        value = min(max(date.fromisoformat(selection.get() or ""), _EARLIEST_DAY), _LATEST_DAY)
    except ValueError:
        value = None
    initial, binding = _bound(selection, value)
    st.session_state.setdefault(binding["key"], initial)  # As in `optional_choice`, so that it can be cleared.
    st.date_input(label, None, _EARLIEST_DAY, _LATEST_DAY, format="YYYY-MM-DD", **binding)
    return value


def tabs(views: Mapping[str, Callable[[], None]]) -> None:
    """The page's tabs, by their titles. Only the open one is computed."""
    titles = list(views)
    title = chosen(selections.TAB, titles) or titles[0]
    initial, binding = _bound(selections.TAB, title, titles)
    containers = st.tabs(titles, default=initial, **binding)
    with containers[titles.index(title)], explaining_errors():
        views[title]()


def topic(listings: Listings, **more: Any) -> str | None:
    """None stands for all topics."""
    topics = list(listings.topic_sizes.index[:MOST_OPTIONS])
    look = {"placeholder": "All topics", "width": 200, "disabled": not topics} | more
    name = optional_choice("Topic", topics, selections.TOPIC, typing=bool(topics), **look)
    return listings.find_topic(name) if name else None


def account(label: str, accounts: Accounts, offered: np.ndarray, selection: Selection, **more: Any) -> int:
    """The position of an account: one of the `offered` positions, or any other whose handle or id is typed."""
    labels = accounts.unique_labels(offered[:MOST_OPTIONS])
    name = selection.get()
    shown = labels[0] if name is None else _label_of(accounts, name)
    if shown not in labels:
        labels = [shown, *labels]
    widget = widget_keys.showing(selection.name, shown, labels)
    st.selectbox(
        label,
        labels,
        labels.index(widget.initial),
        key=widget.key,
        on_change=lambda: selection.set(_id_of(accounts, st.session_state[widget.key])),
        accept_new_options=True,
        help="Choose one, or type any handle or id.",
        **more,
    )
    return int(offered[0]) if name is None else accounts.find(name)


def several_accounts(
    label: str, accounts: Accounts, offered: np.ndarray, selection: Selection, **more: Any
) -> np.ndarray:
    """As `account`, for any number of them."""
    names = selection.get_all() or []
    shown = list(dict.fromkeys(_label_of(accounts, name) for name in names))
    labels = list(dict.fromkeys([*accounts.unique_labels(offered[:MOST_OPTIONS]), *shown]))
    widget = widget_keys.showing(selection.name, shown, labels)

    def propose() -> None:
        selection.set([_id_of(accounts, name) for name in st.session_state[widget.key]])

    st.multiselect(
        label,
        labels,
        widget.initial,
        key=widget.key,
        on_change=propose,
        accept_new_options=True,
        **_ONE_AT_A_TIME,
        **more,
    )
    return np.array([accounts.find(name) for name in names], int)


def _label_of(accounts: Accounts, name: str) -> str:
    """An unknown name stays in its box, where it can be corrected."""
    try:
        return accounts.unique_labels(np.array([accounts.find(name)]))[0]
    except KnownforError:
        return name


def _id_of(accounts: Accounts, name: str) -> str:
    try:
        return accounts.find_id(name)
    except KnownforError:
        return name
