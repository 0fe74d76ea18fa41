"""The seeds: finding the posts that have them, growing them into themes, and suggesting a pair."""
