"""A weakly supervised SVM (dissertation 5.3.3)."""

from typing import ClassVar

import numpy as np

from knownfor.core.errors import MissingDataError
from knownfor.core.progress import Progress
from knownfor.tasks.biaswatch.estimators.base import Estimate, Estimator, StanceInput

_FOLDS = 5


class WeakSvm(Estimator):
    """A linear SVM learns the anchors' words and word pairs. Its cost is chosen by five-fold cross-validation."""

    citation: ClassVar = "Lu, 2017, section 5.3.3"

    def estimate(self, data: StanceInput, anchors: np.ndarray, seed: int, progress: Progress) -> Estimate:
        from sklearn.model_selection import GridSearchCV
        from sklearn.svm import LinearSVC

        vectors, known = data.corpus.vectors, anchors != 0
        if not vectors.nnz:
            raise MissingDataError("No word is used three times, so the SVM has nothing to learn. Import more posts.")
        svm = LinearSVC(class_weight="balanced", random_state=seed % 2**32)
        if min((anchors > 0).sum(), (anchors < 0).sum()) >= _FOLDS:
            svm = GridSearchCV(svm, {"C": [0.1, 1, 10]}, scoring="balanced_accuracy", cv=_FOLDS)
        margins = svm.fit(vectors[known], anchors[known]).decision_function(vectors)
        return Estimate(np.where(np.diff(vectors.indptr) > 0, np.tanh(margins), np.nan))
