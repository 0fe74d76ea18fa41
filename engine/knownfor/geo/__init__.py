"""Distances, grids, regions and places."""
