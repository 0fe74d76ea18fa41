"""The default geo-topic model: every signal, weighted by what predicts counts that were hidden."""

from knownfor.tasks.geo_topic.blend.model import PairBlend

__all__ = ["PairBlend"]
