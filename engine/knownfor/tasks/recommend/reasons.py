"""A recommendation's reasons in words: the parts of its score, each told through its evidence."""

import numpy as np
import pandas as pd

from knownfor.core import stand_in

_MOST_REASONS = 3
_SMALLEST_SHARE = 0.05
NEAR_MILES = 60
_OF_LISTS = {
    "listed": "listed",
    "unlisted": "on no list yet",
    "list": "list",
    "suits": "suits your lists",
    "curator": "curator",
    "members": "your members",
}
_OF_POSTS = {
    "listed": "reposted or mentioned",
    "unlisted": "not reposted or mentioned yet",
    "list": "repost or mention",
    "suits": "suits your reposts and mentions",
    "curator": "author",
    "members": "those you repost or mention",
}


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
    terms = _OF_POSTS if stand_in.COLUMN in table else _OF_LISTS
    nothing = pd.Series(None, table.index, dtype="str")

    def named(column: str) -> pd.Series:
        return table[column].astype("str") if column in table else nothing

    def counted(column: str, one: str, many: str) -> pd.Series:
        if column not in table:
            return nothing
        code, distinct = pd.factorize(table[column])
        words = [None if count < 1 else (one if count == 1 else many).format(count, **terms) for count in distinct]
        return pd.Series(pd.array(words, dtype="str").take(code, allow_fill=True), table.index)

    def first(*wordings: pd.Series) -> pd.Series:
        chosen = wordings[0]
        for wording in wordings[1:]:
            chosen = chosen.fillna(wording)
        return chosen

    miles = table.miles_apart.where(table.miles_apart <= NEAR_MILES).round().clip(lower=1)
    table = table.assign(near_miles=miles)
    listed_by = "{listed} by 1 {curator}", "{listed} by {:,} {curator}s"
    return {
        "popularity": counted("curators", *listed_by).fillna(terms["unlisted"]),
        "taste": ("similar to " + named("similar_to") + f", whom you {terms['list']}").fillna(terms["suits"]),
        "region": first(
            counted("curators_in_region", *listed_by) + " around " + named("region"),
            counted("near_miles", "a mile away", "{:.0f} miles away"),
        ),
        "topics": "known for " + named("topic"),
        "follows": first(
            counted("followed", "you follow them", ""),
            counted("members_following", "followed by 1 of {members}", "followed by {:,} of {members}"),
            counted("members_followed", "follows 1 of {members}", "follows {:,} of {members}"),
            counted("friends_listing", "{listed} by 1 account you follow", "{listed} by {:,} accounts you follow"),
        ),
        "text": "writes like " + named("writes_like"),
    }
