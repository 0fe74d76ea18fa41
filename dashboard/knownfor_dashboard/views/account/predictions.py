"""What the default models say of an account."""

import streamlit as st

from knownfor.core.run import Run
from knownfor.core.task import AnyTask
from knownfor.data.dataset import Dataset
from knownfor.insights.account.summary import AccountSummary
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import fits, tables, widgets
from knownfor_dashboard.views.account import stance
from knownfor_dashboard.views.profiles import tags, where
from knownfor_dashboard.views.profiles.reopening import TAGS_MODEL, WHERE_MODEL, WHERE_PAGE
from knownfor_dashboard.views.recommend import reopening as recommend

_MOST_LISTINGS_UNASKED = 200_000
"""With more, the fits take long enough to ask first."""
_RECOMMENDATIONS = 5


def show(study: Study, summary: AccountSummary) -> None:
    if not len(summary.data.listings):
        stance.show(study, summary)
        return
    runs = _default_runs(study, summary.data)
    if run := runs.get(TAGS_MODEL.task.name):
        tags.given_and_predicted(study, summary.data, run, summary.position)
    run = runs.get(WHERE_MODEL.task.name)
    if run and len(summary.topics):
        _where_for_what(study, summary, run)
    left, right = st.columns([3, 2])
    with left:
        _recommendations(study, summary, runs.get(recommend.MODEL.task.name))
    with right:
        stance.show(study, summary)


def _default_runs(study: Study, data: Dataset) -> dict[str, Run]:
    """By task. They are the same for every account, so that one set of fits serves them all."""
    requests = {task.name: study.request(task.name) for task in _supported_tasks(data)}
    saved = {name: study.saved_run(request) for name, request in requests.items()}
    runs = {name: run for name, run in saved.items() if run}
    if len(runs) == len(requests):
        return runs
    button = "Predict its tags, places and recommendations" if len(data.listings) > _MOST_LISTINGS_UNASKED else None
    return fits.runs_for(study, requests, "the default models", button, partly=True) or runs


def _supported_tasks(data: Dataset) -> list[AnyTask]:
    listings = data.listings
    tasks = []
    if len(listings.topic_sizes):
        tasks.append(TAGS_MODEL.task)
        if data.accounts.located[listings.curators].any():
            tasks.append(WHERE_MODEL.task)
    if len(listings.members) > 1:
        tasks.append(recommend.MODEL.task)
    return tasks


def _where_for_what(study: Study, summary: AccountSummary, run: Run) -> None:
    inspection = where.inspection_of(study, run)
    observed_tags = list(inspection.tags(summary.id).query("observed > 0").tag)
    where.small_maps(inspection, summary.id, observed_tags, where.grid_of(run), "Where for what")
    widgets.link(WHERE_PAGE.adding(selections.ACCOUNT.to(summary.id)), "Where else it may be known, and for what")


def _recommendations(study: Study, summary: AccountSummary, run: Run | None) -> None:
    title = "Whom it should add"
    if not summary.facts["members"]:
        widgets.heading(title, "It keeps no lists, so there is nothing to base a recommendation on.")
        like_it = selections.TAB.to(navigation.FIND_EXPERTS_TAB) | selections.EXAMPLES.to(summary.id)
        widgets.link(recommend.PAGE.adding(like_it), "Find experts like it")
    elif run:
        proposed = study.rows_of(summary.id, run, recommend.MODEL.task.main_table, _RECOMMENDATIONS)
        widgets.heading(title, f"The first {_RECOMMENDATIONS} that the default model recommends.")
        columns = {"label": "Expert", "reason": st.column_config.TextColumn("Reasons", width=600)}
        tables.show(tables.with_labels(summary.data, proposed, "expert_id"), columns, height="content")
        widgets.link(recommend.PAGE.adding(selections.ACCOUNT.to(summary.id)), "All of them, on a map")
