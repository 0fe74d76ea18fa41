"""The list of runs, and one run's record, tables and actions."""

import shlex

import pandas as pd
import streamlit as st

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.runs import damaged, names, unfinished
from knownfor_dashboard.views.runs.reopening import page_of

_SHOWN_ROWS = 1000
_LIST_COLUMNS = {
    "created_at": st.column_config.DatetimeColumn("When, UTC", format="YYYY-MM-DD HH:mm", width=130),
    "kind": "What",
    "subject": "Model",
    "options": st.column_config.TextColumn("Question", width=400),
    "seed": tables.number("Seed", width=50),
    "seconds": tables.number("Seconds", 1, width=70),
    "state": "Data",
    "run": "Run",
}


def show(study: Study) -> None:
    listed = study.runs()
    saved = {run.id: run for run in study.saved_runs()}
    unreadable = listed.run[listed.task.isna()]
    listed = listed[listed.run.isin(saved)]  # Another tab may have just deleted one.
    unfinished.show(study)
    damaged.show_unreadable(study, unreadable)
    if listed.empty:
        if unreadable.empty:
            st.info("Nothing has been fitted yet. Every fit on the other pages, or from a command, is saved here.")
        return
    shown = _filter(listed, saved)
    requests = [saved[run_id].request for run_id in shown.run]
    named = shown.assign(
        kind=[names.kind(study, request) for request in requests],
        subject=[names.subject(study, request) for request in requests],
        state=shown.data.map({"current": "Current", "older": "Out of date", "damaged": "Damaged"}),
    )
    height = tables.height_for(len(named), most=320)
    tables.show(named, _LIST_COLUMNS, f"runs-{len(named)}", lambda row: selections.RUN.set(row.run), height=height)
    downloads.offer("This list", shown, "runs")

    wanted = selections.RUN.get() or shown.run.iloc[0]
    chosen = listed[listed.run == wanted]
    if chosen.empty:
        st.info(literal(f"Run {wanted} has been deleted. Click another one in the list."))
    else:
        _show_run(study, saved[wanted], chosen.iloc[0])


def _filter(listed: pd.DataFrame, saved: dict[str, Run]) -> pd.DataFrame:
    """Leaves out the single tests that comparisons are made of, unless they are asked for or there is nothing else."""
    is_test = listed.run.map(lambda run_id: saved[run_id].request.kind == "test")
    summary = f"{counted(len(listed), 'run')} saved, newest first. Click one to open it."
    if older := (listed.data == "older").sum():
        summary += f" The data has changed since {older:,} of them."
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.caption(summary, width="content")
        if is_test.all():
            return listed
        label = "Also show the single tests behind each comparison"
        with_tests = controls.toggle(label, selections.SHOW_TESTS, disabled=not is_test.any())
    return listed if with_tests else listed[~is_test]


def _show_run(study: Study, run: Run, row: pd.Series) -> None:
    is_current = row.data == "current"
    widgets.heading(names.title(study, run.request), f"Run {run.id}. {row.options}")
    if row.data == "damaged":
        st.error("Damaged: its tables are not as they were saved, so none is shown. Run it again, or delete it.")
    elif not is_current:
        st.warning("Out of date: the data has changed since this was fitted. Run it again to bring it up to date.")
    _actions(study, run, is_current)
    left, right = st.columns([2, 3])
    with left:
        _record(study, run, row)
    if row.data != "damaged":
        with right:
            _tables(study, run)


def _actions(study: Study, run: Run, is_current: bool) -> None:
    rerun = study.rerun_job(run.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Each action selects its run, so that the page stays on it when the list changes.
        if st.button("Run it again", icon=":material/replay:", key=f"rerun-{run.id}"):
            selections.RUN.set(run.id)
            rerun.start()
            st.rerun()
        with st.popover("Delete", icon=":material/delete:", key=f"deleting-{run.id}"):
            if st.button("Delete this run for good", type="primary", key=f"delete-{run.id}"):
                selections.RUN.set(run.id)
                study.delete_run(run.id)
                st.rerun()
        destination = page_of(run.request) if is_current else None
        if destination:
            widgets.link(destination, "Reopen on its page")
    status = rerun.status()
    if status and status.identical:
        st.success(literal(status.message))
    elif status and status.state in ("finished", "refused"):
        st.warning(literal(status.message))


def _record(study: Study, run: Run, row: pd.Series) -> None:
    st.code(f"knownfor rerun {run.id} -w {shlex.quote(str(study.folder))}", "sh", wrap_lines=True)
    facts = {
        "Settings": row.settings or "none",
        "Seed": str(run.request.seed),
        "Data fingerprint": row.fingerprint,
        "Versions": row.versions,
    }
    if run.notes:
        facts["Notes"] = " ".join(run.notes)
    for name, value in facts.items():
        st.caption(f"**{name}.** {literal(value)}")


def _tables(study: Study, run: Run) -> None:
    workspace = study.uncached()
    with widgets.control_row():
        name = controls.choice("Table", study.table_names(run), selections.RUN_TABLE, describe=_table_title)
        first, size = run.head(name, _SHOWN_ROWS)
        downloads.offer_unread(f"All {size:,} rows", lambda: workspace.result(run.id, name), first, size, name)
    tables.show(first, {column: column for column in first.columns}, height=tables.height_for(size, most=360))


def _table_title(name: str) -> str:
    return name.replace("_", " ").capitalize()
