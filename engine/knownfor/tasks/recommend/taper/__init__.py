"""TAPER: a curator x expert x topic tensor, factorised with its context (Ge, Caverlee and Lu, 2016)."""

from knownfor.tasks.recommend.taper.model import Taper

__all__ = ["Taper"]
