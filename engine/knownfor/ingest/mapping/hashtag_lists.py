"""A column with each post's hashtags, in the ways in which tools write a list into one cell."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.text.stated import stored_hashtags

_NAME_IN_OBJECT = re.compile(r"""['"](?:text|tag|name)['"]: ?u?['"]([^'"]+)""")
_NAME = re.compile(r"""[^\s,;|#'"\[\]()]+""")
_WRAPPING = re.compile(r"^c\(|\bu(?=')")  # Of a vector in R, and of a text in Python 2.


def hashtags_listed(cell: str) -> list[str]:
    """From `#a #b`, `a|b`, `['a', 'b']` or `[{"tag": "a"}]`."""
    return _NAME_IN_OBJECT.findall(cell) if "{" in cell else _NAME.findall(_WRAPPING.sub("", cell))


def hashtag_lists(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """As they are stored. Null where a cell lists none, so that the post's text decides."""
    distinct = pc.unique(cells).drop_null()
    stored = (stored_hashtags(hashtags_listed(cell)) for cell in distinct.to_pylist())
    return pa.array(stored, pa.string()).take(pc.index_in(cells, distinct))
