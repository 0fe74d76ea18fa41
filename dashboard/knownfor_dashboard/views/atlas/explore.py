"""The heat map with the experts of a cell, the tables of extremes, and under each the audience of one expert."""

import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor.insights.locality.atlas import Atlas
from knownfor.output.figures.atlas import EXPERT_COLUMNS, extremes
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.views.atlas.audience import show_expert
from knownfor_dashboard.views.atlas.cells import MOST_CELLS, cell_legend, choose_measure, draw_cells, frame_cells

_CITIES_TO_ZOOM_TO = 200
_EXTREMES = 12
_HEIGHT = 480


def show(atlas: Atlas) -> None:
    cell = atlas.cells[atlas.cells.cell.astype(str) == selections.CELL.get()]
    left, right = st.columns([13, 7])
    with left:
        city = _map(atlas)
    experts = atlas.experts
    title = "All experts"
    if len(cell):
        experts = experts[experts.cell == cell.cell.iloc[0]]
        title = f"In the cell at {cell['name'].iloc[0]}"
    elif city:
        experts = experts[experts.metro == city]
        title = f"In and around {city}"
    with right:
        with st.container(
            horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", height=38, border=False
        ):
            st.markdown(f"**{literal(title)}** ({len(experts):,})")
            if len(cell):
                st.button("Show all", type="tertiary", on_click=_pick_cell, args=(None,))
        tables.show(experts, EXPERT_COLUMNS, f"experts-{selections.CELL.get()}-{city}", _pick_expert, height=_HEIGHT)
        downloads.offer("These experts", experts.drop(columns=["label", "cell"]), "locality")
    _show_selected_expert(atlas, otherwise=experts)


def _map(atlas: Atlas) -> str | None:
    """Returns the city that the map is zoomed to."""
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        measure = choose_measure()
        city = controls.optional_choice(
            "Zoom to",
            list(atlas.cities.city[:_CITIES_TO_ZOOM_TO]),
            selections.ZOOM_CITY,
            placeholder="Zoom to a city",
            label_visibility="collapsed",
            width=220,
        )
    cells = atlas.cells
    in_view = cells[cells.cell.isin(atlas.experts.cell[atlas.experts.metro == city])] if city else cells
    frame = frame_cells(in_view, measure, atlas.degrees, 760, _HEIGHT)
    scale = measure.scale(palette.current(), cells)
    draw_cells(cells, measure, scale, atlas.degrees, frame, "cells", selections.CELL.get(), _pick_cell)
    cell_legend(measure, scale, cells)
    shown = measure.shown(cells)
    _explain_map(atlas, len(shown), out_of_view=0 if city else int(frame.outside(shown).sum()))
    return city


def _explain_map(atlas: Atlas, cells: int, out_of_view: int) -> None:
    remarks = ["Click a cell to see its experts, and an expert in the table to see who lists them."]
    if unplaced := int((atlas.experts.placed_by == "audience").sum()):
        remarks.append(
            f"Experts who give no location ({unplaced:,}) are counted at the centre of their audience. "
            "You can hide them under “Who counts”."
        )
    if out_of_view:
        remarks.append(f"Zoom out to see {counted(out_of_view, 'more cell')}.")
    if cells > MOST_CELLS:
        remarks.append(f"The {MOST_CELLS:,} fullest of {cells:,} cells are drawn.")
    st.caption(" ".join(remarks))


def show_extremes(atlas: Atlas) -> None:
    figures = extremes(atlas, _EXTREMES)
    for column, figure in zip(st.columns(2), figures, strict=True):
        with column:
            widgets.heading(figure.title, f"{figure.explanation} Click one to see who lists them.")
            tables.show(figure.table, figure.columns, figure.title, _pick_expert, height="content")
    _show_selected_expert(atlas, otherwise=figures[0].table)


def _show_selected_expert(atlas: Atlas, otherwise: pd.DataFrame) -> None:
    selected = atlas.experts[atlas.experts.account_id == selections.EXPERT.get()]
    experts = otherwise if selected.empty else selected
    if len(experts):
        show_expert(atlas, experts.iloc[0])


def _pick_cell(record: deck.Record | None) -> None:
    cell = record["cell"] if record else None
    selections.select(selections.CELL.to(cell) | selections.EXPERT.to(None))


def _pick_expert(expert: pd.Series) -> None:
    selections.EXPERT.set(expert.account_id)
