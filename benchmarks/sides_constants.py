"""Chooses the constants by which `camps` decides from seeds, each time without the case that is then scored.

    python benchmarks/sides_constants.py CASE_FOLDER... [--workspaces FOLDER]

Cases are laid out as for sides.py. The weights are two logistic regressions in which every case counts the same. The
threshold is the one with the best F1 among those at which four in five are right. With --workspaces, the encoded posts
are kept for the next time.
"""

import argparse
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sides import pooled
from sklearn.linear_model import LogisticRegression

from knownfor import Workspace
from knownfor.core.progress import silent
from knownfor.tasks.biaswatch.checks.accuracy import side_metrics
from knownfor.tasks.biaswatch.estimators.base import StanceInput
from knownfor.tasks.biaswatch.estimators.camps.confounds import Confounds
from knownfor.tasks.biaswatch.estimators.camps.cues import find_cues
from knownfor.tasks.biaswatch.estimators.camps.deciding import FIRM_FROM_SEEDS, SIDE_WEIGHTS, SIDED_WEIGHTS
from knownfor.tasks.biaswatch.estimators.camps.model import Camps
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.seeds.matching import Seeds
from knownfor.text.encoder.card import installed_encoder

THRESHOLDS = np.arange(0.4, 0.81, 0.05)
LEAST_RIGHT = 0.8
AUTHORS_IN_A_CASE = 100
"""What each case counts for against the regressions' penalty. It is low, as a case's authors are not independent."""


@dataclass(frozen=True)
class Constants:
    side: pd.Series
    sided: pd.Series
    threshold: float


@dataclass(frozen=True)
class Trial:
    """One pair of seeds on one case, with a row for each author whose stance is known."""

    case: str
    side: pd.DataFrame
    sided: pd.DataFrame
    has_evidence: np.ndarray
    truth: np.ndarray

    def score(self, constants: Constants) -> dict[str, float]:
        log_odds = self.side @ constants.side
        chance = expit(self.sided @ constants.sided) * expit(log_odds.abs())
        given = np.where(self.has_evidence & (chance >= constants.threshold), np.sign(log_odds), 0)
        return side_metrics(given, self.truth) | {"sided": (given != 0).mean()}


def trials_of(folder: Path, study: Workspace) -> list[Trial]:
    study.import_data(folder / "input")
    stances = pd.read_csv(folder / "truth.csv.gz", dtype={"account_id": str}).set_index("account_id").stance
    data = study.dataset("posts", *Camps.also_reads)
    trials = []
    for pro, anti in json.loads((folder / "case.json").read_text(encoding="utf-8"))["seeds"]:
        options = Options.checked({"pro": pro, "anti": anti})
        corpus = options.corpus(data)
        truth = stances.reindex(data.accounts.ids.take(corpus.authors)).to_numpy(float)
        seeds = Seeds.find(options.seed_names, corpus, data.accounts)
        no_labels = np.full(len(truth), np.nan)
        given = StanceInput(data, corpus, seeds, np.zeros(0, int), no_labels, str(installed_encoder() or ""))
        confounds = Confounds(corpus, seeds)
        features, camps = Camps().learn_from_seeds(given, confounds, 0, silent)
        cues = find_cues(features, camps, confounds.author_shares)
        known = ~np.isnan(truth)
        side = pd.DataFrame(cues.side).loc[known, list(SIDE_WEIGHTS)]
        sided = pd.DataFrame(cues.sided).loc[known, list(SIDED_WEIGHTS)]
        trials.append(Trial(folder.name, side, sided, camps.has_evidence[known], truth[known]))
    return trials


def scores(trials: list[Trial], constants: Constants) -> pd.DataFrame:
    rows = pd.DataFrame([trial.score(constants) for trial in trials], [trial.case for trial in trials])
    return rows.groupby(level=0, sort=False).apply(pooled)


def regression(cues: pd.DataFrame, answers: np.ndarray, cases: np.ndarray) -> pd.Series:
    weights = AUTHORS_IN_A_CASE / pd.Series(cases).groupby(cases).transform("size")
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(cues, answers, sample_weight=weights)
    return pd.Series(model.coef_[0], cues.columns)


def choose(trials: list[Trial]) -> Constants:
    truth = np.concatenate([trial.truth for trial in trials])
    cases = np.concatenate([[trial.case] * len(trial.truth) for trial in trials])
    partisan = truth != 0
    side = regression(pd.concat(trial.side for trial in trials)[partisan], truth[partisan] > 0, cases[partisan])
    sided = regression(pd.concat(trial.sided for trial in trials), partisan, cases)
    tried = pd.DataFrame([pooled(scores(trials, Constants(side, sided, at))) for at in THRESHOLDS], THRESHOLDS)
    good = tried[tried.right >= min(LEAST_RIGHT, tried.right.max())]
    return Constants(side, sided, good.f1.idxmax())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--workspaces", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = given.workspaces or Path(scratch)
        trials = [trial for folder in given.cases for trial in trials_of(folder, Workspace(root / folder.name))]

    shipped = Constants(pd.Series(SIDE_WEIGHTS), pd.Series(SIDED_WEIGHTS), FIRM_FROM_SEEDS)
    chosen = {case.name: choose([trial for trial in trials if trial.case != case.name]) for case in given.cases}
    left_out = pd.concat(scores([trial for trial in trials if trial.case == case], chosen[case]) for case in chosen)
    for title, table in (("As shipped", scores(trials, shipped)), ("Chosen without the case", left_out)):
        table.loc["all"] = pooled(table)
        print(title, table.round(3).to_string(), "", sep="\n")
    columns = {
        name: pd.concat({"side": each.side, "sided": each.sided, "": pd.Series({"threshold": each.threshold})})
        for name, each in (chosen | {"shipped": shipped}).items()
    }
    print("The constants, by the case left out", pd.DataFrame(columns).round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main()
