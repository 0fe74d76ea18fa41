"""Which tokens of a text only hold its sentences together, by the lists of the Stopwords ISO project."""

from functools import cache

import numpy as np
import pandas as pd
import stopwordsiso

from knownfor.numeric.matrices import indicator
from knownfor.text.tfidf import STOP_WORDS
from knownfor.text.tokens import Tokens

# That project's English list has words such as "fire", "bill" and "home", which a theme may well be about.
_ENGLISH = STOP_WORDS | frozenset(
    """above across again against ago almost along already always among amp another anyone anything aren't around away
    back before behind being below between both came can't cannot come couldn't didn't doesn't doing don't done dont
    down during each either else even ever every everyone everything few get gets getting go goes going gone got hasn't
    haven't having he's here's i'd i'll i've im isn't itself know last let let's like made make makes making many may
    might most much must myself need needs never next no nor not nothing now off once one only onto other others over
    own please really said same say says see shall she's should shouldn't since someone something still such take
    that's themselves there's they're they've thing things think though through today toward under until upon very want
    wasn't way we'll we're we've well what's whether while who's whose within without won't wouldn't yes yet you're
    you've yours""".split()  # noqa: SIM905
)
_SURVEYED_TEXTS = 5000
_LEAST_SHARE = 0.005


@cache
def _lists() -> list[frozenset[str]]:
    others = sorted(stopwordsiso.langs() - {"en"})
    return [_ENGLISH, *(frozenset(stopwordsiso.stopwords(code)) for code in others)]


def function_words(tokens: Tokens) -> np.ndarray:
    """Marks each of `tokens.token` that is on the list of its text's language, so that "die" counts in English.

    A text's language is the one whose list has most of its tokens. Where lists tie, the commoner language wins.
    """
    entries = [(word, language) for language, words in enumerate(_lists()) for word in words]
    word, language = (np.array(column) for column in zip(*entries, strict=True))
    token = tokens.vocabulary.get_indexer(pd.Index(word, dtype="str"))
    listed, row = np.unique(token[token >= 0], return_inverse=True)
    on_list = indicator(row, language[token >= 0], (len(listed), len(_lists()))).toarray()
    uses = tokens.counts(listed)

    surveyed = uses[:: tokens.texts // _SURVEYED_TEXTS + 1]
    texts_in = np.bincount((surveyed @ on_list).argmax(axis=1), minlength=len(_lists()))
    present = np.argsort(-texts_in, kind="stable")[: np.count_nonzero(texts_in > _LEAST_SHARE * texts_in.sum())]
    language_of_text = (uses @ on_list[:, present]).argmax(axis=1).astype(np.int8)

    is_listed = np.zeros((len(tokens.vocabulary), len(present)), bool)
    is_listed[listed] = on_list[:, present] > 0
    is_listed[tokens.vocabulary.isin(["rt", "mt", "qt", "via", "amp"])] = True
    return is_listed[tokens.token, np.repeat(language_of_text, np.diff(tokens.starts))]
