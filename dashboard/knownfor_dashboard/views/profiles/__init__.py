"""The views of the Profiles page."""
