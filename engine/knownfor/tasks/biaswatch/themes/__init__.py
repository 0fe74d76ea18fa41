"""Each side's hashtags, and their rise and fall over time."""
