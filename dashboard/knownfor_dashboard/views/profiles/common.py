"""What the Profiles views share: choosing an account and a model, and showing how a fit went."""

import plotly.graph_objects as go
import streamlit as st

from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.data.dataset import Dataset
from knownfor.insights.account.search import best_known
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, fits, model_form, palette

_TRACES = {"bound": "Evidence lower bound", "log_likelihood": "Log likelihood"}


def choose_account(study: Study, data: Dataset) -> int:
    known = study.remember("known-accounts", lambda: best_known(data)[: controls.MOST_OPTIONS])
    return controls.account("Account", data.accounts, known, selections.ACCOUNT)


def choose_request(study: Study, selected: selections.ModelSelections, model: str | None = None) -> Request:
    """Without a `model`, the analyst chooses that too."""
    model = model or model_form.choose_model(selected)
    settings, seed = model_form.choose_settings(selected, model)
    return study.request(selected.task.name, model, settings, seed)


def footer(study: Study, run: Run) -> None:
    if "trace" in run.tables:
        with st.expander("How the fit went"):
            trace = study.table(run, "trace")
            column = trace.columns[1]
            line = go.Scatter(x=trace.iteration, y=trace[column], mode="lines+markers", line_color=palette.category(0))
            figure = go.Figure(line).update_xaxes(title="Iteration").update_yaxes(title=_TRACES[column])
            charts.show(figure, "trace", f"{_TRACES[column]} by iteration", 260)
            st.caption("A curve that is still rising in its second half asks for more iterations.")
    fits.provenance(run)
