"""Knownfor's own recommender: every signal proposes candidates, and a ranker learnt from the data orders them."""

from knownfor.tasks.recommend.blend.model import Blend

__all__ = ["Blend"]
