"""A recommendation's reasons in words: the signals that raised its score most, each told through its evidence."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.core import stand_in
from knownfor.text.strings import arrow_text

NEAR_MILES = 60
_MOST_REASONS = 3
_SMALLEST_SHARE = 0.05
"""A signal that gave less than this share of the score is not worth naming."""


@dataclass(frozen=True)
class _Vocabulary:
    """The words that differ when reposts and mentions stand in for listings."""

    listed: str
    unlisted: str
    to_list: str
    suits: str
    curator: str
    members: str


_OF_LISTS = _Vocabulary(
    listed="listed",
    unlisted="on no list yet",
    to_list="list",
    suits="suits your lists",
    curator="curator",
    members="your members",
)
_OF_POSTS = _Vocabulary(
    listed="reposted or mentioned",
    unlisted="not reposted or mentioned yet",
    to_list="repost or mention",
    suits="suits your reposts and mentions",
    curator="author",
    members="those you repost or mention",
)


def reasons(table: pd.DataFrame) -> pd.Series:
    """The signals that raised each score most, strongest first. One with no evidence to show is passed over."""
    words = _OF_POSTS if stand_in.COLUMN in table else _OF_LISTS
    signals = [signal for signal in _PHRASES if f"from_{signal}" in table]
    phrases = {signal: _PHRASES[signal](table, words) for signal in {"popularity", *signals}}
    gains = np.column_stack([np.where(phrases[signal].notna(), table[f"from_{signal}"], 0) for signal in signals])
    gains = gains.clip(min=0)
    gains[gains < _SMALLEST_SHARE * gains.sum(axis=1, keepdims=True)] = 0

    # With the signals' phrases end to end, one `take` picks a different signal's phrase for each row.
    stacked = pd.concat([phrases[signal] for signal in signals], ignore_index=True).array
    rows = np.arange(len(table))
    chosen = []
    for signal_of_row in np.argsort(-gains, axis=1, kind="stable").T[:_MOST_REASONS]:
        positions = np.where(gains[rows, signal_of_row] > 0, signal_of_row * len(table) + rows, -1)
        chosen.append(pd.Series(stacked.take(positions, allow_fill=True), table.index))

    parts = map(arrow_text, [chosen[0].fillna(phrases["popularity"]), *chosen[1:]])
    text = pc.binary_join_element_wise(*parts, pa.scalar("; ", pa.large_string()), null_handling="skip")
    return pd.Series(text, table.index, dtype="str")


def rewritten_reasons(table: pd.DataFrame) -> pd.Series | None:
    """The reasons for a table that has lost some of its evidence. None if too little is left to give any."""
    has_score_parts = any(f"from_{signal}" in table for signal in _PHRASES)
    return reasons(table) if has_score_parts and "curators" in table else None


def _taste_phrase(table: pd.DataFrame, words: _Vocabulary) -> pd.Series:
    return ("similar to " + _text(table, "similar_to") + f", whom you {words.to_list}").fillna(words.suits)


def _region_phrase(table: pd.DataFrame, words: _Vocabulary) -> pd.Series:
    listed_nearby = _listed_by(table, "curators_in_region", words) + " around " + _text(table, "region")
    if "miles_apart" not in table:
        return listed_nearby
    return listed_nearby.fillna(_nothing(table).mask(table.miles_apart <= NEAR_MILES, "lives nearby"))


def _follows_phrase(table: pd.DataFrame, words: _Vocabulary) -> pd.Series:
    """Tells of the closest tie that the row has."""
    closest_first = {
        "followed": ("you follow them", ""),
        "members_following": (f"followed by 1 of {words.members}", f"followed by {{:,}} of {words.members}"),
        "members_followed": (f"follows 1 of {words.members}", f"follows {{:,}} of {words.members}"),
        "friends_listing": (f"{words.listed} by 1 account you follow", f"{words.listed} by {{:,}} accounts you follow"),
    }
    phrase, *weaker = (_counted(table, column, one, many) for column, (one, many) in closest_first.items())
    for other in weaker:
        phrase = phrase.fillna(other)
    return phrase


def _listed_by(table: pd.DataFrame, column: str, words: _Vocabulary) -> pd.Series:
    return _counted(table, column, f"{words.listed} by 1 {words.curator}", f"{words.listed} by {{:,}} {words.curator}s")


def _counted(table: pd.DataFrame, column: str, one: str, many: str) -> pd.Series:
    """Each row's count in words, or nothing if it is zero. `many` has a place for the number."""
    if column not in table:
        return _nothing(table)

    def in_words(count: float) -> str | None:
        if count < 1:
            return None
        return one if count == 1 else many.format(count)

    codes, distinct = pd.factorize(table[column])
    phrases = pd.array([in_words(count) for count in distinct], dtype="str")
    return pd.Series(phrases.take(codes, allow_fill=True), table.index)


def _text(table: pd.DataFrame, column: str) -> pd.Series:
    return table[column].astype("str") if column in table else _nothing(table)


def _nothing(table: pd.DataFrame) -> pd.Series:
    return pd.Series(None, table.index, dtype="str")


_PHRASES: dict[str, Callable[[pd.DataFrame, _Vocabulary], pd.Series]] = {
    "popularity": lambda table, words: _listed_by(table, "curators", words).fillna(words.unlisted),
    "taste": _taste_phrase,
    "region": _region_phrase,
    "topics": lambda table, _: "known for " + _text(table, "topic"),
    "follows": _follows_phrase,
    "text": lambda table, _: "writes like " + _text(table, "writes_like"),
}
"""Each signal's phrase for each row. It is missing where the row has no evidence of that signal."""
