"""The DuckDB file: opening it, its schema and migrations, and tables derived from it."""
