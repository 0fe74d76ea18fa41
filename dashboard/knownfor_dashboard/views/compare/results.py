"""The views of the Compare page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.errors import InputError
from knownfor.core.request import Request
from knownfor.core.run import COMPARISON_TABLE, Run
from knownfor.core.task import AnyTask
from knownfor.core.wording import metric_name
from knownfor.evaluation.holdout import HoldoutProtocol
from knownfor.evaluation.leaderboard import Grouping
from knownfor.evaluation.paired import EVERYONE, conclusion, lead
from knownfor.running.comparing import fits_of
from knownfor_dashboard.session import fits
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, downloads, palette, widgets
from knownfor_dashboard.ui.escaping import chart_text, literal

TASK_NAMES = {"Recommend": "recommend", "Known for": "known-for", "Geo-topic": "geo-topic"}
_SLICINGS: dict[str, Grouping] = {"History": "history", "Main topic": "topic", "City": "region"}
_METRIC_MEANINGS = {
    "ndcg": "1 if the first {} hold all that they can of what was hidden, at the top; a lower place counts for less",
    "precision": "The share of the first {} that were among what was hidden",
    "recall": "The share of what was hidden that is among the first {}",
}


@dataclass(frozen=True)
class Bench:
    """What all the views' fits have in common."""

    study: Study
    task: AnyTask
    contest: HoldoutProtocol
    metric: str
    seed: int
    protocol: dict[str, Any]
    splits: int = 1

    def key(self, name: str) -> str:
        """For a choice that means nothing in another task."""
        return f"{self.task.name}.{name}"

    def results(
        self,
        models: Sequence[str],
        sweep: Mapping[str, Sequence[Any]] | None = None,
        by: Grouping | None = None,
        tune: int = 0,
        ask: bool = True,
    ) -> tuple[pd.DataFrame, Run]:
        """The view ends here until the fits are done."""
        if not models:
            raise InputError("Choose at least one model.")
        workspace = self.study.workspace
        request = workspace.comparison(
            self.task.name, models, self.metric, by, sweep, self.seed, {}, self.splits, tune=tune, **self.protocol
        )
        wanted = fits_of(request)
        label = f"Run the comparison ({len(wanted)} fits)" if ask or self.splits > 1 else ""
        runs = fits.runs_for(self.study, wanted, "the models", label, partly=True) or {}
        fitted = {
            entry: fit for entry, fit in request.fits.items() if all((entry, at) in runs for at in range(self.splits))
        }
        if not fitted:
            st.stop()
        options = {name: value for name, value in request.options.items() if name != "models"}
        request = Request.comparing(self.task.name, fitted, **options)
        run = workspace.saved_run(request) or workspace.fit(request)
        return self.study.table(run, COMPARISON_TABLE), run


def models(bench: Bench) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        meanings = "\n".join(f"- **{name}**: {preset.summary}" for name, preset in bench.task.models.items())
        chosen = st.multiselect(
            "Models",
            list(bench.task.models),
            bench.contest.default_models,
            key=bench.key("models"),
            bind="query-params",
            help=meanings,
        )
        hint = "Each model gets this many trials on a validation split of the training data."
        budget = widgets.choice("Tuning trials", [0, 4, 8, 16], "tune", width=130, help=hint)
    slicing = st.session_state.get("by") or st.query_params.get("by", "History")
    table, run = bench.results(chosen, by=_SLICINGS.get(slicing, "history"), tune=budget, ask=budget > 0)
    _ranking(bench, table, run)

    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading("For whom does each model work?", "Bold is the group's best, or no real difference from it.")
        widgets.switch("Group by", list(_SLICINGS), "by", label_visibility="collapsed")
    _groups(table, bench.metric)
    downloads.offer("All figures", table, "comparison")
    fits.provenance(run)


def studies(bench: Bench) -> None:
    study = bench.contest.experiments[
        widgets.choice("Study", list(bench.contest.experiments), bench.key("study"), width=320)
    ]
    st.caption(f"{study.source}, on your data: {', '.join(study.models)}.")
    _experiment(replace(bench, metric=study.metric or bench.metric), study.models, study.sweep)


def sweep(bench: Bench) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        presets = bench.task.models
        name = widgets.choice("Model", list(presets), bench.key("swept"), index=1, width=180)
        model = presets[name].model
        settings = dict.fromkeys([*model.search_space, *type(model).model_fields, "train_share"])
        setting = widgets.choice("Setting", list(settings), bench.key("setting"), width=220)
        usual = model.search_space.get(setting) or (
            [0.3, 0.5, 0.7] if setting == "train_share" else [getattr(model, setting)]
        )
        typed = st.text_input(
            "Values, with commas between",
            ", ".join(map(str, usual)),
            key=bench.key(f"{name}.{setting}"),
            bind="query-params",
        )
    _experiment(bench, [name], {setting: [value.strip() for value in typed.split(",") if value.strip()] or usual})


def _experiment(bench: Bench, names: Sequence[str], swept: Mapping[str, Sequence[Any]] | None) -> None:
    table, run = bench.results(names, swept)
    if swept:
        _lines(table, next(iter(swept)), bench.metric)
        _table(bench, table)
        st.caption(literal(_meanings(bench, table.model)))
    else:
        _ranking(bench, table, run)
    downloads.offer("All figures", table, "comparison")
    fits.provenance(run)


def _ranking(bench: Bench, table: pd.DataFrame, run: Run) -> None:
    overall = table[table.group == EVERYONE]
    notes = list(run.record.notes)
    over = f" over {bench.splits} splits" if bench.splits > 1 else ""
    widgets.heading(
        conclusion(overall),
        f"{lead(overall)} {metric_name(bench.metric)} for the same {overall.accounts[0]:,} "
        f"{bench.contest.judged}{over}, with 95% intervals.",
    )
    left, right = st.columns([2, 3])
    with left:
        figure = charts.ranking(overall, bench.metric, ".3f").update_xaxes(
            title=metric_name(bench.metric), rangemode="tozero"
        )
        charts.show(figure, "ranking", "Each model's result with its interval", 100 + 32 * len(overall))
    with right:
        _table(bench, overall)
    if "rmse" in overall:
        notes.append(f"Guessing the mean count everywhere has an RMSE of {overall.rmse_of_constant[0]:.2f}.")
    st.caption(literal(" ".join([_meanings(bench, overall.model), *notes])))


def _meanings(bench: Bench, names: Iterable[str]) -> str:
    return " ".join(f"{name}: {bench.task.models[name].summary}." for name in dict.fromkeys(names))


def _metric_column(metric: str) -> Any:
    name, _, depth = metric_name(metric).partition(" at ")
    return widgets.number(name, 3, _METRIC_MEANINGS[name.split()[-1].lower()].format(depth))


def _table(bench: Bench, table: pd.DataFrame) -> None:
    columns = {
        "model": "Model",
        "value": "Value",
        **{name: _metric_column(name) for name in bench.contest.shown_with(bench.metric)},
        "split_sd": widgets.number("Split SD", 3, f"How much {metric_name(bench.metric)} varies between splits"),
        "coverage": widgets.number(
            "Coverage", 3, "The share of the experts, or of the tags, that are in someone's top ten"
        ),
        "rmse": widgets.number("RMSE", 2, "On the held-out counts, for models that predict counts"),
        "seconds": widgets.number("Seconds", 1, "To fit and rank one split; a model's first fit also compiles it"),
        "verdict": "Verdict",
        "tuned": "Tuned to",
    }
    widgets.table(table, {name: column for name, column in columns.items() if name in table}, height="content")


def _groups(table: pd.DataFrame, metric: str) -> None:
    table = table.assign(group=[f"{chart_text(row.group)}<br>({row.accounts:,})" for row in table.itertuples()])
    values, level = (table.pivot_table(column, "model", "group", sort=False) for column in (metric, "gap_high"))
    numbers = values.map("{:.3f}".format)
    heat = go.Heatmap(
        z=values,
        x=values.columns,
        y=values.index,
        text=numbers.mask(level >= 0, "<b>" + numbers + "</b>"),
        texttemplate="%{text}",
        colorscale=palette.tints(),
        textfont={"color": palette.ink(), "size": 13},
        zmin=0,
        zmax=max(values.max(axis=None), 0.001),
        xgap=2,
        ygap=2,
        hoverinfo="skip",
        colorbar={"title": metric_name(metric), "thickness": 10, "outlinewidth": 0},
    )
    figure = go.Figure(heat).update_xaxes(side="top", type="category").update_yaxes(autorange="reversed")
    charts.show(figure, "groups", "Each model's result for groups of accounts", 80 + 34 * len(values))


def _lines(table: pd.DataFrame, setting: str, metric: str) -> None:
    figure, values = go.Figure(), sorted(table.value.dropna().unique())
    for at, (name, own) in enumerate(table.sort_values("value").groupby("model", sort=False)):
        figure.add_scatter(
            x=own.value.map(values.index),
            y=own[metric],
            error_y=charts.intervals(own, metric),
            name=name,
            mode="lines+markers",
            line={"color": palette.category(at)},
            hovertemplate="%{y:.3f}",
        )
    ticks = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
    figure.update_xaxes(title=setting.replace("_", " "), tickvals=list(range(len(values))), ticktext=ticks)
    figure.update_yaxes(title=metric_name(metric), rangemode="tozero").update_layout(showlegend=True)
    charts.show(figure, "sweep", f"{metric_name(metric)} for each value of {setting}", 380)
