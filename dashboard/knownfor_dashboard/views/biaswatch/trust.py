"""Can the result be trusted? Polarisation against chance, accuracy against known stances, and other seeds."""

import plotly.graph_objects as go
import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.evaluation.paired import conclusion
from knownfor.output.figures.biaswatch import describe_accuracy
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.task import TASK as BIASWATCH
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
    "right": tables.number("Right", 2, "Of those given a side, the share who are on it."),
    "found": tables.number("Found", 2, "Of those on a side, the share who were given it."),
    "f1": tables.number("F1", 2, "Right and found in one figure, as a mean of the two sides."),
    "accuracy": tables.number("Lean", 3, "Of those on a side, the share who lean towards it, however slightly."),
    "auc": tables.number("AUC", 3, "The chance that a pro author leans further to pro than an anti one."),
    "three_class_recall": tables.number("3-class recall", 3, "The mean share found of pro, neither and anti authors."),
}


def show(study: Study, dispute: Dispute) -> None:
    if dispute.options.labels_until:
        widgets.heading("How often is a side right?", describe_accuracy(dispute.accuracy))
    stances = _choose_stances(study, dispute)
    with widgets.explaining_errors():
        _accuracy(study, dispute, stances)
    left, right = st.columns(2, gap="large")
    with left, widgets.explaining_errors():
        _polarisation(dispute)
    with right, widgets.explaining_errors():
        _stability(study, dispute, stances)
    _like_minded(dispute)


def _choose_stances(study: Study, dispute: Dispute) -> str | None:
    """Imported stances come first, as no fit has seen them. Another dispute's labels say nothing about this one."""
    seeds = dispute.options.seed_names
    names = [known.name for known in study.known_stances() if not known.seeds or seeds.orientation(known.seeds)]
    if len(names) < 2:
        return next(iter(names), None)
    return controls.choice(
        "Known stances", names, selections.KNOWN_STANCES, describe=lambda name: name or _NO_TOPIC, width=360
    )


def _like_minded(dispute: Dispute) -> None:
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
    st.caption("Two camps in the network do not show that each author's side is right. Only labels can.")


def _stability(study: Study, dispute: Dispute, stances: str | None) -> None:
    widgets.heading(
        "Would other seeds give the same sides?", "The same model, started from each side's leading themes."
    )
    requests = study.stability_requests(dispute)
    if not fits.runs_for(study, requests, "other seeds", ask_first=f"Try {counted(len(requests), 'pair')} of seeds"):
        return
    table = study.until_written((dispute.run.id, "stability", stances), lambda: study.stability(dispute, stances))
    agreement = table.pivot(index="pro", columns="anti", values="agreement")
    text = agreement.map("{:.1%} keep their side".format)
    if table.accuracy.notna().any():
        text += table.pivot(index="pro", columns="anti", values="accuracy").map("<br>accuracy {:.1%}".format)
    x, y = ([f"#{chart_text(name)}" for name in names] for names in (agreement.columns, agreement.index))
    heat = go.Heatmap(
        z=agreement,
        x=x,
        y=y,
        text=text.where(agreement.notna(), "cannot tell"),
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
    st.caption(" ".join(table.attrs["notes"]))


def _accuracy(study: Study, dispute: Dispute, stances: str | None) -> None:
    widgets.heading(
        "How often is each method right?", "Against known stances, which no method is given. Bars are 95% intervals."
    )
    comparison = study.stance_comparison(dispute, stances=stances)
    requests = {entry.model: request for entry, request in comparison.fits.items()}
    runs = fits.runs_for(study, requests, "every method", ask_first="Measure every method, from the seeds alone")
    if runs:
        table = study.result(study.until_written(comparison, lambda: study.fit(comparison).id))
    else:
        try:
            table = study.check_stance(dispute, stances)
        except MissingDataError:  # The run has learnt from all of them.
            return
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
        figure = charts.ranking(shown, "accuracy", ".3f").update_xaxes(
            title="Lean towards the right side", tickformat=".2f"
        )
        figure.add_vline(shown.majority.iloc[0], line={"dash": "dot", "width": 1, "color": palette.muted()})
        charts.show(figure, "accuracy", "Each method's accuracy with its interval", 90 + 31 * len(shown))
        st.caption(
            f"{shown.accounts.iloc[0]:,} authors with a known side. Dotted: putting everyone on the larger side."
        )
    with right:
        tables.show(shown, _ACCURACY | ({"verdict": "Verdict"} if len(shown) > 1 else {}), height="content")
        if shown.three_class_recall.isna().all():
            st.caption("Three-class recall needs at least two authors who are known to be neither.")
        downloads.offer("All groups", table, "accuracy")
    if runs:
        meanings = " ".join(f"{name}: {preset.summary}." for name, preset in BIASWATCH.models.items())
        st.caption(f"{meanings} After a plus: another way to expand the seeds.")
