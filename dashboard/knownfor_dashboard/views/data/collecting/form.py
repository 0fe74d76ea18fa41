"""Saying what to collect. Nothing here is kept in the URL, so a link can neither start nor aim a collection."""

from typing import Any

import streamlit as st

from knownfor.collect.plan import PLATFORM_NAMES, Plan, make_plan
from knownfor.collect.platforms import estimate
from knownfor.core.errors import InputError
from knownfor_dashboard.session import workspaces
from knownfor_dashboard.session.access import on_this_machine
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.data.collecting import saved, starting

_COSTS_ON_SHOW = "collecting-costs"
_HINTS = {
    "bluesky": "A starter pack's or a list's address, a handle, a word that finds packs, or a #hashtag",
    "x": "A list's address, an @handle for the lists that it is on, or words to search for",
    "mastodon": "#hashtag@server, @account@server, or the address of either or of a collection",
}
_WHAT_IT_TAKES = {
    "bluesky": "It needs no login, except to search for a hashtag. It goes on from lists to their members' own.",
    "x": "It needs your own bearer token, and X charges you for each item.",
    "mastodon": "It needs no login. Many accounts have not agreed to be indexed, and are left out.",
}


def show() -> None:
    if not on_this_machine():
        st.info("This server is open to the network, so it does not collect. Collect on the machine that it runs on.")
        return
    study = workspaces.for_imports()
    left, right = st.columns([9, 11], gap="large")
    with left, widgets.explaining_errors():
        where = f"It goes into {study.name}. The platform is contacted only when you press the button."
        widgets.heading("Collect", where)
        platform = st.radio("Platform", list(PLATFORM_NAMES), format_func=PLATFORM_NAMES.__getitem__, horizontal=True)
        typed = st.text_area("Sources, one a line", placeholder=_HINTS[platform], key=f"sources-{platform}")
        st.caption(f"{_WHAT_IT_TAKES[platform]} Those who have opted out are skipped.")
        options = _options(platform)
        seen_costs = st.session_state.pop(_COSTS_ON_SHOW, [])
        try:
            plan = make_plan(platform, typed.splitlines(), options)
            secrets = starting.ask(plan, "new")
        except InputError as error:
            # The button stays live, since text that was just pasted arrives only with the click.
            if st.button("Collect", type="primary", key="collect") or typed.strip():
                st.warning(literal(error.args[0]))
        else:
            costs = st.session_state[_COSTS_ON_SHOW] = estimate(plan)
            if st.button("Collect", type="primary", key="collect"):
                if costs and costs != seen_costs:
                    st.warning("Read the estimate above, and press Collect again to start.")
                else:
                    starting.start(study, plan, secrets)
    with right:
        saved.show(study)


def _options(platform: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if platform == "x":
        options["max_cost"] = st.number_input("Spend at most, in dollars", min_value=0.01, value=None, step=1.0)
    with st.expander("Options"):
        if platform == "bluesky":
            options["budget"] = _number("Most lists", "budget", 1)
            options["grow"] = st.checkbox("Go on to the members' own lists and packs", value=True)
            options["follows"] = st.checkbox("Also whom the accounts follow")
            options["posts"] = _number("Recent posts of each account", "posts", 0)
            options["accounts"] = _number("Accounts whose follows and posts are collected", "accounts", 1)
            label = "Minutes to listen to the live stream for the hashtags and words, which needs no login"
            options["listen"] = st.number_input(label, min_value=0.0, step=5.0, format="%g")
        options["most_posts"] = _number("Most posts for each hashtag or search", "most_posts", 1)
        hint = "If you name one, no other is contacted"
        options["service"] = st.text_input("Another server", placeholder=hint, key=f"service-{platform}")
    return options


def _number(label: str, option: str, least: int) -> int:
    return st.number_input(label, min_value=least, value=int(Plan.model_fields[option].default), step=50)
