"""What the Profiles views share: choosing an account and a model, and showing how a fit went."""

import plotly.graph_objects as go
import streamlit as st

from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.core.task import AnyTask
from knownfor.data.dataset import Dataset
from knownfor.insights.account.search import best_known
from knownfor_dashboard.session import fits
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, palette, widgets

_TRACES = {"bound": "Evidence lower bound", "log_likelihood": "Log likelihood"}


def choose_account(study: Study, data: Dataset) -> int:
    known = study.remember("known-accounts", lambda: best_known(data)[: widgets.MOST_OPTIONS])
    labels, key = data.accounts.unique_labels(known), study.url_name("account")
    labels = widgets.including_wanted(data, labels, key)
    hint = "Choose one, or type any account's handle or id."
    return data.accounts.find(widgets.choice("Account", labels, key, accept_new_options=True, help=hint) or labels[0])


def choose_fit(task: AnyTask) -> Request:
    model = fits.choose_model(task, f"{task.name}.model", width=170)
    return task.request(model, *fits.choose_settings(task, model, f"{task.name}."))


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
