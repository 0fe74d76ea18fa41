"""What comes between a plan and its job: the cost, and any token or password."""

import streamlit as st

from knownfor.collect.plan import Plan
from knownfor.collect.platforms import estimate, missing_secrets
from knownfor.core.errors import InputError
from knownfor_dashboard.session import workspaces
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets


def ask(plan: Plan, key: str) -> dict[str, str]:
    """Gives the secrets that were typed."""
    if costs := estimate(plan):
        widgets.notes(costs)
        if plan.max_cost is None:
            raise InputError("Say how much it may spend at most.")
    typed = {
        name: st.text_input(meaning, type="password", autocomplete="off", key=f"secret-{key}-{name}")
        for name, meaning in missing_secrets(plan).items()
    }
    if typed:
        st.caption("What you type here is not saved.")
    return typed


def start(study: Study, plan: Plan, secrets: dict[str, str]) -> None:
    if not all(secrets.values()):
        st.warning("Fill in the fields above first.")
        return
    study.start_collecting(plan, secrets)
    workspaces.switch_to(study.name)
    st.rerun()
