"""Files for other programs: maps, networks and the accounts."""

from functools import partial
from typing import Any

import streamlit as st

from knownfor.core.wording import counted
from knownfor.output.export.tables import XLSX_ROWS
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, widgets
from knownfor_dashboard.views.runs.sharing.common import atlas_choices, has_atlas, pseudonym_switch

_MAP, _NETWORK, _TABLE = (".geojson", ".csv", ".xlsx"), (".gexf", ".csv"), (".csv", ".xlsx", ".parquet")


def show(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic, grid = atlas_choices(study)
        pseudonym_switch(study)
    data, counts, chosen = study.dataset("listings"), study.counts, {"topic": topic, "grid": grid}
    listings = data.listings.on_topic(topic)
    unmapped = "" if has_atlas(study, topic) else "This needs listings by located curators."
    maps, networks, tables = st.columns(3, gap="large")
    with maps:
        widgets.heading("Maps", "GeoJSON, for kepler.gl and QGIS.")
        _card(
            study,
            "cells",
            "A square for each cell, with its counts, entropy and spread.",
            _MAP,
            unmapped,
            **chosen,
        )
        _card(
            study,
            "experts",
            "A point for each expert, with its curators, entropy and spread.",
            _MAP,
            unmapped,
            **chosen,
        )
    with networks:
        widgets.heading("Networks", "GEXF, for Gephi. Nodes carry the scores of the newest current runs.")
        about = f"From each of {counted(len(listings.curators), 'curator')} to their members."
        _card(study, "list-network", about, _NETWORK, "" if len(listings) else "This needs listings.", **chosen)
        about = f"Who reposts whom, in {counted(counts['reposts'], 'repost')} on any topic."
        _card(study, "repost-network", about, _NETWORK, "" if counts["reposts"] else "This needs reposts.")
    with tables:
        widgets.heading("Tables", "Each result's table downloads on its own page.")
        endings = tuple(ending for ending in _TABLE if ending != ".xlsx" or counts["accounts"] <= XLSX_ROWS)
        about = f"{counted(counts['accounts'], 'account')}, {counts['located_accounts']:,} of them located."
        _card(study, "accounts", about, endings, "" if counts["accounts"] else "Import some files first.")
        about = f"{counted(len(study.stances), 'known stance')}, imported or labelled."
        _card(study, "stances", about, _TABLE, "" if len(study.stances) else "None is imported or labelled yet.")


def _card(study: Study, what: str, about: str, endings: tuple[str, ...], lack: str, **options: Any) -> None:
    with st.container(border=True):
        st.markdown(f"**{what.replace('-', ' ').capitalize()}**")
        st.caption(lack or about)
        with st.container(horizontal=True):
            for ending in endings:
                prepared = partial(study.workspace.prepare_export, what, **options)
                downloads.button(
                    study.workspace, prepared, what, ending, disabled=bool(lack), icon=":material/download:"
                )
