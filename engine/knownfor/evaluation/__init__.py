"""Metrics, paired intervals and results tables, shared by every task."""
