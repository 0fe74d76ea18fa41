"""Which language each post is in, by py3langid's naive Bayes model of letter sequences."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from knownfor.text.prose import without_marks

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

UNKNOWN = "und"
"""ISO 639's code for an undetermined language. A post with hardly any words gets it."""
_FEWEST_LETTERS = 8
_SURVEYED_TEXTS = 2000
_SURE = 0.9
_PLAUSIBLE = 0.01
_LEAST_SHARE = 0.002


def languages_of(texts: pd.Series) -> np.ndarray:
    """Each text's ISO 639 code.

    A short post is easily taken for a rare relative of its language. So a sample first shows which languages are
    surely present, and a post is given any other only if that is sure too, or if none of those is plausible.
    """
    position, distinct = pd.factorize(texts)
    prose = [without_marks(text) for text in distinct]
    identifier = _identifier()
    present = _present_languages(identifier, prose[:: len(prose) // _SURVEYED_TEXTS + 1])

    def language(text: str) -> str:
        if sum(map(str.isalpha, text)) < _FEWEST_LETTERS:
            return UNKNOWN
        best, chance = identifier.classify(text)
        if best in present or chance >= _SURE:
            return best
        plausible = (code for code, chance in identifier.rank(text) if code in present and chance >= _PLAUSIBLE)
        return next(plausible, best)

    return np.array([language(text) for text in prose], "U3")[position]


def _present_languages(identifier: "LanguageIdentifier", texts: Sequence[str]) -> list[str]:
    answers = (identifier.classify(text) for text in texts)
    sure = Counter(code for code, chance in answers if chance >= _SURE)
    return [code for code, count in sure.items() if count >= _LEAST_SHARE * sure.total()]


def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
