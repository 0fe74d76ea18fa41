"""Where the curators of one expert are."""

import pandas as pd
import streamlit as st

from knownfor.core import units
from knownfor.core.wording import counted, decimal
from knownfor.insights.locality.atlas import Atlas
from knownfor.insights.locality.summaries import describe_interval, describe_near_pairs
from knownfor.output.figures.columns import CITY, Column
from knownfor.output.maps.audience import Audience, audience_maps
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import downloads, maps, palette, tables, widgets
from knownfor_dashboard.ui.escaping import literal

SIZE = (770, 425)
COLUMNS = (61, 39)
"""The shares of the map and of what stands beside it."""
WIDTHS = {"label": 165, "curators": 64, "locality": 60, "spread_miles": 78, "entropy": 60, "miles": 84}
_CURATOR_COLUMNS = {
    "label": Column("Curator"),
    "city": CITY,
    "miles": Column("Distance", 0, is_distance=True),
    "lists": Column("On their lists"),
}


def selected_expert(atlas: Atlas) -> pd.Series | None:
    selected = atlas.experts[atlas.experts.account_id == selections.EXPERT.get()]
    return selected.iloc[0] if len(selected) and atlas.is_measured else None


def show_map(atlas: Atlas, expert: pd.Series, title: str | None = None, size: tuple[int, int] = SIZE) -> None:
    subject = f"Who lists {expert.label}"
    widgets.heading(title or subject, _describe_reach(expert))
    home = pd.DataFrame([{"title": expert.label, "latitude": expert.latitude, "longitude": expert.longitude}])
    listed_from = Audience(subject, atlas.audience_cells([expert.account_id]), home.dropna())
    [drawn] = audience_maps([listed_from], "The expert", atlas.degrees, palette.current(), size)
    maps.show(drawn, "audience")
    st.caption(literal(_describe_home(expert)))


def show_curators(atlas: Atlas, expert: pd.Series) -> None:
    curators = atlas.audience([expert.account_id]).sort_values(["miles", "city"])
    columns = {name: column for name, column in _CURATOR_COLUMNS.items() if curators[name].notna().any()}
    tables.show(curators, columns, widths=WIDTHS, height=SIZE[1])
    downloads.offer("These curators", curators.drop(columns=["label", "cell"]), "audience")


def _describe_home(expert: pd.Series) -> str:
    placed = f"{expert.curators:,} of its {counted(expert.all_curators, 'curator')} can be placed"
    if pd.isna(expert.latitude):
        return f"It gives no town. {placed}."
    home = "far from any town" if pd.isna(expert.city) else f"in or near {expert.city}"
    return f"It is {home}. {placed}, half of them within {units.preferred().say(expert.spread_miles)}."


def _describe_reach(expert: pd.Series) -> str:
    if pd.isna(expert.locality):
        return "There is too little evidence to tell how local it is."
    return (
        f"{describe_near_pairs(expert)} So its locality is {describe_interval(expert)}. "
        f"Its entropy is {decimal(expert.entropy)}."
    )
