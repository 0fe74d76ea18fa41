"""GTEF-S and its ablations: one implementation of Bayesian personalised ranking (dissertation 3.2-3.3)."""

from knownfor.tasks.recommend.bpr.model import Bpr

__all__ = ["Bpr"]
