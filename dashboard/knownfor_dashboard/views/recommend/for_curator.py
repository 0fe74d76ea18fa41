"""The recommendations for one curator."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core import units
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.tasks.recommend.answer import find_curator
from knownfor.tasks.recommend.columns import USUAL_DEPTH
from knownfor.tasks.recommend.curator import curators_by_activity, own_members, place
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, fits, model_form, tables, widgets
from knownfor_dashboard.ui.widgets import Figure
from knownfor_dashboard.views.recommend import pictures
from knownfor_dashboard.views.recommend.reopening import MODEL

DEPTHS = (5, 10, 20, 50)


def show(study: Study, data: Dataset) -> None:
    busiest = study.remember("curators", lambda: curators_by_activity(data))
    with widgets.control_row():
        position = controls.account("Curator", data.accounts, busiest, selections.ACCOUNT)
        topic = controls.topic(data.listings)
        model = model_form.choose_model(MODEL)
        depth = controls.choice("Experts", DEPTHS, selections.DEPTH, default=10, width=90)
        settings, seed = model_form.choose_settings(MODEL, model)
    account_id = find_curator(data, data.accounts.ids[position])
    # One run serves every curator up to the usual depth. Beyond it, only this one is ranked, unless all have been.
    ask = partial(study.request, MODEL.task.name, model, settings, seed, k=max(depth, USUAL_DEPTH), topic=topic)
    request = ask() if depth <= USUAL_DEPTH or study.saved_run(ask()) else ask(curator=account_id)
    run = fits.run_for(study, request)

    table = MODEL.task.main_table
    proposed = study.rows_of(account_id, run, table, depth)
    curator = place(data, np.array([position]))
    members = own_members(data, position)
    is_for_all = request.options["curator"] is None
    total = counted(study.count_ranks(run, table, depth), "recommendation")
    served = f"are in this run, with {total}" if is_for_all else f"in all; past {USUAL_DEPTH}, only this one is ranked"
    widgets.figures(
        Figure("Members so far", f"{len(members):,}", f"of {curator.label.iloc[0]}, {_whereabouts(curator.iloc[0])}"),
        _typical_distance(proposed.miles_apart.dropna()),
        Figure("Curators", f"{len(data.listings.curators):,}", served),
    )
    if proposed.empty:
        st.info("This curator lists every expert already.")
    else:
        pictures.show(data, proposed, curator, members, "The curator")
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.offer("This curator", proposed, "recommendations")
        if is_for_all:
            downloads.offer_saved("All curators", run, table, proposed, "all-recommendations", depth)
        widgets.link_account(account_id, "Everything about this curator")
    with st.expander(f"The {counted(len(members), 'member')} whom this curator lists already"):
        tables.show(members, {"label": "Member", "city": "City", "lists": "On their lists"})
    fits.describe(MODEL.task, run)
    fits.provenance(run)


def _whereabouts(curator: pd.Series) -> str:
    if not curator.own_location:
        return "not located"
    return "far from any town" if pd.isna(curator.city) else f"in {curator.city}"


def _typical_distance(distances: pd.Series) -> Figure:
    if distances.empty:
        return Figure("Typical distance", "unknown", "the curator or the experts have no location")
    return Figure(
        "Typical distance",
        units.preferred().say(distances.median()),
        f"to the {counted(len(distances), 'located expert')}",
    )
