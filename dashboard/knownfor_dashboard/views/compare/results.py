"""The tabs of the Compare page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.run import Run
from knownfor.core.wording import metric_name
from knownfor.evaluation.leaderboard import Grouping
from knownfor.evaluation.paired import EVERYONE, is_worse
from knownfor.output.figures.leaderboard import leaderboard, leaderboard_columns
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import charts, controls, downloads, fits, model_form, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text, literal
from knownfor_dashboard.views.compare.setup import ComparisonSetup

_SWEPT_SHARES = (0.3, 0.5, 0.7)
_GROUPINGS: dict[Grouping, str] = {"history": "History", "topic": "Main topic", "region": "City"}


def models(setup: ComparisonSetup) -> None:
    task = setup.task
    with widgets.control_row():
        chosen = controls.several(
            "Models",
            list(task.models),
            selections.MODELS.within(task.name),
            setup.protocol.default_models,
            help=model_form.model_meanings(task),
        )
        hint = "Each model may try this many settings before the test, using only the data that it learns from."
        trials = controls.choice("Tuning trials", [0, 4, 8, 16], selections.TUNING_TRIALS, width=130, help=hint)
    groupings = list(_GROUPINGS)
    by = controls.chosen(selections.GROUPING, groupings, _GROUPINGS.__getitem__) or groupings[0]
    run = setup.run(chosen, by=by, tune=trials)
    if run is None:
        return
    table = _table_of(setup, run)
    _ranking(setup, table, run)

    with st.container(horizontal=True, vertical_alignment="center"):
        explanation = "A figure is bold if it is the group's best, or too close to the best to tell them apart."
        widgets.heading("For whom does each model work?", explanation)
        controls.switch(
            "Group by", groupings, selections.GROUPING, by, _GROUPINGS.__getitem__, label_visibility="collapsed"
        )
    _groups(table, setup.metric)
    downloads.offer("All figures", table, "comparison")
    fits.provenance(run)


def experiments(setup: ComparisonSetup) -> None:
    offered = setup.protocol.experiments
    name = controls.choice("Study", list(offered), selections.EXPERIMENT.within(setup.task.name), width=320)
    experiment = offered[name]
    st.caption(
        f"This repeats a published experiment ({experiment.source}) on your data, with {', '.join(experiment.models)}."
    )
    _experiment(replace(setup, metric=experiment.metric or setup.metric), experiment.models, experiment.sweep)


def sweep(setup: ComparisonSetup) -> None:
    task = setup.task
    st.caption("Try one model with several values of a setting, to see how much that setting matters.")
    with widgets.control_row():
        names = list(task.models)
        name = controls.choice("Model", names, selections.SWEPT_MODEL.within(task.name), names[1], width=180)
        model = task.models[name].model
        usual_values = {setting: [value] for setting, value in model.model_dump().items()}
        usual_values |= {"train_share": list(_SWEPT_SHARES)}
        usual_values |= {setting: list(values) for setting, values in model.search_space.items()}
        settings = list(dict.fromkeys([*model.search_space, *usual_values]))
        setting = controls.choice("Setting", settings, selections.SWEPT_SETTING.within(task.name), width=220)
        usual = usual_values[setting]
        selection = selections.SWEPT_VALUES.within(task.name, name, setting)
        typed = controls.text("Values, with commas between", selection, ", ".join(map(str, usual)))
    values = [value.strip() for value in typed.split(",") if value.strip()]
    _experiment(setup, [name], {setting: values or usual})


def _table_of(setup: ComparisonSetup, run: Run) -> pd.DataFrame:
    return setup.study.remember((run.id, "comparison"), run.comparison)


def _experiment(setup: ComparisonSetup, names: Sequence[str], swept: Mapping[str, Sequence[Any]] | None) -> None:
    run = setup.run(names, swept)
    if run is None:
        return
    table = _table_of(setup, run)
    if swept:
        _lines(table, next(iter(swept)), setup.metric)
        tables.show(table, leaderboard_columns(table, setup.protocol, setup.metric), height="content")
        _explain_models(setup, table.model)
    else:
        _ranking(setup, table, run)
    downloads.offer("All figures", table, "comparison")
    fits.provenance(run)


def _ranking(setup: ComparisonSetup, table: pd.DataFrame, run: Run) -> None:
    overall = table[table.group == EVERYONE]
    board = leaderboard(overall, setup.protocol, setup.metric, palette.current())
    widgets.heading(board.title, board.explanation)
    left, right = st.columns([2, 3])
    with left:
        figure = charts.ranking(overall, setup.metric, ".3f")
        figure.update_xaxes(title=metric_name(setup.metric), rangemode="tozero")
        charts.show(figure, "ranking", "Each model's result with its interval", 100 + 32 * len(overall))
    with right:
        tables.show(board.table, board.columns, height="content")
    notes = list(run.record.notes)
    if "rmse" in overall:
        notes.append(f"Guessing the mean count everywhere has an RMSE of {overall.rmse_of_constant.iloc[0]:.2f}.")
    if notes:
        st.caption(literal(" ".join(notes)))
    _explain_models(setup, overall.model)


def _explain_models(setup: ComparisonSetup, names: Iterable[str]) -> None:
    st.expander("What these models do").markdown(model_form.model_meanings(setup.task, list(dict.fromkeys(names))))


def _groups(table: pd.DataFrame, metric: str) -> None:
    table = table.assign(
        group=[f"{chart_text(row.group)}<br>({row.accounts:,})" for row in table.itertuples()],
        worse=is_worse(table),
    )
    values = table.pivot_table(metric, "model", "group", sort=False)
    worse = table.pivot_table("worse", "model", "group", sort=False)
    numbers = values.map("{:.3f}".format)
    heat = go.Heatmap(
        z=values,
        x=values.columns,
        y=values.index,
        text=numbers.mask(worse == 0, "<b>" + numbers + "</b>"),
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
    figure = go.Figure()
    values = sorted(table.value.dropna().unique())
    for number, (model, rows) in enumerate(table.sort_values("value").groupby("model", sort=False)):
        figure.add_scatter(
            x=rows.value.map(values.index),
            y=rows[metric],
            error_y=charts.intervals(rows, metric),
            name=model,
            mode="lines+markers",
            line={"color": palette.category(number)},
            hovertemplate="%{y:.3f}",
        )
    ticks = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
    figure.update_xaxes(title=setting.replace("_", " "), tickvals=list(range(len(values))), ticktext=ticks)
    figure.update_yaxes(title=metric_name(metric), rangemode="tozero").update_layout(showlegend=True)
    charts.show(figure, "sweep", f"{metric_name(metric)} for each value of {setting}", 380)
