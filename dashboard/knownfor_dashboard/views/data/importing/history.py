"""The imports so far, each with its receipt and a way back."""

import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor.data.receipt import Receipt
from knownfor_dashboard.session import study
from knownfor_dashboard.ui import downloads, widgets
from knownfor_dashboard.ui.escaping import literal

_MOST_IMPORTS = 50
_MOST_REMARKS = 40


def show_receipt(receipt: Receipt, key: str = "new") -> None:
    counts = {name: widgets.number(name.capitalize()) for name in ("read", "loaded", "duplicate", "skipped")}
    names = {"file": "File", "format": "Format", "table": "Table"}
    widgets.table(pd.DataFrame(receipt.rows()), names | counts, height="content")
    downloads.offer("This receipt", pd.DataFrame(receipt.rows()), f"receipt-{key}")
    remarks = receipt.remarks()
    if len(remarks) > _MOST_REMARKS:
        widgets.table(pd.DataFrame({"remark": remarks}), {"remark": "Remarks"})
    elif remarks:
        st.caption("  \n".join(map(literal, remarks)))


def show() -> None:
    current = study.current()
    history = current.remember("imports", current.workspace.imports)
    if undone := st.session_state.pop("undone", None):
        st.success(literal(f"Undid the import of {undone.describe_sources()}."))
    for at, past in enumerate(history[:_MOST_IMPORTS]):
        receipt = past.receipt
        what = f"{counted(receipt.loaded, 'row')} from {receipt.describe_sources()}"
        with st.expander(
            literal(f"{receipt.number}. {past.imported_at:%d %B %Y, %H:%M} UTC: {what}"), expanded=at == 0
        ):
            show_receipt(receipt, str(receipt.number))
            if not current.is_sample:
                _offer_undo(current, receipt)
    if len(history) > _MOST_IMPORTS:
        st.caption(f"The latest {_MOST_IMPORTS} of {len(history):,}. `knownfor imports` lists them all.")


def _offer_undo(current: study.Study, receipt: Receipt) -> None:
    with st.popover("Undo this import", icon=":material/undo:"):
        st.caption("Its rows go, unless another import brought them too. Your files, labels and runs stay.")
        if st.button("Remove its rows", type="primary", key=f"undo-{receipt.number}-{current.fingerprint}"):
            st.session_state["undone"] = current.workspace.undo(receipt.number)
            st.session_state.pop("receipt", None)
            st.rerun()
