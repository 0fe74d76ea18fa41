"""The accounts for which a tag is likely, and where they are."""

import pandas as pd
import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.output.figures.figure import Figure
from knownfor.output.figures.known_for import TAG_COLUMNS
from knownfor.output.maps.tags import holder_map
from knownfor.tasks.known_for import search
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, fits, maps, palette, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.profiles import common
from knownfor_dashboard.views.profiles.reopening import TAGS_MODEL

_MOST_PLACES = 4000
_HEIGHT = 440
_COLUMNS = {name: TAG_COLUMNS[name] for name in ("label", "probability", "rank", "city", "evidence")}
_UNLISTED = "On no list yet"
_UNTAGGED = "Without this tag"


def show(study: Study, data: Dataset) -> None:
    with widgets.control_row():
        filter_slot = widgets.control_row()
        request = common.choose_request(study, TAGS_MODEL)
    run = fits.run_for(study, request)
    profiles = study.table(run, TAGS_MODEL.task.main_table)
    tags = study.remember((run.id, "tags"), lambda: search.tags_by_use(profiles))
    if not tags:
        raise MissingDataError("This model finds no likely tag for anyone. Choose another model, or import more lists.")
    with filter_slot:
        tag = controls.choice("Tag", tags[: controls.MOST_OPTIONS], selections.TAG, width=280)
        among = controls.switch("Among", [_UNLISTED, _UNTAGGED, "Everyone"], selections.AMONG)

    left, right = st.columns(2)
    with left:
        _list(data, search.holders(profiles, tag), tag, among)
    with right:
        min_curators = study.table(run, "summary").min_curators[0]
        _map(search.tag_accounts(data, profiles, tag, min_curators), tag)
    common.calibration(study, run)
    common.footer(study, run)


def _list(data: Dataset, found: pd.DataFrame, tag: str, among: str) -> None:
    if among == _UNLISTED:
        found = found[found.curators == 0]
    elif among == _UNTAGGED:
        found = found[~found.given]
    found = found.reset_index(drop=True)
    found["city"] = data.accounts.cities(data.accounts.positions(found.account_id))
    explanation = "The tag is among the first ten of each, and has at least even odds. Click one to see why."
    widgets.heading(f"Likely {tag}: {counted(len(found), 'account')}", explanation)
    if found.empty:
        st.info(literal(f"The evidence does not make {tag} likely for any of these accounts."))
        return
    # The table cuts a percentage short where the profile rounds it.
    shown = tables.with_labels(data, found).assign(probability=found.probability.astype(float).round(2) + 1e-9)
    tables.show(shown, _COLUMNS, f"found-{tag}-{among}", _open_profile, height=_HEIGHT)
    downloads.offer("These accounts", found, "likely-accounts")


def _open_profile(row: pd.Series) -> None:
    selections.select(selections.ACCOUNT.to(row.account_id) | selections.TAB.to(navigation.TAGS_TAB))


def _map(accounts: pd.DataFrame, tag: str) -> None:
    places = search.by_place(accounts).head(_MOST_PLACES)
    explanation = (
        f"{accounts.latitude.count():,} of the {counted(len(accounts), 'account')} that have the tag, or are likely "
        "to, are located. A larger circle has more of them."
    )
    widgets.heading(f"Where {tag} is", explanation)
    if places.empty:
        st.info(literal(f"None of the accounts with the tag {tag} has a location."))
        return
    maps.show(holder_map(Figure(f"Where {tag} is", explanation), places, palette.current(), (620, _HEIGHT - 50)), "tag")
