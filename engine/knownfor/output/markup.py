"""Writing HTML and SVG. Every value is escaped unless one of these functions made it."""

from collections.abc import Iterable

from markupsafe import Markup, escape

LETTER_WIDTH = 6.7
"""In a drawing whose text has the size 12."""
TO_BASELINE = 4
"""From the middle of a line of text down to the line that it stands on."""


def joined(parts: Iterable[object]) -> Markup:
    return Markup("").join(escape(part) for part in parts)


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """An HTML or SVG element. `class_="a"` gives class, and `text_anchor` gives text-anchor."""
    written = "".join(_attribute(key, value) for key, value in attributes.items() if value is not None)
    return Markup(f"<{name}{written}>{joined(children)}</{name}>")


def _attribute(key: str, value: object) -> str:
    name = key.rstrip("_").replace("_", "-")
    if isinstance(value, float):
        value = round(value, 1)
    return f' {name}="{escape(value)}"'


def text_width(content: str) -> float:
    """An estimate, as the reader's font is not known."""
    return len(content) * LETTER_WIDTH
