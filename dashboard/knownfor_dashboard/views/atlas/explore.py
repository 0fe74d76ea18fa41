"""The main view: the heat map, the experts of a cell, and the audience of an expert."""

from typing import Any

import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor.insights.locality.atlas import Atlas
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import controls, downloads, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.atlas.audience import show_expert
from knownfor_dashboard.views.atlas.cells import MEASURES, MOST_CELLS, cell_legend, draw_cells, frame_cells

EXPERT_COLUMNS = {
    "label": "Expert",
    "curators": tables.number("Curators", meaning="Located curators who list this expert"),
    "entropy": tables.number("Entropy", 2, "How evenly the curators are spread over cells, in nats"),
    "spread_miles": tables.number("Spread, mi", meaning="The median distance to the curators"),
}


def _pick_cell(record: dict[str, Any] | None) -> None:
    cell = record["cell"] if record else None
    selections.select(selections.CELL.to(cell) | selections.EXPERT.to(None))


def _pick_expert(expert: pd.Series) -> None:
    selections.EXPERT.set(expert.account_id)


def show(atlas: Atlas) -> None:
    cells = atlas.cells
    chosen = cells[cells.cell.astype(str) == selections.CELL.get()]
    cell = None if chosen.empty else chosen.iloc[0]
    experts = atlas.experts if cell is None else atlas.experts[atlas.experts.cell == cell.cell]

    picture, listing = st.columns([13, 7])
    with picture:
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            measure = MEASURES[
                controls.switch("Colour by", list(MEASURES), selections.MEASURE, label_visibility="collapsed")
            ]
            focus = controls.optional_choice(
                "Zoom to",
                list(atlas.cities.city[:200]),
                selections.ZOOM_CITY,
                placeholder="Zoom to a city",
                label_visibility="collapsed",
                width=220,
            )
        in_view = cells if focus is None else cells[cells.cell.isin(atlas.experts.cell[atlas.experts.city == focus])]
        frame, scale = frame_cells(in_view, measure, atlas.degrees, 760, 480), measure.scale(cells)
        draw_cells(
            cells, measure, scale, atlas.degrees, frame, "cells", None if cell is None else cell.cell, _pick_cell
        )
        cell_legend(measure, scale, cells)
        _coverage(atlas, measure.shown(cells), int(frame.outside(measure.shown(cells)).sum()) if focus is None else 0)
    if cell is None and focus is not None:
        experts = experts[experts.city == focus]
    with listing:
        with st.container(
            horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", height=38, border=False
        ):
            title = (f"In {focus}" if focus else "All experts") if cell is None else f"In the cell at {cell['name']}"
            st.markdown(f"**{literal(title)}** ({len(experts):,})")
            if cell is not None:
                st.button("Show all", type="tertiary", on_click=_pick_cell, args=(None,))
        tables.show(experts, EXPERT_COLUMNS, f"experts-{selections.CELL.get()}-{focus}", _pick_expert, height=480)
        downloads.offer("These experts", experts.drop(columns=["label", "cell"]), "locality")

    wanted = atlas.experts[atlas.experts.account_id == selections.EXPERT.get()]
    for _, expert in pd.concat([wanted, experts.head(1)]).head(1).iterrows():
        show_expert(atlas, expert)


def _coverage(atlas: Atlas, shown: pd.DataFrame, outside: int) -> None:
    remarks = ["Click a cell for its experts, and an expert in the table for their curators."]
    if unplaced := int((atlas.experts.placed_by == "audience").sum()):
        remarks.append(
            f"{unplaced:,} without a location sit at the centre of their audience; “Who counts” can hide them."
        )
    if outside:
        remarks.append(f"Zoom out for {counted(outside, 'more cell')}.")
    if len(shown) > MOST_CELLS:
        remarks.append(f"The {MOST_CELLS:,} fullest of {len(shown):,} cells are drawn.")
    st.caption(" ".join(remarks))


def show_extremes(atlas: Atlas) -> None:
    local, wide, needed = atlas.extremes(12)
    by = "spread" if atlas.headline["with_spread"] else "entropy"
    basis = f"By {by}, among experts with at least {counted(needed, 'located curator')}. Click one for their curators."
    columns = {"label": "Expert", "city": "City"} | EXPERT_COLUMNS
    for column, title, experts in zip(st.columns(2), ("Most local", "Most far-reaching"), (local, wide), strict=True):
        with column:
            widgets.heading(title, basis)
            tables.show(experts, columns, title, _pick_expert, height="content")
    both = pd.concat([local, wide])
    for _, expert in pd.concat([both[both.account_id == selections.EXPERT.get()], both]).head(1).iterrows():
        show_expert(atlas, expert)
