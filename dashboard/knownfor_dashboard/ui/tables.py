"""Tables, whose rows can be clicked and whose accounts can be opened."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor.output.figures.columns import Column
from knownfor_dashboard.session import navigation, widget_keys, workspaces

Columns = Mapping[str, Any]
"""For each column to show, its title, a figure's `Column`, or one of Streamlit's column configurations."""
OnRow = Callable[[pd.Series], None]

MOST_ROWS = 10_000
"""The browser is sent a table whole, and again with each change of the page."""
_BUTTONS = "button"
"""The first column. The keyboard cannot press its buttons, but passes rows there: any other cell is picked on focus."""
_HEADER_PIXELS = 38
_ROW_PIXELS = 35
_LINE_PIXELS = 17
_WRAPPING_PIXELS = 61
"""Streamlit wraps a text only in a row that is over four times as high as the theme's letters."""
_FITTING_SHARE = 0.9
_TALLEST_ROWS_PIXELS = 430


def show(
    frame: pd.DataFrame,
    columns: Columns,
    key: str | None = None,
    on_pick: OnRow | None = None,
    widths: Mapping[str, int] | None = None,
    **more: Any,
) -> None:
    """Shows the named columns. A table with a `key` can have `on_pick`, which is called with the row that is clicked.

    If the columns include an account's `label`, it gets the account's name, and the row a button that opens it.
    So does the label, unless the table has `on_pick`.
    `widths` are in pixels, for a figure's columns.
    """
    shown = frame.head(MOST_ROWS)
    own = {name: column for name, column in columns.items() if isinstance(column, Column)}
    numbers = {name: column for name, column in own.items() if column.decimals is not None and not column.percent}
    # Adding 0 turns the -0.00 that rounding leaves into 0.00.
    displayed = shown.assign(
        **{name: (shown[name] * column.factor).round(column.decimals) + 0 for name, column in numbers.items()}
    )
    columns = {**columns, **{name: configured(column, (widths or {}).get(name)) for name, column in own.items()}}
    id_column = next((name for name in ("expert_id", "account_id") if name in shown), None)
    if "label" in columns and id_column:
        key = key or f"accounts-{hash((*columns, *shown[id_column][:3], len(shown)))}"
        open_row = partial(_open_account, id_column)
        columns = {_BUTTONS: _buttons(shown, key, "Open the account", open_row), **columns}
        displayed = displayed.assign(button=":material/person_search:", label=with_names(shown.label, shown[id_column]))
        more |= _picking(shown, key, on_pick or open_row, list(columns)[1:] if on_pick else ["label"])
    elif key and on_pick:
        more |= _picking(shown, key, on_pick, list(columns))
        columns = {_BUTTONS: _buttons(shown, key, "Choose this row", on_pick), **columns}
        displayed = displayed.assign(button=":material/chevron_right:")
    else:
        more["key"] = key
    st.dataframe(displayed[list(columns)], column_config=columns, hide_index=True, placeholder="–", **more)
    if len(frame) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} of {len(frame):,} rows are shown. Sorting and searching cover only those.")


def with_names(labels: pd.Series, account_ids: pd.Series) -> pd.Series:
    """Such as "@ann · Ann Lee". An account that has a name and no handle goes by that, before its id."""
    names = workspaces.current().names_of(account_ids)
    both = (labels + " · " + names).where(labels != account_ids, names + " · " + labels)
    return both.where(names.str.strip().str.len() > 0, labels)


def _open_account(id_column: str, row: pd.Series) -> None:
    navigation.open_account(row[id_column])


def _buttons(frame: pd.DataFrame, name: str, meaning: str, on_click: OnRow) -> Any:
    key = f"buttons-{name}"

    def clicked() -> None:
        on_click(frame.iloc[st.session_state[key].row])

    return st.column_config.ButtonColumn("", width=36, help=meaning, type="tertiary", key=key, on_click=clicked)


def _picking(frame: pd.DataFrame, name: str, on_pick: OnRow, columns: Collection[str]) -> dict[str, Any]:
    """A cell of these `columns` picks its row."""
    key = widget_keys.clickable(name)

    def picked() -> None:
        for row, column in st.session_state[key].selection.cells:
            if column in columns:
                on_pick(frame.iloc[row])
        widget_keys.clicked(name)

    return {"key": key, "on_select": picked, "selection_mode": "single-cell"}


def height_for(rows: int, most: int) -> int:
    """The height in pixels that shows all the rows, up to `most`."""
    return min(_HEADER_PIXELS + _ROW_PIXELS * rows, most)


def post_rows(texts: pd.Series, letters_a_line: int = 140, most_lines: int = 4) -> dict[str, Any]:
    """The arguments of `show` under which most of these texts have room to wrap, and no more."""
    usual_length = texts.str.len().quantile(_FITTING_SHARE) if len(texts) else 1
    lines = min(max(math.ceil(usual_length / letters_a_line), 1), most_lines)
    row_height = _ROW_PIXELS if lines == 1 else max(_LINE_PIXELS * (lines + 1) + 1, _WRAPPING_PIXELS)
    in_view = min(max(len(texts), 1), _TALLEST_ROWS_PIXELS // row_height)
    return {"row_height": row_height, "height": _HEADER_PIXELS + row_height * in_view}


def with_labels(data: Dataset, frame: pd.DataFrame, ids: str = "account_id") -> pd.DataFrame:
    """Adds each account's `label`: its handle, or else its id."""
    return frame.assign(label=data.accounts.labels.take(data.accounts.positions(frame[ids])))


def configured(column: Column, width: int | None = None) -> Any:
    """Streamlit's configuration for a figure's column."""
    if column.decimals is None:
        return st.column_config.TextColumn(column.title, help=column.meaning, width=width)
    if column.percent:
        step = 10 ** -(column.decimals + 2)
        return st.column_config.NumberColumn(
            column.title, help=column.meaning, width=width, format="percent", step=step
        )
    return number(column.title, column.decimals, column.meaning, width=width)


def number(label: str, places: int = 0, meaning: str | None = None, **more: Any) -> Any:
    return st.column_config.NumberColumn(label, format=f"%,.{places}f", help=meaning, **more)
