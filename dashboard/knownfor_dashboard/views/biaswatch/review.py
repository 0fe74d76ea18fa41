"""Reviewing each side's hashtags: read their posts, then remove one or move it across."""

import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import controls, downloads, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch.common import THEME_SIDES, posts_table, sides_of
from knownfor_dashboard.views.biaswatch.seeds import assign

_ORIGINS = {"seed": "your seed", "expansion": "expansion", "overall": "the scores", "period": "one period"}


def show(dispute: Dispute) -> None:
    if dispute.themes.empty:
        return
    themes = dispute.themes.assign(origin=dispute.themes.origin.map(_ORIGINS))
    columns = {
        "hashtag": "Hashtag",
        "pro_authors": tables.number("Pro authors"),
        "anti_authors": tables.number("Anti authors"),
        "posts": tables.number("Posts"),
        "origin": st.column_config.TextColumn(
            "Found by", help="Users of seeds and of their expansion are the anchors."
        ),
    }

    def pick(theme: pd.Series) -> None:
        selections.REVIEWED_THEME.set(theme.hashtag)

    for column, side in zip(st.columns(2), (1, -1), strict=True):
        with column:
            own = themes[themes.side == side]
            widgets.heading(
                sides_of(dispute).name(side), f"{counted(len(own), 'hashtag')} of its own. Click one to read its posts."
            )
            tables.show(own, columns, f"themes{side}", pick, height=320)
    if len(shared := themes[themes.side == 0]):
        st.caption(literal(f"Flares that both camps joined: #{', #'.join(shared.hashtag)}."))

    first_found = int((dispute.themes.origin != "seed").argmax())
    with widgets.control_row():
        hashtag = controls.choice(
            "Theme under review",
            list(themes.hashtag),
            selections.REVIEWED_THEME,
            themes.hashtag.iloc[first_found],
            width=280,
        )
        _actions(dispute, hashtag, int(themes.side[themes.hashtag == hashtag].iloc[0]))
    if dispute.options.drop:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal(f"Removed: #{', #'.join(dispute.options.drop)}"), width="content")
            st.button("Put them back", type="tertiary", on_click=assign, kwargs={"drop": []})
    posts_table(dispute.examples(dispute.posts(hashtag=hashtag)), "review-posts", text_width=860)
    downloads.offer("These hashtags", dispute.themes, "themes")


def _actions(dispute: Dispute, hashtag: str, side: int) -> None:
    chosen = {
        "pro": dispute.options.pro,
        "anti": dispute.options.anti,
        "drop": selections.REMOVED_THEMES.get_all() or [],
    }
    without = {name: [other for other in hashtags if other != hashtag] for name, hashtags in chosen.items()}
    only_seed = not without["pro"] or not without["anti"]
    choices = {"drop": "Remove it and rerun"}
    for target in (1, -1):
        if hashtag not in getattr(dispute.options, THEME_SIDES[target]):
            choices[THEME_SIDES[target]] = f"Move it to {THEME_SIDES[target]}" if target != side else "Make it a seed"
    for name, label in choices.items():
        st.button(
            label,
            on_click=assign,
            kwargs=without | {name: [*without[name], hashtag]},
            disabled=only_seed,
            help="This is its side's only seed." if only_seed else None,
        )
