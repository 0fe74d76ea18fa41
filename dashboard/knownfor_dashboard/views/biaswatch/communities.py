"""Who the groups are: the communities on one picture, and one of them up close."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted
from knownfor.insights.conversation.groups import Groups
from knownfor.output.figures import conversation as figures
from knownfor.tasks.biaswatch.sides import SIDE_NAMES
from knownfor.text.seeds import COMMUNITY
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import charts, downloads, palette, tables
from knownfor_dashboard.ui.escaping import chart_text, literal
from knownfor_dashboard.views.biaswatch import seeds

_HEIGHT = 430
_MEMBERS_SHOWN = 100
_THEMES_SHOWN = 3
_LINKED_BY = {"reposts": "Reposted by", "mentions": "Mentioned by", "follows": "Followed by"}


def show(groups: Groups) -> None:
    table = groups.table
    if len(table) < 2:
        st.caption(groups.summary)
        return
    # The URL names a community by its leading account, since the numbers change with the data.
    chosen = table.iloc[int(np.argmax(table.leader == selections.OPEN_COMMUNITY.get()))]
    network = figures.community_network(groups.picture, groups.summary, palette.current())
    left, right = st.columns([12, 8])
    with left:
        _picture(network, chosen.community)
    with right, st.container(height=_HEIGHT, border=False):
        _one_community(groups, chosen)
    st.caption(network.explanation)
    columns = figures.community_table(table).columns
    widths = {"community": 40, "leading_accounts": 260, "leading_themes": 400}
    tables.show(table, columns, "communities", _open, widths, height=tables.height_for(len(table), 320))
    with st.container(horizontal=True):
        downloads.offer("Communities", table, "communities")
        downloads.offer("Their members", groups.members().drop(columns="label"), "members")


def _open(community: pd.Series) -> None:
    selections.OPEN_COMMUNITY.set(community.leader)


def _picture(network: figures.CommunityNetwork, chosen: int) -> None:
    figure = go.Figure()
    discs = network.discs
    for band in network.bands.itertuples():
        ends = {"x0": band.x1, "y0": band.y1, "x1": band.x2, "y1": band.y2}
        figure.add_shape(
            type="line", line={"width": band.width, "color": palette.muted()}, opacity=0.35, layer="below", **ends
        )
    for disc in discs.itertuples():
        box = {
            "x0": disc.x - disc.radius,
            "x1": disc.x + disc.radius,
            "y0": disc.y - disc.radius,
            "y1": disc.y + disc.radius,
        }
        line = (
            {"width": 2, "color": palette.ink()}
            if disc.community == chosen
            else {"width": 0.7, "color": palette.muted()}
        )
        figure.add_shape(type="circle", fillcolor=palette.paper(), line=line, layer="below", **box)
        figure.add_annotation(
            x=disc.x, y=disc.y + disc.radius, yanchor="bottom", text=chart_text(disc.title), showarrow=False,
            font={"size": 11, "color": palette.ink()}, bgcolor=palette.paper(), borderpad=0,
        )  # fmt: skip
    for (name, colour), dots in network.dots.groupby(["kind", "colour"], sort=False):
        figure.add_scatter(
            x=dots.x.round(3),
            y=dots.y.round(3),
            mode="markers",
            name=name,
            showlegend=bool(name),
            text=[chart_text(label) for label in dots.label],
            hoverinfo="text",
            marker={"color": colour, "size": dots["size"], "line_width": 0, "opacity": 1},
            unselected={"marker": {"opacity": 1}},
        )
    figure.update_xaxes(visible=False).update_yaxes(visible=False, scaleanchor="x")

    def clicked(point: dict[str, Any]) -> None:
        _open(discs.iloc[int(np.argmin(np.hypot(discs.x - point["x"], discs.y - point["y"]) - discs.radius))])

    charts.show(figure, "communities-picture", "The communities, and the ties between them", _HEIGHT, clicked)


def _one_community(groups: Groups, community: pd.Series) -> None:
    facts = [f"{counted(community.accounts, 'account')}, who wrote {counted(community.posts, 'post')} of those chosen."]
    if groups.voices.has_sides:
        facts.append("Authors: " + ", ".join(f"{community[name]:,} {name}" for name in SIDE_NAMES) + ".")
    if community.languages:
        facts.append(f"Languages: {community.languages}.")
    with st.container(gap=None):
        st.markdown(f"**Community {community.community}**")
        st.caption(literal(" ".join(facts)))
        shares = groups.theme_shares()
        for theme in shares[shares.community == community.community].head(_THEMES_SHOWN).itertuples():
            st.markdown(f"**{theme.share:.0%}** {literal(theme.theme)}")
    with st.container(horizontal=True):
        is_filter = selections.COMMUNITIES.get() == community.leader
        st.button(
            "Everyone's posts" if is_filter else "Only its posts",
            on_click=selections.COMMUNITIES.set,
            args=(None if is_filter else community.leader,),
        )
        seeds.offer(COMMUNITY + community.leader.removeprefix("@"))
    columns = {"label": "Leading accounts", "linked_by": tables.number(_LINKED_BY[groups.communities.network])}
    tables.show(groups.members(community.community).head(_MEMBERS_SHOWN), columns, height=215)
