"""A fictional world of any size: real cities, invented accounts, and a debate that never took place."""
