"""The Collect tab: starting a collection, and those that the workspace has."""
