"""A weakly supervised SVM (dissertation 5.3.3)."""

from typing import ClassVar

import numpy as np

from knownfor.core.errors import MissingDataError
from knownfor.core.progress import Progress
from knownfor.tasks.biaswatch.estimators.base import Estimate, Estimator, StanceInput, forced_choice

_FOLDS = 5
_COSTS = (0.1, 1, 10)


class WeakSvm(Estimator):
    """A linear SVM learns the anchors' words and word pairs. Its cost is chosen by cross-validation."""

    citation: ClassVar = "Lu, 2017, section 5.3.3"

    def estimate(self, data: StanceInput, seed: int, progress: Progress) -> Estimate:
        from sklearn.model_selection import GridSearchCV
        from sklearn.svm import LinearSVC

        vectors = data.corpus.vectors
        if not vectors.nnz:
            raise MissingDataError("No word is used three times, so the SVM has nothing to learn. Import more posts.")
        anchors = data.anchors
        svm = LinearSVC(class_weight="balanced", random_state=seed % 2**32)
        if min((anchors > 0).sum(), (anchors < 0).sum()) >= _FOLDS:
            svm = GridSearchCV(svm, {"C": _COSTS}, scoring="balanced_accuracy", cv=_FOLDS)
        margins = svm.fit(vectors[anchors != 0], anchors[anchors != 0]).decision_function(vectors)
        has_words = np.diff(vectors.indptr) > 0
        return forced_choice(data, np.where(has_words, np.tanh(margins), np.nan))
