"""bHUF's Gibbs sweep.

A member's weights are Gamma(upper . links + the summed effects of its features, its rate). The terms of that shape are
its "causes". To sample them, each count is augmented with a number of "tables", drawn from the Chinese restaurant table
distribution, and each table is credited to one cause.

The sweep differs from the printed one in two ways, both needed for it to be valid: the tables are drawn before they are
split among the causes, and the weights are drawn after the steps that integrate them out.
"""

from functools import partial

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.draws import (
    SMALLEST,
    close_sums,
    draw_category,
    draw_gamma_row,
    draw_gammas,
    fresh_key,
    stream,
    uniform,
)
from knownfor.numeric.sparse_rows import Rows, as_rows
from knownfor.numeric.vectors import (
    LANES,
    broadcast,
    lanes_above,
    load,
    lowest_bit,
    padded,
    padded_zeros,
    store,
)
from knownfor.tasks.geo_topic.gibbs import Entries, Sampler

_FIRST_EFFECT = 0.01
_MEMBERS_A_PART = 300


class OneLayer(Sampler):
    def __init__(
        self, entries: Entries, tags: int, cells: int, size: int, eta: float, epsilon: float, rng: np.random.Generator
    ) -> None:
        super().__init__(entries, tags, cells, size, eta, rng)
        self.epsilon = epsilon
        self.rate = np.ones(len(self.weights))
        self.weight_sums = np.zeros(len(self.weights))
        self.shape_sums = np.full(len(self.weights), size * epsilon)

    def sweep(self) -> None:
        self.assign()
        self.draw_shares()
        self.draw_weights()
        self.draw_rates()

    def draw_weights(self) -> None:
        key = fresh_key(self.rng)
        self.weight_sums = draw_gammas(self.weights, self.size, self.member_counts, self.epsilon, self.rate + 1, key)

    def draw_rates(self) -> None:
        self.rate = self._gamma(self.epsilon + self.shape_sums, self.epsilon + self.weight_sums)

    def _gamma(self, shape: np.ndarray | float, rate: np.ndarray) -> np.ndarray:
        return np.maximum(self.rng.gamma(shape, 1 / rate), SMALLEST)


class TwoLayers(OneLayer):
    def __init__(
        self,
        entries: Entries,
        tags: int,
        cells: int,
        size: int,
        eta: float,
        epsilon: float,
        upper_size: int,
        features: sparse.csr_array,
        rng: np.random.Generator,
    ) -> None:
        """`features` has a row a member."""
        super().__init__(entries, tags, cells, size, eta, epsilon, rng)
        members = len(self.weights)
        self.upper_size = upper_size
        self.features = as_rows(features)
        self._holders = features.T.tocsr()
        self.upper = padded(np.ones((members, upper_size)))
        self.upper_rate = np.ones(members)
        self.links = padded(rng.dirichlet(np.ones(size), upper_size) + SMALLEST)
        self.effects = padded(np.full((features.shape[1], size), _FIRST_EFFECT))
        self.shapes = padded_zeros(members, size)
        self.upper_tables, self.link_tables, self.effect_tables = (
            padded_zeros(*drawn.shape) for drawn in (self.upper, self.links, self.effects)
        )
        self.draw_weights()

    def sweep(self) -> None:
        self.assign()
        self.draw_shares()
        self.draw_tables()
        self.draw_causes()
        self.draw_weights()
        self.draw_rates()

    def draw_tables(self) -> None:
        """Draws each count's number of tables, and credits each table to an upper component or to a feature."""
        links_by_component = padded(self.links.T[: self.size])
        state = self.member_counts, self.shapes, self.upper, links_by_component, self.effects
        draw = partial(_draw_tables, *state, self.features, self.upper_size, fresh_key(self.rng), self.upper_tables)
        self.link_tables[:] = 0
        self.effect_tables[:] = 0
        for cause, component in in_slices(draw, len(self.weights), _MEMBERS_A_PART):
            _tally(cause, component, self.link_tables, self.effect_tables)

    def draw_causes(self) -> None:
        """Draws the links, the upper weights and the features' effects, with the members' weights integrated out."""
        rng = self.rng
        epsilon = self.epsilon
        exposure = np.log1p(1 / self.rate)
        sums = draw_gammas(self.links, self.size, self.link_tables, self.eta, np.ones(self.upper_size), fresh_key(rng))
        self.links[:, : self.size] = np.maximum(self.links[:, : self.size] / sums[:, None], SMALLEST)
        rate = self.upper_rate + exposure
        draw_gammas(self.upper, self.upper_size, self.upper_tables, epsilon, rate, fresh_key(rng))
        rate = epsilon + self._holders @ exposure
        draw_gammas(self.effects, self.size, self.effect_tables, epsilon, rate, fresh_key(rng))

    def draw_weights(self) -> None:
        causes = self.upper, self.links, self.features, self.effects
        scale = (1 / (self.rate + 1)).astype(np.float32)
        key = fresh_key(self.rng)
        out = self.shapes, self.weights, self.shape_sums, self.weight_sums
        draw = partial(_draw_weights, *causes, self.member_counts, scale, self.size, key, *out)
        in_slices(draw, len(self.weights), _MEMBERS_A_PART)

    def draw_rates(self) -> None:
        super().draw_rates()
        self.upper_rate = self._gamma(
            (self.upper_size + 1) * self.epsilon, self.epsilon + self.upper.sum(axis=1, dtype=float)
        )


@kernel
def _draw_tables(
    counts: np.ndarray,
    shapes: np.ndarray,
    upper: np.ndarray,
    links_by_component: np.ndarray,
    effects: np.ndarray,
    features: Rows,
    upper_size: int,
    key: int,
    upper_tables: np.ndarray,
    start: int,
    stop: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each table's cause and component. A feature f is the cause `upper_size` + f."""
    most = int(counts[start:stop].sum() * 1.01) + 1  # With a margin for the rounding of a float32 sum.
    causes = np.empty(most, np.int32)
    components = np.empty(most, np.int32)
    tables = 0
    blocks = upper.shape[1] // LANES
    sums = np.zeros((blocks + 2, LANES), np.float32)
    for member in range(start, stop):
        upper_tables[member] = 0
        draw = stream(key, member)
        first = features.starts[member]
        last = features.starts[member + 1]
        for column in range(0, counts.shape[1], LANES):
            counted = lanes_above(load(counts, member, column), 0)
            while counted:
                component = column + lowest_bit(counted)
                counted &= counted - 1
                shape = shapes[member, component]
                table_count = 1
                for earlier in range(1, int(counts[member, component])):
                    draw += 1
                    table_count += uniform(draw) * (shape + np.float32(earlier)) < shape
                running = broadcast(0)
                for block in range(blocks):
                    linked = load(links_by_component, component, block * LANES)
                    running = running + load(upper, member, block * LANES) * linked
                    store(sums, block + 1, 0, running)
                from_above = close_sums(sums, blocks)
                for _ in range(table_count):
                    draw += 1
                    point = uniform(draw) * (shape if first < last else from_above)
                    if point < from_above or first == last:
                        cause = min(draw_category(sums, blocks, point), upper_size - 1)
                        upper_tables[member, cause] += 1
                    else:
                        point = point - from_above
                        at = first
                        while at < last - 1:
                            point -= effects[np.uint32(features.columns[at]), component]
                            if point < 0:
                                break
                            at += 1
                        cause = upper_size + features.columns[at]
                    causes[tables] = cause
                    components[tables] = component
                    tables += 1
    return causes[:tables], components[:tables]


@kernel
def _tally(cause: np.ndarray, component: np.ndarray, link_tables: np.ndarray, effect_tables: np.ndarray) -> None:
    for table in range(len(cause)):
        if cause[table] < len(link_tables):
            link_tables[cause[table], component[table]] += 1
        else:
            effect_tables[cause[table] - len(link_tables), component[table]] += 1


@kernel
def _draw_weights(
    upper: np.ndarray,
    links: np.ndarray,
    features: Rows,
    effects: np.ndarray,
    counts: np.ndarray,
    scale: np.ndarray,
    size: int,
    key: int,
    shapes: np.ndarray,
    weights: np.ndarray,
    shape_sums: np.ndarray,
    weight_sums: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for member in range(start, stop):
        for column in range(0, weights.shape[1], LANES):
            even = odd = broadcast(0)  # Two sums, so that no addition waits for the one before.
            for above in range(0, len(links) - 1, 2):
                even = even + upper[member, above] * load(links, above, column)
                odd = odd + upper[member, above + 1] * load(links, above + 1, column)
            if len(links) % 2:
                even = even + upper[member, len(links) - 1] * load(links, len(links) - 1, column)
            for at in range(np.uint64(features.starts[member]), np.uint64(features.starts[member + 1])):
                odd = odd + load(effects, np.uint32(features.columns[at]), column)
            store(shapes, member, column, even + odd)
            store(weights, member, column, even + odd + load(counts, member, column))
        shape_sums[member] = shapes[member].sum()
        weight_sums[member] = draw_gamma_row(weights, member, size, weights, member, scale[member], stream(key, member))
