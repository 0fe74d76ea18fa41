"""Are members who are near each other, or share followers, known for the same things?"""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knownfor.core import units
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets


def show(study: Study, row: DeltaGenerator) -> None:
    with row:
        grid = controls.choice("Grid in degrees", [0.5, 1.0, 2.5, 5.0], selections.SIMILARITY_GRID, 2.5, width=130)
    st.caption(
        "Similarity is 1 if two members are listed for the same tags from the same places, and 0 if they have none in "
        "common. The means are over a random sample of pairs, with 95% intervals."
    )

    unit = units.preferred()

    def table(view: str) -> pd.DataFrame:
        return study.remember(("similarity", view, grid, unit), lambda: study.profile_similarity(view, grid, unit))

    mean = {
        "pairs": tables.number("Pairs"),
        "similarity": tables.number("Mean", 3),
        "median": tables.number("Median", 3),
    }
    left, right = st.columns(2)
    with left, widgets.explaining_errors():
        widgets.heading("Are near members known for the same things?", "If so, the line falls as the distance grows.")
        _means(table("distance"), unit.plural, f"{unit.plural.capitalize()} between the members", 1)
        tables.show(table("nearness"), {"group": "Pairs of members"} | mean)
        downloads.offer("By distance", table("distance"), "similarity-by-distance")
    with right, widgets.explaining_errors():
        widgets.heading("And members with the same followers?", "If so, the line rises as they share more.")
        _means(table("followers"), "shared_followers", "Share of their followers that they have in common", 3)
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
