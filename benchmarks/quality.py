"""Every model's accuracy on real cases, as Markdown tables.

    python benchmarks/quality.py CASE_FOLDER... [--models A,B] [--set KEY=VALUE]

A case folder holds `input/` to import, `truth.csv.gz`, and `case.json`: either {"task": "recommend", "k": 10},
likewise known-for or geo-topic with any "settings", and a truth of account_id and the result's item columns; or
{"task": "stance", "seeds": [[pro, anti], ...]} with a truth of account_id and stance.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knownfor import Workspace
from knownfor.evaluation import metrics
from knownfor.running.registry import TASKS


def ranking_figures(ranked: pd.DataFrame, truth: pd.DataFrame, k: int) -> dict[str, float]:
    """Means over every account in the truth; one that got no answer scores 0."""
    relevant = truth.groupby("account_id").size()
    found = ranked.merge(truth)
    hits = np.zeros((len(relevant), k), bool)
    hits[relevant.index.get_indexer(found.account_id), found["rank"] - 1] = True
    return {
        f"nDCG@{k}": metrics.ndcg(hits, relevant.to_numpy()).mean(),
        f"precision@{k}": metrics.precision(hits).mean(),
        f"recall@{k}": metrics.recall(hits, relevant.to_numpy()).mean(),
    }


def stance_figures(scores: pd.DataFrame, truth: pd.DataFrame) -> dict[str, float]:
    lean = scores.set_index("account_id").lean.reindex(truth.account_id).to_numpy()
    stance = truth.stance.to_numpy(int)
    return {"accuracy": metrics.sign_agreement(lean, stance).mean(), "AUC": metrics.auc(lean, stance)}


def measure(folder: Path, models: list[str], settings: dict[str, str]) -> Iterator[dict[str, Any]]:
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    truth = pd.read_csv(folder / "truth.csv.gz", dtype=str, keep_default_na=False)
    truth = truth.astype({name: float for name in ("latitude", "longitude") if name in truth})
    task = case["task"].replace("stance", "biaswatch")
    settings = case.get("settings", {}) | settings
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(scratch)
        workspace.import_data(folder / "input")
        for model in models or TASKS[task].models:
            started = time.perf_counter()
            if case["task"] == "stance":
                figures = [
                    stance_figures(workspace.biaswatch(pro, anti, model, settings=settings), truth)
                    for pro, anti in case["seeds"]
                ]
            else:
                ranked = getattr(workspace, task.replace("-", "_"))(case["k"], model=model, settings=settings)
                figures = [ranking_figures(ranked, truth, case["k"])]
            means = pd.DataFrame(figures).mean().to_dict() | {"seconds": (time.perf_counter() - started) / len(figures)}
            for name, value in means.items():
                yield {"model": model, "case": folder.name, "figure": name, "value": value}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--models", type=lambda names: names.split(","), default=[])
    parser.add_argument("--set", action="append", default=[], type=lambda change: change.split("="))
    given = parser.parse_args()
    rows = pd.DataFrame([row for folder in given.cases for row in measure(folder, given.models, dict(given.set))])
    for figure, own in rows.groupby(rows.figure.str.partition("@")[0], sort=False):
        table = own.pivot_table("value", "model", "case", sort=False)
        print(f"\n| {figure} | {' | '.join(table.columns)} |")
        print("|---|" + "---:|" * len(table.columns))
        for model, values in table.iterrows():
            places = 1 if figure == "seconds" else 4
            print(f"| `{model}` | {' | '.join(f'{value:.{places}f}' for value in values)} |")


if __name__ == "__main__":
    main()
