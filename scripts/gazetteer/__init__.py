"""The steps of `build_gazetteer.py`: the places, their names, and which names are distinctive."""
