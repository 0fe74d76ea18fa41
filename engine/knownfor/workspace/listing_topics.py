"""From the stored listings, or the posts that stand in for them, to a dataset's listings with their topics."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.data.cache import ArrayCache
from knownfor.data.listings import Listings
from knownfor.numeric.matrices import Arrays, indicator
from knownfor.text.list_names import topics_of_names
from knownfor.text.topics import corrected, unify

Spellings = list[tuple[str, ...]]


class RawListings(NamedTuple):
    """Listings by stored account number, before their topics' spellings are settled."""

    curator: np.ndarray
    member: np.ndarray
    wording: np.ndarray
    wordings: list[str]
    spellings: Callable[[], Spellings]
    """Gives the topics of each wording, as it spells them. That is slow if the lists have many names."""
    given: int
    """How many of the wordings, from the first, give their topics as they are to be used."""
    stand_in: bool = False


def positions_of(numbers: np.ndarray) -> np.ndarray:
    """Maps each stored number to its place in `numbers`, and -1 to -1."""
    position = np.full(numbers.max(initial=0) + 2, -1, np.int32)
    position[numbers] = np.arange(len(numbers))
    return position


def from_lists(listings: pa.Table, lists: pa.Table, changes: Sequence[tuple[str, str | None]]) -> RawListings:
    """A listing's wording is its given topic, or else its list's name, read so that the `changes` still apply."""
    list_row = positions_of(lists["list"].to_numpy())[listings["list"].to_numpy()]
    given, given_code = _distinct(listings["topic"])
    names, name_code = _distinct(lists["name"].fill_null(""))
    wording = np.where(given_code >= 0, given_code, len(given) + name_code[list_row]).astype(np.int32)
    curators_of_list = lists["curator"].to_numpy()

    def spellings() -> Spellings:
        named_lists = np.flatnonzero(np.bincount(list_row[given_code < 0], minlength=len(lists)))
        curators_of_name = defaultdict(set)
        for code, maker in zip(name_code[named_lists].tolist(), curators_of_list[named_lists].tolist(), strict=True):
            curators_of_name[names[code]].add(maker)
        topics = topics_of_names(curators_of_name, [topic for topic, _ in changes])
        return [*((topic,) for topic in given), *(topics.get(name, ()) for name in names)]

    curator = curators_of_list[list_row]
    return RawListings(curator, listings["member"].to_numpy(), wording, given + names, spellings, len(given))


def from_posts(listings: pa.Table, position: np.ndarray) -> RawListings:
    """A listing's wording is its post's hashtags."""
    wordings, wording = _distinct(listings["hashtags"])
    curator = listings["curator"].to_numpy()
    member = listings["member"].to_numpy()
    order = np.lexsort((wording, position[member], position[curator]))  # A join's order varies from run to run.

    def spellings() -> Spellings:
        return [tuple(tag[1:] for tag in hashtags.split()) for hashtags in wordings]

    return RawListings(curator[order], member[order], wording[order], wordings, spellings, len(wordings), stand_in=True)


def with_topics(
    raw: RawListings, changes: Sequence[tuple[str, str | None]], position: np.ndarray, accounts: int, cache: ArrayCache
) -> Listings:
    """Joins the spellings of each topic, and applies the analyst's `changes`."""
    settle = partial(_settled_topics, raw, changes)
    settled = cache.arrays("topics", settle) if raw.wordings else settle()
    topics = json.loads(settled["topics"].tobytes())
    rows, columns = settled["cells"].T
    return Listings(
        curator=position[raw.curator],
        member=position[raw.member],
        wording=raw.wording,
        wordings=pd.Index(raw.wordings, dtype="str"),
        wording_topics=indicator(rows, columns, (len(raw.wordings), len(topics))),
        topics=pd.Index(topics, dtype="str"),
        accounts=accounts,
        stand_in=raw.stand_in,
    )


def _settled_topics(raw: RawListings, changes: Sequence[tuple[str, str | None]]) -> Arrays:
    """The `topics` as JSON, and the `cells`: pairs of a wording and one of its topics."""
    spellings = raw.spellings()
    given = {topic for topics in spellings[: raw.given] for topic in topics}
    topic_of = corrected(unify(given, _listings_by_word(raw, spellings)), changes)
    topics = sorted(set(topic_of.values()), key=str.casefold)
    column = {topic: at for at, topic in enumerate(topics)}
    cells = []
    for row, own in enumerate(spellings):
        cells += [(row, column[topic_of[spelling]]) for spelling in own if spelling in topic_of]
    names = np.frombuffer(json.dumps(topics).encode(), np.uint8)
    return {"topics": names, "cells": np.array(cells, np.int32).reshape(-1, 2)}


def _listings_by_word(raw: RawListings, spellings: Spellings) -> Counter[str]:
    """For each word of the lists' names, how many listings have it."""
    uses = np.bincount(raw.wording, minlength=len(raw.wordings)).tolist()
    listings: Counter[str] = Counter()
    for words, count in zip(spellings[raw.given :], uses[raw.given :], strict=True):
        for word in words:
            listings[word] += count
    return listings


def _distinct(values: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """The distinct texts in order, and each value's place among them or -1."""
    distinct = pc.unique(values).drop_null().sort()
    return distinct.to_pylist(), pc.index_in(values, distinct).fill_null(-1).to_numpy()
