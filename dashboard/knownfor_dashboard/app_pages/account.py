"""Account: everything about one account."""

import streamlit as st

from knownfor.account.dossier import Dossier
from knownfor.errors import MissingDataError
from knownfor_dashboard import study
from knownfor_dashboard.account import evidence, finding, predictions

current = study.current()
data = current.dataset("listings", "follows", "posts", "profiles")
if not len(data.accounts):
    raise MissingDataError("This workspace has no accounts yet.")

position = finding.choose(current, data)
dossier = current.remember(("dossier", position), lambda: Dossier(data, position))
evidence.header(dossier)
evidence.reach(current, dossier)
modelled = st.container()
evidence.lists_and_posts(dossier)
with modelled:
    predictions.show(current, dossier)
