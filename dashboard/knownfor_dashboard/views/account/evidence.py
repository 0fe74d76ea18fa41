"""What the data itself says of an account."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.insights.account.summary import AccountSummary
from knownfor.insights.locality.atlas import USUAL_MIN_CURATORS, Atlas
from knownfor_dashboard.session import navigation
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text, decimal, literal, miles
from knownfor_dashboard.views.atlas.audience import audience_map

_MOST_PEERS = 1500


def header(summary: AccountSummary) -> None:
    facts, label = summary.facts, summary.data.accounts.labels[summary.position]
    with st.container(gap=None):
        st.header(literal(f"{facts['name']} ({label})" if facts["name"] else label), anchor=False)
        st.caption(literal(" · ".join([facts["city"] or "Not located", f"id {summary.id}"])))
        if facts["description"]:
            st.text(facts["description"])
    topics = ", ".join(summary.topics.tag[:3])
    widgets.figures(
        ("Listed by", f"{facts['curators']:,}", f"mostly for {topics}" if topics else "curators"),
        ("Lists", f"{facts['members']:,}", "members on its own lists"),
        ("Followers", f"{facts['followers']:,}", f"in this workspace; it follows {facts['following']:,}"),
        ("Posts", f"{facts['posts']:,}", f"reposted {counted(facts['reposted'], 'time')}"),
    )


def reach(study: Study, summary: AccountSummary) -> None:
    """Its audience on a map, and its entropy and spread beside those of its main topic's experts."""

    def atlas(topic: str | None, curators: int) -> Atlas:
        return study.remember(("atlas", topic, 1.0, curators, False), lambda: Atlas(summary.data, topic, 1.0, curators))

    try:
        own = atlas(None, 1).experts.loc[lambda experts: experts.account_id == summary.id]
    except MissingDataError:
        own = pd.DataFrame()
    if own.empty:
        widgets.heading("Where it is known", "Not enough evidence: no located curator lists this account.")
        return
    expert, left, right = own.iloc[0], *st.columns([3, 2])
    with left:
        located = f"{expert.curators:,} of {counted(expert.all_curators, 'curator')} located."
        widgets.heading(
            "Where it is known", f"{located} Entropy {decimal(expert.entropy)}, {miles(expert.spread_miles)}."
        )
        audience_map(atlas(None, 1), expert, 380)
    with right, widgets.explaining_errors():
        topic = next(iter(summary.topics.tag), None)
        _standing(summary, atlas(topic, USUAL_MIN_CURATORS).experts, topic or "any topic")


def _standing(summary: AccountSummary, experts: pd.DataFrame, topic: str) -> None:
    standing, title = summary.standing(experts), f"Beside others in {topic}"
    if np.isnan(standing["entropy_above"]):
        widgets.heading(
            title,
            f"Not enough evidence: this needs two experts with {USUAL_MIN_CURATORS} located curators on the topic.",
        )
        return
    spread = (
        ""
        if np.isnan(standing["spread_miles_above"])
        else f", and spread above {int(100 * standing['spread_miles_above'])}%"
    )
    widgets.heading(
        title,
        f"Entropy above {int(100 * standing['entropy_above'])}% of its {len(experts) - 1:,} other experts{spread}. "
        "Click one to open it.",
    )
    across, name = ("spread_miles", "Spread, miles") if spread else ("curators", "Located curators")
    figure, is_own = go.Figure(), experts.account_id == summary.id
    others = experts[~is_own].dropna(subset=across)
    for points, marker in (
        (others.iloc[:: len(others) // _MOST_PEERS + 1], {"size": 6, "color": palette.muted(), "opacity": 0.55}),
        (experts[is_own], {"size": 14, "color": palette.category(1), "line": {"width": 2, "color": palette.paper()}}),
    ):
        figure.add_scatter(
            x=points[across].clip(lower=1),
            y=points.entropy,
            text=points.label.map(chart_text),
            customdata=points.account_id,
            mode="markers",
            marker=marker,
            hovertemplate="%{text}: %{y:.2f}, %{x:,.0f}<extra></extra>",
        )
    figure.update_xaxes(title=name, type="log", tickvals=[1, 3, 10, 30, 100, 300, 1000, 3000, 10_000], tickformat=",")
    figure.update_yaxes(title="Entropy, nats").update_layout(showlegend=False)

    def open_account(point: dict[str, Any]) -> None:
        navigation.open_account(point["customdata"])

    charts.show(figure, f"standing-{summary.position}", title, 420, open_account)


def lists_and_posts(summary: AccountSummary) -> None:
    similar, data = summary.similar(), summary.data
    lists = {"label": "Account", "city": "City", "lists": "Lists"}
    basis = f"By the {similar.basis[0]} that they share." if len(similar) else ""
    alike = {"label": "Account", "likeness": tables.number("Likeness", 2), "shared": tables.number("Shared")}
    sections = [
        ("Listed by", "Its curators, and their lists.", summary.listed_by, lists),
        ("It lists", "The members of its own lists.", summary.members, lists),
        ("Similar accounts", basis, similar, alike),
    ]
    sections = [entry for entry in sections if len(entry[2])]
    for column, (title, explanation, table, columns) in zip(st.columns(max(len(sections), 2)), sections, strict=False):
        with column:
            widgets.heading(title, explanation)
            tables.show(tables.with_labels(data, table), columns, height=min(38 + 35 * len(table), 320))
            downloads.offer("This table", table, title.lower().replace(" ", "-"))
    if len(posts := summary.posts()):
        with st.expander(f"Its newest {counted(len(posts), 'post')}"):
            when = st.column_config.DatetimeColumn("UTC", format="YYYY-MM-DD", width=90)
            tables.show(
                posts,
                {"created_at": when, "text": st.column_config.TextColumn("Post", width=1000)},
                **tables.tall_rows(len(posts)),
            )
            downloads.offer("These posts", posts, "posts")
