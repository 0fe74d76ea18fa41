"""What the data itself says of an account."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted
from knownfor.insights.account.summary import AccountSummary
from knownfor.insights.locality.atlas import USUAL_MIN_CURATORS
from knownfor.insights.locality.summaries import describe_interval
from knownfor_dashboard.session import navigation
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text, literal
from knownfor_dashboard.ui.widgets import Figure
from knownfor_dashboard.views.atlas.audience import show_map

_MOST_PEERS = 1500
_LEADING_TOPICS = 2
_LETTERS_A_LINE = 170


def header(summary: AccountSummary) -> None:
    facts = summary.facts
    label = summary.data.accounts.labels[summary.position]
    with st.container(gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            name = f"{facts['name']} ({label})" if facts["name"] else label
            st.header(literal(name), anchor=False, width="content")
            place = facts["city"] or "Not located"
            st.caption(literal(place if label == summary.id else f"{place} · id {summary.id}"))
        if facts["description"]:
            st.text(facts["description"])


def counts(summary: AccountSummary) -> None:
    """A table that the workspace lacks gives no figure: its 0 would say nothing of the account."""
    facts = summary.facts
    data = summary.data
    topics = ", ".join(summary.topics.tag[:_LEADING_TOPICS])
    shown = []
    if len(data.listings):
        curators = f"curators, mostly for {topics}" if topics else "curators"
        shown.append(Figure("Listed by", f"{facts['curators']:,}", curators))
        shown.append(Figure("Members", f"{facts['members']:,}", "on its own lists"))
    if data.follows.nnz:
        following = f"in this workspace; it follows {facts['following']:,}"
        shown.append(Figure("Followers", f"{facts['followers']:,}", following))
    if len(data.posts):
        shown.append(Figure("Posts", f"{facts['posts']:,}", f"reposted {counted(facts['reposted'], 'time')}"))
    if shown:
        widgets.figures(*shown)


def reach(study: Study, summary: AccountSummary) -> None:
    """Its audience on a map, and its locality beside those of its main topic's experts."""
    own = pd.DataFrame()
    if summary.facts["curators"]:
        atlas = study.atlas(grid=study.fitting_grid(), min_curators=1)
        own = atlas.experts[(atlas.experts.account_id == summary.id) & (atlas.experts.curators > 0)]
    if own.empty:
        widgets.heading("Where it is known", "Not enough evidence: no located curator lists this account.")
        return
    left, right = st.columns([3, 2])
    with left:
        show_map(atlas, own.iloc[0], "Where it is known", (760, 350))
    with right, widgets.explaining_errors():
        topic = next(iter(summary.topics.tag), None)
        _standing(summary, study.atlas(topic, atlas.degrees).experts, topic or "any topic")


def _standing(summary: AccountSummary, experts: pd.DataFrame, topic: str) -> None:
    own = experts[experts.account_id == summary.id].dropna(subset="locality")
    title = f"Beside other experts on {topic}"
    if own.empty or experts.locality.count() < 2:
        needs = f"this needs two experts with {USUAL_MIN_CURATORS} located curators on the topic"
        widgets.heading(title, f"Not enough evidence: {needs}.")
        return
    explanation = f"On this topic its locality is {describe_interval(own.iloc[0])}. Click a dot to open that account."
    widgets.heading(title, explanation)
    charts.show(_peers(experts, summary.id), f"standing-{summary.position}", title, 400, _open_point)


def _peers(experts: pd.DataFrame, account_id: str) -> go.Figure:
    is_own = experts.account_id == account_id
    others = experts[~is_own].dropna(subset="locality")
    step = len(others) // _MOST_PEERS + 1
    small = {"size": 6, "color": palette.muted(), "opacity": 0.55}
    large = {"size": 14, "color": palette.category(1), "line": {"width": 2, "color": palette.paper()}}
    figure = go.Figure()
    for points, marker in ((others.iloc[::step], small), (experts[is_own], large)):
        figure.add_scatter(
            x=points.curators,
            y=points.locality,
            text=points.label.map(chart_text),
            customdata=points.account_id,
            mode="markers",
            marker=marker,
            hovertemplate="%{text}: %{y:.2f}, from %{x:,} curators<extra></extra>",
        )
    figure.update_xaxes(title="Located curators", type="log", tickvals=charts.LOG_TICKS, tickformat=",")
    return figure.update_yaxes(title="Locality").update_layout(showlegend=False)


def _open_point(point: dict[str, Any]) -> None:
    navigation.open_account(point["customdata"])


def related_accounts(summary: AccountSummary) -> None:
    on_lists = {"label": "Account", "city": "City", "lists": "Lists"}
    sections: list[tuple[str, str, pd.DataFrame, tables.Columns]] = []
    if len(summary.listed_by):
        sections.append(("Listed by", "Its curators, and their lists.", summary.listed_by, on_lists))
    if len(summary.members):
        sections.append(("It lists", "The members of its own lists.", summary.members, on_lists))
    similar = summary.similar()
    if len(similar):
        alike = {"label": "Account", "likeness": tables.number("Likeness", 2), "shared": tables.number("Shared")}
        sections.append(("Similar accounts", f"By the {similar.basis[0]} that they share.", similar, alike))
    slots = st.columns(max(len(sections), 2))
    for slot, (title, explanation, table, columns) in zip(slots, sections, strict=False):
        with slot:
            widgets.heading(title, explanation)
            tables.show(
                tables.with_labels(summary.data, table), columns, height=tables.height_for(len(table), most=320)
            )
            downloads.offer("This table", table, title.lower().replace(" ", "-"))


def newest_posts(summary: AccountSummary) -> None:
    posts = summary.posts()
    if posts.empty:
        return
    columns = {
        "created_at": st.column_config.DatetimeColumn("UTC", format="YYYY-MM-DD", width=90),
        "text": st.column_config.TextColumn("Post", width=1000),
    }
    with st.expander(f"Its newest {counted(len(posts), 'post')}", expanded=not summary.facts["curators"]):
        tables.show(posts, columns, **tables.post_rows(posts.text, _LETTERS_A_LINE))
        downloads.offer("These posts", posts, "posts")
