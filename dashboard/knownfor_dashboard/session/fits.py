"""Choosing a model's settings, and getting its run: from the saved ones, or from a worker with progress and cancel."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.core.task import AnyTask
from knownfor.running.jobs import Job
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal

Name = TypeVar("Name")


def choose_model(task: AnyTask, key: str = "model", **arguments: Any) -> str:
    names = list(task.models)
    meanings = "\n".join(f"- **{name}**: {preset.summary}" for name, preset in task.models.items())
    return widgets.choice("Model", names, key=key, index=names.index(task.default_model), help=meanings, **arguments)


def choose_settings(task: AnyTask, model: str, prefix: str = "") -> tuple[dict[str, Any], int]:
    """A folded form made from the model's settings class; returns its values and the seed."""
    preset = task.models[model].model
    with st.popover("Settings", icon=":material/tune:"), st.form(f"settings-{model}", border=False, width=560):
        columns = st.columns(3, vertical_alignment="top")
        fields = sorted(type(preset).model_fields.items(), key=lambda item: item[1].annotation is bool)
        seed = columns[0].number_input(
            "seed", 0, 2**31, 0, key="seed", bind="query-params", help="The same seed gives the same result."
        )
        values = {}
        for at, (name, field) in enumerate(fields, start=1):
            with columns[at % 3]:
                values[name] = _input(f"{prefix}{model}.{name}", name, field, getattr(preset, name))
        st.form_submit_button("Fit with these settings", type="primary")
    return values, int(seed)


def _input(key: str, name: str, field: FieldInfo, value: Any) -> Any:
    label, shared = name.replace("_", " "), dict[str, Any](key=key, bind="query-params", help=field.description)
    if field.annotation is bool:
        return st.toggle(label, value, **shared)
    if get_origin(field.annotation) is Literal:
        return st.selectbox(label, get_args(field.annotation), get_args(field.annotation).index(value), **shared)
    return st.number_input(label, value=value, format="%g" if isinstance(value, float) else None, **shared)


def run_for(study: Study, request: Request) -> Run:
    """The run that answers `request`. The page ends here until there is one."""
    runs = runs_for(study, {request.model: request}, request.model)
    if not runs:
        st.stop()
    study.workspace.choose_run(runs[request.model])
    return runs[request.model]


def runs_for(
    study: Study, requests: Mapping[Name, Request], subject: str, ask_first: str = "", partly: bool = False
) -> dict[Name, Run] | None:
    """The runs that answer `requests`. Until they exist, shows how their fit stands.

    A fit that nobody has started starts now or, if `ask_first` gives a button's label, when that is clicked.
    With `partly`, the runs that could be fitted are enough, and a warning says why the others are missing.
    """
    wanted = list(requests.values())
    job = study.workspace.job(wanted)
    status = job.status()  # First: a worker saves its runs before it says that it has finished.
    runs = {name: run for name, request in requests.items() if (run := study.workspace.saved_run(request))}
    if len(runs) == len(requests):
        if status and status.state != "running":
            job.forget()
        return runs

    if partly and runs and status and status.state == "refused":
        left_out = dict.fromkeys(request.model for name, request in requests.items() if name not in runs)
        st.warning(literal(f"Left out: {', '.join(left_out)}. {status.message}"))
        return runs
    if status is None or status.state == "finished":
        if ask_first and not st.button(ask_first, type="primary"):
            return None
        job.start()
    elif status.state != "running":
        if status.state == "cancelled":
            st.warning("This fit was cancelled.")
        elif status.state == "refused":
            st.info(literal(status.message), title="This cannot be fitted yet")
        else:
            st.error(literal(status.message))
        if st.button("Try again", key=f"again-{job.folder.name}"):
            job.start()
            st.rerun()
        return None
    watch(job, subject)
    return None


@st.fragment(run_every=0.5)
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


def provenance(run: Run) -> None:
    record = run.record
    st.caption(
        literal(
            f"Run {run.id}: {record.request.model}, seed {record.request.seed}, fitted in {record.seconds:.1f} s. "
            f"To repeat it: knownfor rerun {run.id}"
        )
    )
