"""Offering a result as a file, under pseudonyms if the workspace uses them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from knownfor.api import Workspace
from knownfor.core.run import Run
from knownfor.core.stand_in import marked
from knownfor.output.export.content import Export
from knownfor.output.export.tables import XLSX_ROWS, has_long_ids
from knownfor_dashboard.session import workspaces

FORMAT_NAMES = {".csv": "CSV", ".xlsx": "Excel", ".parquet": "Parquet", ".geojson": "GeoJSON", ".gexf": "GEXF"}
_ROWS_INSPECTED = 1000


def offer(label: str, table: pd.DataFrame, name: str) -> None:
    """A button that offers the table in each format. A file is only built when it is clicked."""
    is_from_run = "run" in table.attrs  # Such a frame says for itself what its run rested on.
    table = marked(table, workspaces.current().has_read_stand_in and not is_from_run)
    offer_unread(label, lambda: table, table.head(_ROWS_INSPECTED), len(table), name)


def offer_saved(label: str, run: Run, table: str, like: pd.DataFrame, name: str, depth: int | None = None) -> None:
    """As `offer`, for a run's table of ranks, which may be too long to read before the click."""
    size = workspaces.current().count_ranks(run, table, depth)
    offer_unread(label, lambda: marked(run.table(table, depth=depth), run.record.stand_in), like, size, name)


def offer_unread(label: str, read: Callable[[], pd.DataFrame], like: pd.DataFrame, size: int, name: str) -> None:
    """As `offer`, for a table of `size` rows that is read at the click. `like` holds a few of its rows."""
    workspace = workspaces.current().uncached()

    def prepare(pseudonyms: bool | None) -> Export:
        return workspace.prepare_export(read(), pseudonyms=pseudonyms)

    endings = [".csv", ".xlsx", ".parquet"]
    if {"latitude", "longitude"} <= set(like):
        endings.append(".geojson")
    with st.popover(label, icon=":material/download:"):
        for ending in endings:
            too_long = ending == ".xlsx" and size > XLSX_ROWS
            button(workspace, prepare, name, ending, disabled=too_long, width="stretch")
        if workspace.pseudonyms():
            st.caption("The file has pseudonyms, and no text or exact places.", width=200)
        elif has_long_ids(like):
            st.caption("Excel rounds long ids in a CSV file. The Excel file keeps them.", width=200)


def button(workspace: Workspace, prepare: Callable[..., Export], name: str, ending: str, **more: Any) -> None:
    """`prepare` takes `pseudonyms`. They are used if the switch is on now, or at the click."""
    promised = workspace.pseudonyms()
    st.download_button(
        FORMAT_NAMES[ending],
        lambda: prepare(pseudonyms=promised or None).content(ending),
        file_name=file_name(name, ending, promised),
        key=f"download-{name}{ending}",
        on_click="ignore",
        **more,
    )


def file_name(name: str, ending: str, pseudonyms: bool) -> str:
    return f"{name}-pseudonyms{ending}" if pseudonyms else f"{name}{ending}"
