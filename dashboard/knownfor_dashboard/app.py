"""The entry script, which Streamlit runs for every page and after every click."""

from pathlib import Path

import streamlit as st

from knownfor_dashboard.session import navigation, selections, workspaces
from knownfor_dashboard.session.navigation import PAGE_TITLES, Destination
from knownfor_dashboard.ui import header, widgets

STATIC = Path(__file__).with_name("static")
FIRST_PAGE = "overview"

st.set_page_config(page_title="Knownfor", page_icon=str(STATIC / "icon.png"), layout="wide")
pages = [
    st.Page(Destination(name).script, title=title, url_path=name, default=name == FIRST_PAGE)
    for name, title in PAGE_TITLES.items()
]
page = st.navigation(pages, position="hidden")
selections.enter(page.url_path or FIRST_PAGE)
with widgets.explaining_errors():
    study = workspaces.open_selected()
    navigation.follow()
    st.html(STATIC / "page.css")
    header.menu(str(STATIC / "icon.png"))
    header.title_row(page.title, study)
    page.run()
