"""What every other layer shares: errors, progress, files, and what a request, a result and a task are."""
