"""Two clusters by a normalised cut (Shi and Malik, 2000; dissertation 5.3.3)."""

from typing import ClassVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from knownfor.tasks.biaswatch.estimators.graph import GraphEstimator, balanced_weights


class Clustering(GraphEstimator):
    """Cuts the graph's largest component in two without the anchors, which only say which half is which."""

    citation: ClassVar = "Shi and Malik, 2000"

    def score_anchored(self, graph: sparse.csr_array, anchors: np.ndarray) -> np.ndarray:
        _, component = connected_components(graph, directed=False)
        largest = component == np.bincount(component).argmax()
        if not {-1, 1} <= set(anchors[largest]):  # The sides are apart already, and no cut could cost less.
            lean = np.bincount(component, anchors * balanced_weights(anchors))[component]
            return np.where(lean == 0, np.nan, np.sign(lean))
        scores = np.full(len(anchors), np.nan)
        if largest.sum() > 2:
            graph = graph[largest][:, largest].astype(float)
            scale = sparse.diags_array(1 / np.sqrt(graph.sum(axis=1)))
            start = np.random.default_rng(0).random(largest.sum())
            _, eigenvectors = eigsh(scale @ graph @ scale, k=2, which="LA", v0=start, tol=1e-5)
            split = scale @ eigenvectors[:, 0]  # The second largest, which is the Fiedler vector.
            agreement = (anchors * balanced_weights(anchors))[largest] @ split
            scores[largest] = split / np.abs(split).max() * (1 if agreement >= 0 else -1)
        return scores
