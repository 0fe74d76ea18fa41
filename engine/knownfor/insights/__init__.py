"""Answers that need no fitted model."""
