"""Where an account is known for what: counts by member, tag and grid cell (dissertation, chapter 6)."""
