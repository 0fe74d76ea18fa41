"""How the estimators are compared: from the seeds alone, against known stances that none of them is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knownfor.core.result import Result
from knownfor.core.task import EvaluationProtocol, Runs
from knownfor.tasks.biaswatch.checks.accuracy import compare_models
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.workspace.loading import load_dataset
from knownfor.workspace.stances import choose_stances, load_known_stances


@dataclass(frozen=True)
class StanceProtocol(EvaluationProtocol):
    def compare(self, workspace: Path, runs: Runs, options: Mapping[str, Any]) -> Result:
        by_model = {entry.model: run for entry, [run] in runs.items()}
        dispute = Dispute.of(load_dataset(workspace, Dispute.PARTS), next(iter(by_model.values())))
        known = choose_stances(load_known_stances(workspace), options["stances"], dispute.options.seed_names)
        return compare_models(dispute, by_model, known)


PROTOCOL = StanceProtocol(
    description="Each method starts from the seeds alone, and is scored against stances that it has not seen.",
    judged="authors whose side is known",
    metrics=("accuracy", "auc", "three_class_recall", "right", "found", "f1"),
    default_metric="accuracy",
)
