"""What an import refuses, so that no file can take unbounded memory or time. Each is far above what real files need."""

ROW_BYTES = 16 << 20
RECORD_CHARACTERS = 256 << 20
"""One JSON line, one element of a file that is an array, or a whole file that is one object."""
JSON_DEPTH = 200
ARCHIVE_DEPTH = 4
EXPANSION = 300
"""How many times its packed size a file may take, once it has unpacked to more than `FREE_BYTES`."""
FREE_BYTES = 64 << 20
WORKBOOK_BYTES = 2 << 30
"""Unpacked. A sheet is the one thing that is read whole."""
