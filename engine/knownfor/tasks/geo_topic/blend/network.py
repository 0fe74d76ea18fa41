"""The matrices that the signals walk over. They take most of a fit's time, and serve any question afterwards."""

from dataclasses import dataclass, fields

import numpy as np
from scipy import sparse

from knownfor.numeric.matrices import Arrays, identity, indicator, packed, row_numbers, row_sizes, unpacked
from knownfor.numeric.sparse_rows import largest_in_rows, scale_columns, scale_rows, shares, unit_rows
from knownfor.numeric.walks import Walks
from knownfor.tasks.geo_topic.tensor import Tensor
from knownfor.text.tfidf import tfidf

MOST_LINKS = 300
"""A walk leaves any one thing by at most this many of its strongest links, so that hubs cost little."""
NEIGHBOURS = 40
_MOST_GROUPS_READ = 2000
_SMALLEST_GROUP_SIZE = 0.01
_PROFILE_WEIGHT = 0.7
"""Of tags and of curators in a member's profile, beside a weight of 1 for its lists."""


@dataclass(frozen=True)
class Network:
    """A list here is a curator's listings on one tag, and a pair is a tag and a cell that anyone has."""

    # Rows are all accounts.
    tags: sparse.csr_array
    curators: sparse.csr_array
    members: sparse.csr_array
    lists: sparse.csr_array
    """Those that the account is on."""
    curated_tags: sparse.csr_array
    """The tags of the lists that it made."""
    profiles: sparse.csr_array
    """Its lists, tags and curators side by side, as a unit vector."""

    # For each thing, those that go with it.
    tags_given_together: sparse.csr_array
    """By one curator to one member."""
    related_tags: sparse.csr_array
    related_cells: sparse.csr_array
    related_curators: sparse.csr_array
    profile_holders: sparse.csr_array
    """For each column of `profiles`, the members who have it."""

    # Columns are pairs.
    list_pairs: sparse.csr_array
    """Each list's own pair."""
    sister_list_pairs: sparse.csr_array
    """The pairs of the same curator's other lists with the same members."""
    rare_sister_list_pairs: sparse.csr_array
    """The same, where a long list counts less."""
    like_list_pairs: sparse.csr_array
    """The pairs of anyone's lists with the same members."""
    curator_pairs: sparse.csr_array
    tag_pairs: sparse.csr_array
    member_pairs: sparse.csr_array

    @classmethod
    def of(cls, tensor: Tensor) -> "Network":
        tokens = tensor.tokens
        accounts = tensor.accounts
        lists = _Lists.of(tensor)
        tags = _count(tokens.member, tokens.tag, (accounts, len(tensor.tags)))
        curators = _count(tokens.member, tokens.curator, (accounts, accounts))
        profiles = _profiles(lists.members, tags, curators)
        list_tags = indicator(np.arange(len(lists.tag)), lists.tag, (len(lists.tag), len(tensor.tags)))
        pair_tag, _, counts = tensor.pairs
        curators_lists = _shares_by_owner(lists.members.sum(axis=0), lists.curator, accounts)
        return cls(
            tags=tags,
            curators=curators,
            members=_count(tokens.curator, tokens.member, (accounts, accounts)),
            lists=lists.members,
            curated_tags=_count(tokens.curator, tokens.tag, (accounts, len(tensor.tags))),
            sister_list_pairs=_related(lists.of_listing, popularity_penalty=0) @ lists.pair,
            rare_sister_list_pairs=_related(lists.of_listing, popularity_penalty=0.5) @ lists.pair,
            like_list_pairs=_related(lists.members, popularity_penalty=0.4) @ lists.pair,
            list_pairs=lists.pair,
            curator_pairs=_bounded(curators_lists @ lists.pair),
            tag_pairs=_bounded(_shares_by_owner(counts.sum(axis=0), pair_tag, len(tensor.tags))),
            member_pairs=_bounded(scale_rows(counts.sign(), _inverse_power(tensor.sizes, 0.5))),
            tags_given_together=_related(lists.of_listing @ list_tags, popularity_penalty=0.1),
            related_tags=_related(tags.sign(), popularity_penalty=0.3),
            related_cells=_related(tensor.totals("cell").sign(), popularity_penalty=0.2),
            related_curators=_related(curators.sign(), popularity_penalty=0.3),
            profiles=profiles,
            profile_holders=_bounded(profiles.T.tocsr()),
        )

    def packed(self) -> Arrays:
        arrays: Arrays = {}
        for name, matrix in vars(self).items():
            arrays |= {f"{name}.{part}": array for part, array in packed(matrix).items()}
        return arrays

    @classmethod
    def unpacked(cls, arrays: Arrays) -> "Network":
        parts: dict[str, Arrays] = {field.name: {} for field in fields(cls)}
        for key, array in arrays.items():
            name, part = key.split(".")
            parts[name][part] = array
        return cls(**{name: unpacked(matrix_parts) for name, matrix_parts in parts.items()})


@dataclass(frozen=True)
class _Lists:
    curator: np.ndarray
    tag: np.ndarray
    members: sparse.csr_array
    """Accounts by lists."""
    pair: sparse.csr_array
    """Lists by pairs. A list whose curator has no location has none."""
    of_listing: sparse.csr_array
    """A row for each curator and member, marking the curator's lists that hold the member."""

    @classmethod
    def of(cls, tensor: Tensor) -> "_Lists":
        tokens = tensor.tokens
        list_keys = tensor.key(tokens.curator, tokens.tag, 0)
        _, first_token, list_of_token = np.unique(list_keys, return_index=True, return_inverse=True)
        count = len(first_token)
        curator = tokens.curator[first_token]
        tag = tokens.tag[first_token]
        cell = tokens.cell[first_token]
        members = indicator(tokens.member, list_of_token, (tensor.accounts, count))

        placed = np.flatnonzero(cell >= 0)
        pair = indicator(placed, tensor.pair_of(tag[placed], cell[placed]), (count, len(tensor.pairs[0])))

        listing_keys = row_numbers(members).astype(np.int64) * tensor.accounts + curator[members.indices]
        _, listing = np.unique(listing_keys, return_inverse=True)
        of_listing = indicator(listing, members.indices, (listing.max(initial=0) + 1, count))
        return cls(curator, tag, members, pair, of_listing)


def _count(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _profiles(lists: sparse.csr_array, tags: sparse.csr_array, curators: sparse.csr_array) -> sparse.csr_array:
    sections = [tfidf(lists), _PROFILE_WEIGHT * tfidf(tags), _PROFILE_WEIGHT * tfidf(curators)]
    return unit_rows(sparse.hstack(sections, format="csr"))


def _shares_by_owner(sizes: np.ndarray, owner: np.ndarray, owners: int) -> sparse.csr_array:
    """Owners by things: each thing's share of the size of all that its owner has."""
    return shares(sparse.csr_array((sizes, (owner, np.arange(len(owner)))), (owners, len(owner))))


def _bounded(step: sparse.csr_array) -> sparse.csr_array:
    return largest_in_rows(step, MOST_LINKS)


def _inverse_power(counts: np.ndarray, power: float, smoothing: float = 1) -> np.ndarray:
    return (counts + smoothing) ** -float(power)


def _related(groups: sparse.csr_array, popularity_penalty: float) -> sparse.csr_array:
    """For each column, the others that share most rows with it, by an asymmetric cosine. Large rows count less.

    With a `popularity_penalty` of 0 that is the chance of the other given this one, and with 0.5 it is their cosine.
    """
    groups = groups.astype(np.float32)
    popularity = np.bincount(groups.indices, minlength=groups.shape[1])
    to_groups = scale_rows(groups.T.tocsr(), _inverse_power(popularity, 1 - popularity_penalty))
    to_others = scale_columns(groups, _inverse_power(popularity, popularity_penalty))
    to_others = scale_rows(to_others, _inverse_power(row_sizes(groups), 0.5, _SMALLEST_GROUP_SIZE))
    walk = Walks([_bounded(to_others)])
    return walk.best(largest_in_rows(to_groups, _MOST_GROUPS_READ), NEIGHBOURS, identity(groups.shape[1]))
