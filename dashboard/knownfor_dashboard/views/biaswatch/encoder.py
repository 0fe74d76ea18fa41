"""Fetching the text encoder, and choosing whether a fit uses it."""

import streamlit as st

from knownfor.api import Workspace
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.access import on_this_machine
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, widgets
from knownfor_dashboard.ui.escaping import literal


def choose(study: Study) -> dict[str, str]:
    """The options that a fit needs for the choice."""
    card = study.encoder()
    is_used = card and selections.WITHOUT_ENCODER.get() != selections.as_text(True)
    with st.popover("Encoder: on" if is_used else "Encoder: off", key="encoder"), st.container(width=380):
        st.caption(
            "A text encoder reads meaning across words and languages, which makes the sides a little more often "
            "right. It runs on this machine, and needs a few minutes the first time that it reads a set of posts."
        )
        if not card:
            _fetch(study)
            return {}
        st.markdown(literal(card.name))
        return {"encoder": ""} if controls.toggle("Work from words alone", selections.WITHOUT_ENCODER) else {}


def _fetch(study: Study) -> None:
    st.caption("The default is a download of 480 MB from Hugging Face, once.")
    # A visitor from another machine must not name this one's folders.
    source = st.text_input("Or a folder, or another model's name") if on_this_machine() else ""
    if st.button("Get the encoder", type="primary"):
        bar = st.progress(0)

        def progress(done: float, step: str) -> None:
            bar.progress(min(done, 1.0), literal(step))

        with widgets.explaining_errors():
            Workspace(study.folder, progress).get_encoder(source.strip() or None)
            st.rerun()
