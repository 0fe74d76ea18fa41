"""Bayesian hierarchical user factorisation (dissertation 6.3)."""

from knownfor.tasks.geo_topic.bhuf.model import Bhuf

__all__ = ["Bhuf"]
