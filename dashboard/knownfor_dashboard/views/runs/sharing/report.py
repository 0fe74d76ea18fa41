"""Choosing what goes into the report, and seeing it."""

from functools import partial

import streamlit as st

from knownfor.core.request import COMPARE
from knownfor.core.run import Run
from knownfor.output.report.document import ATLAS, USUAL_TITLE, usual_runs
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.views.runs.sharing.common import atlas_choices, has_atlas, pseudonym_switch


def show(study: Study) -> None:
    runs = [run for run in study.workspace.saved_runs() if not run.request.task.startswith("test-")]
    names = {ATLAS: "Atlas"} if has_atlas(study) else {}
    usual = [*names, *(run.id for run in usual_runs(study.workspace))]
    names |= {run.id: _name(run, study.fingerprint) for run in runs}
    if not names:
        st.info("There is nothing to report yet. Run an analysis on one of the other pages, and it appears here.")
        return

    chosen = st.multiselect("Results", list(names), usual, names.__getitem__, key=study.url_name("results"), wrap=True)
    controls, preview = st.columns([1, 2.6], gap="large")
    with controls:
        title = st.text_input("Title", placeholder=USUAL_TITLE, key="title", bind="query-params")
        with st.container(horizontal=True):
            topic, grid = atlas_choices(study) if ATLAS in chosen else (None, 1.0)
        disguised, download = pseudonym_switch(study), st.empty()
        st.caption("One HTML file with figures, maps, tables and methods. It opens offline, and prints to PDF.")
    if not chosen:
        preview.info("Choose at least one result.")
        return
    build = partial(study.workspace.report, None, chosen, topic=topic, grid=grid, title=title)
    with preview.container(border=True):
        key = ("report", chosen, topic, grid, title, disguised)
        page = study.remember(key, lambda: build(pseudonyms=disguised), large=True)
        st.iframe(page, height=780, alt="The report")
    download.download_button(
        "Download the report",
        # The switch may have been turned on since, by a command or in another tab.
        lambda: build() if study.workspace.pseudonyms() and not disguised else page,
        f"knownfor-report{'-pseudonyms' * disguised}.html",
        "text/html",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


def _name(run: Run, fingerprint: str) -> str:
    request, older = run.request, run.record.fingerprint != fingerprint
    what = (
        f"Comparison: {request.model}"
        if request.task == COMPARE
        else f"{request.task.capitalize().replace('Biaswatch', 'BiasWatch')}: {request.model}"
    )
    asked = [request.options.get(name) for name in ("topic", "near", "pro", "anti")]
    words = [value if isinstance(value, str) else f"#{value[0]}" for value in asked if value]
    # The id's ending keeps two like runs apart.
    return ", ".join([what, *words, *["older data"] * older]) + f" ({run.id[-4:]})"
