"""The head of the page: how large each side is, what that rests on, and the way to make it firmer."""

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


def show(study: Study, dispute: Dispute) -> None:
    if dispute.run.notes:
        st.warning("  \n".join(map(literal, dispute.run.notes)))
    widgets.figures(*share_headlines(dispute.shares, dispute.scores.side, sides_of(dispute)))
    action, basis, download = st.columns([3, 17, 2.5], vertical_alignment="center")
    action.button(
        "Label authors", type="primary", width="stretch", on_click=labelling.start_round, args=(study, dispute)
    )
    basis.caption(literal(describe_shares(dispute.shares)))
    with download:
        downloads.offer("Shares", dispute.shares, "shares")
    if _has_later_labels(study, dispute):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("This saved run learnt from the labels of its time, and from none since.", width="content")
            st.button("Use all my labels", type="tertiary", on_click=selections.LABELS_UNTIL.set, args=(None,))


def _has_later_labels(study: Study, dispute: Dispute) -> bool:
    present = study.request(dispute.run.request.task, pro=dispute.options.pro, anti=dispute.options.anti)
    return bool(present.options["labels_until"] > dispute.options.labels_until)
