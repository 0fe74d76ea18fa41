"""Posts as sequences of tokens: words, #hashtags, @mentions and emoji, in any script."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from scipy import sparse

from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import Arrays
from knownfor.text import grammar
from knownfor.text.stated import WHOLE_TOKEN
from knownfor.text.strings import arrow_text

# Scripts written without spaces give one token a character, so that pairs of tokens stand in for their words.
_UNSPACED_CHARACTER = rf"[{grammar.UNSPACED_SCRIPTS}]\p{{M}}*"
_WORD = rf"[\w--[{grammar.UNSPACED_SCRIPTS}\p{{M}}\u200d]]{grammar.SPACED_WORD_CHARACTER}*(?:'[a-z]+)?"
_EMOJI = r"\p{Regional_Indicator}{2}|\p{Extended_Pictographic}"
_TOKEN = regex.compile(
    f"(?V1){grammar.OUTSIDE_LINKS}{grammar.HASHTAG}|{grammar.MENTION}|{_UNSPACED_CHARACTER}|{_WORD}|{_EMOJI}"
)
_LINK_PREFIXES = ("https://", "http://")
_WHOLE_TOKENS = (f"{WHOLE_TOKEN}#", f"{WHOLE_TOKEN}@")
_TEXTS_AT_ONCE = 100_000


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(grammar.normalised(text))


@dataclass(frozen=True)
class Tokens:
    """Every token of every text, in order, as its place in `vocabulary`. Text i begins at `starts[i]`."""

    vocabulary: pd.Index
    token: np.ndarray
    starts: np.ndarray

    @property
    def texts(self) -> int:
        return len(self.starts) - 1

    def parts(self) -> list["Tokens"]:
        """Runs of consecutive texts, each small enough to be worked on without much memory."""
        parts = []
        for first, stop in _part_bounds(self.texts):
            starts = self.starts[first : stop + 1]
            parts.append(Tokens(self.vocabulary, self.token[starts[0] : starts[-1]], starts - starts[0]))
        return parts

    def take(self, texts: np.ndarray) -> "Tokens":
        """These texts, in this order, with only their own words in the vocabulary."""
        taken = pa.LargeListArray.from_arrays(self.starts, self.token).take(texts)
        token = taken.values.to_numpy()
        is_used = np.zeros(len(self.vocabulary), bool)
        is_used[token] = True
        if not is_used.all():
            token = (np.cumsum(is_used, dtype=np.int32) - 1).take(token)
        return Tokens(self.vocabulary[is_used], np.require(token, requirements="W"), taken.offsets.to_numpy().copy())

    def followed_by(self, other: "Tokens") -> "Tokens":
        if not self.texts:
            return other
        places, vocabulary = pd.factorize(self.vocabulary.append(other.vocabulary), sort=True)
        own, others = np.split(places.astype(np.int32), [len(self.vocabulary)])
        token = np.concatenate([own.take(self.token), others.take(other.token)])
        return Tokens(vocabulary, token, np.append(self.starts, self.starts[-1] + other.starts[1:]))

    def counts(self, words: np.ndarray) -> sparse.csr_array:
        """How often each text (row) uses each of `words` (columns), which are places in the vocabulary."""
        column_of = np.full(len(self.vocabulary), -1, np.int32)
        column_of[words] = np.arange(len(words))

        def count(part: Tokens) -> sparse.csr_array:
            column = column_of[part.token]
            kept = np.flatnonzero(column >= 0)
            row_starts = np.searchsorted(kept, part.starts).astype(np.int32)
            ones = np.ones(len(kept), np.float32)
            counts = sparse.csr_array((ones, column[kept], row_starts), (part.texts, len(words)))
            counts.sum_duplicates()
            return counts

        return sparse.vstack(in_parallel(count, self.parts()), "csr")

    def packed(self) -> Arrays:
        words = np.frombuffer("".join(word + " " for word in self.vocabulary.tolist()).encode(), np.uint8)
        return {"vocabulary": words, "token": self.token, "starts": self.starts}

    @classmethod
    def unpacked(cls, arrays: Arrays) -> "Tokens":
        words = arrays["vocabulary"].tobytes().decode().split(" ")[:-1]
        return cls(pd.Index(words, dtype="str"), arrays["token"], arrays["starts"])

    @cached_property
    def is_hashtag(self) -> np.ndarray:
        return np.asarray(self.vocabulary.str.startswith("#"))

    @cached_property
    def hashtags(self) -> pd.Index:
        """The hashtags of the vocabulary, without their #."""
        return self.vocabulary[self.is_hashtag].str[1:]

    @cached_property
    def text_hashtags(self) -> sparse.csr_array:
        """Texts by `hashtags`, with a 1 where a text has one."""
        return self.counts(np.flatnonzero(self.is_hashtag)).sign()


def _part_bounds(texts: int) -> list[tuple[int, int]]:
    parts = texts // _TEXTS_AT_ONCE + 1
    return list(pairwise(texts * part // parts for part in range(parts + 1)))


class _Pieces(NamedTuple):
    """Some texts, split at white space. Text i has the `pieces` from `starts[i]` on."""

    starts: np.ndarray
    pieces: pa.DictionaryArray


def tokenise(texts: pd.Series) -> Tokens:
    """Splits at spaces first, so that the pattern runs once for each distinct piece and not once for each use."""
    parts = in_parallel(lambda bounds: _split(texts.iloc[slice(*bounds)]), _part_bounds(len(texts)))
    dictionaries = [part.pieces.dictionary for part in parts]
    distinct = pc.dictionary_encode(pa.concat_arrays(dictionaries))
    dictionary_starts = np.cumsum([0, *map(len, dictionaries)])
    dictionaries.clear()
    vocabulary, tokens_by_piece = _number_tokens(distinct.dictionary.to_pylist())

    def tokens_and_lengths(at: int) -> tuple[np.ndarray, np.ndarray]:
        part = parts[at]
        piece_numbers = distinct.indices[dictionary_starts[at] :].take(part.pieces.indices)
        tokens = tokens_by_piece.take(piece_numbers)
        text_starts = tokens.offsets.to_numpy()[part.starts]
        return tokens.values.to_numpy(), np.diff(text_starts)

    found = in_parallel(tokens_and_lengths, range(len(parts)))
    token = np.concatenate([tokens for tokens, _ in found])
    lengths = np.concatenate([lengths for _, lengths in found])
    found.clear()
    parts.clear()
    pa.default_memory_pool().release_unused()
    return Tokens(vocabulary, token, np.append(0, np.cumsum(lengths)))


def _split(texts: pd.Series) -> _Pieces:
    pieces = pc.utf8_split_whitespace(arrow_text(texts))
    return _Pieces(pieces.offsets.to_numpy(), pc.dictionary_encode(pieces.values))


def _number_tokens(pieces: list[str]) -> tuple[pd.Index, pa.LargeListArray]:
    """The sorted vocabulary, and each piece's tokens as places in it."""
    tokens = pa.array(list(map(_tokens_of_piece, pieces)), pa.large_list(pa.large_string()))
    codes, vocabulary = pd.factorize(pd.Index(tokens.values.to_pandas(), dtype="str"), sort=True)
    return vocabulary, pa.LargeListArray.from_arrays(tokens.offsets, codes.astype(np.int32))


def _tokens_of_piece(piece: str) -> list[str]:
    """Plain words and links are most of all pieces, and need no pattern."""
    if piece.isascii():
        if piece.isalnum():
            return [piece.lower()]
        if piece.startswith(_LINK_PREFIXES):
            return []
    elif piece.startswith(_WHOLE_TOKENS):
        return [piece[1:]]
    return tokens_of(piece)
