"""Labelling a random sample blind: no name, score or side is on show."""

import streamlit as st

from knownfor.core.wording import counted
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.known_stances import facing, label_topic
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch.common import side_name

_SAMPLE, _POSTS_SHOWN = 1000, 6


def show(study: Study, dispute: Dispute) -> None:
    widgets.heading(
        "Label a blind sample",
        "Authors come in random order, without name or score. Labels are saved at once, and are used only to measure "
        "accuracy on the Trust tab. A hundred give it to within about six points.",
    )
    usual = label_topic(dispute, study.stances().topic.unique())
    topic = controls.text("Save the labels under", selections.LABEL_SET, placeholder=usual, width=420) or usual
    done = study.stances().account_id[(study.stances().topic == topic) & study.stances().labelled]
    sample = dispute.blind_sample(_SAMPLE)
    waiting = sample.account_id[~sample.account_id.isin(done)]
    # Going back shows the last labelled author again, so that a slip can be put right.
    redo = st.session_state.get("relabel")
    if waiting.empty and not redo:
        st.success("The whole sample is labelled.")
        return
    account_id = redo or waiting.iloc[0]

    def label(stance: int | None) -> None:
        study.label(account_id, stance and stance * (facing(dispute, topic) or 1), topic)
        st.session_state.update(relabel=None, last_labelled=(dispute.run.id, account_id))

    choices = {side_name(dispute, 1): 1, "Neutral": 0, side_name(dispute, -1): -1, "Cannot tell": None}
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, stance in choices.items():
            st.button(literal(name), on_click=label, args=(stance,), key=f"label-{stance}")
        run_id, last = st.session_state.get("last_labelled", (None, None))
        st.button(
            "Back",
            type="tertiary",
            disabled=run_id != dispute.run.id or bool(redo),
            on_click=st.session_state.update,
            kwargs={"relabel": last},
        )
        st.caption(f"{counted(len(done), 'author')} labelled")
    for text in list(dispute.examples(dispute.posts(account_id), _POSTS_SHOWN).text) or ["(no text)"]:
        st.container(border=True).text(text)
