"""The list of runs, and one run's record, tables and actions."""

import shlex

import pandas as pd
import streamlit as st

from knownfor.core.request import COMPARE
from knownfor.core.run import Run
from knownfor.running.registry import main_table
from knownfor_dashboard.session import navigation
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.runs import unfinished
from knownfor_dashboard.views.runs.reopening import page_of

_SHOWN_ROWS = 1000
_KINDS = {
    "recommend": "Recommend",
    "biaswatch": "BiasWatch",
    "known-for": "Known for",
    "geo-topic": "Geo-topic",
    COMPARE: "Comparison",
}


def show(study: Study) -> None:
    runs = study.workspace.runs()
    unfinished.show(study)
    if runs.empty:
        st.info("Nothing has been fitted yet. Every fit on the other pages, or from a command, is saved here.")
        return
    runs["kind"] = runs.task.map(_KINDS).fillna("Test for a comparison")
    runs["state"] = runs.data.map({"current": "Current", "older": "Out of date"})
    older, tests = (runs.data == "older").sum(), ~runs.task.isin(list(_KINDS))
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        stale = f" {older:,} of them were fitted before the last import or correction." if older else ""
        st.caption(f"{len(runs):,} saved, newest first. Click one to open it.{stale}", width="content")
        if not tests.all() and not st.toggle(
            "Also each comparison's single tests", key="tests", bind="query-params", disabled=not tests.any()
        ):
            runs = runs[~tests]
    columns = {
        "created_at": st.column_config.DatetimeColumn("When, UTC", format="YYYY-MM-DD HH:mm", width=130),
        "kind": "What",
        "model": "Model",
        "options": st.column_config.TextColumn("Question", width=400),
        "seed": widgets.number("Seed", width=50),
        "seconds": widgets.number("Seconds", 1, width=70),
        "state": "Data",
        "run": "Run",
    }
    key = study.url_name("run")
    widgets.table(
        runs,
        columns,
        f"runs-{len(runs)}",
        lambda row: widgets.remember_in_url(key, row.run),
        height=min(38 + 35 * len(runs), 320),
    )
    downloads.offer("This list", runs.drop(columns=["kind", "state"]), "runs")
    chosen = pd.concat([runs[runs.run == st.query_params.get(key, "")], runs]).iloc[0]
    _one(study, study.workspace.run(chosen.run), chosen)


def _one(study: Study, run: Run, row: pd.Series) -> None:
    request, current = run.request, row.data == "current"
    widgets.heading(f"{row.kind}: {request.model}", f"Run {run.id}. {row.options}")
    if not current:
        st.warning("Out of date: the data has changed since this was fitted. Run it again to bring it up to date.")
    rerun = study.workspace.rerun_job(run.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Not as callbacks, whose errors no page can explain.
        if st.button("Run it again", icon=":material/replay:", key=f"rerun-{run.id}"):
            rerun.start()
            st.rerun()
        with st.popover("Delete", icon=":material/delete:"):
            if st.button("Delete this run for good", type="primary", key=f"delete-{run.id}"):
                study.workspace.delete_run(run.id)
                st.rerun()
        if current and (page := page_of(study, request)):
            navigation.link(page[0], "Reopen on its page", page[1])
    if (status := rerun.status()) and status.state in ("finished", "refused"):
        (st.success if status.identical else st.warning)(literal(status.message))

    left, right = st.columns([2, 3])
    with left:
        st.code(f"knownfor rerun {run.id} -w {shlex.quote(str(study.folder))}", "sh", wrap_lines=True)
        facts = {
            "Settings": row.settings or "none",
            "Seed": request.seed,
            "Data fingerprint": row.fingerprint,
            "Versions": row.versions,
        }
        for name, value in (facts | ({"Notes": " ".join(run.notes)} if run.notes else {})).items():
            st.caption(f"**{name}.** {literal(str(value))}")
    with right:
        names = list(dict.fromkeys([main_table(run.request), *run.tables]))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox(
                "Table", names, key=f"table-{run.id}", format_func=lambda own: own.replace("_", " ").capitalize()
            )
            first, size = run.head(name, _SHOWN_ROWS)
            downloads.offer_unread(
                f"All {size:,} rows", lambda: study.workspace.result(run.id, name), first, size, name
            )
        widgets.table(first, {column: column for column in first.columns}, height=min(38 + 35 * size, 360))
