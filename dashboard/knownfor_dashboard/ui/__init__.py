"""Widgets, charts and maps that several pages share."""
