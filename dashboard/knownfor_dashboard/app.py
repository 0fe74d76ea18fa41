"""The entry script: navigation, and the choice of workspace."""

from pathlib import Path

import streamlit as st

from knownfor_dashboard import charts, navigation, study, warm_up, widgets

STATIC = Path(__file__).with_name("static")

st.set_page_config(page_title="Knownfor", page_icon=str(STATIC / "icon.png"), layout="wide")
st.logo(str(STATIC / ("logo-dark.svg" if st.context.theme.type == "dark" else "logo.svg")), size="large")
page = st.navigation(
    [
        st.Page("app_pages/overview.py", title="Overview", default=True),
        st.Page("app_pages/data.py", title="Data"),
        st.Page("app_pages/atlas.py", title="Atlas"),
        st.Page("app_pages/account.py", title="Account"),
        st.Page("app_pages/recommend.py", title="Recommend"),
        st.Page("app_pages/biaswatch.py", title="BiasWatch"),
        st.Page("app_pages/profiles.py", title="Profiles"),
        st.Page("app_pages/compare.py", title="Compare"),
        st.Page("app_pages/runs.py", title="Runs"),
    ],
    position="top",
)
navigation.follow()
with widgets.explaining_errors():
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(page.title, anchor=False)
        with st.container(width="content"):
            warm_up.note()
        study.choose()
    page.run()
charts.choose_image_format()
