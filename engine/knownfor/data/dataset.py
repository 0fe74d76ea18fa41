"""What models see: a workspace's data as immutable arrays, with accounts numbered in the order of their ids."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.core.data_version import DataVersion
from knownfor.core.errors import MissingDataError, with_command
from knownfor.core.settings import Part
from knownfor.data.accounts import Accounts
from knownfor.data.cache import ArrayCache
from knownfor.data.labels import LabelLog
from knownfor.data.listings import Listings
from knownfor.data.posts import Posts


class OnlyPostsError(MissingDataError):
    """There are no listings, but there are posts that could stand in for them."""


@dataclass(frozen=True)
class Dataset:
    """Parts that were not asked for are empty."""

    accounts: Accounts
    listings: Listings
    follows: sparse.csr_array
    posts: Posts
    version: DataVersion
    cache: ArrayCache
    """Where a model may keep what it derives from exactly this data."""
    has_posts: bool = False
    """Whether the workspace has any, loaded or not."""
    labels: LabelLog = field(default_factory=LabelLog)

    @cached_property
    def followers(self) -> sparse.csr_array:
        """A row for each account, marking those who follow it."""
        return self.follows.T.tocsr()

    def only(self, parts: Collection[Part]) -> "Dataset":
        """As if no other part had been loaded."""
        data = self
        if "listings" not in parts and len(data.listings):
            data = replace(data, listings=data.listings.select(np.zeros(0, int)))
        if "follows" not in parts and data.follows.nnz:
            data = replace(data, follows=sparse.csr_array(data.follows.shape, dtype=data.follows.dtype))
        if "posts" not in parts and len(data.posts):
            data = replace(data, posts=data.posts.select(np.zeros(len(data.posts), bool)))
        if "labels" not in parts and len(data.labels.events):
            data = replace(data, labels=LabelLog())
        accounts = data.accounts
        if "profiles" not in parts and (accounts.names.notna().any() or accounts.descriptions.notna().any()):
            unknown = accounts.names.where(np.zeros(len(accounts), bool))
            data = replace(data, accounts=replace(accounts, names=unknown, descriptions=unknown))
        return data

    def need_listings(self) -> None:
        if len(self.listings):
            return
        if self.listings.stand_in:
            error = MissingDataError(
                "Reposts and mentions stand in for listings, and no post reposts or mentions another account. "
                "Import more posts, or go back to lists."
            )
            raise with_command(error, "`knownfor stand-in off` does that.")
        lack = "This needs listings, and the workspace has none. Import a file with curator_id and member_id columns"
        if self.has_posts:
            error = OnlyPostsError(f"{lack}, or let reposts and mentions stand in for them.")
            raise with_command(error, "`knownfor stand-in on` does that.")
        raise MissingDataError(f"{lack}.")

    def need_posts(self) -> None:
        if not len(self.posts):
            raise MissingDataError(
                "This needs posts, and the workspace has none. Import a file with author_id and text columns."
            )
