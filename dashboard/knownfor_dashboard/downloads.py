"""Offering a table as a file."""

from functools import partial

import pandas as pd
import streamlit as st

from knownfor.export.tables import WRITERS, XLSX_ROWS
from knownfor.stand_in import marked
from knownfor_dashboard import study

_FORMAT_NAMES = {".csv": "CSV", ".xlsx": "Excel", ".parquet": "Parquet"}


def offer(label: str, table: pd.DataFrame, name: str) -> None:
    """A button that offers the table in each format. A file is only built when it is clicked."""
    # A frame that the API took from a saved run says for itself what that run rested on.
    table = marked(table, study.shows_stand_in() and "run" not in table.attrs)
    with st.popover(label, icon=":material/download:"):
        for ending, format_name in _FORMAT_NAMES.items():
            st.download_button(
                format_name,
                partial(WRITERS[ending], table),
                file_name=name + ending,
                key=f"download-{name}{ending}",
                on_click="ignore",
                disabled=ending == ".xlsx" and len(table) > XLSX_ROWS,
                width="stretch",
            )
