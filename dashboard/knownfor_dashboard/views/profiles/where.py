"""Where an account is known for what, as observed and as predicted, and who is known in one place."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.output.figures.columns import with_values
from knownfor.output.figures.figure import Figure
from knownfor.output.figures.geo_topic import UNIT_TITLES, TagMap, observed_and_predicted, prediction_columns
from knownfor.output.figures.scales import Scale
from knownfor.output.maps.tags import cell_map, with_picks
from knownfor.output.maps.view import View
from knownfor.tasks.geo_topic.inspection import Inspection
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, fits, maps, palette, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.profiles import common
from knownfor_dashboard.views.profiles.reopening import WHERE_MODEL

_SMALL_MAPS = 4
_TABLE_HEIGHT = 390


def inspection_of(study: Study, run: Run) -> Inspection:
    request = run.request
    return study.remember(
        (run.id, "inspection"),
        lambda: study.inspect_geo_topic(request.model, request.seed, request.settings),
        large=True,
    )


def grid_of(run: Run) -> float:
    return float(WHERE_MODEL.task.model_of(run.request).grid)


def show(study: Study, data: Dataset) -> None:
    with widgets.control_row():
        position = common.choose_account(study, data)
        tag_slot = st.container(width=220)
        request = common.choose_request(study, WHERE_MODEL)
    account_id = data.accounts.ids[position]
    run = fits.run_for(study, request)
    inspection = inspection_of(study, run)
    tags = list(inspection.tags(account_id).tag)
    with tag_slot:
        tag = controls.typed_choice("Tag", tags or list(data.listings.topic_sizes.index[:1]), selections.PLACE_TAG)

    observed, predicted = _figures(inspection, account_id, tag)
    cells = with_picks(observed.cells)
    selected = cells.index[cells.pick == selections.PLACE.get()]
    row = int(selected[0] if len(selected) else cells.observed.idxmax())
    predictions = study.rows_of(account_id, run, WHERE_MODEL.task.main_table)
    *beside, answer = st.columns([35, 35, 30])
    view = View.around(cells, 440, 340, cells.curators, margin=grid_of(run) / 2)
    for column, figure in zip(beside, (observed, predicted), strict=True):
        with column:
            widgets.heading(figure.title, figure.explanation)
            caption = Figure(f"{figure.title}, for {data.accounts.labels[position]}", figure.explanation)
            drawn = cell_map(
                caption,
                figure.cells,
                figure.column,
                figure.scale,
                grid_of(run),
                view,
                palette.current(),
                cells.pick[row],
            )
            maps.show(drawn, figure.column, selections.PLACE.set)
    with answer:
        _known_in(study, inspection, row, run)
    small_maps(inspection, account_id, [other for other in tags if other != tag], grid_of(run))
    _not_yet_listed(predictions, inspection.unit)
    with st.container(horizontal=True):
        downloads.offer("This map", cells.drop(columns=["cell", "pick", "tip"], errors="ignore"), "geo-topic-map")
        downloads.offer_saved("All members' predictions", run, WHERE_MODEL.task.main_table, predictions, "geo-topic")
    common.footer(study, run)


def _figures(inspection: Inspection, account_id: str, tag: str) -> tuple[TagMap, TagMap]:
    """The two maps of one tag, with each cell's tooltip."""
    cells = inspection.map(account_id, tag)
    observed, predicted = observed_and_predicted(cells, inspection.unit, tag, palette.current())
    cells = predicted.cells.assign(tip=[_tip(cell, inspection.unit) for cell in predicted.cells.itertuples()])
    return replace(observed, cells=cells), replace(predicted, cells=cells)


def _tip(cell: pd.Series, unit: str) -> str:
    tip = f"{counted(cell.observed, 'listing')} from its {counted(cell.curators, 'curator')}"
    if not np.isnan(cell.predicted):
        tip += f" · {UNIT_TITLES[unit]}: {cell.predicted:,.2f}"
    if not np.isnan(cell.predicted_sd):
        tip += f" ± {cell.predicted_sd:.2g}"
    return tip


def small_maps(
    inspection: Inspection, account_id: str, tags: list[str], degrees: float, title: str = "Its other leading tags"
) -> None:
    if not tags:
        return
    predicts_listings = inspection.unit == "listings"
    measure = UNIT_TITLES[inspection.unit] if predicts_listings else "Listings"
    column = "predicted" if predicts_listings else "observed"
    widgets.heading(title, f"The maps show {measure.lower()} by cell, all on one scale.")
    by_tag = {tag: _figures(inspection, account_id, tag)[0].cells for tag in tags[:_SMALL_MAPS]}
    scale = Scale.from_zero(measure, pd.concat([cells[column] for cells in by_tag.values()]), palette.current())
    view = View.around(inspection.cells, 300, 190, inspection.cells.curators, margin=degrees / 2)
    slots = st.columns(_SMALL_MAPS)
    for number, (tag, cells) in enumerate(by_tag.items()):
        with slots[number]:
            st.markdown(f"**{literal(tag)}** ({counted(cells.observed.sum(), 'listing')})")
            caption = Figure(f"{measure}: {tag}", "")
            drawn = cell_map(caption, cells[cells[column] > 0], column, scale, degrees, view, palette.current())
            maps.show(drawn, f"tag-{number + 1}", legend=number == 0)


def _not_yet_listed(predictions: pd.DataFrame, unit: str) -> None:
    widgets.heading("Likely, but not yet listed", "The tags and places that the model expects most for this account.")
    offered = prediction_columns(unit)
    columns = with_values(predictions, {name: offered[name] for name in ("tag", "place", "score", "score_sd")})
    tables.show(predictions, columns, height=_TABLE_HEIGHT)


def _known_in(study: Study, inspection: Inspection, row: int, run: Run) -> None:
    place = inspection.cells.iloc[row]
    explanation = f"Whom its {counted(place.curators, 'curator')} list. Click a map to change the place."
    widgets.heading(f"Known in {place['name']}", explanation)
    columns = {
        "label": st.column_config.TextColumn("Member", width=120),
        "tag": st.column_config.TextColumn("For", width=70),
        "observed": tables.number("Listings", width=60),
        "predicted": tables.number("Predicted", 2, width=70),
    }
    here = {"latitude": place.latitude, "longitude": place.longitude}
    known = study.remember(
        (run.id, "known in", row), lambda: inspection.known_in(row, run.table(WHERE_MODEL.task.main_table, **here))
    )
    tables.show(tables.with_labels(inspection.data, known), columns, height=_TABLE_HEIGHT)
