"""The report's building blocks. Every value is escaped unless one of these functions made it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup, escape


def joined(parts: Iterable[Any]) -> Markup:
    return Markup("").join(parts)


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """An HTML or SVG element. `class_="a"` gives class, and `text_anchor` gives text-anchor."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(round(value, 1) if isinstance(value, float) else value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{pairs}>{joined(children)}</{name}>")


def figures(*entries: tuple[str, str]) -> Markup:
    """Headline numbers, each with what it counts."""
    return tag("div", *(tag("p", tag("b", value), meaning) for value, meaning in entries), class_="figures")


def figure(title: str, explanation: str, *content: Markup) -> Markup:
    return tag("figure", tag("figcaption", tag("h3", title), tag("p", explanation)), *content)


def side_by_side(*parts: Markup) -> Markup:
    """Empty parts are passed over."""
    return tag("div", *parts, class_="pair") if any(parts) else Markup()


def table(frame: pd.DataFrame, columns: Mapping[str, tuple[str, str]]) -> Markup:
    """`columns` gives each a heading, and a number format or "" for text. Those without any value are left out."""
    shown = {name: column for name, column in columns.items() if name in frame and frame[name].notna().any()}

    def cell(kind: str, content: Any, form: str) -> Markup:
        return tag(kind, content, class_="number" if form else None, dir=None if form else "auto")

    head = tag("tr", *(cell("th", heading, form) for heading, form in shown.values()))
    rows = (
        tag(
            "tr",
            *(cell("td", "–" if pd.isna(row[n]) else format(row[n], form), form) for n, (_, form) in shown.items()),
        )
        for row in frame[list(shown)].to_dict("records")
    )
    return tag("table", tag("thead", head), tag("tbody", *rows))


def key(entries: Sequence[tuple[str, str]]) -> Markup:
    """A legend of names and their colours."""
    swatches = (tag("span", tag("i", style=f"background:{colour}"), name) for name, colour in entries)
    return tag("p", *swatches, class_="key")


def section(kicker: str, headline: str, caveats: Iterable[str], body: Iterable[Markup], methods: Markup) -> Markup:
    warnings = (tag("p", caveat, class_="caveat") for caveat in caveats)
    return tag(
        "section", tag("header", tag("p", kicker, class_="kicker"), tag("h2", headline), *warnings), *body, methods
    )
