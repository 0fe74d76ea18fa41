"""Checking and typing the rows in a scratch database, before the workspace is touched."""
