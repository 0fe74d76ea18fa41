"""The marks that charts and maps are made of. Lengths are in the units in which text is sized."""

from collections.abc import Iterable

from markupsafe import Markup

from knownfor.output.markup import TO_BASELINE, tag

HALF_WIDTH = 420
FULL_WIDTH = 880
MAP_SIZE = (FULL_WIDTH, 500)


def drawing(width: float, height: float, marks: Iterable[Markup], description: str) -> Markup:
    element = tag("svg", *marks, viewBox=f"0 0 {width} {height:.0f}", role="img", aria_label=description)
    # On a narrow screen a wide drawing scrolls, as its text would otherwise shrink past reading.
    return tag("div", element, class_="wide" if width == FULL_WIDTH else None)


def text(content: str, x: float, y: float, anchor: str = "start", style: str | None = None) -> Markup:
    """`y` is the height of the text's middle."""
    return tag("text", content, x=float(x), y=float(y + TO_BASELINE), text_anchor=anchor, class_=style)


def box(x: float, y: float, width: float, height: float, colour: str) -> Markup:
    """A negative width or height reaches the other way."""
    left = float(min(x, x + width))
    top = float(min(y, y + height))
    return tag("rect", x=left, y=top, width=float(abs(width)), height=float(abs(height)), fill=colour)


def line(x1: float, y1: float, x2: float, y2: float, style: str = "grid") -> Markup:
    return tag("line", x1=float(x1), y1=float(y1), x2=float(x2), y2=float(y2), class_=style)
