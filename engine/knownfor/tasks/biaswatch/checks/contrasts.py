"""What separates the sides: their words, languages and dates. It shows whether a split is one of opinion at all."""

import numpy as np
import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.seeds.matching import Seeds
from knownfor.tasks.biaswatch.sides import ANTI, PRO, SIDE_NAMES, camp_of, side_names
from knownfor.tasks.biaswatch.themes.discovery import one_sided
from knownfor.tasks.biaswatch.themes.periods import without_strays
from knownfor.text.grammar import UNSPACED_SCRIPTS, compiled
from knownfor.text.languages import languages_of

MOST_POSTS_IDENTIFIED = 10_000
_SPARE_WORDS = 4  # How many times more terms are fetched than shown, since many repeat one another.
_TERMS_OF_A_SENTENCE = 10
_MOST_TYPICAL_CANDIDATES = 10_000
_UNSPACED = compiled(f"[{UNSPACED_SCRIPTS}]")


def telling_words(corpus: Corpus, seeds: Seeds, stance: np.ndarray, count: int) -> pd.DataFrame:
    """For each side, the words and pairs of words that most set its authors apart, by information gain.

    Mentions are left out, and so are the seeds and whatever is only ever written beside them.
    """
    terms = corpus.terms
    vocabulary = corpus.tokens.vocabulary
    uses = corpus.vectors.sign().tocsc()
    camp = camp_of(stance)
    unseeded = ~(seeds.pro.posts | seeds.anti.posts)
    barred = (unseeded @ terms.counts == 0) | terms.containing(np.flatnonzero(vocabulary.str.startswith("@")))

    rows = []
    shown_tokens: set[int] = set()
    for term, side in one_sided(uses, camp, _SPARE_WORDS * count, np.flatnonzero(barred)):
        tokens = [token for token in (terms.first[term], terms.second[term]) if token >= 0]
        if shown_tokens.isdisjoint(tokens):
            shown_tokens.update(tokens)
            camps = camp[uses[:, [term]].indices]
            rows.append((side, _joined(vocabulary[tokens].tolist()), (camps == PRO).sum(), (camps == ANTI).sum()))
    table = pd.DataFrame(rows, columns=["side", "word", "pro_authors", "anti_authors"])
    table["side"] = side_names(table.side.to_numpy(float))
    table["of_pro"] = table.pro_authors / max((camp == PRO).sum(), 1)
    table["of_anti"] = table.anti_authors / max((camp == ANTI).sum(), 1)
    return table.groupby("side").head(count).reset_index(drop=True)


def typical_posts(corpus: Corpus, of_side: np.ndarray, unseeded: np.ndarray, count: int) -> np.ndarray:
    """The posts that are nearest to the side's mean TF-IDF vector less everyone else's (Rocchio's method).

    Each text and each author comes once. Posts with a seed would be typical by definition, so they come last.
    """
    if not of_side.any():
        return np.empty(0, int)
    vectors = corpus.post_vectors
    first_copy = ~pd.Series(corpus.text_numbers).duplicated().to_numpy()
    own, others = (marked & first_copy for marked in (of_side, ~of_side))
    direction = own @ vectors / max(own.sum(), 1) - others @ vectors / max(others.sum(), 1)
    # A post of a word or two points straight at the direction, and says little.
    substance = np.minimum(np.diff(vectors.indptr) / _TERMS_OF_A_SENTENCE, 1)
    candidates = np.flatnonzero(of_side & (substance > 0))
    order = np.lexsort((-(substance * (vectors @ direction))[candidates], ~unseeded[candidates]))
    ranked = candidates[order[:_MOST_TYPICAL_CANDIDATES]]
    table = pd.DataFrame({"text": corpus.text_numbers[ranked], "author": corpus.author_of_post[ranked]}, ranked)
    return table.drop_duplicates("text").drop_duplicates("author").index[:count].to_numpy()


def languages(corpus: Corpus, seeds: Seeds, stance: np.ndarray) -> pd.DataFrame:
    """For each language, its posts by their authors' side, and those with each side's seeds.

    Beyond `MOST_POSTS_IDENTIFIED` it counts an even sample of the posts.
    """
    posts = np.arange(0, len(corpus.posts), len(corpus.posts) // (MOST_POSTS_IDENTIFIED + 1) + 1)
    found = corpus.cache.arrays("sampled-languages", lambda: {"codes": languages_of(corpus.posts.text.iloc[posts])})
    side = side_names(stance).take(corpus.author_of_post[posts])
    counted = {
        "posts": True,
        **{name: side == name for name in SIDE_NAMES},
        "with_pro": seeds.pro.posts[posts],
        "with_anti": seeds.anti.posts[posts],
    }
    table = pd.DataFrame(counted).groupby(pd.Index(found["codes"], dtype="str", name="language")).sum()
    table = table.sort_values("posts", ascending=False, kind="stable").reset_index()
    if len(posts) < len(corpus.posts):
        table.attrs["notes"] = [f"This counts an even sample of {len(posts):,} of the {len(corpus.posts):,} posts."]
    return table


def dates(corpus: Corpus, stance: np.ndarray) -> pd.DataFrame:
    """For each side, the day of its middle post, and the days between which the middle half of its posts fall."""
    times = pd.Series(without_strays(corpus.posts.created_at))
    if times.isna().all():
        raise MissingDataError("These posts have no dates. Import them with a created_at column.")
    by_side = times.groupby(side_names(stance).take(corpus.author_of_post))
    quartiles = {"first_quartile": 0.25, "median_day": 0.5, "third_quartile": 0.75}
    table = pd.DataFrame({name: by_side.quantile(share).dt.normalize() for name, share in quartiles.items()})
    table.insert(0, "posts", by_side.count())
    present = [name for name in SIDE_NAMES if table.posts.get(name)]
    return table.loc[present].rename_axis("side").reset_index()


def _joined(tokens: list[str]) -> str:
    return ("" if all(map(_UNSPACED.match, tokens)) else " ").join(tokens)
