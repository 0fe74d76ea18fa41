"""What the default models say of an account."""

import pandas as pd
import streamlit as st

from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.insights.account.summary import AccountSummary
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import fits, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch import reopening as biaswatch
from knownfor_dashboard.views.profiles import tags, where
from knownfor_dashboard.views.profiles.reopening import WHERE_PAGE

_FITTED_UNASKED = 200_000
_DISPUTES = 3


def show(study: Study, summary: AccountSummary) -> None:
    requests, saved = _requests(study, summary), study.saved_runs()
    runs = {task: run for task, own in requests.items() if (run := study.saved_run(own))}
    if len(runs) < len(requests):
        ask = "Predict its tags, places and recommendations" if len(summary.data.listings) > _FITTED_UNASKED else None
        runs |= fits.runs_for(study, requests, "the default models", ask, partly=True) or {}

    if "known-for" in runs:
        tags.given_and_predicted(study, summary.data, runs["known-for"], summary.position)
    if "geo-topic" in runs and len(summary.topics):
        inspection, grid = (
            where.inspection_of(study, summary.data, runs["geo-topic"]),
            requests["geo-topic"].settings["grid"],
        )
        where.small_maps(
            inspection, summary.id, list(inspection.tags(summary.id).query("observed > 0").tag), grid, "Where for what"
        )
        widgets.link(WHERE_PAGE.adding(selections.ACCOUNT.to(summary.id)), "Where it may be known for what")
    left, right = st.columns([3, 2])
    with left:
        _recommendations(study, summary, runs.get("recommend"))
    with right:
        _stances(study, summary, saved)


def _requests(study: Study, summary: AccountSummary) -> dict[str, Request]:
    """The same for every account, so that one set of fits serves them all."""
    listings = summary.data.listings
    has_topics, located = len(listings.topic_sizes) > 0, summary.data.accounts.located[listings.curators].any()
    possible = {"known-for": has_topics, "geo-topic": has_topics and located, "recommend": len(listings.members) > 1}
    return {task: study.request(task, None, {}, 0) for task, can in possible.items() if can}


def _recommendations(study: Study, summary: AccountSummary, run: Run | None) -> None:
    title = "Whom it should add"
    if not summary.facts["members"]:
        widgets.heading(title, "It has no lists to learn a taste from.")
        if len(summary.data.listings):
            widgets.link(
                Destination(
                    "recommend", selections.TAB.to(navigation.FIND_EXPERTS_TAB) | selections.EXAMPLES.to(summary.id)
                ),
                "Find experts like it",
            )
    elif run:
        own = study.rows_of(summary.id, run, "recommendations", 5)
        widgets.heading(title, "The first five, by the default recommender.")
        columns = {"label": "Expert", "reason": st.column_config.TextColumn("Reasons", width=600)}
        tables.show(tables.with_labels(summary.data, own, "expert_id"), columns, height="content")
        widgets.link(Destination("recommend", selections.ACCOUNT.to(summary.id)), "All of them, on a map")


def _stances(study: Study, summary: AccountSummary, saved: list[Run]) -> None:
    if not summary.facts["posts"]:
        widgets.heading("Stance", "Not enough evidence: it has no posts here.")
        return
    disputes: dict[str, Run] = {}
    for run in saved:
        request = run.request
        if (request.task, request.model, run.record.fingerprint) == ("biaswatch", "camps", study.fingerprint()):
            disputes.setdefault(f"#{request.options['pro'][0]} against #{request.options['anti'][0]}", run)
    widgets.heading(
        "Stance", "An inference from its posts, which can be wrong." if disputes else "No dispute has been traced yet."
    )
    for name, run in list(disputes.items())[:_DISPUTES]:
        options, scores = run.request.options, study.table(run, "scores")
        standing = "no post on this topic"
        for own in scores[scores.account_id == summary.id].itertuples():
            side = "undetermined" if pd.isna(own.score) else f"{own.score:+.2f}, with #{options[own.side][0]}"
            standing = f"{side}, from {counted(own.posts, 'post')}"
        st.markdown(f"**{literal(name)}**: {literal(standing)}")
        widgets.link(
            biaswatch.destination(run.request).adding(
                selections.TAB.to(navigation.AUTHOR_TAB) | selections.AUTHOR.to(summary.id)
            ),
            "The evidence",
        )
    if not disputes:
        widgets.link(biaswatch.PAGE, "Trace one in BiasWatch")
