"""The top of every page: the menu, the title, the labels of the data, and the choice of workspace."""

import streamlit as st

from knownfor.synthetic.sample import warm_up_job
from knownfor_dashboard.session import navigation, selections, widget_keys, workspaces
from knownfor_dashboard.session.study import Study


def menu(logo: str) -> None:
    """Streamlit's own menu drops a page's selections. Each of these links leads to the page as it was last seen."""
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.image(logo, width=128)
        st.space("xsmall")
        for page, title in navigation.PAGE_TITLES.items():
            destination = navigation.as_last_seen(page)
            st.page_link(destination.script, label=title, query_params=destination.query)


def title_row(title: str, study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        # Each label keeps its place, so that the box after them is not rebuilt when one comes or goes.
        slots = [st.empty() for _ in range(3)]
        choose_workspace()
        with slots[0]:
            _label_warm_up()
        with slots[1]:
            label_stand_in(study)
        if study.is_sample:
            slots[2].badge("Synthetic sample: real cities, invented accounts", color="orange")


def choose_workspace() -> None:
    names = workspaces.names()
    widget = widget_keys.showing(selections.WORKSPACE.name, workspaces.current().name, names)
    st.selectbox(
        "Workspace",
        names,
        names.index(widget.initial),
        key=widget.key,
        on_change=lambda: workspaces.switch_to(st.session_state[widget.key]),
        label_visibility="collapsed",
        width=200,
    )


def label_stand_in(study: Study) -> None:
    if study.stand_in():
        meaning = (
            "Each author counts as a curator who lists whom they repost or mention, with the post's hashtags as "
            "topics. You can switch this off under Topics on the Data page."
        )
        st.badge("Reposts and mentions stand in for listings", color="violet", help=meaning)


def _label_warm_up() -> None:
    """It does not refresh itself: a timed rerun can race with a click, and undo what that put in the URL."""
    status = warm_up_job().status()
    if status and status.state == "running":
        meaning = "Each analysis is compiled for this machine once. Until then, the first fit of each takes longer."
        st.badge("Compiling in the background", color="gray", help=meaning)
