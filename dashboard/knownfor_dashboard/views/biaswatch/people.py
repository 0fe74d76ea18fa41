"""The authors: their scores, the partisans, the repost network and the map."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted
from knownfor.output.figures.scales import Scale
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.timeline import SIDE_NAMES
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.views.biaswatch.common import SCORE, open_author, side_name

_MOST_PLACES = 6000
_MOST_TIES = 4000


def show(study: Study, dispute: Dispute) -> None:
    left, right = st.columns(2)
    with left:
        widgets.heading("Who reposts whom", "The best connected authors of each side, placed by their reposts alone.")
        with widgets.explaining_errors():
            _network(*study.remember((dispute.run.id, "network"), dispute.network))
    with right:
        widgets.heading("Which way each place leans", "Located authors by cell of 1°. A larger dot has more.")
        with widgets.explaining_errors():
            _map(study.remember((dispute.run.id, "leaning"), dispute.leaning))

    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading("Partisans", "Click one for the evidence behind their score.")
        ranking = controls.switch(
            "Partisans", ["Strongest", "Most reposted"], selections.PARTISAN_ORDER, label_visibility="collapsed"
        )
    columns = {
        "label": "Author",
        "score": SCORE,
        "posts": tables.number("Posts"),
        "reposted_by": tables.number("Reposters"),
    }
    *sides, rest = st.columns(3)
    for column, side in zip(sides, (1, -1), strict=True):
        with column:
            partisans = dispute.partisans(side, "score" if ranking == "Strongest" else "reposted_by")
            tables.show(
                partisans,
                columns | {"label": side_name(dispute, side)},
                f"partisans{side}",
                open_author,
                height="content",
            )
    with rest:
        distribution(dispute, height=300)
    downloads.offer("Every author's score", dispute.scores, "scores")


def distribution(dispute: Dispute, height: int = 340) -> None:
    undetermined = int((dispute.side == 0).sum())
    apart = f"{undetermined:,} are undetermined, and stand apart." if undetermined else "None is undetermined."
    widgets.heading("The authors' scores", f"{counted(len(dispute.side), 'author')}. {apart}")
    bins = dispute.distribution()
    figure = go.Figure(
        go.Bar(
            x=bins.score,
            y=bins.authors,
            width=0.046,
            marker_color=[palette.side_colour(int(side)) for side in np.sign(bins.score)],
            hovertemplate="%{y:,} authors near %{x:.2f}<extra></extra>",
        )
    )
    ticks = {-1: "−1<br>anti", -0.5: "−0.5", 0: "0", 0.5: "0.5", 1: "1<br>pro"}
    if undetermined:
        figure.add_bar(
            x=[1.35],
            y=[undetermined],
            width=0.1,
            marker_color=palette.muted(),
            hovertemplate="%{y:,} undetermined<extra></extra>",
        )
        ticks[1.35] = "no<br>score"
    figure.update_xaxes(
        tickvals=list(ticks), ticktext=list(ticks.values()), tickangle=0, range=[-1.05, max(ticks) + 0.08]
    )
    figure.update_yaxes(title="Authors").update_layout(showlegend=False, barmode="overlay")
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
    for side, name in SIDE_NAMES.items():
        own = nodes[nodes.side == name]
        if len(own):
            figure.add_scatter(
                x=own.x,
                y=own.y,
                mode="markers",
                name=f"{name.capitalize()} ({len(own):,})",
                customdata=own.index,
                text=[
                    f"{chart_text(a.label)}<br>Score {a.score:.2f}, {counted(a.reposted_by, 'reposter')}"
                    for a in own.itertuples()
                ],
                hoverinfo="text",
                marker={
                    "color": palette.side_colour(side),
                    "size": 5 + 17 * np.sqrt(own.reposted_by / max(nodes.reposted_by.max(), 1)),
                    "line": {"width": 0.5, "color": palette.paper()},
                    "opacity": 0.9,
                },
            )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)

    def clicked(point: dict[str, Any]) -> None:
        open_author(nodes.iloc[int(np.argmin(np.hypot(nodes.x - point["x"], nodes.y - point["y"])))])

    charts.show(figure, "network", "The repost network, coloured by side", 460, clicked)


def _map(cells: pd.DataFrame) -> None:
    scale = Scale(
        "Share of authors who are pro", 0, 1, palette.current().side_ramp, palette.muted(), number_format=".0%"
    )
    shown = cells.head(_MOST_PLACES)
    data = deck.records(
        shown,
        title=shown.name,
        tip=[f"{cell.pro:,} pro, {cell.anti:,} anti" for cell in shown.itertuples()],
        fill=scale.rgb(shown.pro_share),
        radius=(2.5 + 13 * np.sqrt(shown.authors / shown.authors.max())).round(1),
    )
    layer = deck.dots(
        "leaning", data, "fill", "radius", get_line_color=palette.rgba(palette.ink(), 0.35), get_line_width=0.6
    )
    deck.draw([layer], Frame.around(shown, 580, 410, weights=shown.authors), "leaning", "Map of leaning", shown, -20)
    deck.legend(scale, [("display:none", f"{counted(cells.authors.sum(), 'author')} located")])
