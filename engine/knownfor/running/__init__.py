"""From a request to a saved run: the registry of tasks, fitting, comparing, and background jobs."""
