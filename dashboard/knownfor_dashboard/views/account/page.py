"""Account: everything about one account."""

import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.insights.account.summary import AccountSummary
from knownfor_dashboard.session import workspaces
from knownfor_dashboard.views.account import evidence, finding, predictions

study = workspaces.current()
data = study.dataset("listings", "follows", "posts", "profiles")
if not len(data.accounts):
    raise MissingDataError("This workspace has no accounts yet.")

position = finding.choose(study, data)
summary = study.remember(("summary", position), lambda: AccountSummary(data, position))
evidence.header(summary)
evidence.reach(study, summary)
modelled = st.container()
evidence.lists_and_posts(summary)
with modelled:
    predictions.show(study, summary)
