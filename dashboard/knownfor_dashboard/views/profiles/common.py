"""What the Profiles page's tabs share: choosing an account and a model, and showing how a fit went."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.data.dataset import Dataset
from knownfor.insights.account.search import best_known
from knownfor.output.figures.known_for import calibration_check
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.selections import ModelSelections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, fits, model_form, palette, tables
from knownfor_dashboard.views.profiles.reopening import TAGS_MODEL

_CONTEXT_MODEL = "bcpf"
"""The model that learns what regions and followed accounts add to a tag."""
_TRACE_TITLES = {"bound": "Evidence lower bound", "log_likelihood": "Log likelihood"}


def choose_account(study: Study, data: Dataset) -> int:
    known = study.remember("known-accounts", lambda: best_known(data)[: controls.MOST_OPTIONS])
    return controls.account("Account", data.accounts, known, selections.ACCOUNT)


def choose_request(study: Study, selected: ModelSelections, model: str | None = None) -> Request:
    """Without a `model`, the analyst chooses that too."""
    model = model or model_form.choose_model(selected)
    settings, seed = model_form.choose_settings(selected, model)
    return study.request(selected.task.name, model, settings, seed)


def choose_context_request(study: Study) -> Request:
    return choose_request(study, TAGS_MODEL, _CONTEXT_MODEL)


def context_table(study: Study, request: Request, name: str, lack: str) -> tuple[Run, pd.DataFrame]:
    """The run and one of its tables. `lack` says what is needed if the data gave no such table."""
    run = fits.run_for(study, request)
    if name not in run.tables or study.table(run, name).empty:
        raise MissingDataError(lack)
    return run, study.table(run, name)


def calibration(study: Study, run: Run) -> None:
    if "calibration" in run.tables:
        check = calibration_check(study.table(run, "calibration"))
        with st.expander(check.title):
            st.caption(check.explanation)
            tables.show(check.table, check.columns)


def footer(study: Study, run: Run) -> None:
    fits.describe(study.tasks()[run.request.task], run)
    if "trace" in run.tables:
        with st.expander("How the fit went"):
            _trace(study.table(run, "trace"))
    fits.provenance(run)


def _trace(trace: pd.DataFrame) -> None:
    column = trace.columns[1]
    line = go.Scatter(x=trace.iteration, y=trace[column], mode="lines+markers", line_color=palette.category(0))
    figure = go.Figure(line).update_xaxes(title="Iteration").update_yaxes(title=_TRACE_TITLES[column])
    charts.show(figure, "trace", f"{_TRACE_TITLES[column]} by iteration", 260)
    st.caption(
        "The curve shows how well the model fits the data as it learns. "
        "If it is still rising in its second half, raise the iterations under Settings."
    )
