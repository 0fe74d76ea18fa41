"""Whether a result can be trusted: accuracy, what separates the sides, polarisation and stability."""
