"""Bayesian Contextual Poisson Factorisation (dissertation 4.3)."""

from knownfor.tasks.known_for.bcpf.model import Bcpf

__all__ = ["Bcpf"]
