"""The pages, and moving between them with selections."""

from dataclasses import dataclass, field

import streamlit as st

from knownfor_dashboard.session import selections, workspaces
from knownfor_dashboard.session.selections import Values

PAGE_TITLES = {
    "overview": "Overview",
    "data": "Data",
    "atlas": "Atlas",
    "account": "Account",
    "recommend": "Recommend",
    "biaswatch": "BiasWatch",
    "profiles": "Profiles",
    "compare": "Compare",
    "runs": "Runs",
}
"""By the name of the page's folder under `views/`, which is also its path in the URL."""
PAGE_QUESTIONS = {
    "overview": "Where are accounts known, what for, which side do they take, and whom should they list?",
    "data": "Bring lists, accounts, follows and posts, or collect them. Your data stays on this machine.",
    "atlas": "Which experts are local, and which are known everywhere?",
    "account": "What do the data and the models say of one account?",
    "recommend": "Whom should a curator add to their lists, and why?",
    "biaswatch": "Who are the groups and the sides, what does each say, and when?",
    "profiles": "What is an account known for, and where for what?",
    "compare": "Which model is best on this data, and by how much?",
    "runs": "What was fitted, and how? Reopen it, repeat it, or hand it to someone.",
}

# The tabs that other pages link to.
FIND_EXPERTS_TAB = "Find experts"
TAGS_TAB = "One account"
WHERE_TAB = "Where for what"
AUTHOR_TAB = "One author"
LABEL_TAB = "Label"
TRUST_TAB = "Trust"

_WANTED = "go_to"


@dataclass(frozen=True)
class Destination:
    """A page of the workspace on show, with these selections and the defaults of all others."""

    page: str
    values: Values = field(default_factory=dict)

    @property
    def script(self) -> str:
        return f"views/{self.page}/page.py"

    @property
    def query(self) -> Values:
        return selections.given(selections.WORKSPACE.to(workspaces.current().name) | self.values)

    def adding(self, values: Values) -> "Destination":
        return Destination(self.page, self.values | values)


def account(account_id: str) -> Destination:
    return Destination("account", selections.OPEN_ACCOUNT.to(account_id))


def as_last_seen(page: str) -> Destination:
    return Destination(page, selections.last_seen(page, workspaces.current().name))


def open_account(account_id: str) -> None:
    """For callbacks, which cannot switch pages themselves."""
    if selections.current_page() == "account":
        selections.OPEN_ACCOUNT.set(account_id)
    else:
        st.session_state[_WANTED] = account_id


def follow() -> None:
    """Goes where a callback asked to."""
    if account_id := st.session_state.pop(_WANTED, None):
        destination = account(account_id)
        st.switch_page(destination.script, query_params=destination.query)
