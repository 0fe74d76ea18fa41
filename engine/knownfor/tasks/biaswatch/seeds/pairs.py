"""Suggesting pairs of hashtags that stand for opposing sides, where the posts give evidence of that.

Having different users is no evidence: so do two slogans of one camp, of two months or of two languages. What counts is
that two hashtags answer one question with yes and no, or that their users write about the same things and yet repost
different accounts.
"""

import re

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import gammaincinv

from knownfor.features.corpus import Corpus
from knownfor.numeric.matrices import indicator
from knownfor.numeric.sparse_rows import unit_rows
from knownfor.tasks.biaswatch.seeds.warnings import RARE_BELOW
from knownfor.tasks.biaswatch.themes.periods import without_strays
from knownfor.text.grammar import UNSPACED_SCRIPTS, typed_hashtags
from knownfor.text.tfidf import tfidf

_COLUMNS = {"pro": "str", "anti": "str", "pro_authors": int, "anti_authors": int, "both": int, "evidence": "str"}
_MOST_CANDIDATES = 300
_TIME_SLICES = 6
_LEAST_OVERLAP = 0.4
_MOST_USING_BOTH = 0.4
_MOST_REPOST_LIKENESS = 0.3
_LEAST_WORD_LIKENESS = 0.3
_FEWEST_REPOSTERS = 8
_FEWEST_PARTNERS = 3
_CONFIDENCE = 0.95
_MOST_TRAITS = 20_000
_SHORTEST_STEM = 3
_CONTENT_WORD = rf"[^#@].{{5}}|[{UNSPACED_SCRIPTS}\p{{Hangul}}]"
"""The words that any two texts of a language share are short, in the scripts that spell them out."""
_ANSWERS = (
    "yes/no for/against si/no sí/no sì/no oui/non pour/contre ja/nein ja/nee ja/nej ja/nei sim/não sim/nao tak/nie "
    "ano/ne da/ne da/nu igen/nem kyllä/ei bai/ez evet/hayır да/нет так/ні за/против ναι/οχι "
    "نعم/لا כן/לא 賛成/反対 찬성/반대"
)


def opposing_pairs(corpus: Corpus, count: int = 5) -> pd.DataFrame:
    """Pairs of hashtags that oppose each other, the most widely used first. There may be none.

    `evidence` is `names` or `reposts`.
    """
    common = np.count_nonzero(corpus.hashtag_authors >= RARE_BELOW)
    candidates = np.argsort(-corpus.hashtag_authors, kind="stable")[: np.clip(common, 2 * count, _MOST_CANDIDATES)]
    rows: list[tuple[object, ...]] = []
    if len(candidates) >= 2:
        uses = corpus.uses[:, candidates].astype(np.float64)
        shared = (uses.T @ uses).toarray()
        smaller = np.minimum.outer(shared.diagonal(), shared.diagonal())
        could_oppose = (_overlap(corpus, candidates) >= _LEAST_OVERLAP) & (shared <= _MOST_USING_BOTH * smaller)
        by_name = _yes_and_no(corpus.hashtags[candidates])
        by_reposts = np.triu(_repost_distance(corpus, candidates))
        reach = np.sqrt(smaller * np.add.outer(shared.diagonal(), shared.diagonal()))
        merit = could_oppose * reach * np.where(by_name | by_name.T, by_name, by_reposts)
        while len(rows) < count and merit.any():
            pro, anti = np.unravel_index(merit.argmax(), merit.shape)
            pair = [pro, anti]
            evidence = "names" if by_name[pro, anti] else "reposts"
            rows.append((*corpus.hashtags[candidates[pair]], *shared[pair, pair], shared[pro, anti], evidence))
            merit[pair, :] = 0
            merit[:, pair] = 0
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _yes_and_no(hashtags: pd.Index) -> np.ndarray:
    """Marks the pairs that are spelt alike but for a yes in the first and a no in the second."""
    marks = np.zeros((len(hashtags), len(hashtags)), bool)
    place = {name: at for at, name in enumerate(hashtags)}
    for answers in _ANSWERS.split():
        [yes], [no] = map(typed_hashtags, answers.split("/"))
        for name, row in place.items():
            if 0 < len(name) - len(yes) < _SHORTEST_STEM:  # Short names differ in this way by chance.
                continue
            for found in re.finditer(yes, name):
                opposite = name[: found.start()] + no + name[found.end() :]
                if opposite in place:
                    marks[row, place[opposite]] = True
    return marks


def _repost_distance(corpus: Corpus, candidates: np.ndarray) -> np.ndarray:
    """How unlike the accounts are that each two candidates' users repost, up to 1; 0 where that shows no dispute."""
    authors = len(corpus.authors)
    was_reposted = sparse.diags_array(corpus.reposts.sum(axis=0))
    endorsed = (corpus.reposts + was_reposted).tocsr()[:authors].sign()
    partners = np.diff(endorsed.indptr)
    # From an author with few reposts, one that carries the hashtag would only show where the hashtag comes from.
    counts = ~corpus.is_repost | (partners[corpus.author_of_post] >= _FEWEST_PARTNERS)
    uses = (corpus.wrote[:, counts] @ corpus.post_hashtags[counts][:, candidates]).sign().astype(np.float64).tocsc()

    shared, expected = _in_common(uses, endorsed)
    # The upper confidence limit of a count, since few users have little in common by chance.
    at_most = gammaincinv(shared.clip(min=0) + 1, _CONFIDENCE)
    enough_users = uses.T @ (partners > 0) >= _FEWEST_REPOSTERS
    usable = enough_users & ~_names_a_subject(corpus, candidates)
    apart = np.outer(usable, usable) & (at_most <= _MOST_REPOST_LIKENESS * expected)
    if apart.any():
        apart &= _share_a_subject(corpus, uses)
    return apart * (1 - at_most / np.maximum(expected, at_most))


def _share_a_subject(corpus: Corpus, uses: sparse.csc_array) -> np.ndarray:
    """Cooks and football fans repost different accounts too, and have no dispute."""
    written = corpus.wrote @ corpus.tokens.counts(np.flatnonzero(corpus.tokens.vocabulary.str.match(_CONTENT_WORD)))
    shared, expected = _in_common(uses, tfidf(written.sorted_indices()))
    return shared >= _LEAST_WORD_LIKENESS * expected


def _in_common(uses: sparse.csc_array, profiles: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The sum of the cosines between two hashtags' users, and what it would be if they were of one population.

    That goes by the mean cosine within each. Nobody is compared with themselves, so small samples are not flattered.
    """
    commonest = np.argsort(-np.bincount(profiles.indices), kind="stable")[:_MOST_TRAITS]
    kept = unit_rows(profiles[:, commonest])
    described = sparse.diags_array((np.diff(kept.indptr) > 0).astype(np.float64)) @ uses
    selves = (described.T @ described).toarray()
    totals = (described.T @ kept).toarray()
    cosines = totals @ totals.T - selves
    pairs = np.outer(selves.diagonal(), selves.diagonal()) - selves
    within = (cosines.diagonal() / np.maximum(pairs.diagonal(), 1)).clip(min=0)
    return cosines, np.sqrt(np.outer(within, within)) * pairs


def _names_a_subject(corpus: Corpus, candidates: np.ndarray) -> np.ndarray:
    """A hashtag that is as often written as a plain word, such as #vaccine, says what a post is about and no more."""
    word = corpus.tokens.vocabulary.get_indexer(corpus.hashtags[candidates])
    writers = np.zeros(len(candidates))
    writers[word >= 0] = (corpus.wrote @ corpus.tokens.counts(word[word >= 0])).sign().sum(axis=0)
    return writers >= corpus.hashtag_authors[candidates]


def _overlap(corpus: Corpus, candidates: np.ndarray) -> np.ndarray:
    """For each two candidates, the share of their posts that fall in the same slice of time and the same language."""
    times = pd.Series(without_strays(corpus.posts.created_at))
    share_before = times.rank(method="min", pct=True).fillna(0).to_numpy()
    time_slice = np.ceil(share_before * _TIME_SLICES).astype(int)
    group = pd.factorize(corpus.language_groups * (_TIME_SLICES + 1) + time_slice)[0]
    in_group = indicator(group, np.arange(len(group)), (group.max() + 1, len(group)))
    posts = (in_group @ corpus.post_hashtags[:, candidates]).toarray().T
    shares = posts / posts.sum(axis=1, keepdims=True)
    return np.minimum(shares[:, None], shares[None]).sum(axis=2)
