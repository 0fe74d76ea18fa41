"""Copied texts and the accounts that flood the posts, and what changes without them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted
from knownfor.insights.conversation.conversation import Conversation
from knownfor.insights.conversation.copies import Copies
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch.reading import Reading

_HEIGHT = 250


def offer_leaving_out(reading: Reading, key: str) -> None:
    if reading.post_filter.without_copies:
        st.button("Put the copies back", key=f"copies-{key}", on_click=selections.WITHOUT_COPIES.set, args=(None,))
    elif count := int(reading.conversation.copies.copying.left_out.sum()):
        st.button(
            f"Leave out {counted(count, 'copied post')}",
            key=f"copies-{key}",
            help="Copies, the posts of hashtag stuffers, and the reposts of both. The Themes tab lists them.",
            on_click=selections.WITHOUT_COPIES.set,
            args=(True,),
            disabled=count == len(reading.corpus.posts),
        )


def show(reading: Reading, with_everything: Callable[[], Conversation]) -> None:
    """`with_everything` gives the conversation with the copies and the excluded accounts in it."""
    copies = reading.conversation.copies
    left_out = reading.post_filter.without_copies
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading(
            "How much is copied", "Copies are left out." if left_out else " ".join(copies.table.attrs["notes"])
        )
        offer_leaving_out(reading, "section")
    show_changes(reading, with_everything)
    if len(copies.table) and not left_out:
        _texts(copies)
    _accounts(reading.conversation)


def show_changes(reading: Reading, with_everything: Callable[[], Conversation]) -> None:
    if not (reading.post_filter.without_copies or reading.post_filter.exclude_accounts):
        return
    changes = reading.conversation.changes_from(with_everything())
    about = changes.about.str.capitalize() + (": " + changes.theme).fillna("")
    columns = {
        "about": st.column_config.TextColumn("What changes", width=560),
        "before": tables.number("With them"),
        "after": tables.number("Without"),
        "change": st.column_config.NumberColumn("Change", format="%+d"),
    }
    tables.show(changes.assign(about=about), columns, height=tables.height_for(len(changes), 390))
    downloads.offer("These changes", changes, "changes")


def _texts(copies: Copies) -> None:
    table = copies.table
    columns: dict[str, Any] = {
        "text": st.column_config.TextColumn("Text (click one for its accounts and timing)", width=620),
        "authors": tables.number("Accounts", width=75),
        "versions": tables.number("Versions", meaning="Different wordings, links apart.", width=70),
        "reposts": tables.number("Reposts", width=70),
    }
    for side in copies.seed_posts:
        meaning = f"The share of those who used a {side} seed who did so in this text."
        columns[f"of_{side}_seed_users"] = st.column_config.NumberColumn(
            f"Of {side} seed users", format="percent", step=0.01, help=meaning
        )
    tables.show(
        table,
        columns,
        "copies",
        lambda row: selections.COPY.set(row["copy"]),
        height=tables.height_for(len(table), _HEIGHT),
    )
    number = controls.number_in(selections.COPY, 1, 1, len(table))
    posts = copies.posts(number)
    left, right = st.columns([2, 3])
    with left:
        st.container(border=True).text(table.text[number - 1])
        _timing(posts, table.half_within_hours[number - 1])
    with right:
        columns = {"label": "Account", "created_at": st.column_config.DatetimeColumn("UTC", format="YYYY-MM-DD HH:mm")}
        if posts.created_at.isna().all():
            del columns["created_at"]
        tables.show(posts, columns | {"text": "Their wording"}, height=tables.height_for(len(posts), 320))
    with st.container(horizontal=True):
        downloads.offer("Copied texts", table, "copies")
        downloads.offer("Every copy", copies.posts().drop(columns="label"), "copiers")


def _timing(posts: pd.DataFrame, half_within_hours: float) -> None:
    if pd.isna(half_within_hours):
        return
    times = posts.created_at.dropna()
    line = {"shape": "hv", "color": palette.category(0)}
    figure = go.Figure(go.Scatter(x=times, y=list(range(1, len(times) + 1)), mode="lines+markers", line=line))
    figure.update_yaxes(title="Copies so far", rangemode="tozero")
    charts.show(figure, "copy-timing", "When the copies were posted", 190)
    st.caption(f"Half of them came within {_duration(half_within_hours)}.")


def _duration(hours: float) -> str:
    if hours < 2:
        return counted(max(round(60 * hours), 1), "minute")
    return counted(round(hours), "hour") if hours < 48 else counted(round(hours / 24), "day")


def _accounts(conversation: Conversation) -> None:
    def leave_out(account: pd.Series) -> None:
        selections.EXCLUDED_ACCOUNTS.set(", ".join([*conversation.post_filter.exclude_accounts, account.account_id]))

    stuffing = {
        "stuffed_posts": tables.number("Posts"),
        "hashtags_a_post": tables.number("Hashtags in each"),
        "text": "The latest",
    }
    flooding = {
        "theme": "Theme",
        "posts": tables.number("Posts"),
        "share": st.column_config.NumberColumn("Of the theme", format="percent", step=0.01),
    }
    kinds = {
        "stuffers": ("Accounts that stuff hashtags", conversation.copies.stuffers, stuffing),
        "flooders": ("Accounts that post most of a theme", conversation.flooders, flooding),
    }
    for key, (title, table, columns) in kinds.items():
        if len(table):
            st.markdown(f"**{title}.** Click one to leave it out.")
            tables.show(
                table, {"label": "Account"} | columns, key, leave_out, height=tables.height_for(len(table), _HEIGHT)
            )
    if excluded := conversation.post_filter.exclude_accounts:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal(f"You have left out {counted(len(excluded), 'account')}."), width="content")
            st.button("Put the accounts back", type="tertiary", on_click=selections.EXCLUDED_ACCOUNTS.set, args=(None,))
