"""A workspace on disk: the DuckDB file, saved runs and background jobs."""
