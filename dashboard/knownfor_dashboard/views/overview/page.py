"""Overview: what is in this workspace, what stands out, and which analyses does it support?"""

import streamlit as st

from knownfor_dashboard.session import workspaces
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.views.overview import contents, managing

study = workspaces.current()
counts, tools = st.columns([14, 6], vertical_alignment="center")
with tools.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
    widgets.link(Destination("data"), "Import your own files" if study.is_sample else "Import files")
    managing.show(study)

if study.is_empty:
    st.info("This workspace is empty. Import lists, accounts, follows or posts on the Data page.")
    st.stop()

with counts:
    widgets.counts(study.info())
holdings = study.remember("holdings", study.holdings)
left, right = st.columns([3, 2])
with left:
    contents.places(study, holdings)
with right:
    contents.completeness(holdings)
# Without a map, what stands out takes its room.
standing_out = st.container() if holdings.data.accounts.located.any() else left
contents.readiness(study, holdings)
# Filled last, because it is the only part that may have to wait for a kernel to compile.
with standing_out:
    contents.findings(study)
