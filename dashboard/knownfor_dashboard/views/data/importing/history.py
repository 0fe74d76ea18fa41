"""The imports so far, each with its receipt and a way back."""

import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor.data.receipt import Receipt
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, tables
from knownfor_dashboard.ui.escaping import literal

_MOST_IMPORTS = 50
_MOST_REMARKS = 40
_UNDONE = "undone"


def show_receipt(receipt: Receipt, key: str = "new") -> None:
    counts = {name: tables.number(name.capitalize()) for name in ("read", "loaded", "duplicate", "skipped")}
    names = {"file": "File", "format": "Format", "table": "Table"}
    tables.show(pd.DataFrame(receipt.rows()), names | counts, height="content")
    downloads.offer("This receipt", pd.DataFrame(receipt.rows()), f"receipt-{key}")
    remarks = receipt.remarks()
    if len(remarks) > _MOST_REMARKS:
        tables.show(pd.DataFrame({"remark": remarks}), {"remark": "Remarks"})
    elif remarks:
        st.caption("  \n".join(map(literal, remarks)))


def show(study: Study) -> None:
    # Not by the data's fingerprint: the same rows may have come by other imports, with other numbers.
    history = study.until_written("imports", study.imports)
    if undone := st.session_state.pop(_UNDONE, None):
        st.success(literal(f"Undid the import of {undone.describe_sources()}."))
    if not history:
        st.info("Nothing has been imported into this workspace.")
    for past in history[:_MOST_IMPORTS]:
        receipt = past.receipt
        key = f"{receipt.number}-{past.imported_at.isoformat()}"  # An undone import's number may be used again.
        what = f"{counted(receipt.loaded, 'row')} from {receipt.describe_sources()}"
        title = f"{receipt.number}. {past.imported_at:%d %B %Y, %H:%M} UTC: {what}"
        with st.expander(literal(title), expanded=past is history[0], key=f"import-{key}"):
            show_receipt(receipt, str(receipt.number))
            if not study.is_sample:
                _offer_undo(study, receipt, key)
    if len(history) > _MOST_IMPORTS:
        st.caption(f"These are the latest {_MOST_IMPORTS} of {len(history):,}. `knownfor imports` lists them all.")


def _offer_undo(study: Study, receipt: Receipt, key: str) -> None:
    with st.popover("Undo this import", icon=":material/undo:", key=f"undoing-{key}"):
        st.caption("Its rows are removed, unless another import brought them too. Your files, labels and runs stay.")
        if st.button("Remove its rows", type="primary", key=f"undo-{key}"):
            st.session_state[_UNDONE] = study.undo(receipt.number)
            st.rerun()
