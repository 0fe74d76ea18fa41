"""BCPF's settings, its predictions, and what it says about regions and friends."""

from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from knownfor.core.progress import Progress, portion
from knownfor.geo.cities import group_names
from knownfor.geo.distance import coordinates, unit_vectors
from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.memory import need_memory
from knownfor.numeric.poisson import latent_topics
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.known_for.bcpf.inference import Influence, Observed, Posterior, Tying
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, Profiler, filled, ranking_by, region_matrix

_WARM_UP = 60
_TRACE_POINTS = 8
_TAGS_A_REGION = 15


class Bcpf(KnownForModel):
    factors: int = Field(100, ge=1, le=1000)
    """The number of latent components."""
    iterations: int = Field(60, ge=1, le=100_000)
    """Sweeps of variational inference, after a start from LDA."""
    alpha: float = Field(1.0, ge=0.001, le=1000)
    """The weight of an account's words."""
    beta: float = Field(1.2, ge=0, le=1000)
    """The weight of its region. 0 leaves regions out."""
    gamma: float = Field(0.2, ge=0, le=1000)
    """The weight of the tags of those whom it follows. 0 leaves them out."""
    influence: Tying = "friend-and-tag"
    """Learn an influence for each tag of each friend, one for each friend, or a single one."""
    regions: int = Field(50, ge=1, le=2000)
    """How many regions k-means draws."""
    prior: float = Field(0.3, ge=0.05, le=100)
    """The shape and the rate of every Gamma prior."""

    search_space: ClassVar = {"factors": (50, 100, 200), "alpha": (1.0, 3.0, 10.0), "regions": (10, 50, 200)}
    citation: ClassVar = "Lu, 2017, section 4.3"

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        tags = data.tags
        counts = data.words.counts
        follows = data.data.follows
        rng = np.random.default_rng(seed)
        need_memory(28 * (self.factors + 16) * (sum(counts.shape) + len(tags)), "Lower factors.")
        region = data.regions(self.regions, rng)
        beta, gamma = self.beta * (region >= 0).any(), self.gamma * (follows.nnz > 0)
        absent = {"words": not counts.nnz, "locations": beta != self.beta, "follows": gamma != self.gamma}
        notes = [f"There are no {name}, so that signal is off." for name, lacking in absent.items() if lacking]
        # The unlocated form a region of their own.
        observed = Observed(counts, tags.given, np.where(region < 0, region.max() + 1, region), follows)
        start = latent_topics(counts, self.factors, _WARM_UP, rng, portion(progress, 0, 0.3))
        weights = self.alpha, float(beta), float(gamma)
        posterior = Posterior(observed, weights, self.influence, (self.prior, self.prior), start, rng)
        traced, trace = np.geomspace(1, self.iterations, _TRACE_POINTS).round(), []
        for sweep in range(1, self.iterations + 1):
            progress(0.3 + 0.7 * sweep / self.iterations, "Learning from words, regions and friends")
            posterior.sweep()
            if sweep in traced:
                trace.append((sweep, posterior.bound()))

        accounts, by_tag, influence = posterior.accounts.means, posterior.tags.means.T, posterior.influence
        affinity, given = posterior.regions.means @ by_tag, tags.given
        lent = sparse.csr_array((influence.means[influence.group], given.indices, given.indptr), given.shape)

        def parts(block: np.ndarray) -> dict[str, np.ndarray]:
            return (
                {"words": self.alpha * accounts[block] @ by_tag}
                | ({"region": beta * affinity[observed.region[block]]} if beta else {})
                | ({"friends": gamma * (follows[block] @ lent).toarray()} if gamma else {})
            )

        tables = {"trace": pd.DataFrame(trace, columns=["iteration", "bound"])}
        tables |= {"regions": _region_table(data, region, affinity)} if beta else {}
        tables |= {"influence": _influence_table(data, influence)} if gamma else {}
        reach = filled(counts) | filled(given) | (region >= 0) & (beta > 0)
        reach |= (follows @ filled(given).astype(np.float32) > 0) & (gamma > 0)
        return Profiler(reach, ranking_by(parts), notes, tables)


def _region_table(evidence: Evidence, region: np.ndarray, affinity: np.ndarray) -> pd.DataFrame:
    """Each region's tags of the highest affinity (Table 4.3), and those that its accounts have most in excess."""
    accounts, tags = evidence.data.accounts, evidence.tags
    residents = tags.tagged[region[tags.tagged] >= 0]
    present, own = np.unique(region[residents], return_inverse=True)
    homes, latitude, longitude = region_matrix(own).T, accounts.latitude[residents], accounts.longitude[residents]
    centres = coordinates(homes @ unit_vectors(latitude, longitude))
    sizes, holders = np.bincount(own), (homes @ tags.given[residents]).toarray()
    expected = np.outer(sizes, holders.sum(axis=0) / max(sizes.sum(), 1))
    excess, shown = (holders - expected) / np.sqrt(expected + 1), np.zeros(holders.shape, bool)
    for values in (affinity[present], excess):
        np.put_along_axis(shown, top_k_dense(values, min(_TAGS_A_REGION, len(tags)))[0], True, axis=1)
    row, tag = np.nonzero(shown)
    return pd.DataFrame(
        {
            "region": row,
            "name": group_names(own, latitude, longitude).to_numpy()[row],
            "latitude": centres[0][row],
            "longitude": centres[1][row],
            "accounts": sizes[row],
            "tag": tags.names.take(tag),
            "affinity": affinity[present[row], tag],
            "excess": excess[row, tag],
            "with_tag": holders[row, tag].astype(int),
        }
    )


def _influence_table(evidence: Evidence, influence: Influence) -> pd.DataFrame:
    """Table 4.4. A friend without tagged followers only has the prior, and is left out."""
    given = evidence.tags.given
    table = evidence.data.accounts.describe(row_numbers(given)).assign(
        tag=evidence.tags.names.take(given.indices),
        influence=influence.means[influence.group],
        tagged_followers=influence.followers.astype(int),
        followers_with_tag=influence.sharing,
    )
    return table[table.tagged_followers > 0].sort_values("influence", ascending=False, kind="stable", ignore_index=True)
