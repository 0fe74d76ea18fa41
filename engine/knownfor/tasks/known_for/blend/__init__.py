"""The default known-for model: every signal, weighted by what predicts the tags of accounts that were hidden."""

from knownfor.tasks.known_for.blend.model import TagBlend

__all__ = ["TagBlend"]
