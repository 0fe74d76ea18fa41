"""From the stored tables to a dataset of arrays."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.core.data_version import DataVersion
from knownfor.core.errors import InputError
from knownfor.core.settings import Part
from knownfor.data.accounts import Accounts
from knownfor.data.cache import ArrayCache
from knownfor.data.dataset import Dataset
from knownfor.data.labels import LabelLog
from knownfor.data.posts import Posts
from knownfor.numeric.matrices import indicator
from knownfor.text import stated
from knownfor.workspace import corrections, listing_topics, summary
from knownfor.workspace.labels import read_labels
from knownfor.workspace.places import place_accounts
from knownfor.workspace.post_files import FILE_KEY, file_names, files_of
from knownfor.workspace.stand_in import derive_listings
from knownfor.workspace.storage import database
from knownfor.workspace.storage.digests import Imports

_POSTS_IN_ORDER = "created_at, post_id, text, author, repost_of_author"
_QUERIES = {
    "listings": {
        "listings": "SELECT list, member, topic FROM listings",
        "lists": "SELECT list, curator, name FROM lists",
    },
    "follows": {"follows": "SELECT follower, followee FROM follows WHERE follower != followee"},
    "posts": {
        "posts": f"""SELECT author, text, created_at, coalesce(repost_of_author, -1) AS repost_of,
                            {stated.SQL_HASHTAGS} AS hashtags, mentions, {FILE_KEY} AS file
                     FROM posts ORDER BY {_POSTS_IN_ORDER}"""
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
           member_id AS account_id, handle
    FROM (SELECT member_id, max(handle) AS handle FROM stand_ins ANTI JOIN account_ids ON account_id = member_id
          GROUP BY member_id)"""


def load_dataset(folder: Path, parts: Collection[Part]) -> Dataset:
    """The accounts, and the `parts` that are asked for. The database is held only while its rows are fetched."""
    with database.reading(folder) as db:
        version = summary.data_version(db)
        cache = current_cache(db, folder, version)
        stand_in = corrections.stands_in(db)
        topic_changes = corrections.topic_changes(db)
        has_posts = bool(db.execute("FROM posts LIMIT 1").fetchall())
        accounts = _fetch_accounts(db, "profiles" in parts, stand_in)
        tables = _fetch_parts(db, parts, stand_in)
        files = file_names(db) if "posts" in parts else {}
        labels = read_labels(db) if "labels" in parts else LabelLog()

    size = len(accounts)
    position = listing_topics.positions_of(accounts["account"].to_numpy())
    if stand_in:
        listings = listing_topics.from_posts(tables["listings"], position)
    else:
        listings = listing_topics.from_lists(tables["listings"], tables["lists"], topic_changes)
    follower = position[tables["follows"]["follower"].to_numpy()]
    followee = position[tables["follows"]["followee"].to_numpy()]
    return Dataset(
        accounts=_accounts(accounts),
        listings=listing_topics.with_topics(listings, topic_changes, position, size, cache),
        follows=indicator(follower, followee, (size, size)),
        posts=_posts(tables["posts"], position, files),
        version=version,
        cache=cache,
        has_posts=has_posts,
        labels=labels,
    )


def current_cache(db: DuckDBPyConnection, folder: Path, version: DataVersion) -> ArrayCache:
    """Arrays are by the accounts' positions, so they also depend on accounts that nothing but a stance names."""
    accounts = db.execute("SELECT count(*), bit_xor(hash(account_id)) FROM account_ids").fetchall()
    data = (version.of(("listings", "follows", "posts")), accounts)
    return ArrayCache.of_workspace(folder, data, Imports.read(db).history)


def tidy_cache(folder: Path) -> None:
    """Deletes what was cached for data that is gone."""
    with database.reading(folder) as db:
        current_cache(db, folder, summary.data_version(db))


def _fetch_accounts(db: DuckDBPyConnection, with_profiles: bool, stand_in: bool) -> pa.Table:
    """In the order of their ids. They also stay in the temporary table `everyone`."""
    profile = "name, description" if with_profiles else "NULL::VARCHAR AS name, NULL::VARCHAR AS description"
    place_accounts(db, f"handle, {profile}")
    query = """SELECT account, account_id, handle, latitude, longitude, town, name, description,
                      if(precision = 'region', place, NULL) AS region, if(precision = 'country', place, NULL) AS country
               FROM placed_accounts"""
    if stand_in:
        derive_listings(db)
        query += f" UNION ALL BY NAME {_MENTIONED}"
    db.execute(f"CREATE TEMP TABLE everyone AS {query}")
    return db.sql("FROM everyone ORDER BY account_id").to_arrow_table()


def _fetch_parts(db: DuckDBPyConnection, parts: Collection[Part], stand_in: bool) -> dict[str, pa.Table]:
    """Every table by its name. Those of the parts that are not asked for are empty."""
    queries_by_part = _QUERIES | _STAND_IN_QUERIES if stand_in else _QUERIES
    tables = {}
    for part, queries in queries_by_part.items():
        for name, query in queries.items():
            tables[name] = db.sql(query if part in parts else f"{query} LIMIT 0").to_arrow_table()
    return tables


def _accounts(rows: pa.Table) -> Accounts:
    longitude = rows["longitude"].to_numpy()
    return Accounts(
        ids=_text_index(rows["account_id"]),
        handles=_text_index(rows["handle"]),
        latitude=rows["latitude"].to_numpy(),
        # 180° E is in the grid's cell of 180° W, whose mean position it would otherwise drag across the world.
        longitude=np.where(longitude == 180, -180, longitude),
        names=_text_index(rows["name"]),
        descriptions=_text_index(rows["description"]),
        stated_towns=_text_index(rows["town"]),
        stated_regions=_text_index(rows["region"]),
        stated_countries=_text_index(rows["country"]),
    )


def _posts(rows: pa.Table, position: np.ndarray, files: dict[int, str]) -> Posts:
    marks = rows.select(["hashtags", "mentions"])
    has_marks = any(column.null_count < len(rows) for column in marks.columns)
    return Posts(
        author=position[rows["author"].to_numpy()],
        text=pd.Series(_text_index(rows["text"])),
        created_at=rows["created_at"].to_numpy(),
        repost_of=position[rows["repost_of"].to_numpy()],
        marks=pd.DataFrame({name: _text_index(marks[name]) for name in marks.column_names}) if has_marks else None,
        file=files_of(rows["file"].to_numpy(), files),
    )


def load_posts(folder: Path) -> pd.DataFrame:
    """Every post as the analyses see it, in their order."""
    query = f"""
        SELECT post_id, a.account_id AS author_id, created_at, text, o.account_id AS repost_of_author_id,
               a.handle AS author_handle, post_hashtags
        FROM (SELECT *, {stated.SQL_HASHTAGS} AS post_hashtags FROM posts) JOIN accounts a ON a.account = author
        LEFT JOIN account_ids o ON o.account = repost_of_author ORDER BY {_POSTS_IN_ORDER}"""
    with database.reading(folder) as db:
        table = db.sql(query).to_arrow_table()
    posts = zip(table["text"].to_pylist(), table["post_hashtags"].to_pylist(), strict=True)
    hashtags = [" ".join(dict.fromkeys(stated.hashtags_of(*post))) for post in posts]
    frame: pd.DataFrame = table.to_pandas()
    return frame.assign(post_hashtags=pd.array(hashtags, dtype="str"))


def load_post_ids(folder: Path, fingerprint: str) -> pd.Index:
    """The ids of the posts of the dataset with this fingerprint, in its order."""
    with database.reading(folder) as db:
        if summary.data_version(db).fingerprint != fingerprint:
            raise InputError("The data has changed since these posts were read. Ask again.")
        return _text_index(db.sql(f"SELECT post_id FROM posts ORDER BY {_POSTS_IN_ORDER}").to_arrow_table()["post_id"])


def load_accounts(folder: Path) -> pd.DataFrame:
    """Every account with its profile, its place and the evidence for that."""
    with database.reading(folder) as db:
        place_accounts(db, "handle, name, description")
        query = """SELECT account_id, handle, latitude, longitude, placed_by, location, place, precision,
                          name, description
                   FROM placed_accounts ORDER BY 1"""
        return db.sql(query).to_arrow_table().to_pandas()


def _text_index(values: pa.ChunkedArray) -> pd.Index:
    """In one piece, or each later `take` would first join the pieces."""
    return pd.Index(values.cast(pa.large_string()).combine_chunks().to_pandas(), dtype="str")
