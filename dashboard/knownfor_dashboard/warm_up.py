"""The note that shows while the kernels compile in the background."""

import streamlit as st

from knownfor.synthetic.sample import warm_up_job


def note() -> None:
    if (status := warm_up_job().status()) and status.state == "running":
        _progress()


@st.fragment(run_every=2)
def _progress() -> None:
    if (status := warm_up_job().status()) and status.state == "running":
        meaning = "Each analysis is compiled for this machine once. Until then, the first fit of each takes longer."
        st.badge(f"Compiling in the background: {status.done:.0%}", color="gray", help=meaning)
