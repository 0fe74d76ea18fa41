"""Experts for someone who is not in the data, by a topic, a place and examples."""

from contextlib import suppress

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core import units
from knownfor.data.dataset import Dataset
from knownfor.geo.cities import cities, find_place
from knownfor.tasks.recommend.answer import USUAL_MILES
from knownfor.tasks.recommend.columns import USUAL_DEPTH
from knownfor.tasks.recommend.curator import busiest_cities, place
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, fits, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.recommend import described, pictures
from knownfor_dashboard.views.recommend.for_curator import DEPTHS
from knownfor_dashboard.views.recommend.reopening import MODEL

_DISTANCES = (25, 100, 250, 1000)
_LARGEST_TOWNS = 1000


def show(study: Study, data: Dataset) -> None:
    counts = data.listings.curator_counts
    most_listed = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    with widgets.control_row():
        about = controls.text("About", selections.DESCRIPTION, placeholder="In your own words", width=220)
        topic = controls.topic(data.listings)
        near = _choose_town(study, data)
        within = _choose_radius(disabled=not near)
        hint = "A few example accounts"
        examples = controls.several_accounts(
            "Like", data.accounts, most_listed, selections.EXAMPLES, placeholder=hint, disabled=bool(about)
        )
        depth = controls.choice("Experts", DEPTHS, selections.SHORTLIST_DEPTH, USUAL_DEPTH, width=90)
    if about:
        described.show(study, data, about, topic, near, within, depth)
        return
    home = _home(near)
    like = list(data.accounts.ids[examples])
    request = study.request(MODEL.task.name, k=depth, topic=topic, newcomer=True, near=near, within=within, like=like)
    if not (topic or near or like):
        st.caption("Find experts for someone who is not in the data, by a description, topic, place or examples.")
    run = fits.run_for(study, request)

    found = study.table(run, MODEL.task.main_table)
    pictures.show(data, found, home, place(data, examples).assign(lists="Your example"), "The place")
    with st.container(horizontal=True):
        downloads.offer("These experts", found, "experts")
        if not run.is_kept and st.button("Save as a run", help="To list it under Runs, and to put it in a report."):
            study.keep_run(run.id)
            st.rerun()
    st.caption(literal(" ".join(run.record.notes)))
    fits.provenance(run)


def _choose_radius(disabled: bool) -> float:
    """In miles, which the URL holds too, so that a link means the same under either unit."""
    unit = units.preferred()
    radii = [round(distance / unit.per_mile, 2) for distance in _DISTANCES]
    with suppress(ValueError):
        linked = float(selections.WITHIN_MILES.get() or USUAL_MILES)
        radii = sorted({*radii, linked}) if 0 < linked < np.inf else radii
    usual = min(radii, key=lambda radius: abs(radius - USUAL_MILES))
    return controls.choice("Within", radii, selections.WITHIN_MILES, usual, unit.say, width=120, disabled=disabled)


def _choose_town(study: Study, data: Dataset) -> str | None:
    def towns() -> list[str]:
        return list(dict.fromkeys([*busiest_cities(data), *cities().label[:_LARGEST_TOWNS]]))

    has_locations = data.accounts.located.any()
    town = controls.optional_choice(
        "Near",
        study.remember("towns", towns),
        selections.NEAR,
        typing=True,
        placeholder="Anywhere",
        disabled=not has_locations,
        width=240,
        help="Choose a town, or type any town or a latitude and longitude.",
    )
    return town if has_locations else None


def _home(near: str | None) -> pd.DataFrame:
    """The chosen place, in the shape of a placed account."""
    name, latitude, longitude = find_place(near) if near else ("", np.nan, np.nan)
    row = {"label": name, "city": name, "latitude": latitude, "longitude": longitude, "own_location": bool(near)}
    return pd.DataFrame([row])
