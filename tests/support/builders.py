"""Small datasets for tests, made through the real import."""

import tempfile
from dataclasses import replace

import pandas as pd

from knownfor import Workspace
from knownfor.data.cache import ArrayCache
from knownfor.data.labels import SeedNames
from knownfor.workspace.labels import save_labels
from knownfor.workspace.storage import database


def listings(*rows):
    return pd.DataFrame(rows, columns=["curator_id", "member_id", "topic"][: len(rows[0])])


def places(**points):
    return pd.DataFrame(
        [(name, *point) for name, point in points.items()], columns=["account_id", "latitude", "longitude"]
    )


def follows(*rows):
    return pd.DataFrame(rows, columns=["follower_id", "followee_id"])


def posts(*rows):
    return pd.DataFrame(rows, columns=["author_id", "text", "created_at", "repost_of_author_id"][: len(rows[0])])


def dataset(*frames):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        workspace.import_data(*frames)
        return replace(workspace.dataset("listings", "follows", "posts", "profiles"), cache=ArrayCache())


def label(workspace, account_id, stance, pro="yes"):
    """Stores a label, also in a workspace that has no posts with the seeds."""
    save_labels(
        workspace.folder, SeedNames((pro,), ("no",)), pd.DataFrame({"account_id": [account_id], "stance": [stance]})
    )


def query(workspace, sql):
    with database.reading(workspace.folder) as db:
        return db.execute(sql).fetchall()
