"""What a workspace holds, what stands out in it, and what it supports."""

from collections.abc import Sequence

import streamlit as st

from knownfor.core.wording import counted
from knownfor.insights.overview.readiness import Holdings
from knownfor.output.figures.figure import Figure
from knownfor.output.maps.dot_maps import dot_map
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, maps, palette, tables, widgets
from knownfor_dashboard.ui.escaping import literal

_MOST_POSTS_READ = 300_000
"""With more posts than this, looking for a dispute would hold the page up."""


def places(study: Study, holdings: Holdings) -> None:
    located = counted(holdings.data.accounts.located.sum(), "located account")
    caption = Figure("Where the accounts are", f"The map shows {located}.")
    widgets.heading(caption.title)
    if not holdings.data.accounts.located.any():
        st.info("No account is placed at a town. Import accounts with a location, or with a latitude and longitude.")
        return
    cells = study.remember("account-places", holdings.places)
    cells = cells.assign(title=cells.name, tip=[counted(size, "account") for size in cells.accounts])
    maps.show(dot_map(caption, cells, "accounts", palette.current(), (760, 400)), "accounts")


def completeness(holdings: Holdings) -> None:
    widgets.heading("How complete the data is", "An analysis can only use what is filled in.")
    table = holdings.completeness
    columns = {
        "what": "",
        "share": st.column_config.ProgressColumn(
            "Share", format="%.0f%%", min_value=0, max_value=100, color=palette.category(0)
        ),
        "count": tables.number("Count", width=70),
        "of": tables.number("Of", width=70),
    }
    tables.show(table.assign(share=100 * table["count"] / table.of), columns, height="content", row_height=36)
    downloads.offer("These counts", table, "completeness")


def findings(study: Study) -> None:
    # This imports numba, which the map must not wait for.
    from knownfor.insights.overview.findings import of_lists, of_posts

    with st.spinner("Looking for what stands out"):
        found = study.remember("list-findings", lambda: list(of_lists(study.dataset("listings"))))
        if study.info()["posts"] <= _MOST_POSTS_READ:
            found = found + study.remember("post-findings", lambda: list(of_posts(study.dataset("posts", "follows"))))
    if not found:
        return
    widgets.heading("What stands out")
    for column, finding in zip(st.columns(len(found), border=True), found, strict=True):
        with column.container(gap=None):
            st.caption(finding.title)
            st.markdown(f"**{literal(finding.subject)}**")
            st.caption(literal(finding.basis))
            _link_finding(finding.about, finding.keys)


def _link_finding(about: str, keys: Sequence[str]) -> None:
    if about == "account":
        widgets.link(navigation.account(keys[0]), "Open the account")
    elif about == "topic":
        widgets.link(Destination("atlas", selections.TOPIC.to(keys[0])), "Map its experts")
    else:
        pro, anti = keys
        widgets.link(
            Destination("biaswatch", selections.PRO_SEEDS.to(pro) | selections.ANTI_SEEDS.to(anti)), "Trace it"
        )


def readiness(study: Study, holdings: Holdings) -> None:
    # This imports numba too.
    from knownfor_dashboard.views.runs.reopening import page_of_task

    widgets.heading("What this workspace can answer")
    tasks = study.tasks().values()
    task_pages = {task.title: page_of_task(task) for task in tasks}
    table = holdings.readiness(tasks)
    for column, row in zip(st.columns(len(table), border=True), table.itertuples(), strict=True):
        with column.container(gap="xsmall"):
            widgets.link(task_pages.get(row.analysis, Destination("atlas")), row.analysis)
            st.markdown(row.question)
            if row.ready:
                st.badge("Ready", color="green")
                gain = f" It would do better with {row.would_gain_from}." if row.would_gain_from else ""
                st.caption(literal(f"{row.rests_on}.{gain}"))
            else:
                st.badge("Needs more data", color="orange")
                st.caption(literal(f"It needs {row.needs}."))
