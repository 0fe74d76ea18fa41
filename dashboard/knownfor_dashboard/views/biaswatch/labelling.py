"""Labelling in rounds. It is blind: the author's name and the model's opinion are not on show."""

import time
from functools import partial

import streamlit as st

from knownfor.output.figures.biaswatch import describe_accuracy
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.labelling.asking import Round
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch import label_list
from knownfor_dashboard.views.biaswatch.common import sides_of

_ROUND_SIZE = 25
_POSTS_SHOWN = 20
_SECONDS_TO_READ = 0.7
"""An answer that comes sooner after its author appeared is the second half of a double click."""
_SHOWN = "labelling-shown"
_GIVEN = "labelling-given"


def is_open() -> bool:
    return selections.TAB.get() == navigation.LABEL_TAB


def labels_to_fit(open_round: Round | None) -> dict[str, int]:
    """The option that holds a fit to earlier labels. There is no refit in the middle of a round."""
    if selections.LABELS_UNTIL.get() is not None:
        return {"labels_until": controls.number_in(selections.LABELS_UNTIL, 0, 0)}
    return {"labels_until": open_round.labels_until} if open_round and is_open() else {}


def start_round(study: Study, dispute: Dispute) -> None:
    """A round that is under way goes on."""
    if not study.labelling_round(dispute.options.pro, dispute.options.anti, dispute.author_ids):
        study.authors_to_label(dispute, _ROUND_SIZE)
    selections.select(selections.TAB.to(navigation.LABEL_TAB) | selections.LABELS_UNTIL.to(None))


def show(study: Study, dispute: Dispute, open_round: Round | None) -> None:
    labels = study.labels(dispute.options.pro, dispute.options.anti)
    if open_round:
        _ask(study, dispute, open_round)
    else:
        _between_rounds(study, dispute, is_finished=bool(dispute.author_ids.isin(labels.account_id).all()))
    label_list.show(study, dispute, labels)


def _between_rounds(study: Study, dispute: Dispute, is_finished: bool) -> None:
    widgets.heading(
        "Teach it who is on which side",
        f"You read the posts of {_ROUND_SIZE} authors, one author at a time, and the model then learns from your "
        "answers. They are drawn at random, more often where it is unsure. Four rounds are a good start.",
    )
    if dispute.options.labels_until:
        st.markdown(literal(describe_accuracy(dispute.accuracy)))
    with st.container(horizontal=True):
        st.button(
            "Every author is labelled" if is_finished else "Start a round",
            type="primary",
            shortcut="S",
            disabled=is_finished,
            on_click=start_round,
            args=(study, dispute),
        )
        _undo_button(study, dispute)


def _ask(study: Study, dispute: Dispute, open_round: Round) -> None:
    account_id = open_round.waiting[0]
    sides = sides_of(dispute)
    choices = {sides.name(1): 1, sides.name(-1): -1, "Neither": 0, "Cannot tell": None}
    widgets.heading(
        f"Which side is this author on? {len(open_round.waiting):,} to go in this round",
        "Neither is for bystanders, news and other subjects. Each answer is saved at once.",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for number, (name, stance) in enumerate(choices.items(), start=1):
            answer = partial(_answer, study, dispute, account_id, stance)
            st.button(literal(name), f"label-{number}-{account_id}", on_click=answer, shortcut=str(number))
        _undo_button(study, dispute)
    author = dispute.author(account_id)
    [texts] = dispute.texts_of([author], _POSTS_SHOWN)
    with st.container(key="posts-to-label"):
        for text in texts or ["(Their posts have no text.)"]:
            st.container(border=True).text(text)
    if len(texts) == _POSTS_SHOWN:
        st.caption(f"These are spread over the author's {dispute.scores.posts[author]:,} posts.")
    if st.session_state.get(_SHOWN, (None, 0))[0] != account_id:
        st.session_state[_SHOWN] = (account_id, time.monotonic())


def _answer(study: Study, dispute: Dispute, account_id: str, stance: int | None) -> None:
    shown_id, shown_at = st.session_state.get(_SHOWN, (None, 0))
    if shown_id != account_id or time.monotonic() - shown_at < _SECONDS_TO_READ:
        st.toast("That came too soon after your last answer, so it was not counted.")
        return
    study.label({account_id: stance}, dispute.options.pro, dispute.options.anti)
    st.session_state[_SHOWN] = (None, 0)
    _given(study, dispute).append(account_id)


def _undo_button(study: Study, dispute: Dispute) -> None:
    given = _given(study, dispute)

    def undo() -> None:
        account_id = given.pop()
        if account_id in set(study.labels(dispute.options.pro, dispute.options.anti).account_id):
            study.unlabel(account_id, dispute.options.pro, dispute.options.anti)

    st.button("Undo", f"undo-{len(given)}", type="tertiary", disabled=not given, on_click=undo, shortcut="U")


def _given(study: Study, dispute: Dispute) -> list[str]:
    """The authors that this browser tab has labelled in the dispute, in order."""
    by_dispute: dict[object, list[str]] = st.session_state.setdefault(_GIVEN, {})
    return by_dispute.setdefault((study.folder, dispute.options.seed_names), [])
