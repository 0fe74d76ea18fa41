"""Adding an import to the workspace, and taking one away."""
