"""One folder for each page: `page.py` and its tabs."""
