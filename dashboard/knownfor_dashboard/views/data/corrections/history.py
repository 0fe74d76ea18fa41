"""Making a correction, and the list from which it can be taken back."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal

_MOST_SHOWN = 30


def apply(change: Callable[[], object]) -> None:
    """Draws the page again after the change, or says why it cannot be made."""
    with widgets.explaining_errors():
        change()
        st.rerun()


def _outcome(kind: str, becomes: str | None) -> str:
    if pd.notna(becomes):
        return str(becomes)
    return "hidden" if kind == "topic" else "nowhere"


def show(study: Study, *kinds: str) -> None:
    made = study.until_written("corrections", study.corrections)
    # Only a topic's latest change can be taken back by its name.
    made = made[made.kind.isin(kinds)].drop_duplicates(["kind", "subject"])
    if made.empty:
        return
    widgets.heading(
        "Your corrections", "They also apply to later imports. Each one makes the earlier runs out of date."
    )
    for row in made.head(_MOST_SHOWN).itertuples():
        becomes = _outcome(row.kind, row.becomes)
        subject = f"Account {row.subject}" if row.kind == "account" else f"“{row.subject}”"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(literal(f"{subject} → {becomes}"), width="stretch")
            undone = st.button("Undo", key=f"undo-{row.kind}-{row.subject}", type="tertiary", icon=":material/undo:")
        if undone and row.kind == "topic":
            apply(partial(study.restore_topics, row.subject))
        elif undone:
            apply(partial(study.restore_place, row.subject, row.kind == "account"))
    if len(made) > _MOST_SHOWN:
        st.caption(f"These are the latest {_MOST_SHOWN} of {len(made):,}. `knownfor corrections` lists them all.")
