"""Compare: which model is best on this data, and by how much?"""

import streamlit as st

from knownfor_dashboard.session import workspaces
from knownfor_dashboard.ui import controls
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.compare import results, setup

study = workspaces.current()
data = study.dataset("listings", "follows")
data.need_listings()

chosen = setup.choose(study, data)
st.caption(f"{chosen.protocol.description} Stance methods are compared on BiasWatch's Trust tab.")
if cluster := study.job_cluster():
    st.caption(literal(f"Fits that can run apart are sent, with the data, to the cluster at {cluster}."))

controls.tabs(
    {
        "Models": lambda: results.models(chosen),
        "The papers' studies": lambda: results.experiments(chosen),
        "Sweep a setting": lambda: results.sweep(chosen),
    }
)
