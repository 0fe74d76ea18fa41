"""What bHUF's and BNBCP's samplers share: giving each listing to a component, and drawing tags' and cells' shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from pydantic import Field
from scipy.special import gammaln

from knownfor.core.errors import KnownforError
from knownfor.core.executors import executor_for_parts
from knownfor.core.progress import Progress
from knownfor.core.work_queue import Call, WorkQueue
from knownfor.numeric.compiling import in_parallel, kernel, thread_count
from knownfor.numeric.draws import SMALLEST, close_sums, draw_category, draw_gammas, fresh_key, stream, uniform
from knownfor.numeric.matrices import Arrays
from knownfor.numeric.memory import need_memory
from knownfor.numeric.vectors import LANES, broadcast, load, padded_zeros, store
from knownfor.tasks.geo_topic.columns import MOST_CHAINS
from knownfor.tasks.geo_topic.components import rates
from knownfor.tasks.geo_topic.model import GeoTopicModel
from knownfor.tasks.geo_topic.tensor import Tensor

_TRACE_POINTS = 50
_ENTRIES_A_PART = 20_000


class Entries(NamedTuple):
    """A tensor as kernels take it. Member i's entries are `starts[i]` to `starts[i + 1]`."""

    starts: np.ndarray
    tag: np.ndarray
    cell: np.ndarray
    times: np.ndarray

    @classmethod
    def of(cls, tensor: Tensor) -> "Entries":
        starts = np.append(tensor.starts[tensor.members], len(tensor)).astype(np.int64)
        return cls(starts, *tensor.entries[1:], tensor.count.astype(np.int32))


class Sampled(GeoTopicModel):
    """The settings of a model that is fitted by Gibbs sampling."""

    factors: int = Field(200, ge=1, le=1000)
    """How many components (groups of tags and places that go together) the model finds."""
    iterations: int = Field(400, ge=2, le=100_000)
    """How many rounds the sampler runs. The first half only lets it settle, and is not used."""
    samples: int = Field(20, ge=1, le=1000)
    """How many evenly spaced rounds of the second half are averaged into the predictions."""
    chains: int = Field(1, ge=1, le=MOST_CHAINS)
    """How many independent runs of the sampler are averaged. More give steadier predictions."""
    eta: float = Field(0.1, ge=0.001, le=100)
    """Lower values give each component fewer tags and places (the Dirichlet priors' concentration)."""


class Sampler(ABC):
    """The count of (member, tag, cell) is Poisson in the sum over components of weight x tag's share x cell's share."""

    def __init__(
        self, entries: Entries, tags: int, cells: int, size: int, eta: float, rng: np.random.Generator
    ) -> None:
        self.entries = entries
        self.size = size
        self.eta = eta
        self.rng = rng
        sizes = len(entries.starts) - 1, tags, cells
        self.weights, self.by_tag, self.by_cell = (padded_zeros(rows, size) for rows in sizes)
        self.member_counts, self.tag_counts, self.cell_counts = (padded_zeros(rows, size) for rows in sizes)
        self.weights[:, :size] = 1
        self.draw_columns(self.by_tag, self.tag_counts, 1)
        self.draw_columns(self.by_cell, self.cell_counts, 1)

    @abstractmethod
    def sweep(self) -> None: ...

    def assign(self) -> None:
        """Draws a component for each listing, and counts the draws by member, tag and cell.

        Counts are whole numbers and random keys belong to members, so the number of threads changes nothing.
        """
        starts = self.entries.starts
        key = fresh_key(self.rng)
        parts = min(starts[-1] // _ENTRIES_A_PART + 1, thread_count())
        cuts = np.searchsorted(starts, starts[-1] * np.arange(1, parts) // parts).tolist()
        ranges_of_members = list(pairwise([0, *cuts, len(starts) - 1]))
        assign = partial(
            _assign, self.entries, self.weights, self.by_tag, self.by_cell, self.size, key, self.member_counts
        )
        first_part, *other_parts = in_parallel(lambda members: assign(*members), ranges_of_members)
        self.tag_counts, self.cell_counts = first_part
        for tag_counts, cell_counts in other_parts:
            self.tag_counts += tag_counts
            self.cell_counts += cell_counts

    def draw_shares(self) -> None:
        self.draw_columns(self.by_tag, self.tag_counts, self.eta)
        self.draw_columns(self.by_cell, self.cell_counts, self.eta)

    def draw_columns(self, out: np.ndarray, counts: np.ndarray, eta: float) -> None:
        """Draws each column from its Dirichlet posterior."""
        draw_gammas(out, self.size, counts, eta, np.ones(len(out)), fresh_key(self.rng))
        out *= 1 / np.maximum(out.sum(axis=0), SMALLEST)
        np.maximum(out[:, : self.size], SMALLEST, out=out[:, : self.size])

    def log_likelihood(self) -> float:
        starts, tag, cell, times = self.entries
        member = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
        expected = rates(self.weights, self.by_tag, self.by_cell, member, tag, cell)
        observed = (times * np.log(expected)).sum() - gammaln(times[times > 1] + 1).sum()
        return float(observed - self.weights.sum(dtype=float))


Start = Callable[[np.random.Generator], Sampler]
"""Makes a chain's sampler. It holds the data, and can be pickled."""


def run_chains(start: Start, tensor: Tensor, settings: Sampled, seed: int, progress: Progress) -> Arrays:
    """What `Components` unpacks: the samples, one chain after another, and a column of the trace for each chain."""
    if settings.chains == 1:
        return _chain(settings, seed, 0, start, progress)
    rows = len(tensor.members) + len(tensor.tags) + len(tensor.cells)
    samples = len(_kept_sweeps(settings))
    need_memory(
        4 * (settings.factors + LANES) * rows * samples * (settings.chains + 1), "Lower the setting chains or samples."
    )
    pooled = Arrays()
    traces: dict[int, np.ndarray] = {}

    def gather(chain: int, arrays: Arrays | KnownforError) -> None:
        if isinstance(arrays, KnownforError):
            raise arrays
        traces[chain] = arrays.pop("trace")
        for name, drawn in arrays.items():
            if name not in pooled:
                pooled[name] = np.empty((settings.chains * samples, *drawn.shape[1:]), np.float32)
            pooled[name][chain * samples : (chain + 1) * samples] = drawn

    queue = WorkQueue(settings.chains, progress)
    for chain in range(settings.chains):
        queue.add(Call(f"Chain {chain + 1}", partial(_chain, settings, seed, chain), partial(gather, chain)))
    executor_for_parts().run(start, queue)
    traced_sweeps = traces[0][:, 0]
    likelihoods = [traces[chain][:, 1] for chain in range(settings.chains)]
    return pooled | {"trace": np.column_stack([traced_sweeps, *likelihoods])}


def _chain(settings: Sampled, seed: int, number: int, start: Start, progress: Progress) -> Arrays:
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[number] if number else []))
    return run(start(rng), settings, progress)


def _kept_sweeps(settings: Sampled) -> list[float]:
    sweeps = settings.iterations
    return np.unique(np.linspace(sweeps, sweeps // 2, settings.samples, endpoint=False).round()).tolist()


def run(sampler: Sampler, settings: Sampled, progress: Progress) -> Arrays:
    """One chain's samples and trace."""
    sweeps = settings.iterations
    factors = {"by_member": sampler.weights, "by_tag": sampler.by_tag, "by_cell": sampler.by_cell}
    kept = _kept_sweeps(settings)
    need_memory(
        1.3 * len(kept) * sum(factor.nbytes for factor in factors.values()), "Lower the setting samples or factors."
    )
    samples = {name: np.empty((len(kept), *factor.shape), np.float32) for name, factor in factors.items()}
    trace = []
    for sweep in range(1, sweeps + 1):
        progress(sweep / sweeps, f"Sampling: round {sweep:,} of {sweeps:,}")
        sampler.sweep()
        if sweep % (sweeps // _TRACE_POINTS + 1) == 0 or sweep in (1, sweeps):
            trace.append((sweep, sampler.log_likelihood()))
        if sweep in kept:
            for name, factor in factors.items():
                samples[name][kept.index(sweep)] = factor
    return samples | {"trace": np.array(trace)}


@kernel
def _assign(
    entries: Entries,
    weights: np.ndarray,
    by_tag: np.ndarray,
    by_cell: np.ndarray,
    size: int,
    key: int,
    member_counts: np.ndarray,
    start: int,
    stop: int,
) -> tuple[np.ndarray, np.ndarray]:
    tag_counts = np.zeros_like(by_tag)
    cell_counts = np.zeros_like(by_cell)
    blocks = weights.shape[1] // LANES
    sums = np.zeros((blocks + 2, LANES), np.float32)
    for member in range(start, stop):
        member_counts[member] = 0
        draw = stream(key, member)
        for at in range(np.uint64(entries.starts[member]), np.uint64(entries.starts[member + 1])):
            tag = np.uint32(entries.tag[at])
            cell = np.uint32(entries.cell[at])
            running = broadcast(0)
            for block in range(blocks):
                pair = load(by_tag, tag, block * LANES) * load(by_cell, cell, block * LANES)
                running = running + load(weights, member, block * LANES) * pair
                store(sums, block + 1, 0, running)
            whole = close_sums(sums, blocks)
            for _ in range(entries.times[at]):
                draw += 1
                component = np.uint32(min(draw_category(sums, blocks, uniform(draw) * whole), size - 1))
                member_counts[member, component] += 1
                tag_counts[tag, component] += 1
                cell_counts[cell, component] += 1
    return tag_counts, cell_counts
