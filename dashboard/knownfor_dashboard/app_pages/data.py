"""Data: import files, and see what came of them."""

import streamlit as st

from knownfor_dashboard import study, widgets
from knownfor_dashboard.importing import form, history, lists
from knownfor_dashboard.wording import counted

counts = study.current().counts
st.markdown("Bring lists, accounts, follows and posts. Everything stays on this machine.")
widgets.figures(
    ("Accounts", f"{counts['accounts']:,}", f"{counts['located_accounts']:,} of them located"),
    ("Listings", f"{counts['listings']:,}", f"on {counted(counts['lists'], 'list')}"),
    ("Follows", f"{counts['follows']:,}", "from one account to another"),
    (
        "Posts",
        f"{counts['posts']:,}",
        f"by {counted(counts['authors'], 'author')}, with {counted(counts['reposts'], 'repost')}",
    ),
)
widgets.open_tab(
    {
        "Import": form.show,
        "History": history.show,
        "Lists": lists.show,
    },
    key="view",
)
