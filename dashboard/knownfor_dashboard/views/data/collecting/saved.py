"""The workspace's collections: how each stands, and collecting it again."""

import streamlit as st

from knownfor.api.types import Collection, Job
from knownfor.collect.plan import PLATFORM_NAMES
from knownfor.core.wording import listed, short
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.data.collecting import starting

_POLL_SECONDS = 0.5


def show(study: Study) -> None:
    widgets.heading("Collections", "Each is one import, whose receipt and undo are on the History tab.")
    jobs = study.collection_jobs()
    collections = study.collections()
    numbers = {collection.number for collection in collections}
    for number, job in jobs.items():
        status = job.status()
        if number not in numbers and status and status.message:  # It found nothing, and so left nothing.
            st.warning(literal(status.message))
    if not collections:
        st.caption("There is none yet.")
    for collection in collections:
        with st.container(border=True), widgets.explaining_errors():
            _show(study, collection)


def _show(study: Study, collection: Collection) -> None:
    plan = collection.plan
    sources = short(listed(plan.sources), 160) or "its sources were erased"
    st.markdown(f"**{collection.number}\\. {PLATFORM_NAMES[plan.platform]}:** {literal(sources)}")
    job = study.collection_job(collection.number)
    status = job.status()
    if status and status.state == "running":
        _watch(job)
        return
    if collection.is_unfinished:
        cause = status.message if status and status.message else "What was fetched is kept."
        st.warning(literal(f"It has not finished. {cause}"))
    if receipt := collection.receipt:
        assert receipt.collected
        st.caption(literal(" ".join([*receipt.collected.sentences(), *receipt.notes])))
        if receipt.collected.lists:
            with st.container(horizontal=True):
                widgets.link(Destination("recommend"), "Recommendations")
                widgets.link(Destination("profiles"), "What they are known for")
    elif not collection.is_unfinished:
        st.caption("Its rows are not in the workspace.")
    if plan.service and not receipt:
        st.caption(literal(f"It contacts {plan.service}."))
    secrets = starting.ask(plan, str(collection.number))
    with st.container(horizontal=True):
        label = "Resume" if collection.is_unfinished else "Collect again"
        is_started = st.button(label, key=f"collect-again-{collection.number}")
        with st.popover("Delete", icon=":material/delete:", key=f"deleting-collection-{collection.number}"):
            st.caption("Its import is undone, and its saved responses are deleted. Your labels and runs stay.")
            if st.button("Delete it", type="primary", key=f"delete-collection-{collection.number}"):
                study.delete_collection(collection.number)
                st.rerun()
    if is_started:
        starting.start(study, plan, secrets)


@st.fragment(run_every=_POLL_SECONDS)
def _watch(job: Job) -> None:
    status = job.status()
    if status is None or status.state != "running":
        st.rerun()
    st.progress(min(status.done, 1.0), literal(status.message))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Cancel", key=f"cancel-{job.folder.name}"):
            job.cancel()
            st.rerun()
        st.caption("It goes on if you leave this page. If you cancel, you can resume it later.")
