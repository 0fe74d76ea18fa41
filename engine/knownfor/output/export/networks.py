"""The list and repost networks as tables of nodes and edges, with what the analyses say about each account."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core import stand_in
from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.run import Run
from knownfor.data.dataset import Dataset
from knownfor.running.registry import TASKS

Network = tuple[pd.DataFrame, pd.DataFrame]
"""Nodes, and edges."""


def list_network(data: Dataset, topic: str | None, grid: float, runs: Iterable[Run]) -> Network:
    """From each curator to each member, weighted by the number of listings."""
    from knownfor.insights.locality.measures import locality

    data.need_listings()
    listings = data.listings.on_topic(topic)
    nodes, edges = _network(data, listings.curator, listings.member, "members", "curators")
    with suppress(MissingDataError):
        nodes = nodes.merge(locality(data, topic, grid)[["account_id", "entropy", "spread_miles"]], how="left")
    return _scored(nodes, edges, runs)


def repost_network(data: Dataset, runs: Iterable[Run]) -> Network:
    """From each author to those whom they repost, weighted by the number of reposts."""
    from knownfor.features.communities import Communities

    data.need_posts()
    author = data.posts.author
    original = data.posts.repost_of
    reposts = (original >= 0) & (original != author)
    if not reposts.any():
        raise MissingDataError("The repost network needs reposts. Import posts with repost_of_author_id.")
    nodes, edges = _network(data, author[reposts], original[reposts], "reposted", "reposted_by")
    community = pd.Series(Communities(data).of_account[data.accounts.positions(nodes.account_id)] + 1, dtype="Int64")
    nodes["community"] = community.where(community > 0)
    return _scored(nodes, edges, runs)


def _network(data: Dataset, source: np.ndarray, target: np.ndarray, outward: str, inward: str) -> Network:
    """`outward` and `inward` name the columns that count each node's edges."""
    accounts = data.accounts
    size = len(accounts)
    ties = sparse.csr_array((np.ones(len(source), np.int64), (source, target)), shape=(size, size)).tocoo()
    out_of, into = (np.bincount(ends, minlength=size) for ends in ties.coords)
    present = np.flatnonzero(out_of + into)
    nodes = accounts.describe(present).assign(
        **{inward: into[present], outward: out_of[present]},
        latitude=accounts.latitude[present],
        longitude=accounts.longitude[present],
    )
    ends = {"source_id": accounts.ids.take(ties.row), "target_id": accounts.ids.take(ties.col)}
    return nodes, pd.DataFrame(ends | {"weight": ties.data})


def _scored(nodes: pd.DataFrame, edges: pd.DataFrame, runs: Iterable[Run]) -> Network:
    """Adds each run's scores to the nodes, and notes where they came from."""
    edges.attrs["notes"] = []
    seen = set()
    for run in runs:
        task = run.request.task
        if task in seen:
            raise InputError(f"A network takes its scores from one {task} run. Choose one of them.")
        seen.add(task)
        scores = _scores(run)
        nodes = nodes.merge(scores, how="left", on="account_id")
        names = ", ".join(scores.columns[1:])
        edges.attrs["notes"].append(f"From {task} run {run.id}: {names}.")
        if run.record.stand_in:
            edges.attrs["notes"].append(f"In that run: {stand_in.NOTE}")
    return nodes, edges


def _scores(run: Run) -> pd.DataFrame:
    scorers = {name: task.account_scores for name, task in TASKS.items() if task.account_scores}
    if run.request.task not in scorers:
        raise InputError(f"Run {run.id} has no score for each account. Choose one of: {', '.join(scorers)}.")
    return scorers[run.request.task](run)
