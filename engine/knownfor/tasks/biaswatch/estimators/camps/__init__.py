"""Knownfor's own estimator, which gives a side only on evidence and learns from labels."""
