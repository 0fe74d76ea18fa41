"""One offline HTML file of chosen results: figures, maps, tables and methods."""
