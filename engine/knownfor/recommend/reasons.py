"""A recommendation's reasons in words, from the parts of its score."""

import numpy as np
import pandas as pd

_MOST_REASONS = 3
_SMALLEST_SHARE = 0.05


def reasons(table: pd.DataFrame) -> pd.Series:
    """The signals that raised each score most, strongest first, each with its evidence."""
    phrases = {name: phrase for name, phrase in _phrases(table).items() if f"from_{name}" in table}
    parts = np.column_stack([np.where(phrases[name].notna(), table[f"from_{name}"], 0) for name in phrases]).clip(min=0)
    parts[parts < _SMALLEST_SHARE * parts.sum(axis=1, keepdims=True)] = 0
    stacked = pd.concat(phrases.values(), ignore_index=True).array
    rows = np.arange(len(table))

    text = None
    for strongest in np.argsort(-parts, axis=1, kind="stable").T[:_MOST_REASONS]:
        chosen = np.where(parts[rows, strongest] > 0, strongest * len(table) + rows, -1)
        phrase = pd.Series(stacked.take(chosen, allow_fill=True), table.index)
        text = phrase.fillna(phrases["popularity"]) if text is None else text + ("; " + phrase).fillna("")
    return text


def _phrases(table: pd.DataFrame) -> dict[str, pd.Series]:
    phrases = {"popularity": ("listed by " + _curators(table.curators)).where(table.curators > 0, "on no list yet")}
    if "similar_to" in table:
        phrases["taste"] = "similar to " + table.similar_to + ", whom they list"
    if "region" in table:
        near = "listed by " + _curators(table.curators_in_region) + " around " + table.region
        phrases["region"] = near.where(table.curators_in_region > 0)
    if "topic" in table:
        phrases["topics"] = "known for " + table.topic
    phrases["follows"] = pd.Series("they already follow this account", table.index, dtype="str")
    return phrases


def _curators(counts: pd.Series) -> pd.Series:
    distinct, code = np.unique(counts, return_inverse=True)
    words = pd.Index([f"{count:,} curator{'s' * int(count != 1)}" for count in distinct], dtype="str")
    return pd.Series(words.take(code), counts.index)
