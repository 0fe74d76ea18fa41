"""Small pieces that several pages share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.errors import KnownforError, MissingDataError
from knownfor.core.run import Run
from knownfor.core.task import AnyTask
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset, OnlyPostsError
from knownfor.data.listings import Listings
from knownfor_dashboard.session import navigation, study
from knownfor_dashboard.ui.escaping import literal

Option = TypeVar("Option")
MOST_OPTIONS = 3000
"""A longer list makes a select box slow. Anything beyond it can still be typed."""
MOST_ROWS = 10_000
"""The browser is sent a table whole, and again with each change of the page."""


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Ends the block with a message, where the engine says what is wrong or missing."""
    try:
        yield
    except MissingDataError as error:
        st.info(literal(str(error)), title="Not enough data yet")
        if isinstance(error, OnlyPostsError):
            st.button("Use reposts and mentions", type="primary", on_click=study.current().set_stand_in, args=(True,))
        st.page_link("views/data/page.py", label="Import files on the Data page", icon=":material/upload:")
    except KnownforError as error:
        st.error(literal(str(error)))


def figures(*entries: tuple[str, str, str]) -> None:
    """Headline figures, each a label, a value and what it rests on."""
    for column, (label, value, basis) in zip(st.columns(len(entries), border=True), entries, strict=True):
        with column.container(gap=None):
            st.metric(literal(label), literal(value))
            st.caption(literal(basis))


def counts(held: Mapping[str, int]) -> None:
    figures(
        ("Accounts", f"{held['accounts']:,}", f"{held['located_accounts']:,} of them located"),
        ("Listings", f"{held['listings']:,}", f"on {counted(held['lists'], 'list')}"),
        ("Follows", f"{held['follows']:,}", "from one account to another"),
        (
            "Posts",
            f"{held['posts']:,}",
            f"by {counted(held['authors'], 'author')}, with {counted(held['reposts'], 'repost')}",
        ),
    )


def heading(title: str, explanation: str = "") -> None:
    with st.container(gap=None):
        st.subheader(literal(title), anchor=False)
        if explanation:
            st.caption(literal(explanation))


def notes(lines: Sequence[str]) -> None:
    if lines:
        st.info("  \n".join(map(literal, lines)), icon=":material/info:")


def describe_fit(task: AnyTask, run: Run) -> None:
    model = run.request.model
    st.caption(literal(" ".join([f"{model}: {task.models[model].summary}.", *run.record.notes])))


def choice(label: str, options: Sequence[Any], key: str, **arguments: Any) -> Any:
    """A select box whose value lives in the URL."""
    return st.selectbox(label, options, key=key, bind="query-params", **arguments)


def switch(label: str, options: Sequence[Option], key: str, **arguments: Any) -> Option:
    """A row of exclusive buttons whose value lives in the URL."""
    arguments.setdefault("default", options[0])
    return st.segmented_control(label, options, required=True, key=key, bind="query-params", **arguments) or options[0]


def open_tab(views: Mapping[str, Callable[[], None]], key: str) -> None:
    """Tabs of which only the open one is computed."""
    for tab, view in zip(
        st.tabs(list(views), key=key, on_change="rerun", bind="query-params"), views.values(), strict=True
    ):
        if tab.open:
            with tab, explaining_errors():
                view()


def table(
    frame: pd.DataFrame,
    columns: Mapping[str, Any],
    key: str | None = None,
    on_pick: Callable[[pd.Series], None] | None = None,
    **arguments: Any,
) -> None:
    """The named columns of a frame. `on_pick` is called with the row that the user clicks.

    If they include an account's `label`, each row also gets a button that opens the account.
    """
    rows, frame = len(frame), frame.head(MOST_ROWS)
    if "label" in columns and len(ids := frame.columns.intersection(["expert_id", "account_id"], sort=False)):
        frame, accounts = (
            frame.assign(open=":material/person_search:"),
            frame["expert_id" if "expert_id" in ids else "account_id"],
        )
        click = f"open-{key}-{hash((*columns, *accounts[:3], len(frame)))}"
        button = st.column_config.ButtonColumn(
            "",
            width=36,
            help="Open the account",
            type="tertiary",
            key=click,
            on_click=lambda: navigation.open_account(accounts.iloc[st.session_state[click].row]),
        )
        columns = {"open": button, **columns}
    if on_pick and key:

        def picked() -> None:
            for row, _ in st.session_state[key].selection.cells:
                on_pick(frame.iloc[row])

        arguments |= {"on_select": picked, "selection_mode": "single-cell"}
    st.dataframe(frame[list(columns)], column_config=columns, hide_index=True, placeholder="–", key=key, **arguments)
    if rows > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} of {rows:,} rows are shown, and only those are sorted or searched here.")


def tall_rows(count: int, lines: int = 4) -> dict[str, Any]:
    """Table arguments under which a post's text wraps. Up to five rows, or 24 lines, are in view."""
    row = 16 + 17 * lines
    return {"row_height": row, "height": 37 + row * min(max(count, 1), 24 // lines, 5)}


def with_labels(data: Dataset, frame: pd.DataFrame, ids: str = "account_id") -> pd.DataFrame:
    return frame.assign(label=data.accounts.labels.take(data.accounts.positions(frame[ids])))


def number(label: str, places: int = 0, meaning: str | None = None, **arguments: Any) -> Any:
    return st.column_config.NumberColumn(label, format=f"%,.{places}f", help=meaning, **arguments)


def remember_in_url(name: str, value: str | None) -> None:
    """For a selection that is made by a click and not by a widget."""
    if value is None:
        st.query_params.pop(name, None)
    else:
        st.query_params[name] = value


def including_wanted(data: Dataset, labels: list[str], key: str) -> list[str]:
    """The options of a choice of account. A link gives an id, which may be that of an account beyond them."""
    if wanted := st.session_state.get(key) or st.query_params.get(key):
        with suppress(KnownforError):
            [label] = data.accounts.unique_labels(np.array([data.accounts.find(wanted)]))
            if label != wanted:
                st.session_state[key] = label
            return labels if label in labels else [*labels, label]
    return labels


def choose_topic(listings: Listings, key: str) -> str | None:
    topics = list(listings.topic_sizes.index[:MOST_OPTIONS])
    typed = choice(
        "Topic",
        topics,
        key,
        index=None,
        placeholder="All topics",
        width=200,
        disabled=not topics,
        accept_new_options=len(listings.topic_sizes) > MOST_OPTIONS,
    )
    return listings.find_topic(typed) if typed else None
