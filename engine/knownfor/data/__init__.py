"""The data in memory: the dataset of arrays, the tables' definitions, an import's receipt, and the cache."""
