"""The background fits that this browser tab has started."""

import streamlit as st

from knownfor.api.types import Job
from knownfor_dashboard.session import selections

_STARTED = "started-jobs"


def start(job: Job, purpose: str) -> None:
    stop_superseded(job, purpose)
    job.start()
    _started()[_slot(job, purpose)] = job


def stop_superseded(wanted: Job, purpose: str) -> None:
    """Stops the fit that the page started for selections which have changed since, so that workers do not pile up.

    The runs that it has finished are kept.
    """
    earlier = _started().get(_slot(wanted, purpose))
    if earlier is None or earlier == wanted:
        return
    del _started()[_slot(wanted, purpose)]
    status = earlier.status()
    if status and status.state == "running":
        earlier.cancel()
        earlier.forget()


def _slot(job: Job, purpose: str) -> str:
    return repr((job.workspace, selections.current_page(), purpose))


def _started() -> dict[str, Job]:
    started: dict[str, Job] = st.session_state.setdefault(_STARTED, {})
    return started
