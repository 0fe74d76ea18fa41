"""A saved run's tables with the present columns, whichever release fitted it."""

import pandas as pd

from knownfor.core.run import Run
from knownfor.tasks.biaswatch.labelling.shares import open_ranges, untested
from knownfor.tasks.biaswatch.sides import STANCES, one_hot, stances_of


def score_table(run: Run) -> pd.DataFrame:
    """Format 1 had no labels, and gave a side to everyone who had a lean."""
    scores = run.table("scores")
    if run.record.format > 1:
        return scores
    certain = one_hot(stances_of(scores.side)).astype(float)
    chances = {f"chance_{name}": certain[:, at] for at, name in enumerate(STANCES)}
    return scores.assign(lean=scores.score, labelled=False, **chances)


def shares_of(run: Run) -> pd.DataFrame:
    """Where a run of format 1 gave no side, it left the share open. It could not tell the bystanders apart."""
    if run.record.format > 1:
        return run.table("shares")
    return open_ranges(stances_of(run.table("scores").side))


def accuracy_of(run: Run) -> pd.DataFrame:
    return run.table("accuracy") if run.record.format > 1 else untested()
