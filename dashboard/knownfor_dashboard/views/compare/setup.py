"""How the models are tested: the choices above the Compare page's tabs, and getting a comparison's run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from knownfor.core.errors import InputError
from knownfor.core.run import Run
from knownfor.core.task import AnyTask
from knownfor.core.wording import counted, metric_name
from knownfor.data.dataset import Dataset
from knownfor.evaluation.holdout import HoldoutProtocol
from knownfor.evaluation.leaderboard import Grouping
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, fits

_TRAIN_SHARES = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class ComparisonSetup:
    study: Study
    task: AnyTask
    protocol: HoldoutProtocol
    metric: str
    options: dict[str, Any]
    """The protocol's, such as the share of the data to learn from."""
    splits: int
    seed: int

    def run(
        self,
        models: Sequence[str],
        sweep: Mapping[str, Sequence[Any]] | None = None,
        by: Grouping | None = None,
        tune: int = 0,
    ) -> Run | None:
        """None until the models have been fitted, which they are only when the analyst asks."""
        if not models:
            raise InputError("Choose at least one model.")
        request = self.study.comparison(
            self.task.name, models, self.metric, by, sweep, self.seed, {}, self.splits, tune=tune, **self.options
        )
        wanted = self.study.comparison_fits(request)
        label = f"Run the comparison ({counted(len(wanted), 'fit')})"
        if not fits.runs_for(self.study, wanted, "the models", label, partly=True):
            return None
        return self.study.compare_saved(request)


def choose(study: Study, data: Dataset) -> ComparisonSetup:
    tasks = study.tasks()
    protocols = {name: task.evaluation for name, task in tasks.items() if isinstance(task.evaluation, HoldoutProtocol)}
    left, right = st.columns([2, 3], vertical_alignment="bottom")
    with left:
        name = controls.switch("Task", list(protocols), selections.TASK, describe=lambda name: tasks[name].title)
    protocol = protocols[name]
    with right.container(horizontal=True, horizontal_alignment="right"):
        metric = controls.choice(
            "Metric", protocol.metrics, selections.METRIC.within(name), protocol.default_metric, metric_name, width=190
        )
        options = _choose_options(name, protocol, data)
        hint = "Each split hides other data. More splits show how much of a difference between models is luck."
        splits = controls.whole_number("Splits", selections.SPLITS, 1, 1, study.most_splits(), width=90, help=hint)
        hint = "Another number hides other data."
        seed = controls.whole_number("Seed", selections.SEED, 0, 0, width=90, help=hint)
    return ComparisonSetup(study, tasks[name], protocol, metric, options, splits, seed)


def _choose_options(task: str, protocol: HoldoutProtocol, data: Dataset) -> dict[str, Any]:
    options = protocol.options().model_dump(exclude={"tune"})
    if "topic" in options:
        options["topic"] = controls.topic(data.listings)
    options["train_share"] = controls.choice(
        "Learn from",
        _TRAIN_SHARES,
        selections.TRAIN_SHARE.within(task),
        options["train_share"],
        "{:.0%}".format,
        width=110,
        help="The share of the data that the models see. They are tested on the rest.",
    )
    return options
