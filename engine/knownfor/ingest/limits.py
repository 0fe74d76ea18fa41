"""What an import refuses, so that no file can take unbounded memory or time. Each is far above what real files need."""

ROW_BYTES = 16 << 20
COLUMNS = 20_000
RECORD_CHARACTERS = 256 << 20
"""One JSON line, one element of a file that is an array, or a whole file that is one object."""
JSON_DEPTH = 200
ARCHIVE_DEPTH = 4
EXPANSION = 300
"""How many times its packed size a file may take, once it has unpacked to more than `FREE_BYTES`."""
FREE_BYTES = 64 << 20
WORKBOOK_BYTES = 2 << 30
"""Unpacked, and with a text that cells share counted for each. A sheet is the one thing that is read whole."""
SHEET_CELLS = 100_000_000
"""From a sheet's first filled cell to its last, empty ones included. calamine sets and enforces this one."""
