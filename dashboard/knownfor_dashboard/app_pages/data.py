"""Data: import files, and read the receipt."""

import pandas as pd
import streamlit as st

from knownfor import Workspace
from knownfor.ingest.receipt import Receipt
from knownfor.ingest.sources import Source, Upload
from knownfor.ingest.tables import TABLES
from knownfor.ingest.times import DateOrder
from knownfor.synthetic.sample import sample_files
from knownfor.wording import counted
from knownfor_dashboard import study, widgets
from knownfor_dashboard.wording import literal

DATE_ORDERS: dict[str, DateOrder | None] = {"Work it out": None, "Day first": "day-first", "Month first": "month-first"}


def show_receipt(receipt: Receipt) -> None:
    counts = {name: widgets.number(name.capitalize()) for name in ("read", "loaded", "duplicate", "skipped")}
    widgets.table(pd.DataFrame(receipt.rows()), {"file": "File", "table": "Table"} | counts, height="content")
    for remark in receipt.remarks():
        st.caption(literal(remark))


def load(sources: list[Source], dates: DateOrder | None, encoding: str) -> None:
    bar = st.empty()

    def progress(done: float, step: str) -> None:
        bar.progress(done, literal(step))

    workspace = Workspace(study.own().folder, progress)
    st.session_state.pop("receipt", None)
    with widgets.explaining_errors():
        st.session_state["receipt"] = workspace.import_data(*sources, dates=dates, encoding=encoding.strip() or None)
        st.session_state["show_own_data"] = True
        st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
        st.rerun()
    bar.empty()
    st.caption("Nothing was imported, and your workspace is as it was.")


current = study.current()
counts = current.counts
st.markdown("Bring lists, accounts, follows and posts. Everything stays on this machine.")
widgets.figures(
    ("Accounts", f"{counts['accounts']:,}", f"{counts['located_accounts']:,} of them located"),
    ("Listings", f"{counts['listings']:,}", f"on {counted(counts['lists'], 'list')}"),
    ("Follows", f"{counts['follows']:,}", "from one account to another"),
    (
        "Posts",
        f"{counts['posts']:,}",
        f"by {counted(counts['authors'], 'author')}, with {counted(counts['reposts'], 'repost')}",
    ),
)

form, guide = st.columns([11, 9], gap="large")
with form:
    widgets.heading(
        "Import", f"Into your own workspace, at {study.own().folder}. Rows that it has already are not added again."
    )
    uploads = st.file_uploader(
        "CSV, TSV, Parquet, xlsx or JSON Lines; plain, gzipped or zipped",
        accept_multiple_files=True,
        key=f"upload-{st.session_state.get('uploads', 0)}",
    )
    # On a server that was opened to the network, a path would let visitors read its files.
    on_this_machine = st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")
    path = st.text_input("Or the path of a file or folder", disabled=not on_this_machine).strip().strip("\"'")
    with st.container(horizontal=True):
        go = st.button("Import", type="primary")
        with st.popover("Options", icon=":material/tune:"):
            order = st.radio("Dates such as 03/04/2020", list(DATE_ORDERS), horizontal=True)
            encoding = st.text_input("Encoding", placeholder="Detected; or give one, such as cp1250")
    sources: list[Source] = [Upload(upload.name, upload.getvalue()) for upload in uploads]
    sources += [path] if path and on_this_machine else []
    if go and sources:
        load(sources, DATE_ORDERS[order], encoding)
    elif go:
        st.warning("Choose files or give a path first.")
    if receipt := st.session_state.get("receipt"):
        skipped = sum(file.skipped for file in receipt.files)
        (st.warning if skipped else st.success)(f"Loaded {counted(receipt.loaded, 'new row')}; skipped {skipped:,}.")
        show_receipt(receipt)

with guide:
    widgets.heading("What the files need", "A file is recognised by its columns. Those in bold must be there.")
    for table in TABLES:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            columns = ", ".join(
                f"**{literal(name)}**" if name in table.required else literal(name) for name in table.columns
            )
            st.markdown(table.name.capitalize(), width=75)
            st.caption(columns, width="stretch")
            example = sample_files() / f"{table.name}.csv"
            st.download_button(
                "Example",
                example.read_bytes,
                example.name,
                key=table.name,
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )

history = current.remember("imports", current.workspace.imports)
widgets.heading("Imports so far")
for at, past in enumerate(history[:50]):
    files = counted(len(past.receipt.files), "file")
    with st.expander(
        f"{past.imported_at:%d %B %Y, %H:%M} UTC: {counted(past.receipt.loaded, 'row')} from {files}", expanded=at == 0
    ):
        show_receipt(past.receipt)
