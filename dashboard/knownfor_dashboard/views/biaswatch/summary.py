"""How large each side is, what that rests on, and the way to make it firmer."""

import streamlit as st

from knownfor.output.figures.biaswatch import share_headlines
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.labelling.shares import describe_shares
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch import labelling
from knownfor_dashboard.views.biaswatch.common import sides_of


def warnings(study: Study, dispute: Dispute) -> None:
    """They stand over every tab."""
    if dispute.run.notes:
        st.warning(" ".join(map(literal, dispute.run.notes)))
    if _has_later_labels(study, dispute):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("This saved run learnt from the labels of its time, and from none since.", width="content")
            st.button("Use all my labels", type="tertiary", on_click=selections.LABELS_UNTIL.set, args=(None,))


def as_column(study: Study, dispute: Dispute) -> None:
    """Narrow, to stand beside the page's main picture."""
    with st.container(horizontal=True):
        st.button(
            "Label authors",
            type="primary",
            help=literal(describe_shares(dispute.shares)),
            on_click=labelling.start_round,
            args=(study, dispute),
        )
        downloads.offer("Shares", dispute.shares, "shares")
    with st.container(gap="xsmall"):
        for label, value, basis in share_headlines(dispute.shares, dispute.scores.side, sides_of(dispute)):
            with st.container(gap=None):
                st.metric(literal(label), literal(value))
                st.caption(literal(basis))


def as_row(dispute: Dispute) -> None:
    widgets.figures(*share_headlines(dispute.shares, dispute.scores.side, sides_of(dispute)))
    st.caption(literal(describe_shares(dispute.shares)))


def _has_later_labels(study: Study, dispute: Dispute) -> bool:
    present = study.request(dispute.run.request.task, pro=dispute.options.pro, anti=dispute.options.anti)
    return bool(present.options["labels_until"] > dispute.options.labels_until)
