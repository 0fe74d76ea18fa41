"""The words of posts, for telling what they are about and which are copies, in any script."""

import numpy as np
import pandas as pd

from knownfor.text.grammar import UNSPACED_SCRIPTS
from knownfor.text.tokens import Tokens

_UNSPACED = f"[{UNSPACED_SCRIPTS}]"


def is_unspaced(vocabulary: pd.Index) -> np.ndarray:
    """Marks the tokens in scripts that put no space between words."""
    return np.asarray(vocabulary.str.match(_UNSPACED), bool)


def words_of(tokens: Tokens) -> Tokens:
    """The same tokens, except that each character of an unspaced script is joined to the one after it.

    One character says little, and a pair is about as telling as a word. The vocabulary is no longer sorted.
    """
    unspaced = is_unspaced(tokens.vocabulary)
    if not unspaced.any():
        return tokens
    joins_next = unspaced[tokens.token]
    joins_next[:-1] &= joins_next[1:]
    joins_next[tokens.starts[tokens.starts > 0] - 1] = False
    at = np.flatnonzero(joins_next)
    size = len(tokens.vocabulary)
    number, pairs = pd.factorize(tokens.token[at].astype(np.int64) * size + tokens.token[at + 1])
    token = tokens.token.copy()
    token[at] = size + number
    spelt = tokens.vocabulary.take(pairs // size) + tokens.vocabulary.take(pairs % size)
    return Tokens(tokens.vocabulary.append(spelt), token, tokens.starts)


def of_texts(tokens: Tokens, texts: np.ndarray) -> Tokens:
    """Only these texts, in this order."""
    lengths = np.diff(tokens.starts)[texts]
    starts = np.append(0, np.cumsum(lengths))
    at = np.repeat(tokens.starts[texts] - starts[:-1], lengths)
    at += np.arange(len(at))
    return Tokens(tokens.vocabulary, tokens.token[at], starts)


def only_where(tokens: Tokens, keep: np.ndarray) -> Tokens:
    """The same texts, with only the marked ones of `tokens.token`."""
    kept_before = np.append(0, np.cumsum(keep, dtype=np.int32))
    return Tokens(tokens.vocabulary, tokens.token[keep], kept_before[tokens.starts].astype(np.int64))


def text_of_tokens(tokens: Tokens) -> np.ndarray:
    return np.repeat(np.arange(tokens.texts, dtype=np.int32), np.diff(tokens.starts))
