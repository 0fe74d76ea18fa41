"""The side that an account takes in the disputes that were traced last."""

import pandas as pd
import streamlit as st

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.insights.account.summary import AccountSummary
from knownfor.text.seeds import shown
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch import reopening as biaswatch

_MOST_DISPUTES = 3
_TASK = biaswatch.MODEL.task


def show(study: Study, summary: AccountSummary) -> None:
    if not summary.facts["posts"]:
        widgets.heading("Stance", "Not enough evidence: it has no posts here.")
        return
    disputes = _disputes(study)
    if not disputes:
        widgets.heading("Stance", "No dispute has been traced yet.")
        widgets.link(biaswatch.PAGE, f"Trace one in {_TASK.title}")
        return
    widgets.heading("Stance", "This is inferred from its posts, and can be wrong.")
    evidence = selections.TAB.to(navigation.AUTHOR_TAB) | selections.AUTHOR.to(summary.id)
    for name, run in list(disputes.items())[:_MOST_DISPUTES]:
        rows = study.rows_of(summary.id, run, _TASK.main_table)
        st.markdown(f"**{literal(name)}**: {literal(_standing(rows, run))}")
        if len(rows):
            widgets.link(biaswatch.destination(run.request).adding(evidence), "The evidence")


def _disputes(study: Study) -> dict[str, Run]:
    """The default model's run for each pair of seeds, by the dispute's name, from the current one down."""
    disputes: dict[str, Run] = {}
    for run in study.preferred_runs():
        if (run.request.task, run.request.model) == (_TASK.name, _TASK.default_model):
            options = _TASK.options_of(run.request)
            disputes.setdefault(str(options.seed_names), run)
    return disputes


def _standing(rows: pd.DataFrame, run: Run) -> str:
    if rows.empty:
        return "no post on this topic"
    author = rows.iloc[0]
    basis = "by your label" if author.get("labelled") else f"from {counted(author.posts, 'post')}"
    if pd.isna(author.score):
        return f"{author.side}, {basis}"
    return f"{author.score:+.2f}, with {shown(run.request.options[author.side][0])}, {basis}"
