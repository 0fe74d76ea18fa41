"""From the stored tables to a dataset of arrays."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.core.settings import Part
from knownfor.data.accounts import Accounts
from knownfor.data.cache import ArrayCache
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.data.posts import Posts
from knownfor.numeric.matrices import indicator
from knownfor.text.topics import corrected, topics_of, unify
from knownfor.workspace import corrections, summary
from knownfor.workspace.places import place_accounts
from knownfor.workspace.stand_in import derive_listings
from knownfor.workspace.storage import database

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
_STAND_IN_QUERIES = {
    "listings": {
        "listings": """SELECT c.account AS curator, m.account AS member, hashtags FROM stand_ins
                       JOIN everyone c ON c.account_id = curator_id JOIN everyone m ON m.account_id = member_id"""
    }
}
# Those who are only mentioned are accounts whichever parts are loaded, so that positions mean the same in all.
_MENTIONED = """
    SELECT ((SELECT max(account) FROM account_ids) + row_number() OVER (ORDER BY member_id))::INTEGER AS account,
           member_id AS account_id, regexp_extract(member_id, '@(.*)', 1) AS handle
    FROM (SELECT DISTINCT member_id FROM stand_ins ANTI JOIN account_ids ON account_id = member_id)"""


class _Worded(NamedTuple):
    """Listings by stored account number, before their topics' spellings are settled."""

    curator: np.ndarray
    member: np.ndarray
    wording: np.ndarray
    wordings: list[str]
    spellings: list[tuple[str, ...]]
    given: int
    """How many of the wordings, from the first, give their topics as they are to be used."""


def load_dataset(folder: Path, parts: Collection[Part]) -> Dataset:
    with database.reading(folder) as db:
        fingerprint, stand_in = summary.fingerprint(db), corrections.stands_in(db)
        topic_changes, has_posts = corrections.topic_changes(db), bool(db.execute("FROM posts LIMIT 1").fetchall())
        profile = "name, description" if "profiles" in parts else "NULL::VARCHAR AS name, NULL::VARCHAR AS description"
        place_accounts(db, f"handle, {profile}")
        if stand_in:
            derive_listings(db)
        db.execute(f"""CREATE TEMP TABLE everyone AS
                       SELECT account, account_id, handle, latitude, longitude, name, description FROM placed_accounts
                       {f"UNION ALL BY NAME {_MENTIONED}" if stand_in else ""}""")
        accounts = db.sql("FROM everyone ORDER BY account_id").to_arrow_table()
        tables = {
            name: db.sql(query if part in parts else f"{query} LIMIT 0").to_arrow_table()
            for part, queries in (_QUERIES | (_STAND_IN_QUERIES if stand_in else {})).items()
            for name, query in queries.items()
        }

    size = len(accounts)
    position = _positions(accounts["account"].to_numpy())
    follows, posts = tables["follows"], tables["posts"]
    worded = _from_posts(tables["listings"], position) if stand_in else _from_lists(tables["listings"], tables["lists"])
    return Dataset(
        Accounts(
            _text_index(accounts["account_id"]),
            _text_index(accounts["handle"]),
            accounts["latitude"].to_numpy(),
            # 180° E is in the grid's cell of 180° W, whose mean position it would otherwise drag across the world.
            np.where((east := accounts["longitude"].to_numpy()) == 180, -180, east),
            _text_index(accounts["name"]),
            _text_index(accounts["description"]),
        ),
        _listings(worded, topic_changes, position, size, stand_in),
        indicator(position[follows["follower"].to_numpy()], position[follows["followee"].to_numpy()], (size, size)),
        Posts(
            position[posts["author"].to_numpy()],
            pd.Series(_text_index(posts["text"])),
            posts["created_at"].to_numpy(),
            position[posts["repost_of"].to_numpy()],
        ),
        fingerprint,
        ArrayCache(folder / "cache").about(fingerprint),
        has_posts,
    )


def load_accounts(folder: Path) -> pd.DataFrame:
    with database.reading(folder) as db:
        place_accounts(db, "handle, name, description")
        query = """SELECT account_id, handle, latitude, longitude, placed_by, location, place, precision,
                          name, description
                   FROM placed_accounts ORDER BY 1"""
        return db.sql(query).to_arrow_table().to_pandas()


def _positions(numbers: np.ndarray) -> np.ndarray:
    """Maps each stored number to its place in `numbers`, and -1 to -1."""
    position = np.full(numbers.max(initial=0) + 2, -1, np.int32)
    position[numbers] = np.arange(len(numbers))
    return position


def _text_index(values: pa.ChunkedArray) -> pd.Index:
    """In one piece, or each later `take` would first join the pieces."""
    return pd.Index(values.cast(pa.large_string()).combine_chunks().to_pandas(), dtype="str")


def _distinct(values: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """The distinct texts in order, and each value's place among them or -1."""
    distinct = pc.unique(values).drop_null().sort()
    return distinct.to_pylist(), pc.index_in(values, distinct).fill_null(-1).to_numpy()


def _from_lists(listings: pa.Table, lists: pa.Table) -> _Worded:
    of_list = _positions(lists["list"].to_numpy())[listings["list"].to_numpy()]
    given, given_code = _distinct(listings["topic"])
    names, name_code = _distinct(lists["name"].fill_null(""))
    wording = np.where(given_code >= 0, given_code, len(given) + name_code[of_list]).astype(np.int32)
    in_use = np.bincount(wording, minlength=len(given) + len(names))[len(given) :] > 0
    spellings: list[tuple[str, ...]] = [(topic,) for topic in given]
    spellings += [topics_of(name) if used else () for name, used in zip(names, in_use, strict=True)]
    curator = lists["curator"].to_numpy()[of_list]
    return _Worded(curator, listings["member"].to_numpy(), wording, given + names, spellings, len(given))


def _from_posts(listings: pa.Table, position: np.ndarray) -> _Worded:
    wordings, wording = _distinct(listings["hashtags"])
    curator, member = listings["curator"].to_numpy(), listings["member"].to_numpy()
    order = np.lexsort((wording, position[member], position[curator]))  # A join's order varies from run to run.
    spellings = [tuple(tag[1:] for tag in hashtags.split()) for hashtags in wordings]
    return _Worded(curator[order], member[order], wording[order], wordings, spellings, len(wordings))


def _listings(
    worded: _Worded, changes: Sequence[tuple[str, str | None]], position: np.ndarray, size: int, stand_in: bool
) -> Listings:
    uses, from_names = np.bincount(worded.wording, minlength=len(worded.wordings)).tolist(), Counter[str]()
    for words, count in zip(worded.spellings[worded.given :], uses[worded.given :], strict=True):
        for word in words:
            from_names[word] += count
    given = {topic for topics in worded.spellings[: worded.given] for topic in topics}
    topic_of = corrected(unify(given, from_names), changes)

    topics = sorted(set(topic_of.values()), key=str.casefold)
    column = {topic: at for at, topic in enumerate(topics)}
    cells = [
        (row, column[topic_of[s]]) for row, spellings in enumerate(worded.spellings) for s in spellings if s in topic_of
    ]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    return Listings(
        curator=position[worded.curator],
        member=position[worded.member],
        wording=worded.wording,
        wordings=pd.Index(worded.wordings, dtype="str"),
        wording_topics=indicator(rows, columns, (len(worded.wordings), len(topics))),
        topics=pd.Index(topics, dtype="str"),
        accounts=size,
        stand_in=stand_in,
    )
