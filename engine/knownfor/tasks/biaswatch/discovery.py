"""Each side's themes once every author has a side: overall, and within periods, where short-lived ones show."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.features.corpus import Corpus
from knownfor.numeric.matrices import indicator
from knownfor.tasks.biaswatch.estimators.base import StanceInput
from knownfor.tasks.biaswatch.periods import period_starts, usual_period
from knownfor.tasks.biaswatch.themes import ONE_SIDED, Sides, signed_information_gain

_PER_PERIOD = 4
_FEWEST_AUTHORS = 5
_LEANING = 2
_SIGNIFICANT_G = 6.63  # Chi-squared with one degree of freedom, at 1%.


def theme_table(stance_input: StanceInput, anchoring: Sides, side: np.ndarray, per_side: int) -> pd.DataFrame:
    """One row a theme. Its `origin` is seed, expansion (both made anchors), overall or period (both found after).

    Side 0 marks a flare that both camps joined, such as a bill that one backs and the other fights.
    """
    corpus = stance_input.corpus
    found = [
        (hashtag, sign, origin)
        for sides, origin in ((stance_input.seeds, "seed"), (anchoring, "expansion"))
        for sign, hashtags in ((1, sides.pro), (-1, sides.anti))
        for hashtag in hashtags
    ]
    found += [(*theme, "overall") for theme in _one_sided(corpus.uses, side, per_side, stance_input.dropped)]
    flares, rate = [], {sign: (side == sign) @ corpus.uses / max((side == sign).sum(), 1) for sign in (1, -1)}
    for uses, active in _by_period(corpus):
        # Among many periods a generic hashtag will look one-sided in some by chance, so it must also lean overall.
        themes_now = _one_sided(uses, side[active], _PER_PERIOD, stance_input.dropped)
        found += [(at, sign, "period") for at, sign in themes_now if rate[sign][at] > _LEANING * rate[-sign][at]]
        flares += [(hashtag, 0, "period") for hashtag in _flares(corpus, uses, side[active], stance_input.dropped)]
    found += flares

    themes = pd.DataFrame(found, columns=["at", "side", "origin"]).drop_duplicates("at")
    at = themes.pop("at").to_numpy()
    uses = corpus.uses[:, at]
    themes.insert(0, "hashtag", corpus.hashtags.take(at))
    themes = themes.assign(
        authors=corpus.hashtag_authors[at],
        pro_authors=((side > 0) @ uses).astype(int),
        anti_authors=((side < 0) @ uses).astype(int),
        posts=corpus.author_hashtags.sum(axis=0)[at].astype(int),
    )
    return themes.sort_values(["side", "authors"], ascending=False, kind="stable", ignore_index=True)


def _by_period(corpus: Corpus) -> Iterator[tuple[sparse.csr_array, np.ndarray]]:
    """For each period, the hashtags that its authors used in it, and who they are."""
    dated = int((~np.isnat(corpus.posts.created_at)).sum())  # Posts are in order of time, with the undated last.
    starts = period_starts(corpus.posts.created_at[:dated], usual_period(corpus.posts.created_at))
    bounds = np.append(np.unique(starts, return_index=True)[1], dated)
    for first, last in pairwise(bounds):
        active, author = np.unique(corpus.author_of_post[first:last], return_inverse=True)
        entries = corpus.post_hashtags[first:last].tocoo()
        yield indicator(author[entries.row], entries.col, (len(active), len(corpus.hashtags))), active


def _flares(corpus: Corpus, uses: sparse.csr_array, side: np.ndarray, dropped: np.ndarray) -> np.ndarray:
    """Of a period's most used hashtags, those that both sides took up and that most of their authors used just then."""
    authors = uses.sum(axis=0)
    top = np.setdiff1d(np.argpartition(-authors, min(_PER_PERIOD, len(authors) - 1))[:_PER_PERIOD], dropped)
    fewer = np.minimum((side > 0) @ uses[:, top], (side < 0) @ uses[:, top])
    shared = fewer >= np.maximum(_FEWEST_AUTHORS, authors[top] / (2 * ONE_SIDED))
    return top[shared & (2 * authors[top] > corpus.hashtag_authors[top])]


def _one_sided(uses: sparse.sparray, side: np.ndarray, per_side: int, dropped: np.ndarray) -> Iterator[tuple[int, int]]:
    """The hashtags with most information about the side, among those that clearly belong to one."""
    sizes = {sign: int((side == sign).sum()) for sign in (1, -1)}
    if not all(sizes.values()):
        return
    candidates = np.setdiff1d(np.flatnonzero(uses.sum(axis=0) >= _FEWEST_AUTHORS), dropped)
    uses = uses[:, candidates]
    gain, users = signed_information_gain(uses, side), {sign: (side == sign) @ uses for sign in sizes}
    for sign in sizes:
        clear = users[sign] / sizes[sign] > ONE_SIDED * users[-sign] / sizes[-sign]
        clear &= 2 * sum(sizes.values()) * sign * gain > _SIGNIFICANT_G
        for best in np.flatnonzero(clear)[np.argsort(-sign * gain[clear], kind="stable")[:per_side]]:
            yield int(candidates[best]), sign
