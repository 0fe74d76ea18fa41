"""Do places, topics and follows bear on whom curators list? (TAPER Figures 3-5, dissertation Figure 3.3)"""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor.insights.context_effects import evidence
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, downloads, palette, widgets

_LIKENESS = {
    "curators": "Likeness is the cosine between their members.",
    "experts": "Likeness is the cosine between their curators.",
}


def show(study: Study, data: Dataset) -> None:
    def view(name: str) -> pd.DataFrame:
        with st.spinner("Measuring"):
            return study.remember(("evidence", name), lambda: evidence(data, name))

    for column, by in zip(st.columns(2), ("city", "topic"), strict=True):
        with column, widgets.explaining_errors():
            widgets.heading(f"How far curators look, by {by}", "A curve that rises early is more local.")
            figure = charts.mile_curves(view(f"distance-by-{by}"), "miles", "curators")
            figure.update_xaxes(title="Mean distance to their members, in miles")
            charts.show(figure, f"distance-{by}", f"Curators' distance to their members, by {by}", 360)
            downloads.offer("These curves", view(f"distance-by-{by}"), f"distance-by-{by}")

    for column, kind in zip(st.columns(2), _LIKENESS, strict=True):
        with column, widgets.explaining_errors():
            widgets.heading(
                f"Are {kind} who share topics alike?", f"{_LIKENESS[kind]} Random pairs, with 95% intervals."
            )
            table = view("shared-topics").query(f"kind == '{kind}'")
            bars = go.Bar(
                x=table.shared_topics,
                y=table.likeness,
                error_y=charts.intervals(table, "likeness"),
                customdata=table.pairs,
                marker_color=palette.category(0),
                hovertemplate="%{y:.3f}, from %{customdata:,} pairs<extra></extra>",
            )
            figure = (
                go.Figure(bars)
                .update_xaxes(title="Topics in common", type="category")
                .update_yaxes(title="Mean likeness")
            )
            charts.show(figure, f"shared-{kind}", f"Likeness of {kind} by shared topics", 280)
            downloads.offer("These figures", table, f"shared-topics-{kind}")

    for column, kind in zip(st.columns(2), _LIKENESS, strict=True):
        with column, widgets.explaining_errors():
            widgets.heading(f"Are {kind} who follow one another alike?", "The lower curve is the more alike.")
            table = view("ties").query(f"kind == '{kind}'")
            if table.empty:
                st.info(f"None of the {kind} follows another.")
            else:
                figure = charts.curves(
                    table, "likeness", "pairs", (0, table.likeness.max() + 0.02), "%{y:.0%} at most %{x:.2f}"
                )
                charts.show(
                    figure.update_xaxes(
                        title="Likeness", range=[-0.005, table.likeness[table.share < 0.995].max() + 0.05]
                    ),
                    f"ties-{kind}",
                    f"Likeness of {kind} by tie",
                    320,
                )
                downloads.offer("These curves", table, f"ties-{kind}")

    widgets.heading("Do curators list the experts whom they follow?")
    with widgets.explaining_errors():
        rows = view("follows").dropna().itertuples()
        widgets.figures(
            *(
                (f"If {row.group}", f"{row.chance:.2%}", f"{row.listed:,} of {row.pairs:,} pairs are listings")
                for row in rows
            )
        )
