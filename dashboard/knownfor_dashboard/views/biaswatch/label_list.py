"""The labels that a dispute has, to read, change or remove, and those that it could take from another."""

import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor.output.figures.columns import labelled
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, tables
from knownfor_dashboard.ui.escaping import literal

_STANCES = {"Pro": 1, "Anti": -1, "Neither": 0, "Cannot tell": None}
_REMOVE = "Remove the label"
_MOST_LISTED = 1000


def show(study: Study, dispute: Dispute, labels: pd.DataFrame) -> None:
    if len(labels):
        listing = st.expander("Your labels", key="label-list", on_change="rerun")
        if listing.open:
            with listing:
                _editor(study, dispute, labels)
                downloads.offer("These labels", labels, "labels")
    _offer_others(study, dispute)


def _editor(study: Study, dispute: Dispute, labels: pd.DataFrame) -> None:
    seeds = (dispute.options.pro, dispute.options.anti)
    newest = labelled(labels[::-1].head(_MOST_LISTED).reset_index(drop=True))
    names = {stance: name for name, stance in _STANCES.items()}
    table = pd.DataFrame(
        {
            "Author": newest.label,
            "Label": [names[None if pd.isna(stance) else stance] for stance in newest.stance],
            "Posts": dispute.excerpts(newest.account_id),
        }
    )
    # The editor remembers changes by row number, so it is replaced whenever the rows change.
    key = f"label-editor-{len(labels)}-{labels.labelled_at.max()}-{seeds}"

    def save() -> None:
        for row, change in st.session_state[key]["edited_rows"].items():
            account_id = newest.account_id[row]
            if change["Label"] == _REMOVE:
                study.unlabel(account_id, *seeds)
            else:
                study.label({account_id: _STANCES[change["Label"]]}, *seeds)

    st.caption(f"{counted(len(labels), 'label')}, the newest first. Double-click one to change or remove it.")
    st.data_editor(
        table,
        key=key,
        on_change=save,
        hide_index=True,
        disabled=["Author", "Posts"],
        height=tables.height_for(len(table), 420),
        column_config={
            "Label": st.column_config.SelectboxColumn(options=[*_STANCES, _REMOVE], required=True, width=140),
            "Posts": st.column_config.TextColumn(width=900),
        },
    )


def _offer_others(study: Study, dispute: Dispute) -> None:
    seeds = dispute.options.seed_names
    others = [
        known.name
        for known in study.known_stances()
        if known.table.labelled.any() and not (known.seeds and seeds.orientation(known.seeds))
    ]
    if not others:
        return
    with st.expander("Take labels that you gave under other seeds"):
        name = st.selectbox("Labels", others, format_func=lambda own: own or "Without a name", width=420)
        same = "Their pro is this dispute's pro"
        direction = st.radio("Which way round are they?", [same, "Their pro is this dispute's anti"], index=None)

        def adopt() -> None:
            taken = study.adopt_labels(name, seeds.pro, seeds.anti, swapped=direction != same)
            st.toast(literal(f"Took {counted(taken, 'label')}."))

        st.button("Take them", disabled=direction is None, on_click=adopt)
