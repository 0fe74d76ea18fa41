"""Themes over time: both sides' volumes, each theme's rise and fall, and the posts behind a peak."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.periods import PERIODS
from knownfor.tasks.biaswatch.timeline import Timeline
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text, in_order
from knownfor_dashboard.views.biaswatch import people
from knownfor_dashboard.views.biaswatch.common import THEME_SIDES, posts_table, side_name

_COLOURED, _ROWS = 8, 22
_DAYS = {"day": 1, "week": 7, "month": 30.5}
_DATES = {"day": "%d %b %Y", "week": "week of %d %b %Y", "month": "%B %Y"}


def show(dispute: Dispute) -> None:
    with widgets.explaining_errors():
        timeline = _main_chart(dispute)
        _period(dispute, timeline)
        left, right = st.columns([13, 7])
        with left:
            widgets.heading("When each theme rose and faded", "In order of their peaks, each against its own height.")
            _ridges(timeline)
        with right:
            people.distribution(dispute, height=max(24 * min(len(timeline.peaks), _ROWS), 260))
        _top_themes(timeline)
        return
    people.distribution(dispute)


def _main_chart(dispute: Dispute) -> Timeline:
    usual = dispute.timeline()
    leading = usual.leading(_COLOURED)
    with st.container(horizontal=True, vertical_alignment="center"):
        by = controls.switch(
            "Period",
            PERIODS,
            selections.PERIOD_LENGTH,
            default=usual.by,
            describe=str.capitalize,
            label_visibility="collapsed",
        )
        chosen = controls.several(
            "Themes to colour",
            list(dispute.themes.hashtag),
            selections.COLOURED_THEMES,
            most=_COLOURED,
            placeholder="Colouring the leading themes; choose your own",
            label_visibility="collapsed",
            width=420,
        )
        st.caption(
            "Times are UTC. A post counts for its author's side. Click a bar for the posts behind it.", width="stretch"
        )
    timeline = dispute.timeline(by)
    _mirrored(dispute, timeline, chosen or leading)
    return timeline


def _mirrored(dispute: Dispute, timeline: Timeline, hashtags: list[str]) -> None:
    shares, figure = timeline.shares(hashtags), go.Figure()
    peak_order = [name for name in timeline.peaks.hashtag if name in hashtags]
    for at, name in enumerate([*peak_order, ""]):
        own = shares[shares.hashtag == name]
        figure.add_bar(
            x=own.period,
            y=own.posts * own.side,
            customdata=np.column_stack([own.posts.round(), np.full(len(own), at)]),
            name=f"#{chart_text(name)}" if name else "Other posts",
            marker={
                "color": palette.theme_colour(at) if name else palette.themed("#dcdad4", "#39424c"),
                "line_width": 0,
            },
            hovertemplate=f"%{{x|{_DATES[timeline.by]}}}: %{{customdata[0]:,}} posts",
            unselected={"marker": {"opacity": 1}},
        )
    highest, lowest = max(timeline.volumes.pro.max(), 1), max(timeline.volumes.anti.max(), 1)
    span = highest + lowest
    step = min(nice for nice in np.outer(10.0 ** np.arange(9), [1, 2, 5]).ravel() if nice >= span / 7)
    ticks = np.arange(-(lowest // step + 1), highest // step + 2) * step
    figure.update_yaxes(
        title=f"Posts a {timeline.by}",
        tickvals=ticks,
        ticktext=[f"{abs(tick):,.0f}" for tick in ticks],
        zeroline=True,
        zerolinecolor=palette.ink(),
        zerolinewidth=1,
        range=[-max(lowest, 0.12 * span) - 0.08 * span, max(highest, 0.12 * span) + 0.08 * span],
    )
    for side, y in ((1, 1), (-1, 0)):
        figure.add_annotation(
            text=f"<b>{'▲' if side > 0 else '▼'} {chart_text(side_name(dispute, side))}</b>",
            xref="paper",
            yref="paper",
            x=1,
            y=y,
            showarrow=False,
            font={"color": palette.side_colour(side), "size": 13},
            bgcolor=palette.paper(),
        )
    figure.update_layout(barmode="relative", bargap=0.12 if len(timeline.volumes) < 200 else 0)

    def clicked(point: dict[str, Any]) -> None:
        period = selections.PERIOD.to(f"{pd.Timestamp(point['x']):%Y-%m-%d}")
        theme = selections.PERIOD_THEME.to([*peak_order, None][point["curve_number"]])
        side = selections.PERIOD_SIDE.to("Pro" if point["y"] > 0 else "Anti")
        selections.select(period | theme | side)

    charts.show(figure, "mirrored", "Both sides' posts over time, by theme", 400, clicked)


def _ridges(timeline: Timeline) -> None:
    shown = timeline.peaks[timeline.peaks.hashtag.isin(timeline.leading(_ROWS))]
    periods, figure = pd.Index(timeline.volumes.period), go.Figure()
    posts = timeline.theme_usage.groupby(["hashtag", "period"]).posts.sum()
    seen = set()
    for row, theme in enumerate(shown.itertuples()):
        counts, colour = posts[theme.hashtag].reindex(periods, fill_value=0), palette.side_colour(theme.side)
        counts = counts[counts > 0]
        figure.add_bar(
            x=counts.index,
            y=0.9 * counts / theme.peak_posts,
            base=-row - 0.45,
            width=_DAYS[timeline.by] * 86_400_000,
            customdata=counts,
            marker={"color": colour, "line_width": 0},
            name=THEME_SIDES[theme.side].capitalize(),
            showlegend=theme.side not in seen,
            legendgroup=str(theme.side),
            hovertemplate=f"#{chart_text(theme.hashtag)}, %{{x|{_DATES[timeline.by]}}}: "
            f"%{{customdata:,}} posts<extra></extra>",
        )
        seen.add(theme.side)
    names = [f"#{chart_text(theme.hashtag)} ({theme.posts:,})" for theme in shown.itertuples()]
    figure.update_yaxes(
        tickvals=-np.arange(len(shown)) - 0.2,
        ticktext=names,
        showgrid=False,
        zeroline=False,
        range=[0.4 - len(shown), 0.6],
    )
    figure.update_xaxes(showgrid=True)
    figure.update_layout(barmode="overlay", bargap=0)
    charts.show(figure, "ridges", "Each theme's posts over time", max(24 * len(shown), 200) + 60)


def _period(dispute: Dispute, timeline: Timeline) -> None:
    volumes = timeline.volumes.assign(posts=timeline.volumes.pro + timeline.volumes.anti).query("posts > 0")
    if volumes.empty:
        return
    days = list(volumes.period.dt.strftime("%Y-%m-%d"))
    widgets.heading(f"One {timeline.by} up close", "The busiest, until you choose another.")
    with widgets.control_row():
        day = controls.choice(
            "Day" if timeline.by == "day" else f"The {timeline.by} starting",
            days,
            selections.PERIOD,
            days[int(volumes.posts.argmax())],
            width=200,
        )
        theme = controls.optional_choice(
            "Theme", list(dispute.themes.hashtag), selections.PERIOD_THEME, placeholder="All posts", width=260
        )
        side = controls.switch("Authors", ["Both sides", "Pro", "Anti"], selections.PERIOD_SIDE)
    posts = dispute.posts(hashtag=theme, period=day, by=timeline.by)
    posts = posts if side == "Both sides" else posts[posts.side == side.lower()]

    left, right = st.columns([13, 7])
    with left:
        st.markdown(f"**{counted(len(posts), 'post')}**, the most repeated first")
        posts_table(dispute.examples(posts), "period-posts", text_width=410, lines=6)
        downloads.offer("These posts", posts.drop(columns="label"), "posts")
    with right:
        st.markdown(f"**Emerging and fading**, against the three {timeline.by}s before")
        trends = timeline.trends(pd.Timestamp(day))
        columns = {"hashtag": "Theme", "side": "Side", "trend": "Trend"}
        counts = {
            "earlier_posts": tables.number("Before", meaning="Posts in a typical period"),
            "posts": tables.number("Now"),
        }
        tables.show(
            trends.assign(side=trends.side.map(THEME_SIDES)),
            columns | counts,
            height=509 if len(trends) > 13 else "content",
        )


def _top_themes(timeline: Timeline) -> None:
    widgets.heading(f"The top themes of each {timeline.by}", "By number of authors, in brackets.")
    top = timeline.top_themes()
    named = (
        ("#" + top.hashtag.map(in_order) + " (" + top.authors.astype("str") + ")")
        .groupby([top.period, top.side])
        .agg(", ".join)
    )
    table = named.unstack().reindex(columns=[1, -1]).rename(columns=THEME_SIDES).reset_index()
    sides = {
        "pro": st.column_config.TextColumn("Pro", width=560),
        "anti": st.column_config.TextColumn("Anti", width=480),
    }
    tables.show(table, {"period": st.column_config.DateColumn("Starting", width=90)} | sides, height=320)
    with st.container(horizontal=True):
        downloads.offer("Themes over time", timeline.theme_usage, "timeline")
        downloads.offer("Volumes", timeline.volumes, "volumes")
