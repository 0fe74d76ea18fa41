"""The sentiment baseline of dissertation 5.3.3, with the VADER lexicon (Hutto and Gilbert, 2014) for SentiWordNet."""

from typing import ClassVar

import numpy as np
import pandas as pd

from knownfor.core.progress import Progress
from knownfor.tasks.biaswatch.estimators.base import Estimate, Estimator, StanceInput, forced_choice

_TEXTS_BETWEEN_REPORTS = 2000
_MOST_CHARACTERS = 2000  # VADER's time grows with the square of a text's length.


class Sentiment(Estimator):
    """Positive posts minus negative ones, as a share of both. English only, and blind to the seeds."""

    follows_seeds: ClassVar[bool] = False
    citation: ClassVar = "Hutto and Gilbert, 2014"

    def estimate(self, data: StanceInput, seed: int, progress: Progress) -> Estimate:
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        analyser = SentimentIntensityAnalyzer()
        corpus = data.corpus
        code, texts = pd.factorize(corpus.posts.text)
        tones = np.empty(len(texts))
        for at, text in enumerate(texts):
            if at % _TEXTS_BETWEEN_REPORTS == 0:
                progress(at / len(texts), "Reading the tone of each post")
            tones[at] = analyser.polarity_scores(text[:_MOST_CHARACTERS])["compound"]
        signs = np.sign(tones[code])
        balance = corpus.wrote @ signs
        opinionated = corpus.wrote @ np.abs(signs)
        return forced_choice(data, balance / np.where(opinionated > 0, opinionated, np.nan), post_leans=tones[code])
