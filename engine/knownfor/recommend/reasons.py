"""A recommendation's reasons in words: the parts of its score, each told through its evidence."""

import numpy as np
import pandas as pd

_MOST_REASONS = 3
_SMALLEST_SHARE = 0.05
NEAR_MILES = 60


def reasons(table: pd.DataFrame) -> pd.Series:
    """The signals that raised each score most, strongest first. One with no evidence to show is passed over."""
    phrases = {name: phrase for name, phrase in _phrases(table).items() if f"from_{name}" in table}
    parts = np.column_stack([np.where(phrases[name].notna(), table[f"from_{name}"], 0) for name in phrases]).clip(min=0)
    parts[parts < _SMALLEST_SHARE * parts.sum(axis=1, keepdims=True)] = 0
    stacked, rows = pd.concat(phrases.values(), ignore_index=True).array, np.arange(len(table))

    text = None
    for strongest in np.argsort(-parts, axis=1, kind="stable").T[:_MOST_REASONS]:
        chosen = np.where(parts[rows, strongest] > 0, strongest * len(table) + rows, -1)
        phrase = pd.Series(stacked.take(chosen, allow_fill=True), table.index)
        text = phrase.fillna(phrases["popularity"]) if text is None else text + ("; " + phrase).fillna("")
    return text


def _phrases(table: pd.DataFrame) -> dict[str, pd.Series]:
    """For each signal, the first of its wordings whose evidence the row has."""
    nothing = pd.Series(None, table.index, dtype="str")

    def named(column: str) -> pd.Series:
        return table[column].astype("str") if column in table else nothing

    def counted(column: str, one: str, many: str) -> pd.Series:
        if column not in table:
            return nothing
        code, distinct = pd.factorize(table[column])
        words = [None if count < 1 else (one if count == 1 else many).format(count) for count in distinct]
        return pd.Series(pd.array(words, dtype="str").take(code, allow_fill=True), table.index)

    def first(*wordings: pd.Series) -> pd.Series:
        chosen = wordings[0]
        for wording in wordings[1:]:
            chosen = chosen.fillna(wording)
        return chosen

    miles = table.miles_apart.where(table.miles_apart <= NEAR_MILES).round().clip(lower=1)
    table = table.assign(near_miles=miles)
    return {
        "popularity": counted("curators", "listed by 1 curator", "listed by {:,} curators").fillna("on no list yet"),
        "taste": first("similar to " + named("similar_to") + ", whom you list", nothing.fillna("suits your lists")),
        "region": first(
            counted("curators_in_region", "listed by 1 curator", "listed by {:,} curators")
            + " around "
            + named("region"),
            counted("near_miles", "a mile away", "{:.0f} miles away"),
        ),
        "topics": "known for " + named("topic"),
        "follows": first(
            counted("followed", "you follow them", ""),
            counted("members_following", "followed by 1 of your members", "followed by {:,} of your members"),
            counted("members_followed", "follows 1 of your members", "follows {:,} of your members"),
            counted("friends_listing", "listed by 1 account you follow", "listed by {:,} accounts you follow"),
        ),
        "text": "writes like " + named("writes_like"),
    }
