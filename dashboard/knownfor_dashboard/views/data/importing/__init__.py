"""The parts of the Data page that bring files in."""
