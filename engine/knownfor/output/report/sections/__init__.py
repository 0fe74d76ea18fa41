"""One section of the report for each kind of result."""
