"""Maps that work offline."""
