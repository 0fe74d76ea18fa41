"""Profile similarity against distance and against shared followers."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets


def show(study: Study) -> None:
    grid = controls.choice("Grid, degrees", [0.5, 1.0, 2.5, 5.0], selections.SIMILARITY_GRID, 2.5, width=130)
    st.caption(
        "Similarity runs from 0 to 1: it is 1 less the Jensen–Shannon divergence between two members' counts by tag "
        "and cell. Means are over a random sample of pairs, with 95% intervals."
    )

    def table(view: str) -> pd.DataFrame:
        return study.remember(("similarity", view, grid), lambda: study.profile_similarity(view, grid))

    mean = {
        "pairs": tables.number("Pairs"),
        "similarity": tables.number("Mean", 3),
        "median": tables.number("Median", 3),
    }
    left, right = st.columns(2)
    with left, widgets.explaining_errors():
        widgets.heading("Are near members known for the same things?", "Dissertation, Figure 6.4.")
        _means(table("distance"), "miles", "Miles between the members", 1)
        tables.show(table("nearness"), {"group": "Pairs of members"} | mean)
        downloads.offer("By distance", table("distance"), "similarity-by-distance")
    with right, widgets.explaining_errors():
        widgets.heading("And members with the same followers?", "Dissertation, Table 6.1.")
        _means(table("followers"), "shared_followers", "Followers in common, of all that either has", 3)
        correlation = tables.number("Correlation with shared followers", 2)
        tables.show(
            table("correlations"), {"profile": "Profiles of", "pairs": mean["pairs"], "correlation": correlation}
        )
        downloads.offer("By followers", table("followers"), "similarity-by-followers")


def _means(table: pd.DataFrame, by: str, title: str, colour: int) -> None:
    line = go.Scatter(
        x=table[by],
        y=table.similarity,
        error_y=charts.intervals(table, "similarity"),
        customdata=table.pairs,
        mode="lines+markers",
        line_color=palette.category(colour),
        hovertemplate="%{y:.3f} for %{customdata:,} pairs<extra></extra>",
    )
    figure = go.Figure(line).update_xaxes(title=title, type="category")
    charts.show(figure.update_yaxes(title="Mean similarity", rangemode="tozero"), by, f"Similarity by {title.lower()}")
