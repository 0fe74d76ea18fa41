"""One account's tags: those that curators give it, and those that the model predicts."""

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.output.figures.figure import BarFigure
from knownfor.output.figures.known_for import tag_probabilities, tag_reasons
from knownfor.tasks.known_for.search import given_topics
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, downloads, fits, palette, widgets
from knownfor_dashboard.ui.widgets import Figure
from knownfor_dashboard.views.profiles import common
from knownfor_dashboard.views.profiles.reopening import TAGS_MODEL

_SHOWN_TOPICS = 10
_FEW_PREDICTED = 3
_MOST_WHOLE_TICKS = 8


def show(study: Study, data: Dataset) -> None:
    with widgets.control_row():
        account = common.choose_account(study, data)
        request = common.choose_request(study, TAGS_MODEL)
    run = fits.run_for(study, request)
    account_id = data.accounts.ids[account]
    profile = study.rows_of(account_id, run, TAGS_MODEL.task.main_table)
    summary = study.table(run, "summary").iloc[0]
    curators = data.listings.curator_counts[account]
    listed = f"listed by {counted(curators, 'curator')}" if curators else "on no list yet"
    widgets.figures(
        Figure("Account", data.accounts.labels[account], listed),
        _first_tag(profile),
        Figure(
            "Accounts profiled", f"{summary.profiled_accounts:,}", f"{summary.unlisted_accounts:,} of them on no list"
        ),
        Figure("Tags", f"{summary.tags:,}", f"learnt from {counted(summary.tagged_accounts, 'tagged account')}"),
    )
    given_and_predicted(study, data, run, account)
    with st.container(horizontal=True):
        downloads.offer("This account", profile, "known-for")
        downloads.offer_saved("All accounts", run, TAGS_MODEL.task.main_table, profile, "all-known-for")
        widgets.link_account(account_id)
    common.calibration(study, run)
    common.footer(study, run)


def _first_tag(profile: pd.DataFrame) -> Figure:
    likely = profile[profile.likely]
    if likely.empty:
        return Figure("Known for", "unknown", "not enough evidence")
    first = likely.iloc[0]
    if first.given:
        return Figure("Known for", first.tag, f"given by {counted(first.tag_curators, 'curator')}")
    return Figure("Known for", first.tag, f"{first.probability:.0%} probable, from its {first.evidence}")


def given_and_predicted(study: Study, data: Dataset, run: Run, account: int) -> None:
    left, right = st.columns([2, 3])
    with left:
        _given(given_topics(data, account), study.table(run, "summary").min_curators[0])
    with right:
        _predicted(study.rows_of(data.accounts.ids[account], run, TAGS_MODEL.task.main_table))


def _given(given: pd.DataFrame, min_curators: int) -> None:
    explanation = "These are the topics of the lists that it is on."
    if min_curators > 1:
        explanation += f" A topic counts as a tag once {min_curators} curators give it; the others are grey."
    if len(given) > _SHOWN_TOPICS:
        explanation += f" The first {_SHOWN_TOPICS} of {len(given):,} are shown."
    widgets.heading("What curators say", explanation)
    if given.empty:
        st.info("Nobody has put this account on a list with a topic.")
        return
    shown = given.head(_SHOWN_TOPICS)
    colours = np.where(shown.curators >= min_curators, palette.category(0), palette.muted())
    figure = charts.bars(shown.tag, shown.curators, "Curators", colours)
    if shown.curators.max() < _MOST_WHOLE_TICKS:
        figure.update_xaxes(dtick=1)
    charts.show(figure, "given", "Curators for each topic", 80 + 32 * len(shown))


def _predicted(profile: pd.DataFrame) -> None:
    reasons = tag_reasons(profile, palette.current()) if len(profile) else None
    if reasons and profile.given.all():
        widgets.heading(reasons.title, f"Curators have given all of the model's leading tags. {reasons.explanation}")
        _reasons(reasons, profile)
        return
    chances = tag_probabilities(profile, palette.current())
    widgets.heading(chances.title, chances.explanation)
    if not reasons:
        st.info("Not enough evidence: this model has nothing to go on for this account.")
        return
    if chances.series:
        figure = charts.stacked_bars(chances).update_xaxes(range=[0, 1], tickformat=".0%")
        charts.show(figure, "chances", "The probability of each tag", 110 + 29 * len(chances.labels))
    if profile.probability.isna().any():
        st.info("Too few accounts are listed to tell how probable a predicted tag is.")
    with st.expander(reasons.title, expanded=len(chances.labels) <= _FEW_PREDICTED):
        st.caption(f"{reasons.explanation} A bold tag is one that curators have not given it yet.")
        _reasons(reasons, profile)


def _reasons(reasons: BarFigure, profile: pd.DataFrame) -> None:
    figure = charts.stacked_bars(reasons, bold=set(profile.tag[~profile.given]))
    charts.show(figure, "parts", "What each score is made of", 110 + 29 * len(profile))
