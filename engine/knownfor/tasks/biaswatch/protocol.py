"""How the estimators are compared: against known stances, which none of them is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knownfor.core.result import Result
from knownfor.core.task import EvaluationProtocol, Runs
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.known_stances import compare_models
from knownfor.workspace.loading import load_dataset
from knownfor.workspace.stances import load_stances, stances_on


@dataclass(frozen=True)
class StanceProtocol(EvaluationProtocol):
    def compare(self, workspace: Path, runs: Runs, options: Mapping[str, Any]) -> Result:
        by_model = {entry.model: run for entry, [run] in runs.items()}
        dispute = Dispute.of(load_dataset(workspace, Dispute.PARTS), next(iter(by_model.values())))
        return compare_models(dispute, by_model, stances_on(load_stances(workspace), options["stances"]))


PROTOCOL = StanceProtocol(
    description="Each estimator is scored against known stances, which none of them has seen.",
    judged="authors whose side is known",
    metrics=("accuracy", "auc", "three_class_recall"),
    default_metric="accuracy",
)
