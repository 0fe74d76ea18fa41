"""Text for the screen. Streamlit reads most labels as Markdown, and Plotly as HTML; users' text is neither."""

import html
import math
import re

_RIGHT_TO_LEFT = "\u0590-\u08ff"


def in_order(text: str) -> str:
    """Keeps what follows an Arabic or Hebrew name, such as a count in brackets, from moving to its left."""
    return re.sub(rf"(?<=[{_RIGHT_TO_LEFT}])(?=[:;,]| \(|$)", "\u200e", text)


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Word joiners keep it from turning into links, emoji and arrows."""
    unlinked = re.sub(
        r"(?i)(www(?=\.)|:(?=\S)|[\w.+-]@|[-<>~](?=[-=>]))", "\\1\u2060", in_order(" ".join(str(text).split()))
    )
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unlinked)


def chart_text(text: str) -> str:
    return html.escape(in_order(str(text)), quote=False).replace("%{", "%\u2060{").replace("$", "&#36;")


def miles(distance: float) -> str:
    return "no spread" if math.isnan(distance) else f"{distance:,.{int(distance < 10)}f} mi"


def decimal(value: float, places: int = 2) -> str:
    return "–" if math.isnan(value) else f"{value:,.{places}f}"
