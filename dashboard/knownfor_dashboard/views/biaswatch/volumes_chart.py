"""Posts over time by theme: pro above the line, anti below it, and the authors without a side in a panel beneath.

Before there are sides it has one panel. A strip at the foot shows when each imported file begins and ends.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from knownfor.core.wording import short
from knownfor.insights.conversation.timeline import ThemeTimeline
from knownfor.output.figures.biaswatch import Sides
from knownfor.output.figures.scales import round_ticks
from knownfor.tasks.biaswatch.themes.periods import period_end
from knownfor.tasks.biaswatch.themes.timeline import OTHER_POSTS
from knownfor_dashboard.ui import charts, palette
from knownfor_dashboard.ui.escaping import chart_text

DATES = {"day": "%d %b %Y", "week": "week of %d %b %Y", "month": "%B %Y"}
_HEIGHT = 385
_FILE_ROW = 0.025
_MOST_FILE_ROWS = 4
_LOWER_PANEL = 0.17
_PANEL_GAP = 0.04
_MOST_BARS_WITH_GAPS = 200
_LONGEST_NAME = 48
_STEPS = {"day": 86_400_000, "week": 7 * 86_400_000, "month": "M1"}
_LEAST_ROOM = 0.12
"""Each side has at least this share of the upper panel, for its name."""


def show(
    timeline: ThemeTimeline,
    names: list[str],
    sides: Sides | None,
    as_shares: bool,
    on_click: Callable[[pd.Timestamp, int, int | None], None],
) -> None:
    """`on_click` gets the bar's period, its theme's place in `names` (or their number), and its side if it has one."""
    stacked = timeline.stacked(names)
    stacked["height"] = stacked.share if as_shares else stacked.posts
    figure = go.Figure()
    for at, name in enumerate([*names, OTHER_POSTS]):
        own = stacked[stacked.theme == name]
        style = {
            "name": chart_text(short(name, _LONGEST_NAME)) if name else "Other posts",
            "legendgroup": str(at),
            "marker": {"color": palette.theme_colour(at) if name else palette.current().rest},
            "marker_line_width": 0,
            "hovertemplate": f"%{{x|{DATES[timeline.by]}}}: %{{customdata[0]:,}} posts, %{{customdata[1]:.0%}}",
            "unselected": {"marker": {"opacity": 1}},
            # A bar covers its own period, so that a file's ends fall where they belong.
            "xperiod": _STEPS[timeline.by],
            "xperiod0": timeline.volumes.period[0],
        }
        upper = own[own.side != 0] if sides else own
        lower = own.drop(upper.index)
        heights = upper.height * upper.side.replace(0, 1)
        figure.add_bar(x=upper.period, y=heights, customdata=upper[["posts", "share"]], **style)
        figure.add_bar(
            x=lower.period,
            y=lower.height,
            customdata=lower[["posts", "share"]],
            yaxis="y2" if sides else "y",
            showlegend=upper.empty,
            **style,
        )
    foot = _add_files(figure, timeline) + _PANEL_GAP
    _lay_out(figure, timeline, as_shares, foot)
    if sides:
        _mirror(figure, timeline, sides, as_shares, foot)

    def clicked(point: dict[str, Any]) -> None:
        theme, is_apart = divmod(point["curve_number"], 2)
        if theme <= len(names):
            side = 0 if is_apart else int(np.sign(point["y"]))
            periods = pd.Index(timeline.volumes.period)
            on_click(periods.asof(pd.Timestamp(point["x"])), theme, side if sides else None)

    charts.show(figure, "mirrored", "Posts over time, by side and theme", _HEIGHT, clicked)


def _add_files(figure: go.Figure, timeline: ThemeTimeline) -> float:
    """Gives the share of the chart's height that the strip takes."""
    files = timeline.files
    rows = min(len(files), _MOST_FILE_ROWS)
    x, y, text = [], [], []
    for at, file in enumerate(files.itertuples()):
        x += [file.first_post, file.last_post, None]
        y += [-(at % rows)] * 3
        text += [f"{chart_text(file.file)}: {file.first_post:%d %b %Y} to {file.last_post:%d %b %Y}"] * 3
    figure.add_scatter(
        x=x,
        y=y,
        text=text,
        yaxis="y3",
        showlegend=False,
        mode="lines+markers",
        hoverinfo="text",
        line={"color": palette.muted(), "width": 2},
        marker={"symbol": "line-ns-open", "size": 8},
    )
    height = _FILE_ROW * rows
    figure.update_layout(yaxis3={"domain": [0, height], "range": [0.5 - rows, 0.5], "visible": False})
    return height


def _lay_out(figure: go.Figure, timeline: ThemeTimeline, as_shares: bool, foot: float) -> None:
    periods = timeline.volumes.period
    title = f"Share of the {timeline.by}'s posts" if as_shares else f"Posts a {timeline.by}"
    figure.update_layout(
        barmode="relative",
        bargap=0.12 if len(periods) < _MOST_BARS_WITH_GAPS else 0,
        legend_font_size=11,
        xaxis={"anchor": "y3", "range": [periods.iloc[0], pd.Timestamp(period_end(periods.iloc[-1], timeline.by))]},
        yaxis={"title": title, "domain": [foot, 1], "tickformat": ".0%" if as_shares else ",d"},
    )


def _mirror(figure: go.Figure, timeline: ThemeTimeline, sides: Sides, as_shares: bool, foot: float) -> None:
    highest = 1 if as_shares else max(timeline.volumes.pro.max(), 1)
    lowest = 1 if as_shares else max(timeline.volumes.anti.max(), 1)
    room = _LEAST_ROOM * (highest + lowest)
    levels = np.array([0, 0.5, 1]) if as_shares else round_ticks(max(highest, lowest, 4), 3)
    ticks = np.union1d(levels, -levels)
    number_format = ".0%" if as_shares else ",.0f"
    upper_foot = foot + _LOWER_PANEL + _PANEL_GAP
    figure.update_layout(
        yaxis={
            "domain": [upper_foot, 1],
            "range": [-max(lowest, room) - room / 2, max(highest, room) + room / 2],
            "tickvals": ticks,
            "ticktext": [format(abs(tick), number_format) for tick in ticks],
            "zeroline": True,
            "zerolinecolor": palette.ink(),
            "zerolinewidth": 1,
        },
        yaxis2={"domain": [foot, foot + _LOWER_PANEL], "rangemode": "tozero", "tickformat": number_format, "nticks": 3},
    )
    for side, height in ((1, 1), (-1, upper_foot), (0, foot + _LOWER_PANEL)):
        _name_side(figure, sides, side, height)


def _name_side(figure: go.Figure, sides: Sides, side: int, height: float) -> None:
    arrow = {1: "▲ ", -1: "▼ ", 0: ""}[side]
    figure.add_annotation(
        text=f"<b>{arrow}{chart_text(sides.name(side))}</b>",
        xref="paper",
        yref="paper",
        x=1,
        y=height,
        yanchor="bottom" if side < 0 else "top",
        showarrow=False,
        font={"color": sides.colour(side), "size": 13},
        bgcolor=palette.paper(),
    )
