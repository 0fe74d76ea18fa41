"""The training loop: stratified stochastic gradient ascent.

Each pass splits curators and members at random into blocks, and runs side by side the pairs of blocks that share no
row. The number of blocks follows from the data alone, so the number of threads cannot change the result.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from knownfor.core.errors import InputError
from knownfor.core.progress import Progress
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.memory import need_memory
from knownfor.numeric.sparse_rows import as_rows, sparse_times, values_at
from knownfor.numeric.vectors import LANES, padded_zeros
from knownfor.tasks.recommend.bpr import kernels
from knownfor.tasks.recommend.bpr.kernels import AFFINITY_SCALE, DRAWS, FOLLOWED, LISTED, Context, Parameters, Relations
from knownfor.tasks.recommend.bpr.signals import Signals

if TYPE_CHECKING:
    from knownfor.tasks.recommend.bpr.model import Bpr

_MOST_BLOCKS = 64
_LISTINGS_PER_BLOCK_PAIR = 2000
_MEMBERS_PER_BLOCK = 100
_INITIAL_SD = 0.1


class Ties:
    """The pull of follows on one set of vectors, summed once a pass and not once a triple."""

    def __init__(self, ties: sparse.csr_array | None, weight: float, step: float, vectors: np.ndarray) -> None:
        weights = sparse.csr_array((0, 0)) if ties is None else ties * weight
        if weights.nnz:
            # A step may take a vector at most halfway to its neighbours' mean; further would oscillate.
            overshoot = np.maximum(2 * DRAWS * step * weights.sum(axis=1), 1)
            weights = sparse.diags_array(1 / overshoot) @ weights
        self.weights = as_rows(weights)
        self.vectors = vectors
        self.degree = weights.sum(axis=1).astype(np.float32)
        self.pull = padded_zeros(len(self.degree), vectors.shape[1])

    def refresh(self) -> None:
        sparse_times(self.weights, self.vectors, out=self.pull)


def initial_parameters(signals: Signals, factors: int, rng: np.random.Generator) -> Parameters:
    curators, members = signals.listed.shape
    regions = 0 if signals.regions is None else int(signals.regions.max()) + 1
    topics = 0 if signals.topics is None else len(signals.topics)
    needed = 4 * (curators * (2 * factors + topics) + members * 2 * (factors + regions))
    need_memory(needed, "Lower one of the settings factors, max_topics and regions.")
    parameters = Parameters(
        taste=padded_zeros(curators, factors),
        traits=padded_zeros(members, factors),
        bias=padded_zeros(members, 1 + regions),
        affinity=padded_zeros(curators, topics),
        personal=padded_zeros(curators, LANES),
    )
    for vectors in (parameters.taste, parameters.traits):
        vectors[:, :factors] = _INITIAL_SD * rng.standard_normal((len(vectors), factors), np.float32)
    parameters.personal[:, AFFINITY_SCALE] = 1
    return parameters


def _padded_topics(member_topics: sparse.csr_array | None) -> tuple[np.ndarray, np.ndarray]:
    """Each member's topics and their weights, in rows of one length. The padding weighs 0."""
    if member_topics is None:
        member_topics = sparse.csr_array((0, 0))
    members = member_topics.shape[0]
    width = np.diff(member_topics.indptr).max(initial=0)
    topics = np.tile(np.arange(width, dtype=np.uint16), (members, 1))
    weights = np.zeros((members, width), np.float32)
    row = row_numbers(member_topics)
    column = np.arange(member_topics.nnz) - member_topics.indptr[row]
    topics[row, column] = member_topics.indices
    weights[row, column] = member_topics.data
    return topics, weights


def make_context(signals: Signals, curator_ties: Ties, member_ties: Ties) -> Context:
    topics, weights = _padded_topics(signals.member_topics)
    bias_column = np.empty(0) if signals.regions is None else 1 + signals.regions[signals.curators]
    return Context(
        region=bias_column.astype(np.uint32),
        topics=topics,
        topic_weights=weights,
        follows=signals.followed is not None,
        curator_degree=curator_ties.degree,
        curator_pull=curator_ties.pull,
        member_degree=member_ties.degree,
        member_pull=member_ties.pull,
    )


def train(signals: Signals, settings: "Bpr", rng: np.random.Generator, progress: Progress) -> Parameters:
    parameters = initial_parameters(signals, settings.factors, rng)
    curator_ties = Ties(signals.curator_ties, settings.curator_tie_weight, settings.learning_rate, parameters.taste)
    member_ties = Ties(signals.member_ties, settings.expert_tie_weight, settings.learning_rate, parameters.traits)
    context = make_context(signals, curator_ties, member_ties)
    progress(0, "Learning (the first fit also compiles its code)")
    listings, relations = _listings_and_relations(signals, rng)
    curators, members = signals.listed.shape
    plan_pass = partial(_plan_pass, listings, curators, members, rng)

    def train_block(step: float, block: _Block) -> None:
        kernels.train_block(
            parameters, context, relations, block.listings, block.candidates,
            settings.negatives, step, settings.regularization, block.key,
        )  # fmt: skip

    with ThreadPoolExecutor(1) as planner:  # The next pass is planned while this one runs.
        next_pass = planner.submit(plan_pass)
        for iteration in range(settings.iterations):
            rounds = next_pass.result()
            next_pass = planner.submit(plan_pass)
            curator_ties.refresh()
            member_ties.refresh()
            step = settings.learning_rate * settings.decay**iteration
            for blocks in rounds:
                in_parallel(partial(train_block, step), blocks)
            progress((iteration + 1) / settings.iterations, "Learning")

    if not all(np.isfinite(values).all() for values in parameters):
        raise InputError("The fit became unstable. Lower the setting learning_rate, or raise regularization.")
    parameters.affinity[:] *= parameters.personal[:, AFFINITY_SCALE, None]
    parameters.personal[:, AFFINITY_SCALE] = 1
    return parameters


class _Block(NamedTuple):
    listings: np.ndarray
    candidates: np.ndarray
    key: int


def _plan_pass(listings: np.ndarray, curators: int, members: int, rng: np.random.Generator) -> list[list[_Block]]:
    """One pass, as rounds of blocks that share no curator and no member."""
    blocks = _block_count(len(listings), members)
    shuffled_members = rng.permutation(members).astype(np.uint32)
    member_block = np.empty(members, np.int32)
    member_block[shuffled_members] = np.arange(members) % blocks
    candidates = [np.sort(shuffled_members[block::blocks]) for block in range(blocks)]
    curator_block = rng.integers(blocks, size=curators, dtype=np.int32)
    grouped, starts = kernels.sort_into_blocks(listings, curator_block, member_block, blocks)
    rounds = []
    for shift in range(blocks):
        side_by_side = []
        for row, key in enumerate(rng.integers(2**62, size=blocks)):
            column = (row + shift) % blocks
            group = row * blocks + column
            side_by_side.append(_Block(grouped[starts[group] : starts[group + 1]], candidates[column], key))
        # Longest first, so that the threads finish together.
        rounds.append(sorted(side_by_side, key=lambda block: -len(block.listings)))
    return rounds


def _listings_and_relations(signals: Signals, rng: np.random.Generator) -> tuple[np.ndarray, Relations]:
    """Shuffled rows of (curator, member, 1 if also followed), and the look-up for drawn pairs."""
    related = signals.listed * LISTED
    if signals.followed is not None:
        related = related + signals.followed * FOLLOWED
    curator = row_numbers(signals.listed)
    member = signals.listed.indices
    is_followed = values_at(related, curator, member) > LISTED
    listings = np.column_stack([curator, member, is_followed]).astype(np.uint32)
    rows = as_rows(related)
    return listings[rng.permutation(len(listings))], Relations(rows, kernels.build_bloom_filter(rows))


def _block_count(listings: int, members: int) -> int:
    """A power of two: enough blocks to occupy the cores, yet each worth a call and with negatives to draw from."""
    most = min(np.sqrt(listings / _LISTINGS_PER_BLOCK_PAIR), members / _MEMBERS_PER_BLOCK, _MOST_BLOCKS)
    return 2 ** int(np.log2(max(most, 1)))
