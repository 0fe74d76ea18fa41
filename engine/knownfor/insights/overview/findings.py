"""A few things that stand out in a workspace, none of which needs a model to be fitted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.insights.locality.atlas import Atlas
from knownfor.insights.locality.summaries import describe_near_pairs
from knownfor.tasks.biaswatch.seeds.pairs import opposing_pairs


@dataclass(frozen=True)
class Finding:
    title: str
    subject: str
    basis: str
    """What the finding rests on, for the reader."""
    about: Literal["account", "topic", "dispute"]
    keys: tuple[str, ...]
    """The account's id, the topic, or the two hashtags."""


def of_lists(data: Dataset) -> Iterator[Finding]:
    """The largest topic; and the most local and the most far-reaching expert, or else the most listed one."""
    listings = data.listings
    if not len(listings):
        return
    if len(listings.topic_sizes):
        topic = listings.topic_sizes.index[0]
        basis = f"{listings.topic_sizes.iloc[0]:,} of {counted(len(listings), 'listing')}"
        yield Finding("Largest topic", topic, basis, "topic", (topic,))
    yield from _local_and_far_reaching(data) or [_most_listed(data)]


def of_posts(data: Dataset) -> Iterator[Finding]:
    """The two hashtags that look most like the sides of a dispute, if any do."""
    if not len(data.posts):
        return
    for pair in opposing_pairs(Corpus(data.posts, data.cache.texts_only()), 1).itertuples():
        subject = f"#{pair.pro} against #{pair.anti}"
        basis = f"{pair.pro_authors:,} and {pair.anti_authors:,} authors use them; {pair.both:,} use both"
        yield Finding("Perhaps a dispute", subject, basis, "dispute", (pair.pro, pair.anti))


def _local_and_far_reaching(data: Dataset) -> list[Finding]:
    atlas = Atlas(data)
    ends = {"Most local expert": atlas.local, "Most far-reaching": atlas.far_reaching}
    return [_reach(title, experts.iloc[0]) for title, experts in ends.items() if len(experts)]


def _reach(title: str, expert: pd.Series) -> Finding:
    return Finding(title, expert.label, describe_near_pairs(expert), "account", (expert.account_id,))


def _most_listed(data: Dataset) -> Finding:
    listings = data.listings
    member = listings.curator_counts.argmax()
    basis = f"by {listings.curator_counts[member]:,} of {counted(len(listings.curators), 'curator')}"
    return Finding("Most listed", data.accounts.labels[member], basis, "account", (data.accounts.ids[member],))
