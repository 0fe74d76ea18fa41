"""Choosing what goes into the report, and seeing it."""

import streamlit as st

from knownfor.core.wording import short
from knownfor.output.report.document import ATLAS, USUAL_TITLE
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads
from knownfor_dashboard.views.runs import names
from knownfor_dashboard.views.runs.sharing.common import atlas_choices, has_atlas, pseudonym_switch

_ID_ENDING = 4
"""So many characters of a run's id keep two like runs apart."""
_LONGEST_QUESTION = 70


def show(study: Study) -> None:
    atlas = {ATLAS: "Atlas"} if has_atlas(study) else {}
    labels = atlas | _run_labels(study)
    if not labels:
        st.info("There is nothing to report yet. Run an analysis on one of the other pages, and it appears here.")
        return

    usual = [*atlas, *(run.id for run in study.current_runs())]
    chosen = controls.several(
        "Results", list(labels), selections.REPORT_RESULTS, usual, format_func=labels.__getitem__, wrap=True
    )
    left, preview = st.columns([1, 2.6], gap="large")
    with left:
        title = controls.text("Title", selections.REPORT_TITLE, placeholder=USUAL_TITLE)
        with st.container(horizontal=True):
            topic, grid = atlas_choices(study) if ATLAS in chosen else (None, None)
        pseudonyms = pseudonym_switch(study)
        hint = "A side is an inference about a person, and is sometimes wrong. Name only those who speak in public."
        with_names = controls.toggle("Name each side's leading authors", selections.REPORT_NAMES, help=hint)
        button_slot = st.empty()
        st.caption("The report is one HTML file with figures, maps, tables and methods. It opens offline.")
    if not chosen:
        preview.info("Choose at least one result.")
        return

    workspace = study.uncached()

    def build(pseudonyms: bool) -> str:
        return workspace.report(
            None, chosen, topic=topic, grid=grid, title=title, pseudonyms=pseudonyms, names=with_names
        )

    with preview.container(border=True):
        key = ("report", chosen, topic, grid, title, pseudonyms, with_names)
        page = study.remember(key, lambda: build(pseudonyms), large=True)
        st.iframe(page, height=780, alt="The report")

    def download() -> str:
        switched_on_since = workspace.pseudonyms() and not pseudonyms  # By a command, or in another tab.
        return build(True) if switched_on_since else page

    button_slot.download_button(
        "Download the report",
        download,
        downloads.file_name("knownfor-report", ".html", pseudonyms),
        "text/html",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


def _run_labels(study: Study) -> dict[str, str]:
    requests = {run.id: run.request for run in study.saved_runs() if run.request.kind != "test"}
    labels = {}
    for row in study.runs().itertuples():
        if row.run not in requests:
            continue
        parts = [names.title(study, requests[row.run])]
        if row.options and requests[row.run].kind == "fit":
            parts.append(short(row.options, _LONGEST_QUESTION))
        if row.data == "older":
            parts.append("older data")
        labels[row.run] = f"{', '.join(parts)} ({row.run[-_ID_ENDING:]})"
    return labels
