"""Ways to score every author, one file a family."""
