"""The top of every page: the menu, the title, the labels of the data, and the choice of workspace."""

import streamlit as st

from knownfor.core import units
from knownfor.synthetic.sample import warm_up_job
from knownfor_dashboard.session import navigation, selections, widget_keys, workspaces
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, widgets


def menu(logo: str) -> None:
    """Streamlit's own menu drops a page's selections. Each of these links leads to the page as it was last seen."""
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        st.image(logo, width=28)
        # As text, the name follows a change of theme at once.
        st.container(key="brand", width=112).markdown("Knownfor")
        for page, title in navigation.PAGE_TITLES.items():
            destination = navigation.as_last_seen(page)
            st.page_link(destination.script, label=title, query_params=destination.query)
        st.space("stretch")
        choose_workspace()
        _preferences()


def title_row(title: str, study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="content")
        st.markdown(navigation.PAGE_QUESTIONS[selections.current_page()], width="stretch")
        _label_warm_up()
        label_stand_in(study)
        if study.is_sample:
            st.badge("Synthetic sample: real cities, invented accounts", color="gray")


def _preferences() -> None:
    unit = widget_keys.showing("unit", units.preferred())

    def remember() -> None:
        with widgets.explaining_errors():
            units.prefer(st.session_state[unit.key])

    with st.popover("Preferences", icon=":material/settings:", type="tertiary"):
        st.segmented_control(
            "Distances are in",
            list(units.Unit),
            default=unit.initial,
            required=True,
            format_func=lambda option: option.plural,
            key=unit.key,
            on_change=remember,
        )
        charts.choose_image_format()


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
        width=170,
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
