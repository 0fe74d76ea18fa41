"""Numbers, measures and labels in words, for pages, commands and the report alike."""

import math
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

MISSING = "–"
"""Stands where there is no value."""


def counted(number: float, noun: str) -> str:
    """Such as "1 list" or "1,200 lists"."""
    ending = "" if number == 1 else "s"
    return f"{number:,.0f} {noun}{ending}"


def decimal(value: float, places: int = 2) -> str:
    return MISSING if math.isnan(value) else f"{value:,.{places}f}"


def long_date(day: date) -> str:
    """Such as "4 July 2021"."""
    return f"{day.day} {day:%B %Y}"


def listed(phrases: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    if len(phrases) < 2:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}"


def metric_name(metric: str) -> str:
    """Such as "Topic recall at 5" for topic_recall@5."""
    words = metric.replace("_", " ").replace("@", " at ").capitalize()
    return words.replace("Ndcg", "nDCG").replace("Auc", "AUC").replace("Three class", "Three-class")


def short(label: str, most: int = 28) -> str:
    """The label, cut to `most` characters."""
    return label if len(label) <= most else label[: most - 1] + "…"


def account_labels(ids: "pd.Index | pd.Series", handles: "pd.Index | pd.Series") -> "pd.Index | pd.Series":
    """How screens name each account: @handle, or the id if there is none."""
    marked = "@" + handles.str.removeprefix("@")
    return marked.where(marked.notna(), ids)
