"""Posts as sequences of tokens: words, #hashtags, @mentions and emoji, in any script."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from scipy import sparse

from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import Arrays
from knownfor.text import grammar
from knownfor.text.grammar import fold as fold
from knownfor.text.strings import arrow_text

# Scripts written without spaces give one token a character, so that pairs of tokens stand in for their words.
_UNSPACED_CHARACTER = rf"[{grammar.UNSPACED_SCRIPTS}]\p{{M}}*"
_WORD = rf"[\w--[{grammar.UNSPACED_SCRIPTS}\p{{M}}\u200d]]{grammar.SPACED_WORD_CHARACTER}*(?:'[a-z]+)?"
_EMOJI = r"\p{Regional_Indicator}{2}|\p{Extended_Pictographic}"
_TOKEN = regex.compile(
    f"(?V1){grammar.OUTSIDE_LINKS}{grammar.HASHTAG}|{grammar.MENTION}|{_UNSPACED_CHARACTER}|{_WORD}|{_EMOJI}"
)
_LINK_PREFIXES = ("https://", "http://")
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
        """Consecutive texts, few enough to be worked on without much memory."""
        return [
            Tokens(
                self.vocabulary, self.token[self.starts[a] : self.starts[b]], self.starts[a : b + 1] - self.starts[a]
            )
            for a, b in _cuts(self.texts)
        ]

    def counts(self, words: np.ndarray) -> sparse.csr_array:
        """Texts by these places in the vocabulary."""
        column_of = np.full(len(self.vocabulary), -1, np.int32)
        column_of[words] = np.arange(len(words))

        def count(part: Tokens) -> sparse.csr_array:
            column = column_of[part.token]
            kept = np.flatnonzero(column >= 0)
            entries = np.ones(len(kept), np.float32), column[kept], np.searchsorted(kept, part.starts).astype(np.int32)
            counts = sparse.csr_array(entries, (part.texts, len(words)))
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
        """Without their #."""
        return self.vocabulary[self.is_hashtag].str[1:]

    @cached_property
    def text_hashtags(self) -> sparse.csr_array:
        return self.counts(np.flatnonzero(self.is_hashtag)).sign()


def _cuts(texts: int) -> list[tuple[int, int]]:
    parts = texts // _TEXTS_AT_ONCE + 1
    return list(pairwise(texts * part // parts for part in range(parts + 1)))


def tokenise(texts: pd.Series) -> Tokens:
    """Splits at spaces first, so that the pattern runs once for each distinct piece and not once for each use."""

    def split(cut: tuple[int, int]) -> tuple[np.ndarray, pa.DictionaryArray]:
        pieces = pc.utf8_split_whitespace(arrow_text(texts.iloc[slice(*cut)]))
        return pieces.offsets.to_numpy(), pc.dictionary_encode(pieces.values)

    parts = in_parallel(split, _cuts(len(texts)))
    distinct = pc.dictionary_encode(pa.concat_arrays([encoded.dictionary for _, encoded in parts]))
    piece_tokens = [
        [piece.lower()] if piece.isascii() and piece.isalnum()
        else [] if piece.startswith(_LINK_PREFIXES) and piece.isascii()
        else tokens_of(piece)
        for piece in distinct.dictionary.to_pylist()
    ]  # fmt: skip
    by_piece = pa.array(piece_tokens, pa.large_list(pa.large_string()))
    codes, vocabulary = pd.factorize(pd.Index(by_piece.values.to_pandas(), dtype="str"), sort=True)
    by_piece = pa.LargeListArray.from_arrays(by_piece.offsets, codes.astype(np.int32))
    firsts = np.cumsum([0, *(len(encoded.dictionary) for _, encoded in parts)])

    def join(part: int) -> tuple[np.ndarray, np.ndarray]:
        offsets, encoded = parts[part]
        by_use = by_piece.take(distinct.indices[firsts[part] :].take(encoded.indices))
        return by_use.values.to_numpy(), np.diff(by_use.offsets.to_numpy()[offsets])

    token, lengths = map(np.concatenate, zip(*in_parallel(join, range(len(parts))), strict=True))
    parts.clear()
    pa.default_memory_pool().release_unused()
    return Tokens(vocabulary, token, np.append(0, np.cumsum(lengths)))
