"""Account: everything about one account."""

import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor_dashboard.session import workspaces
from knownfor_dashboard.views.account import evidence, finding, predictions

study = workspaces.current()
data = study.dataset("listings", "follows", "posts", "profiles")
if not len(data.accounts):
    raise MissingDataError("This workspace has no accounts yet.")

title, search = st.columns([3, 2])
with search:
    position = finding.choose(study, data)
summary = study.remember(("summary", position), lambda: study.account(data.accounts.ids[position]))
with title:
    evidence.header(summary)
evidence.counts(summary)
if len(data.listings):
    evidence.reach(study, summary)
from_models = st.container()
evidence.related_accounts(summary)
evidence.newest_posts(summary)
# Filled last, so that the data itself does not wait for the models.
with from_models:
    predictions.show(study, summary)
