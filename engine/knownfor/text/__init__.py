"""Tokens, hashtags, topics and TF-IDF."""
