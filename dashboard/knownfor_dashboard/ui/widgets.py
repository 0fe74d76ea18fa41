"""Small pieces that several pages share: messages, headings, headline figures and links."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knownfor.core.errors import KnownforError, MissingDataError
from knownfor.core.wording import counted
from knownfor.data.dataset import OnlyPostsError
from knownfor_dashboard.session import navigation, workspaces
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.ui.escaping import literal


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Ends the block with a message, if the engine says that something is wrong or missing."""
    try:
        yield
    except MissingDataError as error:
        st.info(literal(str(error)), title="Not enough data yet")
        if isinstance(error, OnlyPostsError):
            st.button(
                "Use reposts and mentions", type="primary", on_click=workspaces.current().switch_stand_in, args=(True,)
            )
        link(Destination("data"), "Import files, or collect, on the Data page")
    except KnownforError as error:
        st.error(literal(str(error)))


class Figure(NamedTuple):
    label: str
    value: str
    basis: str
    """What the value rests on."""


def figures(*entries: tuple[str, str, str]) -> None:
    """A row of headline figures, each in the shape of a `Figure`."""
    for column, (label, value, basis) in zip(st.columns(len(entries)), entries, strict=True):
        with column.container(gap=None):
            st.metric(literal(label), literal(value))
            st.caption(literal(basis))


def counts(held: Mapping[str, int]) -> None:
    """What `Workspace.info` gives."""
    authors = counted(held["authors"], "author")
    figures(
        Figure("Accounts", f"{held['accounts']:,}", f"{held['located_accounts']:,} of them located"),
        Figure("Listings", f"{held['listings']:,}", f"on {counted(held['lists'], 'list')}"),
        Figure("Follows", f"{held['follows']:,}", "from one account to another"),
        Figure("Posts", f"{held['posts']:,}", f"by {authors}, with {counted(held['reposts'], 'repost')}"),
    )


def heading(title: str, explanation: str = "") -> None:
    with st.container(gap=None):
        st.subheader(literal(title), anchor=False)
        if explanation:
            st.caption(literal(explanation))


def notes(lines: Sequence[str]) -> None:
    if lines:
        st.info("  \n".join(map(literal, lines)), icon=":material/info:")


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def link(destination: Destination, label: str) -> None:
    st.page_link(
        destination.script,
        label=literal(label),
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=destination.query,
    )


def link_account(account_id: str, label: str = "Everything about this account") -> None:
    link(navigation.account(account_id), label)
