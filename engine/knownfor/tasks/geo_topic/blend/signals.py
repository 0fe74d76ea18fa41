"""The default geo-topic model's signals. To add one, add a line to `WALKS`, `COUNTS` or `MARKS`.

The published models see counts alone. These signals also see who made them: a count is a curator's list on a tag, and
the curators who know a member, and the lists that tend to go together, say much about which counts are missing.

Their order decides which random starting weights each one gets, so a change of order changes the results slightly.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from knownfor.features.places import distance_decay
from knownfor.features.signals import FeatureBlock, Signal, SignalSet, write_logarithms, write_values
from knownfor.features.walks import Walk
from knownfor.numeric.matrices import row_numbers, row_sizes
from knownfor.numeric.sparse_rows import largest_in_rows, unit_rows, values_at
from knownfor.tasks.geo_topic.blend.candidates import MemberBlock, Pairs
from knownfor.tasks.geo_topic.blend.network import MOST_LINKS, Network

_START_WEIGHT = 0.02
_DECAY_MILES = 150
_FIRST_STEP_SMOOTHING = 0.1
# The ranker sees log(1 + value), so fractions are first scaled up to where that tells them apart.
_PERCENT = 100
_PER_MILLE = 1000
_TOGETHER_SCALE = 30


def _curators(block: MemberBlock) -> sparse.csr_array:
    return block.curators.log1p()


def _like_curators(block: MemberBlock) -> sparse.csr_array:
    return largest_in_rows(_curators(block), MOST_LINKS) @ block.sources.network.related_curators


def _followers(block: MemberBlock) -> sparse.csr_array:
    return block.sources.followers[block.members]


def _own_members(block: MemberBlock) -> sparse.csr_array:
    return block.sources.network.members[block.members].log1p()


WALKS: list[Signal[Walk[MemberBlock, Network]]] = [
    Signal("sister lists", "lists", Walk(lambda block: block.lists, lambda net: net.sister_list_pairs)),
    Signal("rare sister lists", "lists", Walk(lambda block: block.lists, lambda net: net.rare_sister_list_pairs)),
    Signal("lists like its own", "lists", Walk(lambda block: block.lists, lambda net: net.like_list_pairs)),
    Signal("its curators' lists", "curators", Walk(_curators, lambda net: net.curator_pairs)),
    Signal("like curators' lists", "curators", Walk(_like_curators, lambda net: net.curator_pairs)),
    Signal("where its tags are given", "tags", Walk(lambda block: block.tags, lambda net: net.tag_pairs)),
    Signal("like members' pairs", "members", Walk(MemberBlock.like_members, lambda net: net.member_pairs)),
    Signal("its followers' lists", "follows", Walk(_followers, lambda net: net.curator_pairs)),
    Signal("its members' lists", "own_lists", Walk(_own_members, lambda net: net.curator_pairs)),
    Signal(
        "where its lists' tags are given",
        "own_lists",
        Walk(lambda block: unit_rows(block.curated_tags), lambda net: net.tag_pairs),
    ),
]


def _given_with_its_tags(pairs: Pairs) -> np.ndarray:
    """How much the member's other tags point to this tag."""
    pointed_to = pairs.block.tags @ pairs.sources.network.tags_given_together
    return _TOGETHER_SCALE * values_at(pointed_to, pairs.row, pairs.tag)


def _given_with_its_tags_in_the_cell(pairs: Pairs) -> np.ndarray:
    """How much the member's other tags in the same cell point to this tag."""
    tensor = pairs.sources.tensor
    pair_tag, pair_cell, all_counts = tensor.pairs
    counts = all_counts[pairs.block.members]
    cells = len(tensor.cells)
    member_and_cell = row_numbers(counts) * cells + pair_cell[counts.indices]
    shape = (counts.shape[0] * cells, len(tensor.tags))
    tags_in_cells = sparse.csr_array((counts.data, (member_and_cell, pair_tag[counts.indices])), shape)
    pointed_to = tags_in_cells @ pairs.sources.network.tags_given_together
    return _TOGETHER_SCALE * values_at(pointed_to, pairs.row * cells + pairs.cell, pairs.tag)


def _related_to_its_tags(pairs: Pairs) -> np.ndarray:
    return _PERCENT * values_at(pairs.block.related_tags, pairs.row, pairs.tag)


def _related_to_its_cells(pairs: Pairs) -> np.ndarray:
    return _PERCENT * values_at(pairs.block.related_cells, pairs.row, pairs.cell)


def _expected_listings(pairs: Pairs) -> np.ndarray:
    """If the member's tags and cells were independent."""
    return _PERCENT * pairs.with_tag * pairs.from_cell / (pairs.listings + 1)


def _share_of_the_tag(pairs: Pairs) -> np.ndarray:
    return _PERCENT * pairs.sources.pair_listings[pairs.pair] / (pairs.sources.tag_listings[pairs.tag] + 1)


def _share_of_the_cell(pairs: Pairs) -> np.ndarray:
    return _PER_MILLE * pairs.sources.pair_listings[pairs.pair] / (pairs.sources.cell_listings[pairs.cell] + 1)


def _nearness(pairs: Pairs) -> np.ndarray:
    return distance_decay(pairs.home, pairs.sources.cell_places[pairs.cell], _DECAY_MILES)


COUNTS: list[Signal[Callable[[Pairs], np.ndarray]]] = [
    Signal("its listings with the tag", "tags", lambda pairs: pairs.with_tag),
    Signal("its listings from the cell", "region", lambda pairs: pairs.from_cell),
    Signal("its listings", "popularity", lambda pairs: pairs.listings),
    Signal("its curators", "popularity", lambda pairs: row_sizes(pairs.block.curators)[pairs.row]),
    Signal("its tags", "popularity", lambda pairs: row_sizes(pairs.block.tags)[pairs.row]),
    Signal("its cells", "popularity", lambda pairs: row_sizes(pairs.block.cells)[pairs.row]),
    Signal("the tag's listings", "popularity", lambda pairs: pairs.sources.tag_listings[pairs.tag]),
    Signal("the cell's listings", "popularity", lambda pairs: pairs.sources.cell_listings[pairs.cell]),
    Signal("the pair's listings", "popularity", lambda pairs: pairs.sources.pair_listings[pairs.pair]),
    Signal("the pair's lists", "popularity", lambda pairs: pairs.sources.pair_lists[pairs.pair]),
    Signal("curates the tag", "own_lists", lambda pairs: values_at(pairs.block.curated_tags, pairs.row, pairs.tag)),
    Signal("given with its tags", "tags", _given_with_its_tags),
    Signal("given with its tags in the cell", "tags", _given_with_its_tags_in_the_cell),
    Signal("related to its tags", "tags", _related_to_its_tags),
    Signal("related to its cells", "region", _related_to_its_cells),
    Signal("its share with the tag", "tags", lambda pairs: _PERCENT * pairs.with_tag / (pairs.listings + 1)),
    Signal("its share from the cell", "region", lambda pairs: _PERCENT * pairs.from_cell / (pairs.listings + 1)),
    Signal("its expected listings", "tags", _expected_listings),
    Signal("the pair's share of the tag", "region", _share_of_the_tag),
    Signal("the pair's share of the cell", "tags", _share_of_the_cell),
]

MARKS: list[Signal[Callable[[Pairs], np.ndarray]]] = [
    Signal("has the tag", "tags", lambda pairs: pairs.with_tag > 0),
    Signal("has the cell", "region", lambda pairs: pairs.from_cell > 0),
    Signal("has the tag and the cell", "tags", lambda pairs: (pairs.with_tag > 0) & (pairs.from_cell > 0)),
    Signal("has no location", "region", lambda pairs: np.isnan(pairs.home[:, 0])),
    Signal("nearness", "region", _nearness),
]
"""Signals that already lie between 0 and 1."""


def _write_totals(pairs: Pairs, signals: Sequence[Signal[Walk]], out: np.ndarray) -> None:
    out[:] = np.log1p(_PERCENT * pairs.walked.totals_of(signals))


def _write_shares(pairs: Pairs, signals: Sequence[Signal[Walk]], out: np.ndarray) -> None:
    """Each total over the whole weight of the member's first step, which makes large and small members alike."""
    weights = np.column_stack([pairs.first_steps[signal.name].sum(axis=1) for signal in signals])
    weights += _FIRST_STEP_SMOOTHING
    out[:] = np.log1p(_PER_MILLE * pairs.walked.totals_of(signals) / weights[pairs.row])


def _write_reached(pairs: Pairs, signals: Sequence[Signal[Walk]], out: np.ndarray) -> None:
    out[:] = pairs.walked.totals_of(signals) > 0


SIGNALS = SignalSet[Pairs](
    [
        FeatureBlock(WALKS, _write_totals, start_weight=_START_WEIGHT),
        FeatureBlock(WALKS, _write_shares, ", as a share", start_weight=_START_WEIGHT),
        FeatureBlock(COUNTS, write_logarithms, start_weight=_START_WEIGHT),
        FeatureBlock(WALKS, _write_reached, ", at all", start_weight=_START_WEIGHT),
        FeatureBlock(MARKS, write_values, start_weight=_START_WEIGHT),
    ]
)
