"""Can the result be trusted? Polarisation against chance, accuracy against known stances, and other seeds."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.request import Entry, Request
from knownfor.core.run import COMPARISON_TABLE
from knownfor.evaluation.paired import conclusion
from knownfor.tasks.biaswatch import known_stances, trials
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.task import TASK as BIASWATCH
from knownfor.workspace.stances import stances_on
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, fits, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text, literal

_VERDICTS = {
    "two camps": "There are two camps",
    "weakly divided": "The camps are only weakly divided",
    "no two camps": "These seeds show no two camps",
}
_NO_TOPIC = "Imported, without a topic"
_ACCURACY = {
    "model": "Method",
    "accuracy": tables.number("Accuracy", 3, "The share on the right side; an undetermined author counts as half"),
    "auc": tables.number("AUC", 3, "The chance that a pro author scores above an anti one"),
    "three_class_recall": tables.number("3-class recall", 3, "The mean share found of pro, neutral and anti authors"),
    "coverage": tables.number("Coverage", 3, "The share of authors who get a score"),
}


def _choose_stances(study: Study, dispute: Dispute) -> pd.Series:
    topics = sorted(study.stances().topic.unique(), key=lambda topic: not known_stances.facing(dispute, topic))
    if not topics:
        return stances_on(study.stances(), None)
    chosen = controls.choice(
        "Known stances", topics, selections.KNOWN_STANCES, describe=lambda topic: topic or _NO_TOPIC, width=360
    )
    return stances_on(study.stances(), chosen)


def show(study: Study, dispute: Dispute) -> None:
    known = _choose_stances(study, dispute)
    left, right = st.columns(2, gap="large")
    with left, widgets.explaining_errors():
        _polarisation(dispute)
    with right, widgets.explaining_errors():
        _stability(study, dispute, known)
    with widgets.explaining_errors():
        _accuracy(study, dispute, known)
    widgets.heading(
        "Does opinion help to recommend whom to follow?",
        "The 20 proposals for each author, against their real follows.",
    )
    with widgets.explaining_errors():
        with st.spinner("Testing the proposals"):
            table = dispute.like_minded_accuracy
        st.markdown(
            literal(
                f"{conclusion(table)} Tested on {table.accounts[0]:,} authors who follow at least "
                f"{table.min_followees[0]} others."
            )
        )
        figures = {
            "precision": "Precision at 20",
            "precision_low": "95% from",
            "precision_high": "95% to",
            "map": "Mean average precision",
        }
        columns = {"model": "Approach"} | {name: tables.number(label, 3) for name, label in figures.items()}
        tables.show(table, columns, height="content")


def _polarisation(dispute: Dispute) -> None:
    with st.spinner("Shuffling the network"):
        found = dispute.polarisation.iloc[0]
    widgets.heading(
        _VERDICTS[found.verdict],
        f"How well the seeds' sides predict ties that were hidden, among {found.ties:,} ties by {found.network}. "
        f"Five shuffled networks reach at most {found.shuffled_highest:.2f}.",
    )
    bar = go.Bar(
        y=["This network", "Shuffled"],
        x=[found.score, found.shuffled],
        orientation="h",
        texttemplate="%{x:.2f}",
        textposition="outside",
        cliponaxis=False,
        marker_color=[palette.category(0), palette.muted()],
        hoverinfo="skip",
    )
    figure = go.Figure(bar).update_yaxes(autorange="reversed")
    figure.update_xaxes(
        title="Polarisation: 0 by chance, 1 if no tie crosses", range=[min(found.score, found.shuffled, 0) - 0.09, 1.05]
    )
    charts.show(figure, "polarisation", "Polarisation beside its value on a shuffled network", 190)
    if found.network != "reposts":
        st.caption(
            "With too few reposts, ties are shared hashtags. These also follow subjects, so read the figure with care."
        )


def _stability(study: Study, dispute: Dispute, known: pd.Series) -> None:
    widgets.heading(
        "Would other seeds give the same sides?", "The same model, started from each side's leading themes."
    )
    requests = trials.seed_requests(dispute)
    runs = fits.runs_for(study, requests, "other seeds", ask_first=f"Try {len(requests)} pairs of seeds")
    if not runs:
        return
    table = known_stances.compare_seeds(dispute, runs, known)
    agreement = table.pivot_table("agreement", "pro", "anti", sort=False)
    text = agreement.map("{:.1%} keep their side".format)
    if table.accuracy.notna().any():
        text += table.pivot_table("accuracy", "pro", "anti", sort=False).map("<br>accuracy {:.1%}".format)
    x, y = ([f"#{chart_text(name)}" for name in names] for names in (agreement.columns, agreement.index))
    heat = go.Heatmap(
        z=agreement,
        x=x,
        y=y,
        text=text.where(agreement.notna(), "no anchors"),
        texttemplate="%{text}",
        zmin=0.5,
        zmax=1,
        colorscale=palette.tints(),
        textfont={"color": palette.ink()},
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    figure = go.Figure(heat).update_xaxes(side="top").update_yaxes(autorange="reversed")
    charts.show(figure, "stability", "Agreement with this run for each pair of seeds", 210)


def _accuracy(study: Study, dispute: Dispute, known: pd.Series) -> None:
    widgets.heading(
        "How often is each method right?", "Against known stances, which no method is given. Bars are 95% intervals."
    )
    own = {dispute.run.request.model: dispute.run}
    result = known_stances.compare_models(dispute, own, known)
    table = result.frame(COMPARISON_TABLE)
    table.attrs["notes"] = [result.headline, *result.notes]
    if runs := fits.runs_for(study, trials.model_requests(dispute), "every method", ask_first="Measure every method"):
        entries = {Entry(name): run.request for name, run in runs.items()}
        request = Request.comparing("biaswatch", entries, stances=known.name)
        saved = study.remember((request, known.to_json()), lambda: study.fit(request).id)
        table = study.result(saved)
    widgets.notes(table.attrs["notes"])
    group = controls.switch(
        "Authors",
        list(table.authors.unique()),
        selections.AUTHOR_GROUP,
        describe=str.capitalize,
        help="Non-anchors used no seed.",
    )
    shown = table[table.authors == group]

    left, right = st.columns([2, 3])
    with left:
        figure = charts.ranking(shown, "accuracy", ".3f").update_xaxes(title="Accuracy", tickformat=".2f")
        figure.add_vline(shown.majority.iloc[0], line={"dash": "dot", "width": 1, "color": palette.muted()})
        charts.show(figure, "accuracy", "Each method's accuracy with its interval", 90 + 31 * len(shown))
        st.caption(
            f"{shown.accounts.iloc[0]:,} authors with a known side. Dotted: putting everyone on the larger side."
        )
    with right:
        tables.show(shown, _ACCURACY | ({"verdict": "Verdict"} if len(shown) > 1 else {}), height="content")
        if shown.three_class_recall.isna().all():
            st.caption("Three-class recall needs at least two authors who are known to be neutral.")
        downloads.offer("All groups", table, "accuracy")
    if runs:
        meanings = " ".join(f"{name}: {preset.summary}." for name, preset in BIASWATCH.models.items())
        st.caption(f"{meanings} After a plus: another way to expand the seeds.")
