"""Text for the screen. Streamlit reads most labels as Markdown, and Plotly as HTML; users' text is neither."""

import html
import math
import re


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Word joiners keep it from turning into links, emoji and arrows."""
    unlinked = re.sub(r"(?i)(www(?=\.)|:(?=\S)|\S@|[-<>~](?=[-=>]))", "\\1\u2060", " ".join(str(text).split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unlinked)


def chart_text(text: str) -> str:
    return html.escape(str(text), quote=False).replace("%{", "%\u2060{").replace("$", "&#36;")


def miles(distance: float) -> str:
    return "no spread" if math.isnan(distance) else f"{distance:,.{int(distance < 10)}f} mi"


def decimal(value: float, places: int = 2) -> str:
    return "–" if math.isnan(value) else f"{value:,.{places}f}"
