"""A few things that stand out in a workspace, none of which needs a model to be fitted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.insights.locality.atlas import Atlas
from knownfor.tasks.biaswatch.seeds import opposing_pairs


@dataclass(frozen=True)
class Finding:
    title: str
    subject: str
    basis: str
    about: Literal["account", "topic", "dispute"]
    keys: tuple[str, ...]
    """The account's id, the topic, or the two hashtags."""


def of_lists(data: Dataset) -> Iterator[Finding]:
    listings, accounts = data.listings, data.accounts
    if not len(listings):
        return
    for topic, size in listings.topic_sizes.head(1).items():
        yield Finding("Largest topic", topic, f"{size:,} of {counted(len(listings), 'listing')}", "topic", (topic,))
    most = listings.curator_counts.argmax()
    basis = f"by {listings.curator_counts[most]:,} of {counted(len(listings.curators), 'curator')}"
    with suppress(MissingDataError):
        local, wide, _ = Atlas(data, located_only=True).extremes(1)
        if len(local) and local.account_id.iloc[0] != wide.account_id.iloc[0]:
            for title, expert in (("Most local expert", local.iloc[0]), ("Most far-reaching", wide.iloc[0])):
                way = "within" if title == "Most local expert" else "beyond"
                miles = f"{expert.spread_miles:,.{int(expert.spread_miles < 10)}f} miles"
                reach = f"half of its {expert.curators:,} located curators are {way} {miles}"
                yield Finding(title, expert.label, reach, "account", (expert.account_id,))
            return
    yield Finding("Most listed", accounts.labels[most], basis, "account", (accounts.ids[most],))


def of_posts(data: Dataset) -> Iterator[Finding]:
    if len(data.posts):
        with suppress(MissingDataError):
            for pair in opposing_pairs(Corpus(data.posts), 1).itertuples():
                if 2 * pair.both >= min(pair.pro_authors, pair.anti_authors):  # They are allies, not camps.
                    return
                basis = f"{pair.pro_authors:,} and {pair.anti_authors:,} authors use them; {pair.both:,} use both"
                yield Finding(
                    "Perhaps a dispute", f"#{pair.pro} against #{pair.anti}", basis, "dispute", (pair.pro, pair.anti)
                )
