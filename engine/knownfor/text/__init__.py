"""The grammar of hashtags, mentions and links; tokens; topics; TF-IDF."""
