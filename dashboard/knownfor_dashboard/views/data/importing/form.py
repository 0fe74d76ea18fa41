"""Choosing files, and importing them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st

from knownfor import Workspace
from knownfor.core.wording import counted
from knownfor.ingest.preview import Preview, asking
from knownfor.ingest.questions import Answer, UnansweredError
from knownfor.ingest.sources.walk import Source, Upload
from knownfor.ingest.staging.times import DateOrder, DateOrderError
from knownfor.workspace.storage import database
from knownfor_dashboard.session import study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.data.importing import guide, previews
from knownfor_dashboard.views.data.importing.access import on_this_machine
from knownfor_dashboard.views.data.importing.history import show_receipt

DATE_ORDERS: dict[str, DateOrder | None] = {"Work it out": None, "Day first": "day-first", "Month first": "month-first"}


def show() -> None:
    form, beside = st.columns([11, 9], gap="large")
    with beside:
        guide.show()
    with form:
        widgets.heading(
            "Import", f"Into your own workspace, at {study.own().folder}. Rows that it has already are not added again."
        )
        sources, identity = _choose()
        with st.container(horizontal=True):
            go = st.button("Import", type="primary")
            with st.popover("Options", icon=":material/tune:"):
                dates = DATE_ORDERS[st.radio("Dates such as 03/04/2020", list(DATE_ORDERS), horizontal=True)]
                encoding = (
                    st.text_input("Encoding", placeholder="Detected; or give one, such as cp1250").strip() or None
                )
                platform = st.text_input("Platform of a spreadsheet", placeholder="If not X: such as reddit").strip()
        outcome = st.container()

    if not sources:
        if go:
            outcome.warning("Choose files or give a path first.")
        elif receipt := st.session_state.get("receipt"):
            skipped = sum(file.skipped for file in receipt.files)
            (st.warning if skipped else st.success)(
                f"Loaded {counted(receipt.loaded, 'new row')}; skipped {skipped:,}."
            )
            show_receipt(receipt)
        return

    def preview(answers: dict[str, Answer]) -> list[Preview]:
        key = repr((identity, encoding, answers, database.stamp(study.own().folder)))
        return _previewed(key, partial(study.own().workspace.preview, *sources, encoding=encoding, answers=answers))

    # A preview stops early in a large folder, so an import may find more to ask.
    later = st.session_state.setdefault("questions", {}).get(identity, [])
    answers = previews.show([*map(asking, later), *preview({})], preview)
    if go:
        with outcome:
            _load(sources, identity, answers, dates, encoding, platform)
    elif files := st.session_state.pop("unanswered", 0):
        outcome.warning(f"Nothing was imported yet. Answer below for {counted(files, 'file')}, and import again.")


def _choose() -> tuple[list[Source], str]:
    """The sources, and text that changes when they do."""
    turn = st.session_state.get("uploads", 0)
    uploads = st.file_uploader(
        "Spreadsheets, JSON, Parquet or archives; plain, gzipped or zipped",
        accept_multiple_files=True,
        key=f"upload-{turn}",
    )
    path = ""
    if on_this_machine():
        path = st.text_input("Or the path of a file or folder, of any size", key=f"path-{turn}").strip().strip("\"'")
    else:
        st.caption("This server is open to the network, so it takes no paths. On it, `knownfor import` still does.")
    sources: list[Source] = [Upload(upload.name, upload.getvalue()) for upload in uploads]
    changed = None
    with suppress(OSError, ValueError):
        changed = Path(path).stat().st_mtime_ns if path else None
    return sources + [path] * bool(path), repr(([upload.file_id for upload in uploads], path, changed))


@st.cache_resource(max_entries=8, ttl=60, show_spinner="Looking at the files")
def _previewed(key: str, _compute: Callable[[], list[Preview]]) -> list[Preview]:
    return _compute()


def _load(
    sources: list[Source],
    identity: str,
    answers: dict[str, Answer],
    dates: DateOrder | None,
    encoding: str | None,
    platform: str,
) -> None:
    bar = st.empty()

    def progress(done: float, step: str) -> None:
        bar.progress(done, literal(step))

    workspace = Workspace(study.own().folder, progress)
    st.session_state.pop("receipt", None)
    with widgets.explaining_errors():
        try:
            receipt = workspace.import_data(
                *sources, dates=dates, encoding=encoding, answers=answers, platform=platform
            )
        except UnansweredError as error:
            asked = [*st.session_state["questions"].get(identity, []), *error.questions]
            st.session_state.update(questions={identity: asked}, unanswered=len(error.questions))
            st.rerun()
        except DateOrderError as error:
            st.warning(literal(f"{error.doubt} Choose the order under Options."))
        else:
            st.session_state.update(receipt=receipt, uploads=st.session_state.get("uploads", 0) + 1)
            study.show(study.own().name)
            st.rerun()
    bar.empty()
    st.caption("Nothing was imported, and your workspace is as it was.")
