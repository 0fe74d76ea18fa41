"""The pseudonym switch, and erasing an account."""

import streamlit as st

from knownfor.core.wording import counted
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.runs.sharing.common import pseudonym_switch

_PSEUDONYMS = """
- Each account gets one pseudonym, the same in every table and report.
- Handles, names, texts, list names, post ids and links are left out, as is any column not known to be safe.
- Points move to the centre of their 1° cell.
- Counts, scores, cities, topics and hashtags stay, so a well-known account may still be recognised.

The pages go on showing real names. The key stays in the workspace's folder: share files, never the folder.
"""
_ERASING = """
- Its profile, posts, lists, listings, follows, labels and corrections are removed, and so are reposts of its posts.
- Its rows are removed from every saved run. All runs become out of date, and running fits are stopped.
- In other people's text, mentions of it and links to it become "[erased]".

Your source files, backups and earlier downloads still hold it.
"""


def show(study: Study) -> None:
    left, right = st.columns(2, gap="large", border=True)
    with left, widgets.explaining_errors():
        widgets.heading("Pseudonyms", "For results that you hand to someone else.")
        pseudonym_switch(study)
        st.markdown(_PSEUDONYMS)
        if pseudonym := st.text_input("Who has this pseudonym?", placeholder="p-…", width=300).strip():
            st.text(study.remember(("identify", pseudonym), lambda: study.identify(pseudonym)))
    with right, widgets.explaining_errors():
        widgets.heading("Erase an account", "For someone who asks to be removed. It cannot be undone.")
        st.markdown(_ERASING)
        _erase(study)


def _erase(study: Study) -> None:
    if erased := st.session_state.pop("erased", None):
        st.success(literal(f"Erased {erased}."))
    # The field is a new one after each erasure, so that it starts empty.
    name = st.text_input("Id or handle", key=f"erase-{study.name}-{study.fingerprint()}", width=300).strip()
    if not name:
        return
    with st.spinner("Finding the account"):
        planned = study.remember(("erase", name), lambda: study.erase(name, preview=True))
    st.warning(literal(f"This erases {planned}."))
    sure = st.checkbox("I understand that this cannot be undone", key=f"sure-{study.name}-{planned.account_id}")
    if st.button("Erase for good", type="primary", icon=":material/delete_forever:", disabled=not sure):
        with st.spinner(f"Rewriting the data and {counted(planned.counts['saved run'], 'saved run')}"):
            st.session_state["erased"] = str(study.erase(planned.account_id))
        st.cache_resource.clear()  # The server's memory holds the old data too.
        st.rerun()
