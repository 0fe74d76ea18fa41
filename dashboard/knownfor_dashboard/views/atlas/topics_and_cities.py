"""Topics and cities compared (dissertation Tables 3.2 and 3.3, Figure 3.2)."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.insights.locality import by_topic as comparison
from knownfor.insights.locality.atlas import THIN_BELOW, Atlas
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text

_USUAL, _MOST = 6, 8


def show(study: Study, atlas: Atlas) -> None:
    all_topics = list(atlas.data.listings.topic_sizes.index[: controls.MOST_OPTIONS])
    all_cities = list(atlas.cities.city[: controls.MOST_OPTIONS])
    left, right = st.columns(2)
    with left:
        topics = controls.several("Topics", all_topics, selections.TOPICS, all_topics[:_USUAL], most=_MOST)
    with right:
        cities = controls.several("Cities", all_cities, selections.CITIES, all_cities[:_USUAL], most=_MOST)
    experts = study.remember(
        ("by topic", topics, atlas.degrees, atlas.min_curators, atlas.located_only),
        lambda: comparison.experts_by_topic(atlas, topics),
    )
    by_topic = comparison.topic_table(experts)

    left, right = st.columns([11, 9])
    with left:
        widgets.heading("Entropy by city and topic", "Low is local. Each topic is measured on its own listings.")
        _heat_table(comparison.city_topic_table(experts, cities), cities, list(by_topic.topic))
    with right:
        widgets.heading(
            "Topics, from local to far-reaching", "Entropy also grows with the audience, so its size is beside it."
        )
        columns = {
            "topic": "Topic",
            "experts": tables.number("Experts"),
            "median_curators": tables.number("Curators each", meaning="Of the median expert"),
            "entropy": tables.number("Entropy", 2, "The mean, in nats"),
            "spread_miles": tables.number("Spread, mi", 1, meaning="The median"),
        }
        tables.show(by_topic, columns, height="content")
        downloads.offer("This table", by_topic, "topics")

    left, right = st.columns(2)
    with left:
        widgets.heading(
            "Spread by city", f"Experts on {atlas.topic or 'all topics'}. A curve that rises early is more local."
        )
        _curves(comparison.spread_cdfs(atlas.experts, "city", cities), "cities")
    with right:
        widgets.heading("Spread by topic", "Experts in all cities. The number of experts follows each name.")
        _curves(comparison.spread_cdfs(experts, "topic", topics), "topics")


def _heat_table(table: pd.DataFrame, cities: list[str], topics: list[str]) -> None:
    if table.empty:
        st.info("This needs experts who are located in the chosen cities and listed on the chosen topics.")
        return

    def arranged(column: str) -> pd.DataFrame:
        return table.pivot(index="city", columns="topic", values=column).reindex(index=cities, columns=topics)

    entropy, experts = arranged("entropy"), arranged("experts").fillna(0)
    solid = experts >= THIN_BELOW
    axes = {
        "x": [chart_text(topic) for topic in topics],
        "y": [chart_text(city) for city in cities],
        "xgap": 2,
        "ygap": 2,
    }
    shared = axes | {"texttemplate": "%{text}", "customdata": experts, "hoverongaps": False}
    shared["hovertemplate"] = "%{y}, %{x}<br>Mean entropy %{text}, from %{customdata} experts<extra></extra>"
    numbers = entropy.map("{:.2f}".format)
    bar = {"title": "nats", "thickness": 10, "outlinewidth": 0}
    ground = palette.themed("#f5f4f0", "#1c222a")
    figure = go.Figure(
        [
            go.Heatmap(
                z=entropy.where(solid), text=numbers.where(solid, ""), colorscale=palette.ramp(), colorbar=bar, **shared
            ),
            go.Heatmap(
                z=np.where(solid, np.nan, 0),
                text=("(" + numbers + ")").where(experts > 0, "–").where(~solid, ""),
                colorscale=[ground, ground],
                showscale=False,
                textfont={"color": palette.muted()},
                **shared,
            ),
        ]
    )
    figure.update_xaxes(side="top", type="category", showgrid=False).update_yaxes(
        autorange="reversed", type="category", showgrid=False
    )
    charts.show(figure, "city-topic", "Mean entropy by city and topic", height=60 + 42 * len(cities))
    if not solid.all(axis=None):
        st.caption(f"In brackets: fewer than {THIN_BELOW} experts. A dash: none.")


def _curves(curves: pd.DataFrame, key: str) -> None:
    if curves.empty:
        st.info(f"A spread needs experts with a location of their own, and the chosen {key} have none.")
        return
    figure = charts.mile_curves(curves, "spread_miles", "experts").update_xaxes(title="Spread in miles")
    charts.show(figure, f"spread-{key}", f"Cumulative share of experts by spread, for {key}", height=380)
