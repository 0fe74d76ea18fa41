"""Geo-topic inspection: an account's observed and predicted popularity by place, and who is known for what in one."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.progress import silent
from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.tasks.geo_topic.inspection import Inspection
from knownfor.tasks.geo_topic.task import TASK as GEO_TOPIC
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, fits, palette, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.maps.grid import OnClick
from knownfor_dashboard.views.profiles import cell_maps, common
from knownfor_dashboard.views.profiles.reopening import WHERE_MODEL

_SMALL_MAPS = 4
_UNITS = {"listings": "Expected listings", "chance": "Score, from 0 to 1", "score": "Relative score"}


def inspection_of(study: Study, data: Dataset, run: Run) -> Inspection:
    request = run.request
    return study.remember(
        (run.id, "inspection"),
        lambda: Inspection.of(data, GEO_TOPIC.model_of(request), request.seed, silent),
        large=True,
    )


def show(study: Study, data: Dataset) -> None:
    row = widgets.control_row()
    with row:
        account_id = data.accounts.ids[common.choose_account(study, data)]
        slot = st.container(width=220)
        request = common.choose_request(study, WHERE_MODEL)
    run = fits.run_for(study, request)
    inspection = inspection_of(study, data, run)
    tags = inspection.tags(account_id)
    with slot:
        options = list(tags.tag) or list(data.listings.topic_sizes.index[:1])
        tag = controls.typed_choice("Tag", options, selections.PLACE_TAG)
    fits.describe(GEO_TOPIC, run)
    degrees, cells = request.settings["grid"], _tipped(inspection.map(account_id, tag), inspection.unit)
    clicked = selections.PLACE.get() or ""
    cell = int(clicked) if clicked.isdecimal() and int(clicked) < len(cells) else int(cells.observed.idxmax())

    def pick(record: dict[str, Any] | None) -> None:
        selections.PLACE.set(record["cell"] if record else None)

    _side_by_side(cells, inspection.unit, tag, degrees, cell, pick)
    small_maps(inspection, account_id, [other for other in tags.tag if other != tag], degrees)
    predictions = study.table(run, "predictions")
    left, right = st.columns(2)
    with left:
        _unseen(predictions[predictions.account_id == account_id], inspection.unit)
    with right:
        _known_in(data, inspection, cell, predictions)
    with st.container(horizontal=True):
        downloads.offer("This map", cells.drop(columns=["cell", "tip"]), "geo-topic-map")
        downloads.offer("All members' predictions", predictions, "geo-topic")
    common.footer(study, run)


def _tipped(cells: pd.DataFrame, unit: str) -> pd.DataFrame:
    """With each cell's tooltip. A ranking score becomes positive, and 1 at its best."""
    if unit == "score":
        cells = cells.assign(predicted=np.exp(cells.predicted - cells.predicted.max()))
    tips = [
        f"{counted(cell.observed, 'listing')} from its {counted(cell.curators, 'curator')}"
        + ("" if np.isnan(cell.predicted) else f"\n{_UNITS[unit]}: {cell.predicted:,.2f}")
        + ("" if np.isnan(cell.predicted_sd) else f" ± {cell.predicted_sd:.2g}")
        for cell in cells.itertuples()
    ]
    return cells.assign(tip=tips)


def _side_by_side(cells: pd.DataFrame, unit: str, tag: str, degrees: float, selected: int, pick: OnClick) -> None:
    frame = Frame.around(cells, 620, 380, margin=degrees, weights=cells.curators)
    observed = cell_maps.scale_for(
        "Listings", cells.observed, *[cells.predicted] * (unit == "listings"), pd.Series([4])
    )
    predicted = observed if unit == "listings" else cell_maps.scale_for(_UNITS[unit], cells.predicted)
    left, right = st.columns(2)
    with left:
        basis = f"{counted(cells.observed.sum(), 'listing')} in {counted((cells.observed > 0).sum(), 'cell')}."
        widgets.heading(f"Observed: {tag}", f"{basis} Click a cell to see who is known there.")
        cell_maps.draw(cells, "observed", observed, degrees, frame, "observed", selected, pick)
        deck.legend(observed, [(f"border:1px solid {palette.muted()}", "Curators, but no such listing")])
    with right:
        doubtful = cells.predicted_sd.notna().any()
        explanation = f"{_UNITS[unit]}. This model gives no uncertainty."
        if doubtful:
            explanation = "Expected listings. A cell's tooltip adds their posterior standard deviation."
        elif unit == "chance":
            explanation = "Where else the account is likely to be known for this."
        widgets.heading(f"Predicted: {tag}", explanation)
        cell_maps.draw(cells, "predicted", predicted, degrees, frame, "predicted", selected, pick)
        deck.legend(
            predicted,
            [(f"background:{palette.muted()};opacity:0.5", "Known there already")] * int(cells.predicted.isna().any()),
        )


def small_maps(
    inspection: Inspection, account_id: str, tags: list[str], degrees: float, title: str = "Its other leading tags"
) -> None:
    if not tags:
        return
    shown = "Expected listings" if inspection.unit == "listings" else "Listings"
    widgets.heading(title, f"{shown} by cell, on one scale.")
    column = "predicted" if inspection.unit == "listings" else "observed"
    tables = {tag: _tipped(inspection.map(account_id, tag), inspection.unit) for tag in tags[:_SMALL_MAPS]}
    scale = cell_maps.scale_for(shown, *(cells[column] for cells in tables.values()))
    frame = Frame.around(inspection.cells, 300, 190, margin=degrees, weights=inspection.cells.curators)
    for at, (slot, (tag, cells)) in enumerate(zip(st.columns(_SMALL_MAPS), tables.items(), strict=False)):
        with slot:
            st.markdown(f"**{literal(tag)}** ({counted(cells.observed.sum(), 'listing')})")
            cell_maps.draw(cells[cells[column] > 0], column, scale, degrees, frame, f"small-{at}", named=False)
    deck.legend(scale)


def _unseen(own: pd.DataFrame, unit: str) -> None:
    widgets.heading("Likely, but not yet listed", "This account's best pairs of a tag and a place.")
    columns = {
        "tag": "Tag",
        "place": "Place",
        "score": tables.number("Expected" if unit == "listings" else "Score", 2),
    }
    columns |= {"score_sd": tables.number("±", 2, "Posterior standard deviation")} if own.score_sd.notna().any() else {}
    tables.show(own, columns, height=390)


def _known_in(data: Dataset, inspection: Inspection, cell: int, predictions: pd.DataFrame) -> None:
    place = inspection.cells.iloc[cell]
    widgets.heading(
        f"Known in {place['name']}",
        f"From its {counted(place.curators, 'curator')}; predicted pairs follow the listed ones.",
    )
    columns = {
        "label": "Member",
        "tag": "For",
        "observed": tables.number("Listings"),
        "predicted": tables.number("Predicted", 2),
    }
    tables.show(tables.with_labels(data, inspection.known_in(cell, predictions)), columns, height=390)
