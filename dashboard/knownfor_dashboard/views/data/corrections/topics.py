"""The topics and what they rest on; merging, renaming and hiding them; and posts as a stand-in for lists."""

from functools import partial

import pandas as pd
import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.data.dataset import OnlyPostsError
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, tables, widgets
from knownfor_dashboard.views.data.corrections import history

_MOST_ROWS = 5000


def show(study: Study) -> None:
    _switch(study)
    try:
        topics = study.remember("topics", study.topics, large=True)
    except OnlyPostsError:
        st.info("The workspace has posts and no lists. With the switch above, their hashtags become its topics.")
        return
    if topics.empty:
        history.show(study, "topic")
        raise MissingDataError("No listing has a topic. They come from a list_name or topic column, or from hashtags.")
    # A new key after each correction, so that names which are gone are no longer chosen.
    chosen_key = f"chosen-topics-{study.fingerprint()}"
    listing, form = st.columns([13, 7], gap="large")
    with listing:
        _list(study, topics, chosen_key)
    with form:
        _correct(study, topics, chosen_key)
        history.show(study, "topic")


def _switch(study: Study) -> None:
    with st.container(border=True, gap=None):
        st.toggle(
            "Let reposts and mentions stand in for listings",
            study.stand_in(),
            key=f"stand-in-{study.fingerprint()}",
            disabled=not (study.info()["posts"] or study.stand_in()),
            on_change=study.switch_stand_in,
            args=(not study.stand_in(),),
        )
        explanation = (
            "This is for data without lists. Each author then counts as a curator who lists whom they repost or "
            "mention, with the post's hashtags as topics. That shows attention, which is not always approval."
        )
        if listings := study.info()["listings"]:
            explanation += f" While it is on, the analyses set aside your {counted(listings, 'imported listing')}."
        st.caption(explanation)


def _list(study: Study, topics: pd.DataFrame, chosen_key: str) -> None:
    def pick(row: pd.Series) -> None:
        st.session_state[chosen_key] = list(dict.fromkeys([*st.session_state.get(chosen_key, []), row.topic]))

    widgets.heading("Topics", "Click rows to choose them.")
    search = st.text_input("Search", placeholder="Search", label_visibility="collapsed", key="topic-search").strip()
    shown = topics[topics.topic.str.contains(search, case=False, regex=False)]
    counts = {name: tables.number(name.capitalize()) for name in ("listings", "curators", "members")}
    tables.show(
        shown.head(_MOST_ROWS),
        {"topic": "Topic"} | counts | {"wordings": "From hashtags" if study.stand_in() else "From lists such as"},
        key=f"topic-rows-{search}-{study.fingerprint()}",
        on_pick=pick,
        height=460 if len(shown) > 12 else "content",
    )
    more = f" The largest {_MOST_ROWS:,} are shown; search for the rest." if len(shown) > _MOST_ROWS else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.offer("All topics", topics, "topics")
        st.caption(f"{counted(len(shown), 'topic')}.{more}")


def _correct(study: Study, topics: pd.DataFrame, chosen_key: str) -> None:
    widgets.heading("Merge, rename or hide")
    chosen = st.multiselect(
        "Topics", topics.topic[: controls.MOST_OPTIONS].tolist(), key=chosen_key, accept_new_options=True
    )
    several = len(chosen) > 1
    usual_name = chosen[0] if several else ""
    name = st.text_input(
        "New name",
        key=f"topic-name-{study.fingerprint()}",
        placeholder=usual_name,
        help="The name of another topic merges them with that one.",
    ).strip()
    with st.container(horizontal=True):
        rename = st.button("Merge" if several else "Rename", type="primary", disabled=not chosen)
        hide = st.button("Hide", disabled=not chosen, help="Their listings still count, without these topics.")
    if rename:
        history.apply(partial(study.rename_topics, chosen, name or usual_name))
    elif hide:
        history.apply(partial(study.hide_topics, chosen))
