"""Comparing models on the same accounts: intervals, and a verdict that admits noise."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from knownfor.core.request import Entry

CONFIDENCE = 0.95
EVERYONE = "everyone"
"""The name of the group that holds all the tested accounts."""
_ONE_SPLIT = np.zeros(1)


def share_interval(values: np.ndarray, by_split: np.ndarray = _ONE_SPLIT) -> tuple[float, float]:
    """The interval for the mean of values from 0 to 1.

    As in Agresti and Coull (1998), two values are added at each end, so that a few accounts that are all right give
    no certainty.
    """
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
    half_width = stdtrit(freedom, (1 + confidence) / 2) * np.sqrt(variance)
    return float(values.mean() - half_width), float(values.mean() + half_width)


def results_table(
    per_account: Mapping[str, np.ndarray], metric: str, per_split: Mapping[str, np.ndarray] | None = None
) -> pd.DataFrame:
    """One row a model, best first: the mean of a metric from 0 to 1, its interval, and the paired gap to the best.

    The gaps' intervals have Bonferroni's correction, so that a long list of models does not breed findings.
    With repeated splits, `per_account` has each account's mean over them, and `per_split` each split's mean.
    """
    names = sorted(per_account, key=lambda name: -per_account[name].mean())
    best = names[0]
    confidence = 1 - (1 - CONFIDENCE) / max(len(names) - 1, 1)
    per_split = per_split or dict.fromkeys(names, _ONE_SPLIT)
    rows = []
    for name in names:
        values = per_account[name]
        gaps = values - per_account[best]
        low, high = share_interval(values, per_split[name])
        if name == best:
            gap_low = gap_high = 0.0
            verdict = "best" if len(names) > 1 else ""
        else:
            gap_low, gap_high = mean_interval(_padded(gaps), confidence, per_split[name] - per_split[best])
            verdict = f"worse than {best}" if gap_high < 0 else f"no real difference from {best}"
        rows.append(
            {
                "model": name,
                "accounts": len(values),
                metric: values.mean(),
                f"{metric}_low": low,
                f"{metric}_high": high,
                "gap": gaps.mean(),
                "gap_low": gap_low,
                "gap_high": gap_high,
                "verdict": verdict,
                "is_best": name == best,
            }
        )
    return pd.DataFrame(rows)


def _padded(gaps: np.ndarray) -> np.ndarray:
    """One made-up gap of the usual size each way keeps a few equal gaps from having no variance."""
    usual = np.abs(gaps).sum() / max(np.count_nonzero(gaps), 1)
    return np.append(gaps, [-usual, usual])


def entry_names(table: pd.DataFrame) -> pd.Series:
    """Each row's model, with the swept value if it has one."""
    if "value" not in table:
        return table.model
    entries = (Entry(row.model, None if pd.isna(row.value) else row.value) for row in table.itertuples())
    return pd.Series([str(entry) for entry in entries], table.index)


def is_worse(table: pd.DataFrame) -> pd.Series:
    """Marks the rows of a results table that trail their best by more than chance would explain."""
    return table.gap_high < 0


def conclusion(table: pd.DataFrame) -> str:
    """A results table in one sentence."""
    names = entry_names(table)
    best = names.iloc[0]
    if len(table) == 1:
        return f"Only {best} was measured."
    level = names[~table.is_best & ~is_worse(table)]
    if level.empty:
        return f"The best is {best}, by more than chance would explain."
    return f"The highest is {best}, but there is no real difference between it and {', '.join(level)}."


def lead(table: pd.DataFrame) -> str:
    """By how much a results table's first model beats the next, in a sentence. It is empty if there is no other."""
    if len(table) < 2:
        return ""
    best = table.iloc[0]
    second = table.iloc[1]
    interval = f" ({-second.gap_high:.3f} to {-second.gap_low:.3f})" if np.isfinite(second.gap_low) else ""
    return f"{best.model} leads {second.model} by {abs(second.gap):.3f}{interval}."
