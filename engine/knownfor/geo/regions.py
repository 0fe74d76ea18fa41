"""Regions found in the data, by k-means on the globe (dissertation 3.4.1)."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2, vq

from knownfor.geo.distance import unit_vectors

_SAMPLE_SIZE = 20_000
_ITERATIONS = 20


def cluster_regions(
    latitude: np.ndarray, longitude: np.ndarray, among: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Each point's region, with regions drawn around the points at the positions `among`; -1 if it is unknown."""
    vectors = unit_vectors(latitude, longitude)
    known = ~np.isnan(latitude)
    regions = np.full(len(latitude), -1, np.int32)
    sample = vectors[rng.permutation(among[known[among]])[:_SAMPLE_SIZE]]
    if len(sample):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "One of the clusters is empty")
            centres, labels = kmeans2(sample, _kmeans_plus_plus(sample, count, rng), iter=_ITERATIONS, minit="matrix")
        regions[known] = vq(vectors[known], centres[np.unique(labels)])[0]
    return regions


def _kmeans_plus_plus(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """k-means++ starting centres, fewer than `count` when the distinct points run out."""
    centres = [points[0]]
    squared_distance = np.full(len(points), np.inf)
    while len(centres) < count:
        squared_distance = np.minimum(squared_distance, np.square(points - centres[-1]).sum(axis=1))
        if not squared_distance.any():
            break
        centres.append(points[rng.choice(len(points), p=squared_distance / squared_distance.sum())])
    return np.array(centres)
