"""One reader for each kind of file. They give sheets of rows, or JSON records."""
