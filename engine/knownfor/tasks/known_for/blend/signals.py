"""The default known-for model's signals. To add one, add a line to `TAG_SCORES` or `CONTEXT`.

Their order decides which random starting weights each one gets, so a change of order changes the results slightly.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from knownfor.features.signals import AGAINST_THE_BEST, FeatureBlock, Signal, SignalSet, write_columns, write_values
from knownfor.numeric.sparse_rows import dense_product, largest_in_rows
from knownfor.tasks.known_for.blend.candidates import AccountBlock, Pairs, TagScore
from knownfor.tasks.known_for.blend.sources import Sources, shrunk_mean

_START_WEIGHT = 0.5
_CLOSEST_FRIENDS = 20
_LINK_SHRINKAGE = 0.3
_LIKENESS_SHRINKAGE = 0.005
# A rare tag's score is raised by about the inverse of its standard deviation.
_RARITY_SCALE = 0.1
_RARITY_FLOOR = 1e-3
_SMALLEST_SHARE = 1e-4


def _words_for_a_rare_tag(block: AccountBlock) -> np.ndarray:
    return block.tags_by_words * (_RARITY_SCALE / np.sqrt(block.sources.tags.shares + _RARITY_FLOOR))


def _words_of_others(block: AccountBlock) -> np.ndarray:
    """The regression on words, applied to the posts that name the account."""
    sources = block.sources
    return sources.predict(sources.words_of_others[block.accounts], sources.word_coefficients)


def _names_a_telling_tag(block: AccountBlock) -> np.ndarray:
    """If the account uses a tag's name: how often those who do so have the tag."""
    return np.where(block.tag_names_used > 0, block.sources.name_precision, 0)


def _named_beside_the_tag(block: AccountBlock) -> np.ndarray:
    return block.sources.side.tag_names.used_by_others[block.accounts].log1p().toarray()


def _tags_of_like_writers(block: AccountBlock) -> np.ndarray:
    return _mean_tags(block.writes_alike, block.sources, _LIKENESS_SHRINKAGE)


def _named_by_like_writers(block: AccountBlock) -> np.ndarray:
    return dense_product(block.writes_alike, block.sources.side.tag_names.ever_used)


def _friends_words(block: AccountBlock) -> np.ndarray:
    """The regression on words, applied to what the account's closest friends write."""
    sources = block.sources
    words = largest_in_rows(block.friends, _CLOSEST_FRIENDS) @ sources.side.strongest_words
    return sources.predict(words, sources.word_coefficients)


def _links(block: AccountBlock) -> np.ndarray:
    """A regression on whom the account follows, is followed by and lists."""
    return block.sources.predict(block.sources.links[block.accounts], block.sources.link_coefficients)


def _tags_of_followed(block: AccountBlock) -> np.ndarray:
    return _mean_tags(block.sources.followed[block.accounts], block.sources, _LINK_SHRINKAGE)


def _tags_of_followers(block: AccountBlock) -> np.ndarray:
    return _mean_tags(block.followers, block.sources, _LINK_SHRINKAGE)


def _tags_of_friends_of_friends(block: AccountBlock) -> np.ndarray:
    return dense_product(block.friends, block.sources.friends_tags)


def _lists_of_followers(block: AccountBlock) -> np.ndarray:
    return shrunk_mean(block.followers, block.sources.list_vectors, block.sources.has_lists, _LINK_SHRINKAGE)


def _lists_on_a_telling_tag(block: AccountBlock) -> np.ndarray:
    """If the account curates a list on a tag: how often those who do so have the tag."""
    return np.where(block.list_topics > 0, block.sources.list_precision, 0)


def _tags_of_members(block: AccountBlock) -> np.ndarray:
    sources = block.sources
    return shrunk_mean(sources.members[block.accounts], sources.tag_vectors, sources.is_tagged, _LINK_SHRINKAGE)


def _mean_tags(links: sparse.csr_array, sources: Sources, shrinkage: float) -> np.ndarray:
    return shrunk_mean(links, sources.tags.given, sources.is_tagged, shrinkage)


TAG_SCORES = [
    Signal("words", "words", TagScore(lambda block: block.tags_by_words, votes=4)),
    Signal("words, for a rare tag", "words", TagScore(_words_for_a_rare_tag)),
    Signal("words of others", "words", TagScore(_words_of_others)),
    Signal("names the tag", "words", TagScore(lambda block: block.tag_names_used)),
    Signal("names a telling tag", "words", TagScore(_names_a_telling_tag)),
    Signal("named beside the tag", "words", TagScore(_named_beside_the_tag)),
    Signal("writes alike", "words", TagScore(_tags_of_like_writers)),
    Signal("named by those who write alike", "words", TagScore(_named_by_like_writers)),
    Signal("friends' words", "friends", TagScore(_friends_words)),
    Signal("links", "friends", TagScore(_links)),
    Signal("followed", "friends", TagScore(_tags_of_followed)),
    Signal("followers", "friends", TagScore(_tags_of_followers)),
    Signal("friends of friends", "friends", TagScore(_tags_of_friends_of_friends)),
    Signal("followers' lists", "friends", TagScore(_lists_of_followers)),
    Signal("region", "region", TagScore(lambda block: block.homes @ block.sources.region_tags)),
    Signal("region's lists", "region", TagScore(lambda block: block.homes @ block.sources.region_lists)),
    Signal("lists on the tag", "own_lists", TagScore(lambda block: block.list_topics)),
    Signal("lists on a telling tag", "own_lists", TagScore(_lists_on_a_telling_tag)),
    Signal("members", "own_lists", TagScore(_tags_of_members)),
]


def _of_tag(measure: Callable[[Sources], np.ndarray]) -> Callable[[Pairs], np.ndarray]:
    """For a signal that depends on the tag alone."""
    return lambda pairs: measure(pairs.block.sources)[pairs.tag.ravel()]


def _amount(matrix_of: Callable[[Sources], sparse.csr_array]) -> Callable[[Pairs], np.ndarray]:
    """How much is known of the account: log(1 + the entries in its row of a matrix)."""

    def amount(pairs: Pairs) -> np.ndarray:
        starts = matrix_of(pairs.block.sources).indptr
        entries = starts[pairs.block.accounts + 1] - starts[pairs.block.accounts]
        return np.repeat(np.log1p(entries, dtype=np.float32), pairs.tag.shape[1])

    return amount


def _log_share(shares: np.ndarray) -> np.ndarray:
    return np.log(shares + _SMALLEST_SHARE)


CONTEXT = [
    Signal("tag's share", "popularity", _of_tag(lambda sources: _log_share(sources.tags.shares))),
    Signal("tag's share among writers", "popularity", _of_tag(lambda sources: _log_share(sources.writers_shares))),
    Signal("how telling the tag's name is", "popularity", _of_tag(lambda sources: np.sqrt(sources.name_precision))),
    Signal("number of words", "popularity", _amount(lambda sources: sources.side.evidence.words.vectors)),
    Signal("number followed", "popularity", _amount(lambda sources: sources.followed)),
    Signal("number of followers", "popularity", _amount(lambda sources: sources.followers)),
    Signal("number of members", "popularity", _amount(lambda sources: sources.members)),
    Signal("has a region", "popularity", _amount(lambda sources: sources.side.homes)),
]
"""These tell the ranker how far to trust the others."""


def _write_signed_roots(pairs: Pairs, signals: Sequence[Signal[TagScore]], out: np.ndarray) -> None:
    columns = (pairs.scores[signal.name].ravel() for signal in signals)
    write_columns((np.sign(scores) * np.sqrt(np.abs(scores)) for scores in columns), out)


def _write_against_the_best(pairs: Pairs, signals: Sequence[Signal[TagScore]], out: np.ndarray) -> None:
    ratios = (np.maximum(pairs.scores[signal.name], 0) / pairs.best_scores[signal.name] for signal in signals)
    write_columns((ratio.ravel() for ratio in ratios), out)


SIGNALS = SignalSet[Pairs](
    [
        FeatureBlock(TAG_SCORES, _write_signed_roots, start_weight=_START_WEIGHT),
        FeatureBlock(TAG_SCORES, _write_against_the_best, AGAINST_THE_BEST, start_weight=_START_WEIGHT),
        FeatureBlock(CONTEXT, write_values),
    ]
)
