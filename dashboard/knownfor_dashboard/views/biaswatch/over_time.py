"""Themes over time: both sides' volumes, each theme's rise and fall, and the posts behind a peak."""

from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.themes.periods import PERIODS
from knownfor.tasks.biaswatch.themes.timeline import OTHER_POSTS, Timeline
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text, in_order
from knownfor_dashboard.views.biaswatch import people, volumes_chart
from knownfor_dashboard.views.biaswatch.common import THEME_SIDES, posts_table, sides_of

_COLOURED = 8
_ROWS = 22
_OTHER = "Other posts"
_AUTHORS = {"Everyone": None, "Pro": 1, "Anti": -1, "No side": 0}
_DAYS = {"day": 1, "week": 7, "month": 30.5}


def show(dispute: Dispute) -> None:
    with widgets.explaining_errors():
        timeline, hashtags = _main_chart(dispute)
        _period(dispute, timeline, hashtags)
        if len(timeline.peaks):
            widgets.heading("When each theme rose and faded", "In order of their peaks, each against its own height.")
            _ridges(timeline)
            _top_themes(timeline)
        downloads.offer("Volumes", timeline.volumes, "volumes")
        return
    people.distribution(dispute)


def _main_chart(dispute: Dispute) -> tuple[Timeline, list[str]]:
    """Gives the timeline that is on show, and the themes that it colours."""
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
            "Times are UTC. A post counts for its author's side, and for the rarest coloured theme that it has. "
            "Click a bar for its posts.",
            width="stretch",
        )
    timeline = dispute.timeline(by)
    hashtags = [name for name in timeline.peaks.hashtag if name in (chosen or leading)]
    volumes_chart.show(timeline, hashtags, sides_of(dispute), partial(_choose_bar, hashtags))
    if timeline.notes:
        st.caption(" ".join(timeline.notes))
    return timeline, hashtags


def _choose_bar(hashtags: list[str], period: pd.Timestamp, theme: int, side: int) -> None:
    authors = next(name for name, value in _AUTHORS.items() if value == side)
    change = selections.PERIOD.to(f"{period:%Y-%m-%d}") | selections.PERIOD_THEME.to([*hashtags, _OTHER][theme])
    selections.select(change | selections.PERIOD_SIDE.to(authors))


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
            hovertemplate=f"#{chart_text(theme.hashtag)}, %{{x|{volumes_chart.DATES[timeline.by]}}}: "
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


def _period(dispute: Dispute, timeline: Timeline, hashtags: list[str]) -> None:
    volumes = timeline.volumes.assign(posts=timeline.volumes.sum(axis=1, numeric_only=True)).query("posts > 0")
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
            "Theme", [*hashtags, _OTHER], selections.PERIOD_THEME, placeholder="All posts", width=260
        )
        authors = controls.switch("Authors", list(_AUTHORS), selections.PERIOD_SIDE)
    hashtag = OTHER_POSTS if theme == _OTHER else theme
    posts = dispute.posts_of_bars(day, timeline.by, hashtags, hashtag, _AUTHORS[authors])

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
    table = named.unstack().reindex(columns=[1, -1, 0]).rename(columns=THEME_SIDES).reset_index()
    sides = {
        "pro": st.column_config.TextColumn("Pro", width=400),
        "anti": st.column_config.TextColumn("Anti", width=400),
        "shared": st.column_config.TextColumn("No side", width=400),
    }
    tables.show(table, {"period": st.column_config.DateColumn("Starting", width=90)} | sides, height=320)
    downloads.offer("Themes over time", timeline.theme_usage, "timeline")
