"""What the default models say of an account."""

import pandas as pd
import streamlit as st

from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.insights.account.summary import AccountSummary
from knownfor_dashboard.session import fits, navigation
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.profiles import tags, where
from knownfor_dashboard.views.runs.reopening import page_of

_FITTED_UNASKED = 200_000
_DISPUTES = 3


def show(study: Study, dossier: AccountSummary) -> None:
    requests, saved = _requests(study, dossier), study.workspace.saved_runs()
    runs = {task: run for task, own in requests.items() if (run := study.workspace.saved_run(own))}
    if len(runs) < len(requests):
        ask = "Predict its tags, places and recommendations" * (len(dossier.data.listings) > _FITTED_UNASKED)
        runs |= fits.runs_for(study, requests, "the default models", ask, partly=True) or {}

    if "known-for" in runs:
        tags.given_and_predicted(study, dossier.data, runs["known-for"], dossier.position)
    if "geo-topic" in runs and len(dossier.topics):
        inspection, grid = (
            where.inspection_of(study, dossier.data, runs["geo-topic"]),
            requests["geo-topic"].settings["grid"],
        )
        where.small_maps(
            inspection, dossier.id, list(inspection.tags(dossier.id).query("observed > 0").tag), grid, "Where for what"
        )
        navigation.link(
            "profiles",
            "Where it may be known for what",
            navigation.account_selection(dossier.id) | {"view": "Where for what"},
        )
    left, right = st.columns([3, 2])
    with left:
        _recommendations(study, dossier, runs.get("recommend"))
    with right:
        _stances(study, dossier, saved)


def _requests(study: Study, dossier: AccountSummary) -> dict[str, Request]:
    """The same for every account, so that one set of fits serves them all."""
    listings = dossier.data.listings
    has_topics, located = len(listings.topic_sizes) > 0, dossier.data.accounts.located[listings.curators].any()
    possible = {"known-for": has_topics, "geo-topic": has_topics and located, "recommend": len(listings.members) > 1}
    return {task: study.workspace.request(task, None, {}, 0) for task, can in possible.items() if can}


def _recommendations(study: Study, dossier: AccountSummary, run: Run | None) -> None:
    title = "Whom it should add"
    if not dossier.facts["members"]:
        widgets.heading(title, "It has no lists to learn a taste from.")
        if len(dossier.data.listings):
            navigation.link(
                "recommend", "Find experts like it", {"view": "Find experts", study.url_name("like"): dossier.id}
            )
    elif run:
        own = study.rows_of(dossier.id, run, "recommendations", 5)
        widgets.heading(title, "The first five, by the default recommender.")
        columns = {"label": "Expert", "reason": st.column_config.TextColumn("Reasons", width=600)}
        widgets.table(widgets.with_labels(dossier.data, own, "expert_id"), columns, height="content")
        navigation.link("recommend", "All of them, on a map", navigation.account_selection(dossier.id))


def _stances(study: Study, dossier: AccountSummary, saved: list[Run]) -> None:
    if not dossier.facts["posts"]:
        widgets.heading("Stance", "Not enough evidence: it has no posts here.")
        return
    disputes: dict[str, Run] = {}
    for run in saved:
        request = run.request
        if (request.task, request.model, run.record.fingerprint) == ("biaswatch", "camps", study.fingerprint):
            disputes.setdefault(f"#{request.options['pro'][0]} against #{request.options['anti'][0]}", run)
    widgets.heading(
        "Stance", "An inference from its posts, which can be wrong." if disputes else "No dispute has been traced yet."
    )
    for name, run in list(disputes.items())[:_DISPUTES]:
        options, scores = run.request.options, study.table(run, "scores")
        standing = "no post on this topic"
        for own in scores[scores.account_id == dossier.id].itertuples():
            side = "undetermined" if pd.isna(own.score) else f"{own.score:+.2f}, with #{options[own.side][0]}"
            standing = f"{side}, from {counted(own.posts, 'post')}"
        _, selections = page_of(study, run.request) or ("", {})
        st.markdown(f"**{literal(name)}**: {literal(standing)}")
        navigation.link("biaswatch", "The evidence", selections | {"view": "One author", "author": dossier.id})
    if not disputes:
        navigation.link("biaswatch", "Trace one in BiasWatch")
