"""How often BiasWatch is right about ordinary people, from seeds alone or with an analyst who labels some of them.

    python benchmarks/sides.py CASE_FOLDER... [--labels 100] [--model NAME]

A case is laid out as for quality.py, with stances of 1, -1 and 0. The truth answers for the authors that Knownfor asks
about, and only the others are scored. The text encoder is used if there is one.
"""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd

from knownfor import Workspace
from knownfor.tasks.biaswatch.checks.accuracy import side_metrics
from knownfor.tasks.biaswatch.sides import STANCES

ROUND = 25


def measure(folder: Path, seeds: list[str], labels: int, model: str | None) -> dict[str, float]:
    truth = pd.read_csv(folder / "truth.csv.gz", dtype={"account_id": str}).set_index("account_id").stance
    pro, anti = seeds
    with tempfile.TemporaryDirectory() as scratch:
        study = Workspace(scratch)
        study.import_data(folder / "input")
        for _ in range(labels // ROUND):
            asked = study.authors_to_label(study.dispute(pro, anti, model), ROUND).account_id
            study.label(truth[asked].to_dict(), pro, anti)
        dispute = study.dispute(pro, anti, model)
        others = truth.drop(study.labels(pro, anti).account_id)
        given = pd.Series(dispute.camp, dispute.author_ids).reindex(others.index, fill_value=0)
        shares = dispute.shares
    true_shares = [(truth == stance).mean() for stance in STANCES.values()]
    return side_metrics(given.to_numpy(), others.to_numpy()) | {
        "sided": (given != 0).mean(),
        "held": ((shares.low <= true_shares) & (shares.high >= true_shares)).mean(),
        "width": (shares.high - shares.low).mean(),
    }


def pooled(rows: pd.DataFrame) -> pd.Series:
    """Means, in which `right` weighs each row by the share of its authors who got a side."""
    means = rows.mean()
    means["right"] = (rows.right * rows.sided).sum() / rows.sided.sum()
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--labels", type=int, default=0)
    parser.add_argument("--model")
    given = parser.parse_args()
    by_case = {}
    for folder in given.cases:
        pairs = json.loads((folder / "case.json").read_text(encoding="utf-8"))["seeds"]
        by_case[folder.name] = pooled(pd.DataFrame(measure(folder, pair, given.labels, given.model) for pair in pairs))
    table = pd.DataFrame(by_case).T
    table.loc["all"] = pooled(table)
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
