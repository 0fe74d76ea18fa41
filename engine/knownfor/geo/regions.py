"""Regions found in the data, by k-means on the globe (dissertation 3.4.1)."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2, vq

from knownfor.geo.distance import unit_vectors

_SAMPLE = 20_000


def cluster_regions(
    latitude: np.ndarray, longitude: np.ndarray, among: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Each point's region, with regions drawn around the points at the positions `among`; -1 if it is unknown."""
    vectors, known = unit_vectors(latitude, longitude), ~np.isnan(latitude)
    regions = np.full(len(latitude), -1, np.int32)
    sample = vectors[rng.permutation(among[known[among]])[:_SAMPLE]]
    if len(sample):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "One of the clusters is empty")
            centres, labels = kmeans2(sample, _spread_out(sample, count, rng), iter=20, minit="matrix")
        regions[known] = vq(vectors[known], centres[np.unique(labels)])[0]
    return regions


def _spread_out(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """k-means++ starting centres, fewer than `count` when the distinct points run out."""
    centres = [points[0]]
    gap = np.full(len(points), np.inf)
    while len(centres) < count:
        gap = np.minimum(gap, np.square(points - centres[-1]).sum(axis=1))
        if not gap.any():
            break
        centres.append(points[rng.choice(len(points), p=gap / gap.sum())])
    return np.array(centres)
