"""Account: everything about one account."""

import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.insights.account.summary import AccountSummary
from knownfor_dashboard.session import study
from knownfor_dashboard.views.account import evidence, finding, predictions

current = study.current()
data = current.dataset("listings", "follows", "posts", "profiles")
if not len(data.accounts):
    raise MissingDataError("This workspace has no accounts yet.")

position = finding.choose(current, data)
dossier = current.remember(("dossier", position), lambda: AccountSummary(data, position))
evidence.header(dossier)
evidence.reach(current, dossier)
modelled = st.container()
evidence.lists_and_posts(dossier)
with modelled:
    predictions.show(current, dossier)
