"""Do places, topics and follows bear on whom curators list?"""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, downloads, palette, widgets
from knownfor_dashboard.ui.widgets import Figure

_LIKENESS_MEANINGS = {
    "curators": "Likeness runs from 0, if two curators list none of the same members, to 1, if they list the same.",
    "experts": "Likeness runs from 0, if no curator lists both experts, to 1, if they have the same curators.",
}
_AXIS_SHARE = 0.995
"""The share of the pairs that a chart's axis has room for."""


def show(study: Study) -> None:
    for draw, subjects in (
        (_distances, ("city", "topic")),
        (_shared_topics, _LIKENESS_MEANINGS),
        (_ties, _LIKENESS_MEANINGS),
    ):
        for column, subject in zip(st.columns(2), subjects, strict=True):
            with column, widgets.explaining_errors():
                draw(study, subject)
    with widgets.explaining_errors():
        _follows(study)


def _measured(study: Study, view: str) -> pd.DataFrame:
    with st.spinner("Measuring"):
        return study.remember(("evidence", view), lambda: study.evidence(view))


def _distances(study: Study, by: str) -> None:
    widgets.heading(
        f"How far curators look, by {by}", "The earlier a curve rises, the nearer are those whom they list."
    )
    table = _measured(study, f"distance-by-{by}")
    figure = charts.mile_curves(table, "miles", "curators", "Mean distance to their members")
    charts.show(figure, f"distance-{by}", f"Curators' distance to their members, by {by}", 360)
    downloads.offer("These curves", table, f"distance-by-{by}")


def _shared_topics(study: Study, kind: str) -> None:
    explanation = f"{_LIKENESS_MEANINGS[kind]} The bars are means over random pairs, with 95% intervals."
    widgets.heading(f"Are {kind} who share topics alike?", explanation)
    table = _measured(study, "shared-topics")
    table = table[table.kind == kind]
    bars = go.Bar(
        x=table.shared_topics,
        y=table.likeness,
        error_y=charts.intervals(table, "likeness"),
        customdata=table.pairs,
        marker_color=palette.category(0),
        hovertemplate="%{y:.3f}, from %{customdata:,} pairs<extra></extra>",
    )
    figure = go.Figure(bars)
    figure.update_xaxes(title="Topics in common", type="category")
    figure.update_yaxes(title="Mean likeness")
    charts.show(figure, f"shared-{kind}", f"Likeness of {kind} by shared topics", 280)
    downloads.offer("These figures", table, f"shared-topics-{kind}")


def _ties(study: Study, kind: str) -> None:
    widgets.heading(
        f"Are {kind} who follow one another alike?", "The lower a curve lies, the more alike its pairs are."
    )
    table = _measured(study, "ties")
    table = table[table.kind == kind]
    if table.empty:
        st.info(f"None of the {kind} follows another.")
        return
    figure = charts.curves(table, "likeness", "pairs", (0, table.likeness.max() + 0.02), "%{y:.0%} at most %{x:.2f}")
    figure.update_xaxes(title="Likeness", range=[-0.005, table.likeness[table.share < _AXIS_SHARE].max() + 0.05])
    charts.show(figure, f"ties-{kind}", f"Likeness of {kind} by tie", 320)
    downloads.offer("These curves", table, f"ties-{kind}")


def _follows(study: Study) -> None:
    widgets.heading("Do curators list the experts whom they follow?", "The chance that a curator lists an expert.")
    figures = [
        Figure(f"If {row.group}", f"{row.chance:.2%}", f"{row.listed:,} of {row.pairs:,} pairs are listings")
        for row in _measured(study, "follows").dropna().itertuples()
    ]
    widgets.figures(*figures)
