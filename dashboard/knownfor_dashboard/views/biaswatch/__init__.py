"""The views of the BiasWatch page."""
