"""The report's building blocks."""

from collections.abc import Iterable, Mapping

import pandas as pd
from markupsafe import Markup

from knownfor.output.figures.columns import Column, with_values
from knownfor.output.figures.figure import Figure, Swatch, TableFigure
from knownfor.output.maps.drawing import Map
from knownfor.output.markup import tag

NOTHING = Markup()


def headline_numbers(*entries: tuple[str, str]) -> Markup:
    """Each entry is a number and what it counts."""
    return tag("div", *(tag("p", tag("b", number), meaning) for number, meaning in entries), class_="figures")


def figure(caption: Figure, *content: Markup) -> Markup:
    heading = tag("figcaption", tag("h3", caption.title), tag("p", caption.explanation))
    return tag("figure", heading, tag("div", *content))


def map_figure(drawn: Map) -> Markup:
    key = tag("div", drawn.legend(), class_="legends")
    return figure(drawn, key, tag("div", drawn.still(), class_="map"), footnote(drawn.note))


def table_figure(shown: TableFigure) -> Markup:
    """It is left out if it has no rows."""
    return NOTHING if shown.table.empty else figure(shown, table(shown.table, shown.columns))


def side_by_side(*parts: Markup) -> Markup:
    """Empty parts are passed over."""
    return tag("div", *parts, class_="pair") if any(parts) else NOTHING


def table(frame: pd.DataFrame, columns: Mapping[str, Column]) -> Markup:
    """Columns without any value are left out."""
    shown = with_values(frame, columns)
    headings = (_cell("th", column.title, column) for column in shown.values())
    rows = []
    for row in frame[list(shown)].to_dict("records"):
        rows.append(tag("tr", *(_cell("td", column.format(row[name]), column) for name, column in shown.items())))
    return tag("div", tag("table", tag("thead", tag("tr", *headings)), tag("tbody", *rows)), class_="table")


def _cell(element: str, content: str, column: Column) -> Markup:
    if column.is_number:
        return tag(element, content, class_="number")
    return tag(element, content, dir="auto")


def footnote(text: str) -> Markup:
    return tag("p", text, class_="small") if text else NOTHING


def definitions(columns: Iterable[Column]) -> Markup:
    """What the columns mean, which a page says in tooltips."""
    return footnote(" ".join(f"{column.title}: {column.meaning}" for column in columns if column.meaning))


def caveat(text: str) -> Markup:
    return tag("p", text, class_="caveat")


def key(swatches: Iterable[Swatch]) -> Markup:
    """A legend of names and their colours."""
    entries = (tag("span", tag("i", style=f"background:{swatch.colour}"), swatch.name) for swatch in swatches)
    return tag("p", *entries, class_="key")


def section(kicker: str, headline: str, caveats: Iterable[str], body: Iterable[Markup], methods: Markup) -> Markup:
    """The kicker is the small line above the headline, which names the analysis."""
    header = tag("header", tag("p", kicker, class_="kicker"), tag("h2", headline), *map(caveat, caveats))
    return tag("section", header, *body, methods)
