"""Text for the screen. Streamlit reads most labels as Markdown, and Plotly as HTML; users' text is neither."""

import html
import re

WORD_JOINER = "\u2060"
"""It cannot be seen, and breaks up what would otherwise be read as markup."""
_LEFT_TO_RIGHT_MARK = "\u200e"
_END_OF_RIGHT_TO_LEFT = re.compile(r"(?<=[\u0590-\u08ff])(?=[:;,]| \(|$)")
_START_OF_LINK_OR_SYMBOL = re.compile(r"(www(?=\.)|:(?=\S)|[\w.+-]@|[-<>~](?=[-=>]))", re.IGNORECASE)
_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def in_order(text: str) -> str:
    """Keeps what follows an Arabic or Hebrew name, such as a count in brackets, from moving to its left."""
    return _END_OF_RIGHT_TO_LEFT.sub(_LEFT_TO_RIGHT_MARK, text)


def literal(text: str) -> str:
    """Markdown that shows `text` as it is, without turning any of it into links, emoji or arrows."""
    one_line = " ".join(str(text).split())
    unlinked = _START_OF_LINK_OR_SYMBOL.sub(rf"\1{WORD_JOINER}", in_order(one_line))
    return _ASCII_PUNCTUATION.sub(r"\\\g<0>", unlinked)


def chart_text(text: str) -> str:
    """Text that Plotly reads neither as HTML, nor as a template, nor as a formula."""
    escaped = html.escape(in_order(str(text)), quote=False)
    return escaped.replace("%{", f"%{WORD_JOINER}{{").replace("$", "&#36;")
