"""Themes over time: the sides' volumes, each theme's rise and fall, and the posts behind a peak."""

from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted, short
from knownfor.insights.conversation.conversation import Conversation
from knownfor.insights.conversation.timeline import ThemeTimeline
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.themes.periods import PERIODS, time_zones
from knownfor.tasks.biaswatch.themes.timeline import OTHER_POSTS
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import chart_text, in_order, literal
from knownfor_dashboard.views.biaswatch import volumes_chart
from knownfor_dashboard.views.biaswatch.common import THEME_SIDES, posts_table, sides_of

_COLOURED = 8
_ROWS = 24
_LONGEST_NAME = 52
_OTHER = "Other posts"
_AUTHORS = {"Everyone": None, "Pro": 1, "Anti": -1, "No side": 0}
_DAYS = {"day": 1, "week": 7, "month": 30.5}


def main_chart(conversation: Conversation) -> tuple[ThemeTimeline, list[str]]:
    """Gives the timeline that is on show, and the themes that it colours."""
    usual = conversation.timeline()
    with st.container(horizontal=True, vertical_alignment="center"):
        by = controls.switch(
            "Period", PERIODS, selections.PERIOD_LENGTH, usual.by, str.capitalize, label_visibility="collapsed"
        )
        with st.popover("Chart options", icon=":material/tune:", key="timeline-options"), st.container(width=460):
            with st.container(horizontal=True):
                measure = controls.switch("Measure", ["Posts", "Shares"], selections.TIMELINE_MEASURE)
                kinds = ["Themes", "Hashtags"]
                kind = controls.switch("Colours", kinds, selections.THEME_KIND, kinds[conversation.themes.names.empty])
            zone = controls.choice("Time zone", time_zones(), selections.TIME_ZONE, _usual_zone())
            chosen = controls.several(
                "Themes and hashtags to colour",
                list(usual.themes.theme),
                selections.COLOURED_THEMES,
                most=_COLOURED,
                placeholder="The leading ones",
            )
    timeline = conversation.timeline(by, zone)
    leading = [name for name in usual.leading() if name.startswith("#") == (kind == "Hashtags")][:_COLOURED]
    names = [name for name in timeline.peaks.theme if name in (chosen or leading)]
    sides = sides_of(conversation.dispute) if conversation.dispute else None
    volumes_chart.show(timeline, names, sides, measure == "Shares", partial(_choose_bar, names))
    reading = (
        f"Times are {zone}. A post counts once, for the rarest coloured theme that it has. Click a bar for its posts."
        " Each grey line under the bars runs from an imported file's first post to its last."
    )
    st.caption(literal(" ".join([reading, *timeline.notes])))
    return timeline, names


def details(conversation: Conversation, timeline: ThemeTimeline, names: list[str]) -> None:
    if len(timeline.peaks):
        widgets.heading("When each theme rose and faded", "In order of their peaks, each against its own height.")
        _ridges(timeline, conversation.voices.has_sides)
    _periods(timeline, conversation.voices.has_sides)
    _period(conversation, timeline, names)
    with st.container(horizontal=True):
        downloads.offer("Themes over time", timeline.theme_usage, "timeline")
        downloads.offer("Volumes", timeline.volumes, "volumes")
        downloads.offer("The files' spans", timeline.files, "files")


def _usual_zone() -> str:
    """The browser's own."""
    return st.context.timezone if st.context.timezone in time_zones() else "UTC"


def _choose_bar(names: list[str], period: pd.Timestamp, theme: int, side: int | None) -> None:
    authors = next(name for name, value in _AUTHORS.items() if value == side)
    change = selections.PERIOD.to(f"{period:%Y-%m-%d}") | selections.PERIOD_THEME.to([*names, _OTHER][theme])
    selections.select(change | selections.PERIOD_SIDE.to(authors))


def _ridges(timeline: ThemeTimeline, has_sides: bool) -> None:
    shown = timeline.peaks[timeline.peaks.theme.isin(timeline.leading(_ROWS))]
    figure = go.Figure()
    posts = timeline.theme_usage.groupby(["theme", "period"]).posts.sum()
    seen = set()
    for row, theme in enumerate(shown.itertuples()):
        counts = posts[theme.theme]
        figure.add_bar(
            x=counts.index,
            y=0.9 * counts / theme.peak_posts,
            base=-row - 0.45,
            width=_DAYS[timeline.by] * 86_400_000,
            customdata=counts,
            marker={"color": palette.side_colour(theme.side), "line_width": 0},
            name=THEME_SIDES[theme.side].capitalize(),
            showlegend=has_sides and theme.side not in seen,
            legendgroup=str(theme.side),
            hovertemplate=f"{chart_text(theme.theme)}, %{{x|{volumes_chart.DATES[timeline.by]}}}: "
            f"%{{customdata:,}} posts<extra></extra>",
        )
        seen.add(theme.side)
    names = [f"{chart_text(short(theme.theme, _LONGEST_NAME))} ({theme.posts:,})" for theme in shown.itertuples()]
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


def _periods(timeline: ThemeTimeline, has_sides: bool) -> None:
    widgets.heading(f"What each {timeline.by} was about", "The phrases that set it apart. Click a row for its posts.")
    table = timeline.stories
    columns = {
        "period": st.column_config.DateColumn("Starting", format="YYYY-MM-DD", width=90),
        "posts": tables.number("Posts", width=60),
        "phrases": st.column_config.TextColumn("Phrases", width=640 if has_sides else 1000),
    }
    if has_sides:
        top = timeline.top_themes(3)
        named = top.theme.map(in_order) + " (" + top.authors.astype("str") + ")"
        by_side = named.groupby([top.period, top.side]).agg("; ".join)
        for side in (1, -1):
            name = THEME_SIDES[side]
            table = table.assign(**{name: by_side.reindex([(day, side) for day in table.period]).array})
            columns[name] = st.column_config.TextColumn(f"Top {name} themes (authors)", width=420)

    def pick(row: pd.Series) -> None:
        selections.select(selections.PERIOD.to(f"{row.period:%Y-%m-%d}") | selections.PERIOD_THEME.to(None))

    table = table[table.posts > 0]
    tables.show(table, columns, "periods", pick, height=tables.height_for(len(table), 320))


def _period(conversation: Conversation, timeline: ThemeTimeline, names: list[str]) -> None:
    has_sides = conversation.voices.has_sides
    periods = timeline.stories.query("posts > 0")
    days = list(periods.period.dt.strftime("%Y-%m-%d"))
    widgets.heading(f"One {timeline.by} up close", "The busiest, until you choose another.")
    with widgets.control_row():
        day = controls.choice(
            "Day" if timeline.by == "day" else f"The {timeline.by} starting",
            days,
            selections.PERIOD,
            days[int(periods.posts.argmax())],
            width=200,
        )
        theme = controls.optional_choice(
            "Theme", [*names, _OTHER], selections.PERIOD_THEME, placeholder="All posts", width=360
        )
        side = _AUTHORS[controls.switch("Authors", list(_AUTHORS), selections.PERIOD_SIDE)] if has_sides else None
    in_bars = timeline.in_bars(day, names, OTHER_POSTS if theme == _OTHER else theme, side)
    posts = conversation.voices.posts(np.flatnonzero(in_bars))

    left, right = st.columns([12, 8])
    with left:
        st.markdown(f"**{counted(len(posts), 'post')}**, the most repeated first")
        posts_table(Dispute.examples(posts), "period-posts", text_width=440, opens_authors=has_sides)
        downloads.offer("These posts", posts.drop(columns="label"), "posts")
    with right:
        st.markdown(f"**Emerging and fading**, against the three {timeline.by}s before")
        trends = timeline.trends(pd.Timestamp(day))
        columns = {
            "theme": st.column_config.TextColumn("Theme", width=200),
            **({"side": "Side"} if has_sides else {}),
            "trend": "Trend",
            "earlier_posts": tables.number("Before", meaning="Posts in a typical period"),
            "posts": tables.number("Now"),
        }
        tables.show(
            trends.assign(side=trends.side.map(THEME_SIDES)),
            columns,
            height=tables.height_for(max(len(trends), 1), 430),
        )
        widgets.notes(trends.attrs["notes"])
