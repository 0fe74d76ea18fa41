"""Posts over time by theme: pro above the line, anti below it, and the authors without a side in a panel beneath."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from knownfor.output.figures.biaswatch import Sides
from knownfor.output.figures.scales import round_ticks
from knownfor.tasks.biaswatch.themes.timeline import OTHER_POSTS, Timeline
from knownfor_dashboard.ui import charts, palette
from knownfor_dashboard.ui.escaping import chart_text

DATES = {"day": "%d %b %Y", "week": "week of %d %b %Y", "month": "%B %Y"}
_LOWER_PANEL = 0.22
_PANEL_GAP = 0.05
_MOST_BARS_WITH_GAPS = 200
_LEAST_ROOM = 0.12
"""Each side has at least this share of the upper panel, for its name."""


def show(
    timeline: Timeline, hashtags: list[str], sides: Sides, on_click: Callable[[pd.Timestamp, int, int], None]
) -> None:
    """`on_click` gets the bar's period, its theme's place in `hashtags` (or their number), and its side."""
    stacked = timeline.stacked(hashtags)
    figure = go.Figure()
    for at, name in enumerate([*hashtags, OTHER_POSTS]):
        own = stacked[stacked.hashtag == name]
        style = {
            "name": f"#{chart_text(name)}" if name else "Other posts",
            "legendgroup": str(at),
            "marker": {"color": palette.theme_colour(at) if name else palette.current().rest},
            "marker_line_width": 0,
            "hovertemplate": f"%{{x|{DATES[timeline.by]}}}: %{{customdata:,}} posts",
            "unselected": {"marker": {"opacity": 1}},
        }
        sided = own[own.side != 0]
        apart = own[own.side == 0]
        figure.add_bar(x=sided.period, y=sided.posts * sided.side, customdata=sided.posts, **style)
        figure.add_bar(
            x=apart.period, y=apart.posts, customdata=apart.posts, yaxis="y2", showlegend=sided.empty, **style
        )
    _lay_out(figure, timeline)
    for side, height in ((1, 1), (-1, _LOWER_PANEL + _PANEL_GAP), (0, _LOWER_PANEL)):
        _name_side(figure, sides, side, height)

    def clicked(point: dict[str, Any]) -> None:
        theme, is_apart = divmod(point["curve_number"], 2)
        on_click(pd.Timestamp(point["x"]), theme, 0 if is_apart else int(np.sign(point["y"])))

    charts.show(figure, "mirrored", "Posts over time, by side and theme", 480, clicked)


def _lay_out(figure: go.Figure, timeline: Timeline) -> None:
    highest = max(timeline.volumes.pro.max(), 1)
    lowest = max(timeline.volumes.anti.max(), 1)
    room = _LEAST_ROOM * (highest + lowest)
    levels = round_ticks(max(highest, lowest, 4), 3)
    ticks = np.union1d(levels, -levels)
    figure.update_layout(
        barmode="relative",
        bargap=0.12 if len(timeline.volumes) < _MOST_BARS_WITH_GAPS else 0,
        xaxis={"anchor": "y2"},
        yaxis={
            "title": f"Posts a {timeline.by}",
            "domain": [_LOWER_PANEL + _PANEL_GAP, 1],
            "range": [-max(lowest, room) - room / 2, max(highest, room) + room / 2],
            "tickvals": ticks,
            "ticktext": [f"{abs(tick):,.0f}" for tick in ticks],
            "zeroline": True,
            "zerolinecolor": palette.ink(),
            "zerolinewidth": 1,
        },
        yaxis2={"domain": [0, _LOWER_PANEL], "rangemode": "tozero", "tickformat": ",d", "nticks": 3},
    )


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
