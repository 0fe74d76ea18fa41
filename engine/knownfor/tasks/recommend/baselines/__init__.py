"""Well-known recommenders, against which the papers' models and the blend are compared."""
