"""The look that all Plotly charts share."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import short
from knownfor_dashboard.session import widget_keys, workspaces
from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.escaping import chart_text

_IMAGE_FORMAT, _DREW = "image_format", "drew_a_chart"
_LONGEST_NAME = 34
_PARTS = {
    "popularity": ("Popularity", 7),
    "taste": ("Taste", 0),
    "words": ("Words", 0),
    "region": ("Place", 1),
    "topics": ("Topics", 2),
    "own_lists": ("Its own lists", 2),
    "follows": ("Follows", 3),
    "friends": ("Friends", 3),
    "text": ("Text", 4),
    "listings": ("Listings", 7),
}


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
    st.session_state[_DREW] = can_save = not workspaces.current().pseudonyms()
    image = {"format": st.session_state.get(_IMAGE_FORMAT, "SVG").lower(), "filename": key, "scale": 2}
    config = {
        "displayModeBar": can_save and "hover",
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
    """Under every page that has drawn a chart."""
    if st.session_state.pop(_DREW, False):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
            st.caption("The camera button on a chart saves it as", width="content")
            options = dict[str, Any](
                default="SVG", required=True, persist_state="session", label_visibility="collapsed"
            )
            st.segmented_control("Chart format", ["SVG", "PNG"], key=_IMAGE_FORMAT, **options)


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


def mile_curves(table: pd.DataFrame, value: str, size: str) -> go.Figure:
    span = max(table[value].quantile(0.02), 0.5) / 1.5, max(table[value].max(), 10) * 1.2
    figure = curves(table, value, size, span, "%{y:.0%} within %{x:,.0f} miles")
    return figure.update_xaxes(type="log", tickvals=[1, 3, 10, 30, 100, 300, 1000, 3000, 10_000], tickformat=",")


def intervals(table: pd.DataFrame, column: str) -> dict[str, Any]:
    """Error bars from a results table's `_low` and `_high` columns."""
    above, below = table[f"{column}_high"] - table[column], table[column] - table[f"{column}_low"]
    return {"array": above, "arrayminus": below, "width": 0, "thickness": 1.5}


def ranking(table: pd.DataFrame, column: str, number_format: str) -> go.Figure:
    """A results table as dots with their intervals. Models that are level with the best share its colour."""
    figure = go.Figure()
    for name, colour, level in (
        ("Best, or no real difference", palette.category(0), True),
        ("Worse", palette.muted(), False),
    ):
        own = table[(table.gap_high >= 0) == level]
        figure.add_scatter(
            y=own.model,
            x=own[column],
            error_x=intervals(own, column),
            name=name,
            mode="markers",
            marker={"size": 9, "color": colour},
            hovertemplate=f"%{{y}}: %{{x:{number_format}}}<extra></extra>",
        )
    figure.update_yaxes(categoryorder="array", categoryarray=list(table.model)[::-1], showgrid=False)
    return figure.update_xaxes(showgrid=True).update_layout(showlegend=len(table) > 1)


def _rows(figure: go.Figure, names: Iterable[str], bold: Iterable[bool] = ()) -> go.Figure:
    """Names the rows 0, 1 and so on from the top down. A long name would squeeze the bars, so it is cut."""
    shown = [chart_text(short(name, _LONGEST_NAME)) for name in names]
    shown = [f"<b>{name}</b>" if strong else name for name, strong in zip_longest(shown, bold)]
    return figure.update_yaxes(autorange="reversed", type="category", tickvals=list(range(len(shown))), ticktext=shown)


def parts(table: pd.DataFrame, names: Iterable[str], bold: Iterable[bool] = ()) -> go.Figure:
    """Each row's score as a bar made of its `from_` columns."""
    figure, table = go.Figure(), table.filter(like="from_")
    table = table.loc[:, table.any() | (not table.any(axis=None))]  # The legend names only signals that show.
    for part, (name, colour) in _PARTS.items():
        if f"from_{part}" in table:
            figure.add_bar(
                x=table[f"from_{part}"],
                name=name,
                orientation="h",
                marker_color=palette.category(colour),
                hovertemplate="%{x:+.2f}",
            )
    figure.update_layout(barmode="relative", bargap=0.35, showlegend=True, hovermode="y unified")
    figure.update_xaxes(title="Contribution to the score", zeroline=True, showgrid=True)
    return _rows(figure, names, bold)


def bars(names: pd.Series, values: pd.Series, title: str, colour: Any, hover: str = "%{x:,.3~r}") -> go.Figure:
    """From the top down."""
    bar = go.Bar(x=values, orientation="h", marker_color=colour, hovertemplate=f"{hover}<extra></extra>")
    figure = go.Figure(bar).update_layout(bargap=0.35).update_xaxes(title=title, showgrid=True)
    return _rows(figure, names)
