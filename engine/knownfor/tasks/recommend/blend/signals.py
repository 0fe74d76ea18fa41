"""The default recommender's signals. To add one, add a line to `WALKS`, `TASTES` or `MEASURES`.

In their names, "they" is the curator who gets the recommendations. Their order decides which random starting weights
each one gets, so a change of order changes the results slightly.
"""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from scipy import sparse

from knownfor.features.signals import AGAINST_THE_BEST, FeatureBlock, Signal, SignalSet, write_columns, write_values
from knownfor.features.similarity import strongest_terms
from knownfor.features.walks import Walk, write_against_the_best, write_fourth_roots
from knownfor.numeric.matrices import row_sizes
from knownfor.numeric.sparse_rows import as_rows, row_products
from knownfor.tasks.recommend.blend.candidates import Pairs
from knownfor.tasks.recommend.blend.sources import FirstSteps as First
from knownfor.tasks.recommend.blend.sources import SecondSteps as Second
from knownfor.tasks.recommend.blend.sources import Sources
from knownfor.tasks.recommend.blend.tastes import Taste
from knownfor.tasks.recommend.ials import Ials

_TERMS_PER_PROFILE = 200
_SMALLEST_BEST_TASTE = 0.01

WALKS: list[Signal[Walk[First, Second]]] = [
    Signal("listed with their members", "taste", Walk(First.members, Second.listed_with)),
    Signal("listed by curators like them", "taste", Walk(First.similar_curators, Second.damped_members)),
    Signal("listed by their members", "taste", Walk(First.members, Second.damped_members)),
    Signal("lists them", "taste", Walk(First.own_curators, Second.stay)),
    Signal("follows either way", "follows", Walk(First.follows_either_way, Second.stay)),
    Signal("listed by their friends", "follows", Walk(First.ties, Second.damped_members)),
    Signal("followed by their members", "follows", Walk(First.members, Second.followed)),
    Signal("follows their members", "follows", Walk(First.members, Second.followers)),
    Signal("friend of their members", "follows", Walk(First.members, Second.mutual_follows)),
    Signal("tied to their members", "follows", Walk(First.members, Second.ties)),
    Signal("tied to their circle", "follows", Walk(First.circle, Second.ties)),
    Signal("listed on their topics", "topics", Walk(First.topics, Second.members_on_topic)),
    Signal("listed by curators nearby", "region", Walk(First.nearby_curators, Second.members)),
    Signal("lives nearby", "region", Walk(First.nearby_members, Second.stay)),
    Signal("writes like a member", "text", Walk(First.members, Second.writes_alike)),
    Signal("writes like them", "text", Walk(First.themselves, Second.writes_alike)),
]

BROAD_TASTE = Taste(Ials(factors=16, confidence=5, regularization=10, iterations=6))
FINE_TASTE = Taste(Ials(factors=128, confidence=20, regularization=60, iterations=6), proposals=3)
TASTES = [Signal("broad taste", "taste", BROAD_TASTE), Signal("fine taste", "taste", FINE_TASTE)]
"""The ranker decides which of the two the data supports."""


def _topic_likeness(pairs: Pairs) -> np.ndarray:
    """The cosine of the curator's topics and the candidate's."""
    topics = pairs.sources.topics
    query_vectors = topics.vectors_of(pairs.queries.topics)
    return row_products(query_vectors, topics.vectors, topics.count, pairs.query, pairs.account)


def _topic_overlap(pairs: Pairs) -> np.ndarray:
    """The share of the candidate's listings that are on one of the curator's topics."""
    topics = pairs.sources.topics
    return row_products(as_rows(pairs.queries.topics.sign()), topics.shares, topics.count, pairs.query, pairs.account)


def _text_likeness(pairs: Pairs) -> np.ndarray:
    """How much the candidate writes like the curator's members, taken together."""
    text = pairs.sources.side.text
    profiles = strongest_terms(pairs.queries.members @ text.vectors, _TERMS_PER_PROFILE)
    return np.sqrt(text.cosines(profiles, pairs.query, pairs.account))


def _own_text_likeness(pairs: Pairs) -> np.ndarray:
    text = pairs.sources.side.text
    own_vectors = (pairs.queries.identity @ text.vectors).sorted_indices()
    return np.sqrt(text.cosines(own_vectors, pairs.query, pairs.account))


def _their_members(pairs: Pairs) -> np.ndarray:
    return _log_sizes(pairs.queries.members)[pairs.query]


def _their_follows(pairs: Pairs) -> np.ndarray:
    follows = pairs.queries.identity @ row_sizes(pairs.sources.side.data.follows)
    return np.log1p(follows)[pairs.query]


def _curators(sources: Sources) -> np.ndarray:
    return np.log1p(sources.listings.curator_counts)


def _listings_per_curator(sources: Sources) -> np.ndarray:
    listings = sources.listings
    listing_counts = np.bincount(listings.member, minlength=listings.accounts)
    return np.log((listing_counts + 1) / (listings.curator_counts + 1))


def _log_sizes(matrix: sparse.csr_array) -> np.ndarray:
    return np.log1p(row_sizes(matrix))


def _of_account(measure: Callable[[Sources], np.ndarray]) -> Callable[[Pairs], np.ndarray]:
    """For a signal that depends on the candidate alone. `measure` gives it for all accounts, and is called once."""
    return lambda pairs: pairs.sources.per_account(measure)[pairs.account]


MEASURES: list[Signal[Callable[[Pairs], np.ndarray]]] = [
    Signal("curators", "popularity", _of_account(_curators), start_weight=0.3),
    Signal("unlisted", "popularity", _of_account(lambda sources: sources.listings.curator_counts == 0)),
    Signal("listings per curator", "popularity", _of_account(_listings_per_curator)),
    Signal("followers", "popularity", _of_account(lambda sources: _log_sizes(sources.side.data.followers))),
    Signal("followees", "popularity", _of_account(lambda sources: _log_sizes(sources.side.data.follows))),
    Signal("own members", "popularity", _of_account(lambda sources: _log_sizes(sources.listings.pairs))),
    Signal("topic likeness", "topics", _topic_likeness, start_weight=1),
    Signal("topic overlap", "topics", _topic_overlap),
    Signal("text likeness", "text", _text_likeness, start_weight=1),
    Signal("own text likeness", "text", _own_text_likeness),
    Signal("has text", "popularity", _of_account(lambda sources: row_sizes(sources.side.text.vectors) > 0)),
    Signal("located", "popularity", _of_account(lambda sources: sources.side.data.accounts.located)),
    Signal("nearness", "region", lambda pairs: pairs.nearness.to_home, start_weight=1),
    Signal("nearness of audience", "region", lambda pairs: pairs.nearness.to_audience),
    Signal("nearness to a member", "region", lambda pairs: pairs.nearness.to_nearest_member),
    Signal("members around", "region", lambda pairs: pairs.nearness.members_around),
    Signal("their members", "taste", _their_members),
    Signal("their follows", "follows", _their_follows),
]


def _write_taste(pairs: Pairs, signals: Sequence[Signal[Taste]], out: np.ndarray) -> None:
    write_columns([pairs.taste_scores[signal.name] for signal in signals], out)


def _write_taste_against_the_best(pairs: Pairs, signals: Sequence[Signal[Taste]], out: np.ndarray) -> None:
    columns = []
    for signal in signals:
        scores = pairs.taste_scores[signal.name]
        best = np.full(len(pairs.queries), _SMALLEST_BEST_TASTE, np.float32)
        np.maximum.at(best, pairs.query, scores)
        columns.append(scores / best[pairs.query])
    write_columns(columns, out)


def _signal_set() -> SignalSet[Pairs]:
    walks: list[FeatureBlock[Pairs, Walk]] = [
        FeatureBlock(WALKS, write_fourth_roots),
        FeatureBlock(WALKS, write_against_the_best, AGAINST_THE_BEST, start_weight=1),
    ]
    tastes = []
    for taste in TASTES:
        tastes.append(FeatureBlock([taste], _write_taste))
        tastes.append(FeatureBlock([taste], _write_taste_against_the_best, AGAINST_THE_BEST, start_weight=1))
    return SignalSet[Pairs]([*walks, *tastes, FeatureBlock(MEASURES, write_values)])


SIGNALS = _signal_set()
_POPULARITY_FROM = {"followers": "follows", "followees": "follows", "has text": "text", "located": "region"}
"""These count as popularity, but need the data of another part."""


def supported(signals: SignalSet[Pairs], lacking_parts: Collection[str]) -> SignalSet[Pairs]:
    """Without those that would be 0 for every candidate."""
    every = (signal for block in signals.blocks for signal in block.signals)
    return signals.without({one.name for one in every if _POPULARITY_FROM.get(one.name, one.part) in lacking_parts})
