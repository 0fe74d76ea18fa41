"""BCPF beside hpfrec, and the Gibbs sweeps beside plain numba, at the sizes of the dissertation's world data.

pip install ".[peers]" && python benchmarks/profiles.py
"""

import resource
import subprocess
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from hpfrec import HPF
from plain_gibbs import PlainSampler
from scipy import sparse
from threadpoolctl import threadpool_limits
from timing import medians, print_machine, report

from knownfor.core.progress import silent
from knownfor.numeric.compiling import thread_count
from knownfor.numeric.matrices import indicator
from knownfor.numeric.poisson import latent_topics
from knownfor.tasks.geo_topic import gibbs
from knownfor.tasks.geo_topic.bhuf import Bhuf
from knownfor.tasks.geo_topic.bhuf.sampler import OneLayer, TwoLayers
from knownfor.tasks.geo_topic.tensor import Tensor, Tokens
from knownfor.tasks.known_for.bcpf.inference import Observed, Posterior


def skewed(size: int, count: int, rng: np.random.Generator, power: float = 1) -> np.ndarray:
    weights = (np.arange(size) + 10.0) ** -power
    return rng.choice(size, count, p=weights / weights.sum()).astype(np.int32)


def known_for_data() -> Observed:
    """Table 4.1: 19,776 accounts, 1,456 tags, 137,000 tags given and 31,000 follows. Words fill 2 million cells."""
    rng = np.random.default_rng(0)
    accounts = 19_776
    uses = 2_400_000
    words = sparse.csr_array(
        (np.ones(uses, np.float32), (rng.integers(accounts, size=uses), skewed(20_000, uses, rng)))
    )
    tags = indicator(rng.integers(accounts * 6 // 10, size=141_000), skewed(1456, 141_000, rng), (accounts, 1456))
    follows = indicator(rng.integers(accounts, size=30_853), skewed(accounts, 30_853, rng), (accounts, accounts))
    return Observed(words, tags, skewed(100, accounts, rng), follows)


def bcpf(observed: Observed) -> Posterior:
    rng = np.random.default_rng(0)
    start = latent_topics(observed.words, 100, 10, rng, silent)
    return Posterior(observed, (1, 1.2, 0.2), "friend-and-tag", (0.3, 0.3), start, rng)


def geo_topic_data() -> tuple[gibbs.Entries, sparse.csr_array]:
    """Table 6.2: 11,103 members, 304 tags and 1.5 million listings, in 600 cells. A member has about 26 features."""
    rng = np.random.default_rng(0)
    members = 11_103
    listings = 1_506_355
    member = skewed(members, listings, rng, 0.6)
    own_tag = skewed(304, members, rng)
    own_cell = skewed(600, members, rng)
    tag = (own_tag[member] + rng.geometric(0.25, listings)) % 304
    cell = np.where(rng.random(listings) < 0.3, own_cell[member], skewed(600, listings, rng, 1.3))
    tensor = Tensor(
        Tokens(member, member, tag, cell), pd.RangeIndex(members), pd.RangeIndex(304), pd.DataFrame(index=range(600))
    )
    holders = np.append(np.arange(members).repeat(6), member[: 20 * members])
    return gibbs.Entries.of(tensor), indicator(holders, skewed(20_000, len(holders), rng, 0.5), (members, 20_000))


def repeated(step: Callable[[], object], times: int) -> Callable[[], object]:
    return lambda: [step() for _ in range(times)]


def time_bcpf() -> None:
    """hpfrec factorises the words alone. Its set-up is taken out by subtracting a shorter fit."""
    observed = known_for_data()
    posterior = bcpf(observed)
    words = sparse.coo_array(observed.words)

    def peer(iterations: int) -> None:
        options = {"stop_crit": "maxiter", "check_every": iterations, "verbose": False, "reindex": False}
        HPF(100, maxiter=iterations, ncores=thread_count(), **options).fit(words)

    seconds = medians({"short": partial(peer, 1), "long": partial(peer, 4), "bcpf": repeated(posterior.sweep, 30)})
    report(
        f"iteration, {words.nnz:,} cells",
        {"hpfrec": (seconds["long"] - seconds["short"]) / 3, "bcpf": seconds["bcpf"] / 30},
    )


def time_sweeps() -> None:
    (entries, features) = geo_topic_data()
    rng = np.random.default_rng(0)
    shared = entries, 304, 600, 200
    for name, ours, upper in (
        ("bhuf-1", OneLayer(*shared, 0.1, 0.1, rng), 0),
        ("bhuf+", TwoLayers(*shared, 0.1, 0.1, 50, features, rng), 50),
    ):
        sweeps = {"plain": repeated(PlainSampler(*shared, upper, features).sweep, 10), name: repeated(ours.sweep, 10)}
        medians(sweeps, rounds=2)
        report(
            f"sweep, {len(entries.tag):,} cells", {own: taken / 10 for own, taken in medians(sweeps, rounds=5).items()}
        )


def fit_alone(name: str) -> None:
    """For its peak memory. The sampler keeps the dissertation's 100 samples."""
    if name == "bcpf":
        posterior = bcpf(known_for_data())
        repeated(posterior.sweep, 20)()
        posterior.bound()
    else:
        entries, features = geo_topic_data()
        sampler = TwoLayers(entries, 304, 600, 200, 0.1, 0.1, 50, features, np.random.default_rng(0))
        gibbs.run(sampler, Bhuf(iterations=200, samples=100), silent)
    print(f"{name}: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB at the peak")


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        if sys.argv[1:]:
            fit_alone(sys.argv[1])
        else:
            print_machine()
            for model in ("bcpf", "bhuf+"):
                subprocess.run([sys.executable, __file__, model], check=True)
            time_bcpf()
            time_sweeps()
