"""Choosing a model's settings, and getting its run: from the saved ones, or from a worker with progress and cancel."""

from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from knownfor.model import Task
from knownfor.workspace.jobs import Job
from knownfor.workspace.runs import Request, Run, answering
from knownfor_dashboard import widgets
from knownfor_dashboard.study import Study
from knownfor_dashboard.wording import literal


def choose_model(task: Task, **arguments: Any) -> str:
    names = list(task.models)
    label = widgets.choice(
        "Model",
        [f"{name}: {task.models[name].summary}" for name in names],
        key="model",
        index=names.index(task.default_model),
        **arguments,
    )
    return str(label).partition(":")[0]


def choose_settings(task: Task, model: str) -> tuple[dict[str, Any], int]:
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
                values[name] = _input(f"{model}.{name}", name, field, getattr(preset, name))
        st.form_submit_button("Fit with these settings", type="primary")
    return values, int(seed)


def _input(key: str, name: str, field: FieldInfo, value: Any) -> Any:
    label, shared = name.replace("_", " "), dict[str, Any](key=key, bind="query-params", help=field.description)
    if field.annotation is bool:
        return st.toggle(label, value, **shared)
    if get_origin(field.annotation) is Literal:
        return st.selectbox(label, get_args(field.annotation), get_args(field.annotation).index(value), **shared)
    return st.number_input(label, value=value, format="%g" if isinstance(value, float) else None, **shared)


def run_for(study: Study, request: Request) -> Run | None:
    """The run that answers `request`. Until there is one, shows how its fit stands, starting it if nobody has."""
    job = Job.of(study.folder, request, study.fingerprint)
    status = job.status()  # First: a worker saves its run before it says that it has finished.
    if run := answering(study.folder, request, study.fingerprint):
        if status and status.state != "running":
            job.forget()
        return run

    if status is None or status.state == "finished":
        job.start(request)
    elif status.state == "refused":
        st.error(literal(status.message))
        return None
    elif status.state != "running":
        st.warning("This fit was cancelled." if status.state == "cancelled" else literal(status.message))
        st.button("Fit again", type="primary", on_click=job.start, args=(request,))
        return None
    _watch(job, request.model)
    return None


@st.fragment(run_every=0.5)
def _watch(job: Job, model: str) -> None:
    status = job.status()
    if status is None or status.state != "running":
        st.rerun()
    with st.container(border=True):
        st.progress(min(status.done, 1.0), literal(f"Fitting {model}: {status.message}"))
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Cancel"):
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
