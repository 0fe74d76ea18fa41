"""The analyst's starting hashtags: finding them, and suggesting a pair."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import InputError, MissingDataError, suggest
from knownfor.features.corpus import Corpus
from knownfor.numeric.sparse_rows import unit_rows
from knownfor.tasks.biaswatch.themes import Sides

_CONTENDERS = 300
_FEW_SHARED = 40
_RARE_BELOW = 10
_SHARED_ABOVE = 0.25


def need_hashtags(corpus: Corpus) -> None:
    if len(corpus.hashtags) < 2:
        raise MissingDataError(
            f"BiasWatch starts from two opposing hashtags, and these {len(corpus.posts):,} posts have "
            f"{'only one' if len(corpus.hashtags) else 'none'}. Import posts whose text keeps its #hashtags."
        )


def hashtag_table(corpus: Corpus) -> pd.DataFrame:
    """Every hashtag with its numbers of authors and posts, the most widely used first."""
    posts = np.bincount(corpus.post_hashtags.indices, minlength=len(corpus.hashtags))
    table = pd.DataFrame({"hashtag": corpus.hashtags, "authors": corpus.hashtag_authors, "posts": posts})
    return table.sort_values("authors", ascending=False, kind="stable")


def with_overlaps(corpus: Corpus, table: pd.DataFrame, pro: Sequence[str], anti: Sequence[str]) -> pd.DataFrame:
    """Rows of `hashtag_table`, with how many of each hashtag's authors also use each side's seeds."""
    users = {
        side: corpus.users_of(np.flatnonzero(corpus.hashtags.isin(names)))
        for side, names in (("pro", pro), ("anti", anti))
    }
    return table.assign(
        **{f"with_{side}": (own @ corpus.uses[:, table.index]).astype(int) for side, own in users.items()}
    )


def find_hashtags(corpus: Corpus, names: Sequence[str]) -> np.ndarray:
    need_hashtags(corpus)
    found = corpus.hashtags.get_indexer(list(names))
    for name in np.array(names, object)[found < 0]:
        common = hashtag_table(corpus).hashtag
        remedy = suggest(name, common[:20_000], "#") or f" The commonest are: #{', #'.join(common[:5])}."
        raise InputError(f"None of the {len(corpus.posts):,} chosen posts has the hashtag #{name}.{remedy}")
    return found


def seed_warnings(corpus: Corpus, seeds: Sides, scores: np.ndarray) -> list[str]:
    """Seeds that are rare, or that both camps use: they work, but less well."""
    warnings = []
    for side, own, other in ((1, seeds.pro, seeds.anti), (-1, seeds.anti, seeds.pro)):
        opponents = corpus.users_of(other) | (side * scores < 0)
        for hashtag in own:
            users, name = corpus.users_of(np.array([hashtag])), corpus.hashtags[hashtag]
            if corpus.users_of(own).sum() < _RARE_BELOW:
                warnings.append(
                    f"#{name} is rare: its authors number only {users.sum()}. Add a commoner seed to its side."
                )
            elif (shared := (users & opponents).sum()) > _SHARED_ABOVE * users.sum():
                warnings.append(
                    f"#{name} is used by both camps: {shared:,} of its {users.sum():,} authors use the other side's "
                    "seeds or score there. A more partisan seed would be safer."
                )
    return warnings


def seed_overlap(corpus: Corpus, seeds: Sides) -> tuple[int, int, int]:
    """How many authors use the pro seeds, the anti seeds, and both."""
    pro, anti = corpus.users_of(seeds.pro), corpus.users_of(seeds.anti)
    return int(pro.sum()), int(anti.sum()), int((pro & anti).sum())


def opposing_pairs(corpus: Corpus, count: int = 5) -> pd.DataFrame:
    """Pairs of widely used hashtags whose users are most unlike, the likeliest first.

    Two hashtags are kin if they share more authors than their sizes suggest. Camps show as the leading axis of
    that relation, and a good pair has one hashtag far out at each end, with few authors in common.
    """
    need_hashtags(corpus)
    common = np.count_nonzero(corpus.hashtag_authors >= _RARE_BELOW)
    top = np.argsort(-corpus.hashtag_authors, kind="stable")[: np.clip(common, 2 * count, _CONTENDERS)]
    uses, sizes = corpus.uses[:, top].astype(np.float64), corpus.hashtag_authors[top]
    shared = (uses.T @ uses).toarray()
    together = shared - np.diag(sizes)
    degree = together.sum(axis=1) + 1e-9
    scale = np.sqrt(degree + np.median(degree) / 4)
    kinship = (together - np.outer(degree, degree) / degree.sum()) / np.outer(scale, scale)
    if together.sum() < _FEW_SHARED * len(top):  # Quiet authors seldom use two hashtags, so their words must tell.
        kinship, scale = _kinship_by_words(corpus, top), np.ones(len(top))
    axis = np.linalg.eigh(kinship)[1][:, -1] / scale
    apart = np.clip(1 - 2 * shared / np.minimum.outer(sizes, sizes), 0.01, 1)
    reach = axis * sizes
    validation_score = np.triu((np.maximum(-np.outer(reach, reach), 0) + 1e-12 * np.outer(sizes, sizes)) * apart, 1)

    pairs: list[tuple[object, ...]] = []
    while len(pairs) < count and validation_score.any():
        first, second = np.unravel_index(validation_score.argmax(), validation_score.shape)
        names = corpus.hashtags[top[[first, second]]]
        pairs.append((*names, sizes[first], sizes[second], int(shared[first, second])))
        validation_score[[first, second], :] = validation_score[:, [first, second]] = 0
    return pd.DataFrame(pairs, columns=["pro", "anti", "pro_authors", "anti_authors", "both"])


def _kinship_by_words(corpus: Corpus, hashtags: np.ndarray) -> np.ndarray:
    authors = np.arange(len(corpus.authors))
    traits = sparse.hstack([corpus.vectors_without(hashtags, authors), unit_rows(corpus.repost_ties[authors])])
    profiles = sparse.diags_array(1 / corpus.hashtag_authors[hashtags]) @ corpus.uses[:, hashtags].T @ traits
    kinship = (profiles @ profiles.T).toarray()
    # What a hashtag shares with itself is mostly the noise of a small sample.
    np.fill_diagonal(kinship, 0)
    np.fill_diagonal(kinship, kinship.max(axis=1))
    centring = np.eye(len(hashtags)) - 1 / len(hashtags)
    return centring @ kinship @ centring
