"""The evidence in who reposts and follows whom, by loopy belief propagation."""

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

_HUB_DAMPING = 0.35  # n ties count as n^(1 - this) independent ones.
_MESSAGE_STEPS = 3
_SMALLEST_CAMP = 0.03
_STANDARD_ERRORS = 2


class Ties:
    """A tie to a small camp says more than one to a large camp."""

    def __init__(self, loyalties: sparse.csr_array) -> None:
        """For each tie, the chance that it was made for being in one camp. The authors come first."""
        self._loyalties = loyalties
        one_way = sparse.triu(loyalties.maximum(loyalties.T), k=1)
        ties = sparse.csr_array(one_way + one_way.T).sorted_indices()
        self._loyalty = ties.data
        degree = np.diff(ties.indptr)
        self._people = len(degree)
        self._receiver = np.repeat(np.arange(self._people, dtype=np.int32), degree)
        self._sender = ties.indices
        self._reverse = np.argsort(self._sender, kind="stable")
        self._damping = np.maximum(degree, 1.0)[self._receiver] ** -_HUB_DAMPING
        self._messages = np.zeros(len(self._sender))

    def with_follows(self, follows: sparse.csr_array, log_odds: np.ndarray, most_loyalty: float) -> "Ties":
        """People follow for many reasons, so follows count only as far as they are seen to keep within the camps."""
        loyalty = min(_measured_loyalty(follows, log_odds), most_loyalty)
        if not loyalty:
            return self
        added = follows.sign() * loyalty
        added.resize(self._loyalties.shape)
        return Ties(self._loyalties.maximum(added))

    def evidence(self, log_odds: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """Each author's log-odds from ties, given everyone's other evidence and their log-odds before any."""
        authors = len(log_odds)
        if not len(self._sender):
            return np.zeros(authors)
        own = np.pad(log_odds, (0, self._people - authors))
        prior = np.pad(prior, (0, self._people - authors))
        for _ in range(_MESSAGE_STEPS):
            heard = (own + self._received())[self._sender]
            pro_share = np.clip(expit(heard + prior[self._sender]).mean(), _SMALLEST_CAMP, 1 - _SMALLEST_CAMP)
            # A message leaves out what its receiver told its sender, so that nobody confirms themselves.
            pro = expit(heard - self._messages[self._reverse] + logit(pro_share))
            if_pro = 1 - self._loyalty + self._loyalty * pro / pro_share
            if_anti = 1 - self._loyalty + self._loyalty * (1 - pro) / (1 - pro_share)
            self._messages = self._damping * np.log(if_pro / if_anti)
        return self._received()[:authors]

    def _received(self) -> np.ndarray:
        return np.bincount(self._receiver, self._messages, self._people)


def _measured_loyalty(graph: sparse.csr_array, log_odds: np.ndarray) -> float:
    """The assortativity (Newman 2003) of beliefs that owe nothing to these ties, or 0 if it may be chance."""
    ends = np.stack(graph.tocoo().coords)
    beliefs = np.tanh(log_odds[ends] / 2)
    if not ends.size or not beliefs.std(axis=1).all():
        return 0.0
    correlation = np.corrcoef(beliefs)[0, 1]
    # The ties of one account are not independent, so the standard error goes by the number of accounts.
    accounts = min(len(np.unique(end)) for end in ends)
    if correlation < _STANDARD_ERRORS / np.sqrt(accounts):
        return 0.0
    # Unsure beliefs at both ends weaken the correlation by this factor (Spearman's attenuation).
    reliability = np.sqrt(np.prod(beliefs.var(axis=1) / (1 - beliefs.mean(axis=1) ** 2)))
    return float(correlation / reliability)
