"""Compiled kernels and helpers that several models share."""
