"""Overview: what is in this workspace, what stands out, and which analyses does it support?"""

import streamlit as st

from knownfor.insights.overview.readiness import Holdings
from knownfor_dashboard.session import navigation, study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.views.overview import contents, workspaces

current = study.current()
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    st.markdown("Where accounts are known, what for, which side they take, and whom they should list.")
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", width="content"):
        navigation.link("data", "Import your own files" if current.is_sample else "Import files")
        workspaces.manage(current)

if not current.counts["accounts"]:
    st.info("This workspace is empty. Import lists, accounts, follows or posts on the Data page.")
    st.stop()

widgets.counts(current.counts)
holdings = current.remember("holdings", lambda: Holdings.of(current.folder, current.dataset("listings", "follows")))
picture, figures = st.columns([3, 2])
with picture:
    contents.places(current, holdings)
with figures:
    contents.completeness(holdings)
standing_out = st.container()
contents.readiness(current, holdings)
# Last, because it is the only part that may have to wait for a kernel.
with standing_out:
    contents.findings(current)
