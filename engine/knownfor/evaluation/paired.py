"""Comparing models on the same accounts: intervals, and a verdict that admits noise."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

CONFIDENCE = 0.95


def share_interval(values: np.ndarray) -> tuple[float, float]:
    """For the mean of values from 0 to 1. As in Agresti and Coull (1998), two values are added at each end, so that a
    few accounts that are all right give no certainty."""
    low, high = mean_interval(np.concatenate([values, [0, 0, 1, 1]]))
    return max(min(low, values.mean()), 0), min(max(high, values.mean()), 1)


def mean_interval(values: np.ndarray, confidence: float = CONFIDENCE) -> tuple[float, float]:
    """Student's interval for the mean."""
    if len(values) < 2:
        return -np.inf, np.inf
    half = stdtrit(len(values) - 1, (1 + confidence) / 2) * values.std(ddof=1) / np.sqrt(len(values))
    return float(values.mean() - half), float(values.mean() + half)


def results_table(per_account: Mapping[str, np.ndarray], metric: str) -> pd.DataFrame:
    """One row a model, best first: the mean of a metric from 0 to 1, its interval, and the paired gap to the best.

    The gaps' intervals are widened for the number of comparisons, so that a long list does not breed findings.
    """
    names = sorted(per_account, key=lambda name: -per_account[name].mean())
    confidence = 1 - (1 - CONFIDENCE) / max(len(names) - 1, 1)
    rows = []
    for name in names:
        values, gaps = per_account[name], per_account[name] - per_account[names[0]]
        # One made-up gap of the usual size each way keeps a few like gaps from having no variance.
        gap_low, gap_high = (
            (0.0, 0.0)
            if name == names[0]
            else mean_interval(
                np.append(gaps, np.abs(gaps).sum() / max(np.count_nonzero(gaps), 1) * np.array([-1, 1])), confidence
            )
        )
        verdict = (
            "best" * (len(names) > 1)
            if name == names[0]
            else f"worse than {names[0]}"
            if gap_high < 0
            else f"no real difference from {names[0]}"
        )
        rows.append(
            (name, len(values), values.mean(), *share_interval(values), gaps.mean(), gap_low, gap_high, verdict)
        )
    columns = ["model", "accounts", metric, f"{metric}_low", f"{metric}_high", "gap", "gap_low", "gap_high", "verdict"]
    return pd.DataFrame(rows, columns=columns)


def conclusion(table: pd.DataFrame) -> str:
    """A results table in one sentence."""
    best, others = table.model.iloc[0], table.iloc[1:]
    level = list(others.model[others.gap_high >= 0])
    if others.empty:
        return f"Only {best} was measured."
    if not level:
        return f"The best is {best}, by more than chance would explain."
    return f"The highest is {best}, but there is no real difference between it and {', '.join(level)}."
