"""The authors: their scores, the partisans, the repost network and the map."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted
from knownfor.output.figures import biaswatch as figures
from knownfor.output.maps.dot_maps import dot_map
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.sides import SIDE_NAMES, STANCES
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, maps, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text
from knownfor_dashboard.views.biaswatch.common import open_author, sides_of

_MOST_TIES = 4000


def show(study: Study, dispute: Dispute) -> None:
    left, right = st.columns(2)
    with left:
        widgets.heading("Who reposts whom", "The best connected authors of each side, placed by their reposts alone.")
        with widgets.explaining_errors():
            _network(*study.remember((dispute.run.id, "network"), dispute.network))
    with right:
        widgets.heading(figures.LEANING_TITLE)
        with widgets.explaining_errors():
            cells = study.remember((dispute.run.id, "leaning"), dispute.leaning)
            _map(figures.leaning_map(cells, sides_of(dispute)))

    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading("Partisans", "Click one for the evidence behind their score.")
        ranking = controls.switch(
            "Partisans", ["Strongest", "Most reposted"], selections.PARTISAN_ORDER, label_visibility="collapsed"
        )
    *sides, rest = st.columns(3)
    for column, side in zip(sides, (1, -1), strict=True):
        with column:
            partisans = dispute.partisans(side, "score" if ranking == "Strongest" else "reposted_by")
            columns = {**figures.AUTHOR_COLUMNS, "label": sides_of(dispute).name(side)}
            tables.show(partisans, columns, f"partisans{side}", open_author, height="content")
    with rest:
        distribution(dispute, height=300)
    downloads.offer("Every author's score", dispute.scores, "scores")


def distribution(dispute: Dispute, height: int = 340) -> None:
    shown = figures.score_distribution(dispute.scores, sides_of(dispute))
    widgets.heading(shown.title, shown.explanation)
    bars = go.Bar(
        x=shown.bins.score,
        y=shown.bins.authors,
        width=0.046,
        marker_color=shown.bins.colour,
        hovertemplate="%{y:,} authors near %{x:.2f}<extra></extra>",
    )
    figure = go.Figure(bars).update_yaxes(title="Authors")
    ticks = figures.SCORE_TICKS
    figure.update_xaxes(tickvals=list(ticks), ticktext=list(ticks.values()), tickangle=0, range=[-1.05, 1.05])
    charts.show(figure, "distribution", "Distribution of the authors' scores", height + 60)


def _network(nodes: pd.DataFrame, edges: pd.DataFrame) -> None:
    edges = edges.sample(min(len(edges), _MOST_TIES), random_state=0)
    gaps = np.full(len(edges), np.nan)
    x, y = (
        np.column_stack([axis[edges["first"]], axis[edges.second], gaps]).ravel().round(3)
        for axis in (nodes.x, nodes.y)
    )
    figure = go.Figure(
        go.Scatter(
            x=x,
            y=y,
            mode="lines",
            line={"width": 0.6, "color": palette.muted()},
            opacity=min(0.9, 25 / np.sqrt(len(edges) + 1)),
            hoverinfo="skip",
            showlegend=False,
        )
    )
    for name in SIDE_NAMES:
        own = nodes[nodes.side == name]
        if len(own):
            figure.add_scatter(
                x=own.x,
                y=own.y,
                mode="markers",
                name=f"{name.capitalize()} ({len(own):,})",
                customdata=own.index,
                text=[
                    f"{chart_text(a.label)}<br>{a.side}, {counted(a.reposted_by, 'reposter')}" for a in own.itertuples()
                ],
                hoverinfo="text",
                marker={
                    "color": palette.side_colour(STANCES.get(name, 0)),
                    "symbol": "circle" if name in STANCES else "circle-open",
                    "size": 5 + 17 * np.sqrt(own.reposted_by / max(nodes.reposted_by.max(), 1)),
                    "line": {"width": 0.5, "color": palette.paper()},
                    "opacity": 0.9,
                },
            )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)

    def clicked(point: dict[str, Any]) -> None:
        open_author(nodes.iloc[int(np.argmin(np.hypot(nodes.x - point["x"], nodes.y - point["y"])))])

    charts.show(figure, "network", "The repost network, coloured by side", 460, clicked)


def _map(figure: figures.LeaningMap) -> None:
    st.caption(figure.explanation)
    tips = [", ".join(f"{cell[name]:,} {name}" for name in SIDE_NAMES) for cell in figure.cells.to_dict("records")]
    cells = figure.cells.assign(title=figure.cells.name, tip=tips)
    maps.show(dot_map(figure, cells, "authors", palette.current(), (620, 390), ("pro_share", figure.scale)), "leaning")
