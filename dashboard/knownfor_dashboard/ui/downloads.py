"""Offering a result as a file, under pseudonyms if the workspace uses them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from knownfor import Workspace
from knownfor.core.run import Run
from knownfor.core.stand_in import marked
from knownfor.output.export.content import Export
from knownfor.output.export.tables import XLSX_ROWS, has_long_ids
from knownfor_dashboard.session import study

FORMAT_NAMES = {".csv": "CSV", ".xlsx": "Excel", ".parquet": "Parquet", ".geojson": "GeoJSON", ".gexf": "GEXF"}


def offer(label: str, table: pd.DataFrame, name: str) -> None:
    """A button that offers the table in each format. A file is only built when it is clicked."""
    # A frame that the API took from a saved run says for itself what that run rested on.
    table = marked(table, study.shows_stand_in() and "run" not in table.attrs)
    offer_unread(label, lambda: table, table.head(1000), len(table), name)


def offer_saved(label: str, run: Run, table: str, like: pd.DataFrame, name: str, depth: int | None = None) -> None:
    """`offer` for a run's ranks, which may be too many to read before the click."""
    stand_in, size = study.shows_stand_in(), study.current().size(run, table, depth)
    offer_unread(label, lambda: marked(run.table(table, depth=depth), stand_in), like, size, name)


def offer_unread(label: str, table: Callable[[], pd.DataFrame], like: pd.DataFrame, size: int, name: str) -> None:
    """For a table of `size` rows that is read at the click. `like` holds a few of them."""
    workspace = study.current().workspace

    def prepared(pseudonyms: bool | None) -> Export:
        return workspace.prepare_export(table(), pseudonyms=pseudonyms)

    endings = [".csv", ".xlsx", ".parquet", *[".geojson"] * ({"latitude", "longitude"} <= set(like))]
    with st.popover(label, icon=":material/download:"):
        for ending in endings:
            too_long = ending == ".xlsx" and size > XLSX_ROWS
            button(workspace, prepared, name, ending, disabled=too_long, width="stretch")
        if workspace.pseudonyms():
            st.caption("With pseudonyms, and without text or exact places.", width=200)
        elif has_long_ids(like):
            st.caption("Excel rounds long ids in a CSV file. The Excel file keeps them.", width=200)


def button(workspace: Workspace, prepared: Callable[..., Export], name: str, ending: str, **arguments: Any) -> None:
    """`prepared` takes `pseudonyms`. They are used if the switch is on now, or at the click."""
    promised = workspace.pseudonyms()
    st.download_button(
        FORMAT_NAMES[ending],
        lambda: prepared(pseudonyms=promised or None).content(ending),
        file_name=f"{name}{'-pseudonyms' * promised}{ending}",
        key=f"download-{name}{ending}",
        on_click="ignore",
        **arguments,
    )
