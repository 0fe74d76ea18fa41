"""From the stored tables to a dataset of arrays."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.array_cache import ArrayCache
from knownfor.dataset import Accounts, Dataset, Listings, Part, Posts, indicator
from knownfor.text.topics import topics_of
from knownfor.workspace import database, summary

_QUERIES = {
    "listings": {
        "listings": "SELECT list, member, topic FROM listings",
        "lists": "SELECT list, curator, name FROM lists",
    },
    "follows": {"follows": "SELECT follower, followee FROM follows WHERE follower != followee"},
    "posts": {
        "posts": """SELECT author, text, created_at, coalesce(repost_of_author, -1) AS repost_of FROM
                    (FROM posts ORDER BY created_at, post_id, text, author, repost_of_author)"""
    },
}


def load_dataset(folder: Path, parts: Collection[Part]) -> Dataset:
    with database.reading(folder) as db:
        fingerprint = summary.fingerprint(db)
        profile = "name, description" if "profiles" in parts else "NULL::VARCHAR AS name, NULL::VARCHAR AS description"
        accounts = db.sql(
            f"SELECT account, account_id, handle, latitude, longitude, {profile} FROM accounts ORDER BY account_id"
        ).to_arrow_table()
        tables = {
            name: db.sql(query if part in parts else f"{query} LIMIT 0").to_arrow_table()
            for part, queries in _QUERIES.items()
            for name, query in queries.items()
        }

    size = len(accounts)
    position = _positions(accounts["account"].to_numpy())
    follows, posts = tables["follows"], tables["posts"]
    return Dataset(
        Accounts(
            _text_index(accounts["account_id"]),
            _text_index(accounts["handle"]),
            accounts["latitude"].to_numpy(),
            accounts["longitude"].to_numpy(),
            _text_index(accounts["name"]),
            _text_index(accounts["description"]),
        ),
        _listings(tables["listings"], tables["lists"], position, size),
        indicator(position[follows["follower"].to_numpy()], position[follows["followee"].to_numpy()], (size, size)),
        Posts(
            position[posts["author"].to_numpy()],
            pd.Series(_text_index(posts["text"])),
            posts["created_at"].to_numpy(),
            position[posts["repost_of"].to_numpy()],
        ),
        fingerprint,
        ArrayCache(folder / "cache").about(fingerprint),
    )


def load_accounts(folder: Path) -> pd.DataFrame:
    with database.reading(folder) as db:
        query = "SELECT account_id, handle, latitude, longitude, location, name, description FROM accounts ORDER BY 1"
        return db.sql(query).to_arrow_table().to_pandas()


def _positions(numbers: np.ndarray) -> np.ndarray:
    """Maps each stored number to its place in `numbers`, and -1 to -1."""
    position = np.full(numbers.max(initial=0) + 2, -1, np.int32)
    position[numbers] = np.arange(len(numbers))
    return position


def _text_index(values: pa.ChunkedArray) -> pd.Index:
    return pd.Index(values.cast(pa.large_string()).to_pandas(), dtype="str")


def _distinct(values: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """The distinct texts in order, and each value's place among them or -1."""
    distinct = pc.unique(values).drop_null().sort()
    return distinct.to_pylist(), pc.index_in(values, distinct).fill_null(-1).to_numpy()


def _listings(listings: pa.Table, lists: pa.Table, position: np.ndarray, size: int) -> Listings:
    of_list = _positions(lists["list"].to_numpy())[listings["list"].to_numpy()]
    given, given_code = _distinct(listings["topic"])
    names, name_code = _distinct(lists["name"].fill_null(""))
    wording = np.where(given_code >= 0, given_code, len(given) + name_code[of_list]).astype(np.int32)

    in_use = np.bincount(wording, minlength=len(given) + len(names))[len(given) :] > 0
    topic_lists: list[tuple[str, ...]] = [(topic,) for topic in given]
    topic_lists += [topics_of(name) if used else () for name, used in zip(names, in_use, strict=True)]
    # Topics that differ only in letter case are one, spelt as it first sorts.
    spellings = pd.Index([topic for topics in topic_lists for topic in topics], dtype="str")
    columns, _ = pd.factorize(spellings.str.casefold(), sort=True)
    topics = spellings.take(np.unique(columns, return_index=True)[1])
    rows = np.repeat(np.arange(len(topic_lists)), [len(topics) for topics in topic_lists]) if topic_lists else columns
    return Listings(
        curator=position[lists["curator"].to_numpy()][of_list],
        member=position[listings["member"].to_numpy()],
        wording=wording,
        wordings=pd.Index(given + names, dtype="str"),
        wording_topics=indicator(rows, columns, (len(topic_lists), len(topics))),
        topics=topics,
        accounts=size,
    )
