"""The pictures of one curator's recommendations."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor_dashboard.session import navigation
from knownfor_dashboard.ui import charts, palette
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.palette import rgba

_MOST_MEMBERS = 2000


def draw_map(curator: pd.DataFrame, members: pd.DataFrame, proposed: pd.DataFrame, home_name: str, height: int) -> None:
    """The curator, whom they list, and whom they might: each a table of placed accounts."""
    placed, home = proposed.dropna(subset="latitude"), curator[curator.own_location]
    members = members[members.own_location].head(_MOST_MEMBERS)
    if placed.empty:
        st.info("The map needs locations, and none of these experts has one. Import accounts with a location.")
        return
    accent = palette.category(1)
    frame = Frame.around(pd.concat([home, placed]), 640, height, margin=0.03)
    data = deck.records(
        placed,
        account=placed.expert_id,
        title=placed["rank"].astype(str) + ". " + placed.label,
        tip=placed.reason.str.replace("; ", "\n"),
        fill=np.where(placed.own_location.to_numpy()[:, None], rgba(accent), rgba(palette.paper())),
    )[::-1]
    numbered = deck.uncrowded(frame, placed, most=len(placed), room=(15, 15))
    ink = np.where(numbered.own_location.to_numpy()[:, None], rgba("#ffffff"), rgba(palette.ink()))
    covering = (np.abs(frame.pixels(numbered)[:, None] - frame.pixels(placed)) <= 15).all(axis=2).sum(axis=1) > 1
    ranks = deck.records(
        numbered, title=numbered["rank"].astype(str) + np.where(covering, "+", ""), ink=ink.reshape(-1, 4)
    )
    layers = [
        *(deck.arcs("arcs", deck.records(placed[placed.own_location]), hub, accent) for _, hub in home.iterrows()),
        deck.dots(
            "listed",
            deck.records(members, account=members.account_id, title=members.label, tip=members.lists),
            rgba(palette.category(0), 0.6),
            4,
        ),
        deck.dots(
            "home",
            deck.records(home, title=home.label, tip=""),
            [0, 0, 0, 0],
            16,
            get_line_color=rgba(palette.ink()),
            get_line_width=2.5,
        ),
        deck.dots("proposed", data, "fill", 11, get_line_color=rgba(accent), get_line_width=2),
        deck.labels("ranks", ranks, 0, "ink"),
    ]
    named = pd.concat([home, placed, members]).rename(columns={"city": "name"})
    deck.draw(
        layers,
        frame,
        "recommendations",
        "Map of the recommended experts",
        named,
        label_offset=-23,
        names_on_top=False,
        on_click=_open,
    )

    keys = [
        deck.dot_key(accent, "Recommended (+: several here)" if covering.any() else "Recommended"),
        deck.dot_key(palette.category(0), "Listed already"),
    ][: 1 + bool(len(members))]
    keys += [deck.dot_key(palette.ink(), home_name, hollow=True)] * len(home)
    keys += [deck.dot_key(accent, "At the centre of their audience", hollow=True)] * (not placed.own_location.all())
    deck.legend(keys=keys)
    if guessed := int((~placed.own_location).sum()):
        st.caption(
            f"Without a location of their own: {counted(guessed, 'expert')}. The centre of a nationwide audience lies "
            "mid-country, and does not make an expert local."
        )
    if missing := len(proposed) - len(placed):
        st.caption(f"Not on the map, for want of any location: {counted(missing, 'expert')}.")


def _open(record: dict[str, Any] | None) -> None:
    if record and "account" in record:
        navigation.open_account(record["account"])


def draw_parts(proposed: pd.DataFrame, height: int) -> None:
    """Each score as the sum of its signals."""
    names = [f"{rank}. {label}" for rank, label in zip(proposed["rank"], proposed.label, strict=True)]
    marker = {"symbol": "diamond", "size": 8, "color": palette.ink(), "line": {"width": 1, "color": palette.paper()}}
    figure = charts.parts(proposed, names).add_scatter(
        x=proposed.score,
        y=list(range(len(names))),
        name="Score",
        mode="markers",
        marker=marker,
        hovertemplate="%{x:.2f}",
    )
    charts.show(figure, "parts", "What each score is made of", height=height)
