"""The entry script: navigation, and the choice of workspace."""

from pathlib import Path

import streamlit as st

from knownfor_dashboard.session import navigation, study, warm_up
from knownfor_dashboard.ui import charts, widgets

STATIC = Path(__file__).with_name("static")

st.set_page_config(page_title="Knownfor", page_icon=str(STATIC / "icon.png"), layout="wide")
st.logo(str(STATIC / ("logo-dark.svg" if st.context.theme.type == "dark" else "logo.svg")), size="large")
page = st.navigation(
    [
        st.Page("views/overview/page.py", title="Overview", url_path="overview", default=True),
        st.Page("views/data/page.py", title="Data", url_path="data"),
        st.Page("views/atlas/page.py", title="Atlas", url_path="atlas"),
        st.Page("views/account/page.py", title="Account", url_path="account"),
        st.Page("views/recommend/page.py", title="Recommend", url_path="recommend"),
        st.Page("views/biaswatch/page.py", title="BiasWatch", url_path="biaswatch"),
        st.Page("views/profiles/page.py", title="Profiles", url_path="profiles"),
        st.Page("views/compare/page.py", title="Compare", url_path="compare"),
        st.Page("views/runs/page.py", title="Runs", url_path="runs"),
    ],
    position="top",
)
navigation.follow()
with widgets.explaining_errors():
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(page.title, anchor=False)
        warm_up.note(st.empty())
        study.choose()
    page.run()
charts.choose_image_format()
