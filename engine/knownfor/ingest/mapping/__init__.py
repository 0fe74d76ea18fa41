"""Deciding which column of a sheet holds which column of a table."""
