"""The views of the Atlas page."""
