"""Handing results over: the report, files for other programs, and people's privacy."""
