"""The evidence in who reposts and follows whom, by loopy belief propagation."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from knownfor.numeric.compiling import in_slices

_TIES_AT_ONCE = 50_000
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
        self._degree = np.diff(ties.indptr)
        self._starts = ties.indptr
        # The ties are symmetric, so transposing their numbers gives each one's reverse.
        self._reverse = sparse.csr_array((np.arange(ties.nnz), ties.indices, ties.indptr), ties.shape).tocsc().data
        self._damping = np.repeat(np.maximum(self._degree, 1.0) ** -_HUB_DAMPING, self._degree)
        self._messages = np.zeros(ties.nnz)
        """In order of their receivers."""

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
        if not len(self._messages):
            return np.zeros(authors)
        own = np.pad(log_odds, (0, len(self._degree) - authors))
        prior = np.pad(prior, (0, len(self._degree) - authors))
        for _ in range(_MESSAGE_STEPS):
            heard = own + self._received()
            pro_share = np.average(expit(heard + prior), weights=self._degree)
            replies = np.empty_like(self._messages)
            reply = partial(self._reply, heard, float(np.clip(pro_share, _SMALLEST_CAMP, 1 - _SMALLEST_CAMP)), replies)
            in_slices(reply, len(heard), parts=len(replies) // _TIES_AT_ONCE + 1)
            self._messages = self._damping * replies
        return self._received()[:authors]

    def _reply(self, heard: np.ndarray, pro_share: float, replies: np.ndarray, first: int, stop: int) -> None:
        """These people's messages along each of their ties."""
        ties = slice(self._starts[first], self._starts[stop])
        # A message leaves out what its receiver told its sender, so that nobody confirms themselves.
        log_odds = np.repeat(heard[first:stop] + logit(pro_share), self._degree[first:stop]) - self._messages[ties]
        pro = (1 + np.tanh(log_odds / 2)) / 2
        loyalty = self._loyalty[ties]
        if_pro = 1 - loyalty + loyalty * pro / pro_share
        if_anti = 1 - loyalty + loyalty * (1 - pro) / (1 - pro_share)
        replies[self._reverse[ties]] = np.log(if_pro / if_anti)

    def _received(self) -> np.ndarray:
        received = np.zeros(len(self._degree))
        has_ties = self._degree > 0
        received[has_ties] = np.add.reduceat(self._messages, self._starts[:-1][has_ties])
        return received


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
