"""The look that all Plotly charts share."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core import units
from knownfor.core.wording import short
from knownfor.evaluation.paired import is_worse
from knownfor.output.figures.figure import BarFigure
from knownfor.output.figures.leaderboard import verdict_key
from knownfor_dashboard.session import widget_keys, workspaces
from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.escaping import chart_text

LOG_TICKS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
_IMAGE_FORMAT = "image_format"
_LONGEST_NAME = 34


def show(
    figure: go.Figure,
    key: str,
    description: str,
    height: int = 340,
    on_click: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    """`description` is for screen readers. `on_click` gets Plotly's record of the point that was clicked."""
    figure.update_layout(
        height=height,
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.01, "x": 0, "title": None, "traceorder": "normal"},
        hoverlabel={"namelength": -1},
        dragmode=False,
    )
    figure.update_xaxes(automargin=True)
    figure.update_yaxes(automargin=True)
    # A chart shows real names, so under pseudonyms it cannot be saved; the report has figures without them.
    can_save = not workspaces.current().pseudonyms()
    image = {"format": st.session_state.get(_IMAGE_FORMAT, "SVG").lower(), "filename": key, "scale": 2}
    config = {
        "displayModeBar": "hover" if can_save else False,
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": image,
    }
    if on_click is None:
        st.plotly_chart(figure, key=key, config=config, alt=description)
        return
    widget_key = widget_keys.clickable(key)

    def clicked() -> None:
        points = st.session_state[widget_key].selection.points
        if points:
            on_click(points[0])
        widget_keys.clicked(key)

    st.plotly_chart(figure, key=widget_key, config=config, alt=description, on_select=clicked, selection_mode="points")


def choose_image_format() -> None:
    st.segmented_control(
        "A chart's camera button saves",
        ["SVG", "PNG"],
        default="SVG",
        required=True,
        key=_IMAGE_FORMAT,
        persist_state="session",
    )


def curves(table: pd.DataFrame, value: str, size: str, span: tuple[float, float], hover: str) -> go.Figure:
    """Cumulative distributions as steps. Each group's `size` follows its name."""
    figure = go.Figure()
    for at, ((group, count), curve) in enumerate(table.groupby(["group", size], sort=False)):
        figure.add_scatter(
            x=[span[0], *curve[value].clip(lower=span[0]), span[1]],
            y=[0, *curve.share, 1],
            name=f"{chart_text(group)} ({count:,})",
            mode="lines",
            line={"shape": "hv", "width": 2, "color": palette.category(at)},
            hovertemplate=hover,
        )
    return figure.update_layout(showlegend=True).update_yaxes(
        title=f"Share of {size}", tickformat=".0%", range=[0, 1.02]
    )


def mile_curves(table: pd.DataFrame, value: str, size: str, title: str) -> go.Figure:
    """`value` is in miles, and is drawn in the analyst's unit."""
    unit = units.preferred()
    table = table.assign(**{value: table[value] * unit.per_mile})
    nearest = max(table[value].quantile(0.02), 0.5) / 1.5
    farthest = max(table[value].max(), 10) * 1.2
    figure = curves(table, value, size, (nearest, farthest), f"%{{y:.0%}} within %{{x:,.0f}} {unit}")
    return figure.update_xaxes(title=f"{title}, in {unit.plural}", type="log", tickvals=LOG_TICKS, tickformat=",")


def intervals(table: pd.DataFrame, column: str) -> dict[str, Any]:
    """Error bars from a results table's `_low` and `_high` columns."""
    above = table[f"{column}_high"] - table[column]
    below = table[column] - table[f"{column}_low"]
    return {"array": above, "arrayminus": below, "width": 0, "thickness": 1.5}


def ranking(table: pd.DataFrame, column: str, number_format: str) -> go.Figure:
    """A comparison's rows as dots with their intervals. Models that are level with the best share its colour."""
    figure = go.Figure()
    worse = is_worse(table)
    leading_key, worse_key = verdict_key(palette.current())
    for swatch, rows in ((leading_key, table[~worse]), (worse_key, table[worse])):
        figure.add_scatter(
            y=rows.model,
            x=rows[column],
            error_x=intervals(rows, column),
            name=swatch.name,
            mode="markers",
            marker={"size": 9, "color": swatch.colour},
            hovertemplate=f"%{{y}}: %{{x:{number_format}}}<extra></extra>",
        )
    figure.update_yaxes(categoryorder="array", categoryarray=list(table.model)[::-1], showgrid=False)
    return figure.update_xaxes(showgrid=True).update_layout(showlegend=len(table) > 1)


def stacked_bars(bars: BarFigure, bold: Collection[str] = ()) -> go.Figure:
    """`bold` holds the labels that are to stand out."""
    figure = go.Figure()
    number_format = f",.{bars.measure.decimals}{'%' if bars.measure.percent else 'f'}"
    for series in bars.series:
        figure.add_bar(
            x=series.values,
            name=chart_text(series.name),
            orientation="h",
            marker_color=series.colour,
            hovertemplate=f"%{{x:{number_format}}}",
        )
    figure.update_layout(barmode="relative", bargap=0.35, showlegend=True, hovermode="y unified")
    figure.update_xaxes(title=bars.measure.heading, zeroline=True, showgrid=True)
    return _name_rows(figure, bars.labels, bold)


def bars(names: pd.Series, values: pd.Series, title: str, colour: Any, hover: str = "%{x:,.3~r}") -> go.Figure:
    """One bar for each name, from the top down."""
    bar = go.Bar(x=values, orientation="h", marker_color=colour, hovertemplate=f"{hover}<extra></extra>")
    figure = go.Figure(bar).update_layout(bargap=0.35).update_xaxes(title=title, showgrid=True)
    return _name_rows(figure, names)


def _name_rows(figure: go.Figure, names: Iterable[str], bold: Collection[str] = ()) -> go.Figure:
    """Names the rows 0, 1 and so on from the top down. A long name would squeeze the bars, so it is cut."""
    texts = []
    for name in names:
        text = chart_text(short(name, _LONGEST_NAME))
        texts.append(f"<b>{text}</b>" if name in bold else text)
    return figure.update_yaxes(autorange="reversed", type="category", tickvals=list(range(len(texts))), ticktext=texts)
