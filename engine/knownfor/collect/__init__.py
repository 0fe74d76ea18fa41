"""Fetches from the platforms and saves their responses. It imports nothing into a workspace."""
