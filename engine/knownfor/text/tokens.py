"""Posts as sequences of tokens: words, #hashtags, @mentions and emoji, in any script."""

import html
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from scipy import sparse

from knownfor.array_cache import Arrays
from knownfor.dataset import indicator

# Scripts written without spaces give one token a character, so that pairs of tokens stand in for their words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_TOKEN = regex.compile(
    rf"""(?V1x) (?:https?://|www\.)[!-~]* (*SKIP)(*FAIL)
        | (?<![\w--[{_UNSPACED}]]) (?: \#\d*[\w--\d]\w* (?:・\w+)* | @[\w--[{_UNSPACED}]]+ )
        | [{_UNSPACED}]\p{{M}}*
        | [\w--[{_UNSPACED}\p{{M}}\u200d]] [\w--[{_UNSPACED}]]* (?:'[a-z]+)?
        | \p{{Regional_Indicator}}{{2}} | \p{{Extended_Pictographic}}"""
)
_LINK_PREFIXES = ("https://", "http://")
# An emoji's style, marks of direction, and the short vowels and the stretching stroke that Arabic may leave out.
_OPTIONAL = regex.compile(r"[\ufe0f\p{Bidi_Control}\u064b-\u0652\u0640]")


def fold(text: str) -> str:
    """One spelling for every letter case, width and apostrophe."""
    return _OPTIONAL.sub("", unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(fold(html.unescape(text) if ";" in text else text))


@dataclass(frozen=True)
class Tokens:
    """Every token of every text, in order: `token[i]` is its place in `vocabulary`, and `text[i]` where it stands."""

    vocabulary: pd.Index
    token: np.ndarray
    text: np.ndarray
    texts: int

    def packed(self) -> Arrays:
        words = np.frombuffer("".join(word + " " for word in self.vocabulary.tolist()).encode(), np.uint8)
        return {"vocabulary": words, "token": self.token, "lengths": np.bincount(self.text, minlength=self.texts)}

    @classmethod
    def unpacked(cls, arrays: Arrays) -> "Tokens":
        words, texts = arrays["vocabulary"].tobytes().decode().split(" ")[:-1], len(arrays["lengths"])
        text = np.repeat(np.arange(texts, dtype=np.int32), arrays["lengths"])
        return cls(pd.Index(words, dtype="str"), arrays["token"], text, texts)

    @cached_property
    def is_hashtag(self) -> np.ndarray:
        return np.asarray(self.vocabulary.str.startswith("#"))

    @cached_property
    def hashtags(self) -> pd.Index:
        """Without their #."""
        return self.vocabulary[self.is_hashtag].str[1:]

    @cached_property
    def text_hashtags(self) -> sparse.csr_array:
        tagged = self.is_hashtag[self.token]
        column = np.cumsum(self.is_hashtag) - 1
        return indicator(self.text[tagged], column[self.token[tagged]], (self.texts, len(self.hashtags)))


def tokenise(texts: pd.Series) -> Tokens:
    """Splits at spaces first, so that the pattern runs once for each distinct piece and not once for each use."""
    pieces = pc.utf8_split_whitespace(pa.chunked_array([pa.array(texts)]).cast(pa.large_string()).combine_chunks())
    encoded = pc.dictionary_encode(pieces.values)
    piece_tokens = [
        [piece.lower()] if piece.isascii() and piece.isalnum()
        else [] if piece.startswith(_LINK_PREFIXES) and piece.isascii()
        else tokens_of(piece)
        for piece in encoded.dictionary.to_pylist()
    ]  # fmt: skip
    by_piece = pa.array(piece_tokens, pa.large_list(pa.large_string()))
    codes, vocabulary = pd.factorize(pd.Index(by_piece.values.to_pandas(), dtype="str"), sort=True)
    by_use = pa.LargeListArray.from_arrays(by_piece.offsets, codes.astype(np.int32)).take(encoded.indices)
    ends = by_use.offsets.to_numpy()[pieces.offsets.to_numpy()]
    text = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(ends))
    return Tokens(vocabulary, by_use.values.to_numpy(), text, len(texts))
