"""Files for other programs: maps, networks, accounts and posts."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from knownfor.core.wording import counted
from knownfor.output.export.tables import XLSX_ROWS
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, widgets
from knownfor_dashboard.views.runs.sharing.common import atlas_choices, has_atlas, pseudonym_switch

_MAP_ENDINGS = (".geojson", ".csv", ".xlsx")
_NETWORK_ENDINGS = (".gexf", ".csv")
_TABLE_ENDINGS = (".csv", ".xlsx", ".parquet")


def show(study: Study) -> None:
    with widgets.control_row():
        topic, grid = atlas_choices(study)
        pseudonym_switch(study)
    left, middle, right = st.columns(3, gap="large")
    with left:
        _maps(study, topic, grid)
    with middle:
        _networks(study, topic, grid)
    with right:
        _tables(study)


def _maps(study: Study, topic: str | None, grid: float) -> None:
    widgets.heading("Maps", "GeoJSON files open in kepler.gl and QGIS.")
    lack = None if has_atlas(study, topic) else "This needs listings by located curators."
    about = "A square for each cell, with its counts, entropy and spread."
    _card(study, "cells", about, _MAP_ENDINGS, lack, topic=topic, grid=grid)
    about = "A point for each expert, with its curators, entropy and spread."
    _card(study, "experts", about, _MAP_ENDINGS, lack, topic=topic, grid=grid)


def _networks(study: Study, topic: str | None, grid: float) -> None:
    widgets.heading("Networks", "GEXF files open in Gephi. Accounts carry the scores of your current runs.")
    listings = study.dataset("listings").listings.on_topic(topic)
    about = f"Who lists whom, for {counted(len(listings.curators), 'curator')}."
    lack = None if len(listings) else "This needs listings."
    _card(study, "list-network", about, _NETWORK_ENDINGS, lack, topic=topic, grid=grid)
    reposts = study.info()["reposts"]
    about = f"Who reposts whom, in {counted(reposts, 'repost')} on any topic."
    _card(study, "repost-network", about, _NETWORK_ENDINGS, None if reposts else "This needs reposts.")


def _tables(study: Study) -> None:
    widgets.heading("Tables", "You can download each result's table on its own page.")
    counts = study.info()
    about = f"{counted(counts['accounts'], 'account')}, {counts['located_accounts']:,} of them located."
    _card(
        study, "accounts", about, _endings(counts["accounts"]), "Import some files first." if study.is_empty else None
    )
    about = f"{counted(counts['posts'], 'post')}, as the analyses see them."
    _card(study, "posts", about, _endings(counts["posts"]), None if counts["posts"] else "This needs posts.")
    stances = len(study.stances())
    about = f"{counted(stances, 'known stance')}, imported or labelled."
    _card(study, "stances", about, _TABLE_ENDINGS, None if stances else "No stance is imported or labelled yet.")


def _endings(rows: int) -> list[str]:
    return [ending for ending in _TABLE_ENDINGS if ending != ".xlsx" or rows <= XLSX_ROWS]


def _card(study: Study, what: str, about: str, endings: Sequence[str], lack: str | None, **options: Any) -> None:
    """`lack` says why the file cannot be made, if it cannot."""
    workspace = study.uncached()
    prepare = partial(workspace.prepare_export, what, **options)
    with st.container(border=True):
        st.markdown(f"**{what.replace('-', ' ').capitalize()}**")
        st.caption(lack or about)
        with st.container(horizontal=True):
            for ending in endings:
                downloads.button(workspace, prepare, what, ending, disabled=bool(lack), icon=":material/download:")
