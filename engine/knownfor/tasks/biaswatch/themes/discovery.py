"""Each side's themes, once the authors have their sides: overall, and within periods, where short-lived ones show."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.features.corpus import Corpus
from knownfor.numeric.matrices import indicator
from knownfor.tasks.biaswatch.seeds.expansion import ONE_SIDED, signed_information_gain
from knownfor.tasks.biaswatch.seeds.matching import Seeds
from knownfor.tasks.biaswatch.sides import ANTI, PRO
from knownfor.tasks.biaswatch.themes.periods import period_starts, usual_period

SHARED = 0
"""The side of a theme that flared up and belongs to neither camp, such as a bill that one backs and one fights."""
_PER_PERIOD = 4
_FEWEST_AUTHORS = 5
_OVERALL_LEAN = 2
_SIGNIFICANT_G = 6.63  # Chi-squared with one degree of freedom, at 1%.


class _Theme(NamedTuple):
    position: int
    side: int
    origin: Literal["seed", "expansion", "overall", "period"]


def theme_table(
    corpus: Corpus, seeds: Seeds, expanded: Seeds, dropped: np.ndarray, camp: np.ndarray, per_side: int
) -> pd.DataFrame:
    """One row a theme. Those whose `origin` is seed or expansion shaped the sides, and the others were found after."""
    found = [_Theme(at, PRO, "seed") for at in seeds.pro.hashtags]
    found += [_Theme(at, ANTI, "seed") for at in seeds.anti.hashtags]
    found += [_Theme(at, PRO, "expansion") for at in expanded.pro.hashtags]
    found += [_Theme(at, ANTI, "expansion") for at in expanded.anti.hashtags]
    found += [_Theme(at, side, "overall") for at, side in one_sided(corpus.uses, camp, per_side, dropped)]
    found += _themes_of_periods(corpus, camp, dropped)

    themes = pd.DataFrame(found, columns=_Theme._fields).astype({"position": int, "side": int, "origin": "str"})
    themes = themes.drop_duplicates("position")
    position = themes.pop("position").to_numpy()
    uses = corpus.uses[:, position]
    themes.insert(0, "hashtag", corpus.hashtags.take(position))
    themes = themes.assign(
        authors=corpus.hashtag_authors[position],
        pro_authors=((camp == PRO) @ uses).astype(int),
        anti_authors=((camp == ANTI) @ uses).astype(int),
        posts=corpus.author_hashtags.sum(axis=0)[position].astype(int),
    )
    return themes.sort_values(["side", "authors"], ascending=False, kind="stable", ignore_index=True)


def one_sided(uses: sparse.sparray, camp: np.ndarray, per_side: int, barred: np.ndarray) -> Iterator[tuple[int, int]]:
    """The columns that say most about an author's camp, among those that clearly belong to one; each with its camp."""
    sizes = {side: int((camp == side).sum()) for side in (PRO, ANTI)}
    if not all(sizes.values()):
        return
    candidates = np.setdiff1d(np.flatnonzero(uses.sum(axis=0) >= _FEWEST_AUTHORS), barred)
    uses = uses[:, candidates]
    gain = signed_information_gain(uses, camp)
    rate = {side: (camp == side) @ uses / size for side, size in sizes.items()}
    for side in sizes:
        g_statistic = 2 * sum(sizes.values()) * side * gain
        clear = np.flatnonzero((rate[side] > ONE_SIDED * rate[-side]) & (g_statistic > _SIGNIFICANT_G))
        for best in clear[np.argsort(-side * gain[clear], kind="stable")[:per_side]]:
            yield int(candidates[best]), side


def _themes_of_periods(corpus: Corpus, camp: np.ndarray, dropped: np.ndarray) -> list[_Theme]:
    """The one-sided themes come first, so that they keep their side where a flare is the same hashtag."""
    overall_rate = {side: (camp == side) @ corpus.uses / max((camp == side).sum(), 1) for side in (PRO, ANTI)}

    def leans(at: int, side: int) -> bool:
        return bool(overall_rate[side][at] > _OVERALL_LEAN * overall_rate[-side][at])

    sided = []
    flares = []
    for uses, authors in _by_period(corpus):
        # Among many periods a generic hashtag will look one-sided in some by chance, so it must also lean overall.
        now = one_sided(uses, camp[authors], _PER_PERIOD, dropped)
        sided += [_Theme(at, side, "period") for at, side in now if leans(at, side)]
        for at in _flares(corpus, uses, dropped):
            users = camp[authors][uses[:, [at]].nonzero()[0]]
            flares.append(_Theme(at, _owner(users), "period"))
    return sided + flares


def _by_period(corpus: Corpus) -> Iterator[tuple[sparse.csr_array, np.ndarray]]:
    """For each period, the hashtags that its authors used in it, and who they are."""
    dated = int((~np.isnat(corpus.posts.created_at)).sum())  # Posts are in order of time, with the undated last.
    starts = period_starts(corpus.posts.created_at[:dated], usual_period(corpus.posts.created_at))
    bounds = np.append(np.unique(starts, return_index=True)[1], dated)
    for first, last in pairwise(bounds):
        authors, author = np.unique(corpus.author_of_post[first:last], return_inverse=True)
        entries = corpus.post_hashtags[first:last].tocoo()
        yield indicator(author[entries.row], entries.col, (len(authors), len(corpus.hashtags))), authors


def _flares(corpus: Corpus, uses: sparse.csr_array, dropped: np.ndarray) -> np.ndarray:
    """Of a period's most used hashtags, those that most of their authors used just then."""
    authors = uses.sum(axis=0)
    top = np.setdiff1d(np.argsort(-authors, kind="stable")[: 2 * _PER_PERIOD], dropped)
    is_of_period = 2 * authors[top] > corpus.hashtag_authors[top]
    return top[is_of_period & (authors[top] >= 2 * _FEWEST_AUTHORS)]


def _owner(camps_of_users: np.ndarray) -> int:
    """A flare is one side's if most of its users are on that side, and few on the other."""
    for side in (PRO, ANTI):
        if (camps_of_users == side).mean() > 0.5 and (camps_of_users == -side).mean() < 1 / (2 * ONE_SIDED):
            return side
    return SHARED
