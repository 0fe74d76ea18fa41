"""What can be imported."""

import streamlit as st

from knownfor.data.tables import TABLES
from knownfor.synthetic.sample import sample_files
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal

_SOURCES = {
    "X": "API v1.1 and v2, twarc, Zeeschuimer, 4CAT, snscrape, twscrape, rtweet, twitwi, NodeXL, your own archive",
    "Bluesky": "lists, starter packs, follows, posts, Jetstream",
    "Mastodon": "statuses, exported follows and lists",
    "Other": "any spreadsheet, JSON or edge list: columns are told by their names and values, and you can correct them",
}


def show() -> None:
    widgets.heading("What you can bring", "Files are recognised by their content, just as the tool saved them.")
    with st.container(gap="xsmall"):
        for platform, sources in _SOURCES.items():
            with st.container(horizontal=True, wrap=False):
                st.markdown(platform, width=75)
                st.caption(sources, width="stretch")
    with st.expander("Making your own tables"):
        st.caption("The columns in bold must be there.")
        for table in TABLES:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(table.name.capitalize(), width=75)
                names = [*(f"**{literal(name)}**" for name in table.required), *map(literal, table.optional)]
                st.caption(", ".join(names), width="stretch")
                example = sample_files() / f"{table.name}.csv"
                st.download_button(
                    "Example",
                    example.read_bytes,
                    example.name,
                    key=table.name,
                    on_click="ignore",
                    type="tertiary",
                    icon=":material/download:",
                )
