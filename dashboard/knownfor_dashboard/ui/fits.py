"""Getting the run for a request: from the saved ones, or from a worker with progress and cancel."""

from collections.abc import Mapping
from typing import TypeVar

import streamlit as st

from knownfor.api.types import Job
from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.core.task import AnyTask
from knownfor_dashboard.session import jobs
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui.escaping import literal

Name = TypeVar("Name")

_POLL_SECONDS = 0.5


def run_for(study: Study, request: Request) -> Run:
    """The run that answers `request`, which becomes its task's current run. The page ends here until there is one."""
    runs = runs_for(study, {request.model: request}, request.model, purpose=request.task)
    if not runs:
        st.stop()
    study.choose_run(runs[request.model])
    return runs[request.model]


def runs_for(
    study: Study,
    requests: Mapping[Name, Request],
    subject: str,
    ask_first: str | None = None,
    partly: bool = False,
    purpose: str | None = None,
) -> dict[Name, Run] | None:
    """The runs that answer `requests`. Until they exist, it shows how their fit stands and returns None.

    Args:
        subject: What is being fitted, in words.
        ask_first: The label of a button that starts the fit. Without one, the fit starts at once.
        partly: The runs that could be fitted are enough, and a warning says why the others are missing.
        purpose: A page runs one fit at a time for each purpose. By default it is the subject.
    """
    purpose = purpose or subject
    job = study.job(list(requests.values()))
    jobs.stop_superseded(job, purpose)
    status = job.status()  # Read first, as a worker saves its runs before it says that it has finished.
    state = status.state if status else None
    saved = {name: study.saved_run(request) for name, request in requests.items()}
    runs = {name: run for name, run in saved.items() if run}
    if len(runs) == len(requests):
        if state not in (None, "running"):
            job.forget()
        return runs

    if status is None or state == "finished":
        if ask_first is None or st.button(ask_first, type="primary"):
            jobs.start(job, purpose)
            watch(job, subject)
    elif state == "running":
        watch(job, subject)
    elif state == "refused" and partly and runs:
        left_out = dict.fromkeys(request.model for name, request in requests.items() if name not in runs)
        st.warning(literal(f"Left out: {', '.join(left_out)}. {status.message}"))
        return runs
    else:
        _explain_stop(status.state, status.message)
        if st.button("Try again", key=f"again-{job.folder.name}"):
            jobs.start(job, purpose)
            st.rerun()
    return None


def _explain_stop(state: str, message: str) -> None:
    if state == "cancelled":
        st.warning("This fit was cancelled.")
    elif state == "refused":
        st.info(literal(message), title="This cannot be fitted yet")
    else:
        st.error(literal(message))


@st.fragment(run_every=_POLL_SECONDS)
def watch(job: Job, subject: str) -> None:
    status = job.status()
    if status is None or status.state != "running":
        st.rerun()
    with st.container(border=True):
        st.progress(min(status.done, 1.0), literal(f"Fitting {subject}: {status.message}"))
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Cancel", key=f"cancel-{job.folder.name}"):
                job.cancel()
                st.rerun()
            st.caption("The fit goes on if you reload or leave this page, and is saved as a run.")


def describe(task: AnyTask, run: Run) -> None:
    """Says what the model does, and what a reader must know about this run."""
    model = run.request.model
    st.caption(literal(" ".join([f"{model}: {task.models[model].summary}.", *run.record.notes])))


def provenance(run: Run) -> None:
    if not run.is_kept:
        return
    request = run.request
    origin = f"Run {run.id}: {request.model}, seed {request.seed}, fitted in {run.record.seconds:.1f} s."
    st.caption(literal(f"{origin} To repeat it: knownfor rerun {run.id}"))
