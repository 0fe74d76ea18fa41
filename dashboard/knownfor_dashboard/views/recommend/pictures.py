"""A list of recommended experts as a map, a chart of their scores, and a table of reasons."""

import pandas as pd
import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor.output.figures.recommend import shortlist, shortlist_parts
from knownfor.output.maps.shortlist import shortlist_map
from knownfor.tasks.recommend.curator import place
from knownfor_dashboard.session import navigation
from knownfor_dashboard.ui import charts, maps, palette, tables, widgets

_TALLEST_MAP = 420


def show(
    data: Dataset, recommendations: pd.DataFrame, home: pd.DataFrame, members: pd.DataFrame, home_name: str
) -> None:
    """`home` is the curator or the place that they are for. `members` are listed already, or are examples."""
    places = place(data, data.accounts.positions(recommendations.expert_id))
    proposed = recommendations.join(places.drop(columns="account_id"))
    height = max(340, 25 * len(proposed) + 90)
    if proposed.own_location.any():
        left, right = st.columns([11, 9])
        with left:
            widgets.heading("Where they are", "Click one to open the account.")
            drawn = shortlist_map(
                proposed, home, members, home_name, palette.current(), (680, min(height, _TALLEST_MAP))
            )
            maps.show(drawn, "recommendations", navigation.open_account)
        with right:
            _parts(proposed, height)
    else:
        st.info("The map needs locations, and none of these experts has one. Import accounts with a location.")
        _parts(proposed, height)

    table = shortlist(proposed)
    widgets.heading(table.title, table.explanation)
    widths = {"rank": 45, "score": 55, "reason": 560, "city": 150, "miles_apart": 90}
    tables.show(table.table, table.columns, widths=widths, height="content")


def _parts(proposed: pd.DataFrame, height: int) -> None:
    parts = shortlist_parts(proposed, palette.current())
    widgets.heading(parts.title, parts.explanation)
    figure = charts.stacked_bars(parts).add_scatter(
        x=proposed.score,
        y=list(range(len(proposed))),
        name="Score",
        mode="markers",
        marker={"symbol": "diamond", "size": 8, "color": palette.ink(), "line": {"width": 1, "color": palette.paper()}},
        hovertemplate="%{x:.2f}",
    )
    charts.show(figure, "parts", parts.title, height)
