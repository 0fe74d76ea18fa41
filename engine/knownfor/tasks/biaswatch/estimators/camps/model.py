"""The default estimator's settings, and its steps: describe the authors, learn two camps from the seeds, decide."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress, portion
from knownfor.features.meanings import encode_posts
from knownfor.tasks.biaswatch.estimators.base import Estimate, Estimator, StanceInput
from knownfor.tasks.biaswatch.estimators.camps.authors import AuthorFeatures, Wording, describe_authors
from knownfor.tasks.biaswatch.estimators.camps.confounds import Confounds
from knownfor.tasks.biaswatch.estimators.camps.cues import find_cues
from knownfor.tasks.biaswatch.estimators.camps.deciding import decide
from knownfor.tasks.biaswatch.estimators.camps.mixture import TwoCamps, fit_two_camps
from knownfor.tasks.biaswatch.estimators.camps.tone import EXAMPLES
from knownfor.tasks.biaswatch.estimators.camps.writing import Writing


class Camps(Estimator):
    """Learns each camp's words, ties and size from the seeds' users, and lets labels correct that."""

    iterations: int = Field(6, ge=1, le=100)
    """How many times the posts are sorted into the camps and learnt from."""
    regularization: float = Field(0.5, gt=0, le=1000)
    """How strongly each word's weight is pulled towards zero."""
    anchor_trust: float = Field(3.0, gt=0, le=20)
    """How much it counts, in log-odds, that an author uses only one side's seeds."""
    repost_loyalty: float = Field(0.9, ge=0, lt=1)
    """The share of reposts that are made because the other account is in one's own camp. For follows it is measured."""

    also_reads: ClassVar = ("follows", "profiles")
    uses_encoder: ClassVar = True

    def estimate(self, data: StanceInput, seed: int, progress: Progress) -> Estimate:
        confounds = Confounds(data.corpus, data.seeds)
        features, camps = self.learn_from_seeds(data, confounds, seed, progress)
        progress(0.95, "Deciding who has a side")
        decision = decide(features, camps, find_cues(features, camps, confounds.author_shares), data.labels)
        notes = [*_seed_notes(camps, data.labels), *confounds.notes()]
        return Estimate(
            decision.stance, decision.lean, decision.chances, data.seeds, decision.parts, camps.post_leans, notes
        )

    def learn_from_seeds(
        self, data: StanceInput, confounds: Confounds, seed: int, progress: Progress
    ) -> tuple[AuthorFeatures, TwoCamps]:
        """Neither result depends on the labels and both are cached, so one more round of labels costs little."""
        corpus = data.corpus
        wording = Wording(corpus, data.dropped)

        def describe() -> AuthorFeatures:
            meanings = None
            if data.encoder:
                meanings = encode_posts(corpus, data.encoder, EXAMPLES, portion(progress, 0, 0.6))
            progress(0.6, "Describing the authors")
            return describe_authors(data.dataset, wording, meanings, seed)

        def learn() -> TwoCamps:
            writing = Writing(wording, data.seeds, confounds.post_groups, self.regularization, seed)
            follows = data.dataset.follows[corpus.authors][:, corpus.authors]
            learning = portion(progress, 0.7, 0.95)
            return fit_two_camps(
                corpus, data.seeds, writing, follows, self.anchor_trust, self.repost_loyalty, self.iterations, learning
            )

        subject = (data.dropped.tolist(), seed)
        features = corpus.cache.record(AuthorFeatures, describe, *subject, data.encoder)
        camps = corpus.cache.record(TwoCamps, learn, *subject, self, data.seeds.pro.names, data.seeds.anti.names)
        return features, camps


def _seed_notes(camps: TwoCamps, labels: np.ndarray) -> Iterator[str]:
    if camps.trust == 1:
        return
    how_well = "only just" if camps.trust else "not"
    remedy = "Label some authors, or add seeds." if np.isnan(labels).all() else "The sides rest mostly on your labels."
    yield (
        f"Apart from the seeds themselves, the users of the two sides' seeds can {how_well} be told apart, so the "
        f"seeds say little about anyone else. {remedy}"
    )
