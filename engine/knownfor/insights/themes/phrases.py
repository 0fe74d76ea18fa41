"""The phrases that set each theme apart, spelt as its own posts spell them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from knownfor.features.modularity import membership
from knownfor.features.post_words import is_unspaced, text_of_tokens
from knownfor.insights.themes.stems import stems_of
from knownfor.numeric.matrices import indicator, row_sizes
from knownfor.text.function_words import function_words
from knownfor.text.grammar import UNSPACED_SCRIPTS
from knownfor.text.tokens import Tokens

PHRASES_A_THEME = 8
_MOST_WORDS = 5
_MOST_CHARACTERS = 10
"""Of an unspaced script, where each is a token."""
_CANDIDATES = 60
_LONGER_IF_SHARE = 0.35
"""A phrase gives way to a longer one that this share of its uses are part of."""
_SEVERAL_WORDS_BONUS = 1.5
_UNSEEN_TEXTS = 50
"""Added to the texts outside a theme, so that a few of them do not make every phrase look common."""
_SPELLINGS_READ = 7
_UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")


def most_distinct(
    uses: sparse.csr_array, theme: np.ndarray, count: int, bonus: np.ndarray | None = None
) -> list[np.ndarray]:
    """For each theme, up to `count` columns of `uses` that are common in it and rare outside it, from the best down."""
    members = membership(theme)
    inside = (members @ uses).tocoo()
    size = row_sizes(members)[inside.row]
    share = inside.data / size
    outside = (uses.sum(axis=0)[inside.col] - inside.data + 1) / (len(theme) - size + _UNSEEN_TEXTS)
    score = share * np.log1p(share / outside) * (1 if bonus is None else bonus[inside.col])
    telling = np.flatnonzero((inside.data > 1) & (share > outside))
    telling = telling[np.lexsort((inside.col[telling], -score[telling], inside.row[telling]))]
    starts = np.searchsorted(inside.row[telling], np.arange(members.shape[0] + 1))
    return [inside.col[telling[start:stop][:count]] for start, stop in pairwise(starts)]


def theme_phrases(tokens: Tokens, texts: pd.Series, theme: np.ndarray) -> list[list[str]]:
    """For each theme, its most telling phrases from the best down. No phrase repeats the words of a better one."""
    runs = _Runs(tokens)
    candidates = most_distinct(runs.uses, theme, _CANDIDATES, np.where(runs.length > 1, _SEVERAL_WORDS_BONUS, 1))
    return [list(_best_phrases(runs, texts, theme == number, own)) for number, own in enumerate(candidates)]


class _Runs:
    """The runs of tokens that recur, and neither begin nor end with a function word."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        vocabulary = tokens.vocabulary
        unspaced = is_unspaced(vocabulary)[tokens.token]
        is_word = np.asarray(vocabulary.str.match(r"[\p{L}\p{N}]"))[tokens.token]
        is_edge = np.asarray(vocabulary.str.match(r"[#\p{L}\p{N}]"))[tokens.token] & ~function_words(tokens)
        stands_alone = np.asarray(vocabulary.str.contains(r"\p{L}") & (vocabulary.str.len() > 1))[tokens.token]
        text = text_of_tokens(tokens)

        found = []
        numbered = 0
        start = np.arange(len(text))
        run = tokens.token.astype(np.int64)
        for length in range(1, _MOST_CHARACTERS + 1):
            recurs = np.bincount(run)[run] > 1
            start, run = start[recurs], run[recurs]
            whole = is_edge[start] & (is_edge[start + length - 1] if length > 1 else stands_alone[start])
            number, distinct = pd.factorize(run[whole])
            found.append(pd.DataFrame({"run": numbered + number, "start": start[whole], "length": length}))
            numbered += len(distinct)

            following = np.minimum(start + length, len(text) - 1)
            grows = (
                (start + length < len(text)) & (text[following] == text[start]) & is_word[start] & is_word[following]
            )
            grows &= unspaced[following] | (length < _MOST_WORDS)
            start = start[grows]
            run = pd.factorize(run[grows] * len(vocabulary) + tokens.token[following[grows]])[0]

        uses = pd.concat(found)
        first = uses.drop_duplicates("run")
        self.start = first.start.to_numpy()
        self.length = first.length.to_numpy()
        self.uses = indicator(text[uses.start], uses.run.to_numpy(), (tokens.texts, numbered))
        self._users = self.uses.tocsc()

    def words(self, run: int) -> np.ndarray:
        return self.tokens.token[self.start[run] : self.start[run] + self.length[run]]

    def texts_with(self, run: int, among: np.ndarray) -> np.ndarray:
        texts = self._users.indices[self._users.indptr[run] : self._users.indptr[run + 1]]
        return texts[among[texts]]


def _best_phrases(runs: _Runs, texts: pd.Series, in_theme: np.ndarray, candidates: np.ndarray) -> Iterator[str]:
    tokens = np.unique(np.concatenate([np.zeros(0, int), *map(runs.words, candidates)]))
    spellings = runs.tokens.vocabulary[tokens]
    word_of = dict(zip(tokens, spellings, strict=True))
    stem_of = dict(zip(spellings, stems_of(spellings), strict=True))
    words = {run: [word_of[token] for token in runs.words(run)] for run in candidates}
    users = {run: runs.texts_with(run, in_theme) for run in candidates}

    said: set[str] = set()
    given = 0
    for best in candidates:
        enough = _LONGER_IF_SHARE * len(users[best])
        holding = [run for run in candidates if _holds(words[run], words[best]) and len(users[run]) >= enough]
        for run in sorted(holding, key=lambda run: -len(words[run])):
            stems = {stem_of[word] for word in words[run]}
            if 2 * len(stems & said) >= len(stems):
                continue
            if spelt := _spelling(words[run], texts.array.take(users[run][:_SPELLINGS_READ])):
                said |= stems
                given += 1
                yield spelt
                break
        if given == PHRASES_A_THEME:
            return


def _holds(longer: list[str], shorter: list[str]) -> bool:
    return f" {' '.join(shorter)} " in f" {' '.join(longer)} "


def _spelling(words: list[str], texts: pd.api.extensions.ExtensionArray) -> str | None:
    """The commonest way in which the texts write these words. None if a full stop or the like runs through them."""
    is_unspaced_script = bool(_UNSPACED.search("".join(words)))
    pattern = r"[\s-]*".join(regex.escape(word).replace("'", "['’]") for word in words)
    finder = regex.compile(
        pattern if is_unspaced_script else rf"(?<![\w#@]|\d[.,]){pattern}(?!\w|[.,]\d)", regex.IGNORECASE
    )
    found = Counter(" ".join(match[0].split()) for text in texts if (match := finder.search(text)))
    if 2 * found.total() >= len(texts):
        return found.most_common(1)[0][0]
    return words[0] if len(words) == 1 else None
