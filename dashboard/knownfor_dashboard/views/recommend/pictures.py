"""A list of recommended experts as a map, a chart of their scores, and a table of reasons."""

import numpy as np
import pandas as pd
import pydeck as pdk
import streamlit as st

from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.output.figures.palette import rgba
from knownfor.output.figures.recommend import shortlist, shortlist_parts
from knownfor.tasks.recommend.curator import place
from knownfor_dashboard.session import navigation
from knownfor_dashboard.ui import charts, palette, tables, widgets
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.frame import Frame

_MOST_MEMBERS = 2000
_DOT_PIXELS = 15
"""Two numbered dots that are closer than this cover one another."""
_TALLEST_MAP = 560


def show(
    data: Dataset, recommendations: pd.DataFrame, home: pd.DataFrame, members: pd.DataFrame, home_name: str
) -> None:
    """`home` is the curator or the place that they are for. `members` are listed already, or are examples."""
    places = place(data, data.accounts.positions(recommendations.expert_id))
    proposed = recommendations.join(places.drop(columns="account_id"))
    height = max(400, 26 * len(proposed) + 90)
    if proposed.own_location.any():
        left, right = st.columns([11, 9])
        with left:
            widgets.heading("Where they are", "Click one to open the account.")
            _map(proposed, home[home.own_location], members, home_name, min(height, _TALLEST_MAP))
        with right:
            _parts(proposed, height)
    else:
        st.info("The map needs locations, and none of these experts has one. Import accounts with a location.")
        _parts(proposed, height)

    table = shortlist(proposed)
    widgets.heading(table.title, table.explanation)
    columns = tables.with_widths(table.columns, rank=40, score=50, reason=680, city=150, miles_apart=50)
    tables.show(table.table, columns, height="content")


def _map(proposed: pd.DataFrame, home: pd.DataFrame, members: pd.DataFrame, home_name: str, height: int) -> None:
    placed = proposed[proposed.own_location]
    members = members[members.own_location].head(_MOST_MEMBERS)
    frame = Frame.around(pd.concat([home, placed]), 640, height, margin=0.03)
    numbered = frame.uncrowded(placed, most=len(placed), room=(_DOT_PIXELS, _DOT_PIXELS))
    covers_others = _covers_others(frame, numbered, placed)
    ranks = numbered["rank"].astype(str) + np.where(covers_others, "+", "")
    layers = [
        *(deck.arcs("arcs", deck.records(placed), hub, palette.category(1)) for _, hub in home.iterrows()),
        _member_dots(members),
        _home_ring(home),
        _expert_dots(placed),
        deck.labels("ranks", deck.records(numbered, title=ranks), 0, rgba("#ffffff")),
    ]
    named = pd.concat([home, placed, members]).rename(columns={"city": "name"})
    description = "Map of the recommended experts"
    deck.draw(
        layers, frame, "recommendations", description, named, label_offset=-23, names_on_top=False, on_click=_open
    )

    keys = [
        deck.dot_key(palette.category(1), "Recommended (+ means several)" if covers_others.any() else "Recommended")
    ]
    if len(members):
        keys.append(deck.dot_key(palette.category(0), "Listed already"))
    if len(home):
        keys.append(deck.dot_key(palette.ink(), home_name, hollow=True))
    deck.legend(keys=keys)
    if missing := len(proposed) - len(placed):
        st.caption(f"The map leaves out {counted(missing, 'expert')} without a location. The table has them all.")


def _covers_others(frame: Frame, numbered: pd.DataFrame, placed: pd.DataFrame) -> np.ndarray:
    apart = np.abs(frame.pixels(numbered)[:, None] - frame.pixels(placed))
    return (apart <= _DOT_PIXELS).all(axis=2).sum(axis=1) > 1


def _member_dots(members: pd.DataFrame) -> pdk.Layer:
    data = deck.records(members, account=members.account_id, title=members.label, tip=members.lists)
    return deck.dots("listed", data, rgba(palette.category(0), 0.6), 4)


def _home_ring(home: pd.DataFrame) -> pdk.Layer:
    data = deck.records(home, title=home.label, tip="")
    return deck.dots("home", data, rgba(palette.ink(), 0), 16, get_line_color=rgba(palette.ink()), get_line_width=2.5)


def _expert_dots(placed: pd.DataFrame) -> pdk.Layer:
    data = deck.records(
        placed,
        account=placed.expert_id,
        title=placed["rank"].astype(str) + ". " + placed.label,
        tip=placed.reason,
    )
    return deck.dots("proposed", data[::-1], rgba(palette.category(1)), 12)


def _open(record: deck.Record | None) -> None:
    if record and "account" in record:
        navigation.open_account(record["account"])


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
