"""Finding one account, and gathering what the data says of it."""
