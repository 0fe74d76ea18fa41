"""Comparing models on the same accounts: intervals, and a verdict that admits noise."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

CONFIDENCE = 0.95
_ONE_SPLIT = np.zeros(1)


def share_interval(values: np.ndarray, by_split: np.ndarray = _ONE_SPLIT) -> tuple[float, float]:
    """For the mean of values from 0 to 1. As in Agresti and Coull (1998), two values are added at each end, so that a
    few accounts that are all right give no certainty."""
    low, high = mean_interval(np.concatenate([values, [0, 0, 1, 1]]), by_split=by_split)
    return max(min(low, values.mean()), 0), min(max(high, values.mean()), 1)


def mean_interval(
    values: np.ndarray, confidence: float = CONFIDENCE, by_split: np.ndarray = _ONE_SPLIT
) -> tuple[float, float]:
    """Student's interval for the mean of one value an account, however many splits that value averages.

    A split's luck is shared by all its accounts and so hides from their variance. The variance of the splits' means
    is therefore added, with Satterthwaite's degrees of freedom. Pure noise shows in both, which errs on the wide side.
    """
    if len(values) < 2:
        return -np.inf, np.inf
    parts = [(own.var(ddof=1) / len(own), len(own) - 1) for own in (values, by_split) if len(own) > 1]
    variance = sum(part for part, _ in parts)
    freedom = 1 / sum((part / variance) ** 2 / own for part, own in parts) if variance else 1
    half = stdtrit(freedom, (1 + confidence) / 2) * np.sqrt(variance)
    return float(values.mean() - half), float(values.mean() + half)


def results_table(
    per_account: Mapping[str, np.ndarray], metric: str, per_split: Mapping[str, np.ndarray] | None = None
) -> pd.DataFrame:
    """One row a model, best first: the mean of a metric from 0 to 1, its interval, and the paired gap to the best.

    The gaps' intervals are widened for the number of comparisons, so that a long list does not breed findings.
    With repeated splits, `per_account` has each account's mean over them, and `per_split` each split's mean.
    """
    names = sorted(per_account, key=lambda name: -per_account[name].mean())
    confidence = 1 - (1 - CONFIDENCE) / max(len(names) - 1, 1)
    per_split = per_split or dict.fromkeys(names, _ONE_SPLIT)
    rows = []
    for name in names:
        values, gaps = per_account[name], per_account[name] - per_account[names[0]]
        # One made-up gap of the usual size each way keeps a few like gaps from having no variance.
        padded = np.append(gaps, np.abs(gaps).sum() / max(np.count_nonzero(gaps), 1) * np.array([-1, 1]))
        gap_low, gap_high = (
            (0.0, 0.0) if name == names[0] else mean_interval(padded, confidence, per_split[name] - per_split[names[0]])
        )
        verdict = (
            "best" * (len(names) > 1)
            if name == names[0]
            else f"worse than {names[0]}"
            if gap_high < 0
            else f"no real difference from {names[0]}"
        )
        interval = share_interval(values, per_split[name])
        rows.append((name, len(values), values.mean(), *interval, gaps.mean(), gap_low, gap_high, verdict))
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


def lead(table: pd.DataFrame) -> str:
    """By how much a results table's first model beats the next, in a sentence. Empty if there is no other."""
    if len(table) < 2:
        return ""
    best, second = table.iloc[0], table.iloc[1]
    doubt = f" ({-second.gap_high:.3f} to {-second.gap_low:.3f})" if np.isfinite(second.gap_low) else ""
    return f"{best.model} leads {second.model} by {abs(second.gap):.3f}{doubt}."
