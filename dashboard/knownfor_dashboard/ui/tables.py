"""Tables, whose rows can be clicked and whose accounts can be opened."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor.output.figures.columns import Column
from knownfor_dashboard.session import navigation, widget_keys

Columns = Mapping[str, Any]
"""For each column to show, its title, a figure's `Column`, or one of Streamlit's column configurations."""

MOST_ROWS = 10_000
"""The browser is sent a table whole, and again with each change of the page."""
_HEADER_PIXELS = 38
_ROW_PIXELS = 35
_LINE_PIXELS = 17
_MOST_TALL_ROWS = 5
_MOST_LINES = 24


def show(
    frame: pd.DataFrame,
    columns: Columns,
    key: str | None = None,
    on_pick: Callable[[pd.Series], None] | None = None,
    **more: Any,
) -> None:
    """Shows the named columns. A table with a `key` can have `on_pick`, which is called with the row that is clicked.

    If the columns include an account's `label`, each row also gets a button that opens the account.
    """
    shown = frame.head(MOST_ROWS)
    columns = {name: configured(column) if isinstance(column, Column) else column for name, column in columns.items()}
    id_column = next((name for name in ("expert_id", "account_id") if name in shown), None)
    if "label" in columns and id_column:
        columns = {"open": _open_button(shown[id_column], (key, *columns)), **columns}
        shown = shown.assign(open=":material/person_search:")
    if key and on_pick:
        more |= _picking(shown, key, on_pick)
    else:
        more["key"] = key
    st.dataframe(shown[list(columns)], column_config=columns, hide_index=True, placeholder="–", **more)
    if len(frame) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} of {len(frame):,} rows are shown. Sorting and searching cover only those.")


def _open_button(account_ids: pd.Series, table: tuple[str | None, ...]) -> Any:
    key = f"open-{hash((*table, *account_ids[:3], len(account_ids)))}"

    def open_account() -> None:
        navigation.open_account(account_ids.iloc[st.session_state[key].row])

    return st.column_config.ButtonColumn(
        "", width=36, help="Open the account", type="tertiary", key=key, on_click=open_account
    )


def _picking(frame: pd.DataFrame, name: str, on_pick: Callable[[pd.Series], None]) -> dict[str, Any]:
    key = widget_keys.clickable(name)

    def picked() -> None:
        for row, _ in st.session_state[key].selection.cells:
            on_pick(frame.iloc[row])
        widget_keys.clicked(name)

    return {"key": key, "on_select": picked, "selection_mode": "single-cell"}


def height_for(rows: int, most: int) -> int:
    """The height in pixels that shows all the rows, up to `most`."""
    return min(_HEADER_PIXELS + _ROW_PIXELS * rows, most)


def tall_rows(rows: int, lines: int = 4) -> dict[str, Any]:
    """The arguments of `show` under which a post's text wraps over several lines."""
    row_height = _LINE_PIXELS * (lines + 1) - 1
    in_view = min(max(rows, 1), _MOST_LINES // lines, _MOST_TALL_ROWS)
    return {"row_height": row_height, "height": _HEADER_PIXELS + row_height * in_view}


def with_labels(data: Dataset, frame: pd.DataFrame, ids: str = "account_id") -> pd.DataFrame:
    """Adds each account's `label`: its handle, or else its id."""
    return frame.assign(label=data.accounts.labels.take(data.accounts.positions(frame[ids])))


def configured(column: Column, width: int | None = None) -> Any:
    """Streamlit's configuration for a figure's column."""
    if column.decimals is None:
        return st.column_config.TextColumn(column.heading, help=column.meaning, width=width)
    if column.percent:
        step = 10 ** -(column.decimals + 2)
        return st.column_config.NumberColumn(
            column.heading, help=column.meaning, width=width, format="percent", step=step
        )
    return number(column.heading, column.decimals, column.meaning, width=width)


def with_widths(columns: Mapping[str, Column], **pixels: int) -> Columns:
    return {name: configured(column, pixels.get(name)) for name, column in columns.items()}


def number(label: str, places: int = 0, meaning: str | None = None, **more: Any) -> Any:
    return st.column_config.NumberColumn(label, format=f"%,.{places}f", help=meaning, **more)
