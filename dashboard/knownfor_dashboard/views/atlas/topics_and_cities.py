"""How local the experts of each topic and each city are."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.insights.locality.atlas import Atlas
from knownfor.insights.locality.by_topic import city_topic_table, experts_by_topic, spread_cdfs, topic_table
from knownfor.insights.locality.summaries import THIN_BELOW
from knownfor.output.figures.atlas import MEASURES, topics_by_locality
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.selections import Selection
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text

_USUAL_COUNT = 6
_MOST_CHOSEN = 8
_READINGS = {
    "Locality": "A high figure means known mostly in one place.",
    "Entropy": "A low figure means few cells, or few curators.",
}


def show(study: Study, atlas: Atlas) -> None:
    left, right = st.columns(2)
    with left:
        topics = _choose("Topics", atlas.data.listings.topic_sizes.index, selections.TOPICS)
    with right:
        cities = _choose("Cities", atlas.cities.city, selections.CITIES)
    key = ("by topic", topics, atlas.degrees, atlas.min_curators)
    experts = study.remember(key, lambda: experts_by_topic(atlas, topics))
    by_topic = topics_by_locality(topic_table(experts))

    left, right = st.columns([11, 9])
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            title = st.container()
            name = controls.switch("Measure", list(_READINGS), selections.MEASURE, label_visibility="collapsed")
        with title:
            widgets.heading(f"{name} by city and topic", _READINGS[name])
        _heat_table(city_topic_table(experts, cities), name, cities, list(by_topic.table.topic))
    with right:
        widgets.heading(by_topic.title, by_topic.explanation)
        tables.show(by_topic.table, by_topic.columns, height="content")
        downloads.offer("This table", by_topic.table, "topics")

    left, right = st.columns(2)
    reading = "The earlier a curve rises, the more local its experts. Their number is in brackets."
    with left:
        widgets.heading("Spread by city", f"For experts on {atlas.topic or 'all topics'}. {reading}")
        _curves(spread_cdfs(atlas.experts, "metro", cities), "cities")
    with right:
        widgets.heading("Spread by topic", f"For experts in all cities. {reading}")
        _curves(spread_cdfs(experts, "topic", topics), "topics")


def _choose(label: str, largest_first: pd.Index | pd.Series, selection: Selection) -> list[str]:
    options = list(largest_first[: controls.MOST_OPTIONS])
    return controls.several(label, options, selection, options[:_USUAL_COUNT], most=_MOST_CHOSEN, wrap=False)


def _heat_table(table: pd.DataFrame, measure: str, cities: list[str], topics: list[str]) -> None:
    if table.empty:
        st.info("This needs experts who are located in the chosen cities and listed on the chosen topics.")
        return

    def arranged(column: str) -> pd.DataFrame:
        return table.pivot(index="city", columns="topic", values=column).reindex(index=cities, columns=topics)

    means = arranged(measure.lower())
    experts = arranged("experts").fillna(0)
    enough = experts >= THIN_BELOW
    numbers = means.map("{:z.2f}".format)
    shared = {
        "x": [chart_text(topic) for topic in topics],
        "y": [chart_text(city) for city in cities],
        "xgap": 2,
        "ygap": 2,
        "texttemplate": "%{text}",
        "customdata": experts,
        "hoverongaps": False,
        "hovertemplate": "%{y}, %{x}<br>Mean %{text}, from %{customdata} experts<extra></extra>",
    }
    colours = palette.current()
    scale = MEASURES[measure].scale(means.where(enough).stack(), colours)
    coloured = go.Heatmap(
        zmin=scale.low,
        zmax=scale.high,
        z=means.where(enough),
        text=numbers.where(enough, ""),
        colorscale=list(colours.ramp),
        showscale=False,
        **shared,
    )
    bracketed = ("(" + numbers + ")").where(experts > 0, "–")
    plain = go.Heatmap(
        z=np.where(enough, np.nan, 0),
        text=bracketed.where(~enough, ""),
        colorscale=[colours.panel, colours.panel],
        showscale=False,
        textfont={"color": colours.place_names},
        **shared,
    )
    figure = go.Figure([coloured, plain])
    figure.update_xaxes(side="top", type="category", showgrid=False)
    figure.update_yaxes(autorange="reversed", type="category", showgrid=False)
    charts.show(figure, "city-topic", f"{measure} by city and topic", height=60 + 42 * len(cities))
    if not enough.all(axis=None):
        st.caption(f"A figure in brackets rests on fewer than {THIN_BELOW} experts. A dash means that there are none.")


def _curves(curves: pd.DataFrame, groups: str) -> None:
    if curves.empty:
        st.info(f"A spread needs experts with a location of their own, and the chosen {groups} have none.")
        return
    figure = charts.mile_curves(curves, "spread_miles", "experts", "Spread")
    charts.show(figure, f"spread-{groups}", f"Cumulative share of experts by spread, for {groups}", height=380)
