"""What a workspace holds, what stands out in it, and what it supports."""

import numpy as np
import streamlit as st

from knownfor.core.wording import counted
from knownfor.insights.overview.readiness import Holdings
from knownfor_dashboard.session import navigation
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, palette, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.palette import rgba

_PAGES: dict[str, tuple[str, dict[str, str]]] = {
    "Atlas": ("atlas", {}),
    "Recommend": ("recommend", {}),
    "BiasWatch": ("biaswatch", {}),
    "Known for": ("profiles", {}),
    "Geo-topic": ("profiles", {"view": "Where for what"}),
}
_READ_AT_ONCE = 300_000


def places(study: Study, holdings: Holdings) -> None:
    widgets.heading("Where the accounts are", "A circle's area is its number of accounts.")
    if not holdings.data.accounts.located.any():
        st.info("No account is placed at a town. Import accounts with a location, or with a latitude and longitude.")
        return
    cells = study.remember("account-places", holdings.places)
    radius = (1.5 + np.sqrt(cells.accounts / max(cells.accounts.max() / 350, cells.accounts.sum() / 4000, 0.05))).round(
        1
    )
    data = deck.records(cells, title=cells.name, tip=[counted(size, "account") for size in cells.accounts], r=radius)
    frame = Frame.around(cells, 760, 370, weights=cells.accounts)
    layer = deck.dots("accounts", data, rgba(palette.category(0), 0.6), "r")
    deck.draw([layer], frame, "accounts", "Map of the located accounts", cells.head(40), label_offset=-20)


def completeness(holdings: Holdings) -> None:
    widgets.heading("How complete it is", "Results rest on the filled part.")
    table = holdings.completeness.assign(share=lambda own: 100 * own["count"] / own.of)
    share = st.column_config.ProgressColumn(
        "Share", format="%.0f%%", min_value=0, max_value=100, color=palette.category(0)
    )
    columns = {
        "what": "",
        "share": share,
        "count": widgets.number("Count", width=70),
        "of": widgets.number("Of", width=70),
    }
    widgets.table(table, columns, height="content", row_height=36)
    downloads.offer("These counts", holdings.completeness, "completeness")


def findings(study: Study) -> None:
    from knownfor.insights.overview.findings import (
        of_lists,  # They import numba, which the map must not wait for.
        of_posts,  # They import numba, which the map must not wait for.
    )

    with st.spinner("Looking for what stands out"):
        found = study.remember("list-findings", lambda: list(of_lists(study.dataset("listings"))))
        if study.counts["posts"] <= _READ_AT_ONCE:
            found = found + study.remember("post-findings", lambda: list(of_posts(study.dataset("posts", "follows"))))
    if not found:
        return
    widgets.heading("Worth a click")
    for column, finding in zip(st.columns(len(found), border=True), found, strict=True):
        page, label, names = {
            "account": ("account", "Open the account", [navigation.ACCOUNT_IN_URL]),
            "topic": ("atlas", "Map its experts", ["topic"]),
            "dispute": ("biaswatch", "Trace it", ["pro", "anti"]),
        }[finding.about]
        with column.container(gap=None):
            st.caption(finding.title)
            st.markdown(f"**{literal(finding.subject)}**")
            st.caption(literal(finding.basis))
            navigation.link(page, label, dict(zip(map(study.url_name, names), finding.keys, strict=True)))


def readiness(study: Study, holdings: Holdings) -> None:
    widgets.heading("What this workspace can answer")
    table = holdings.readiness(study.workspace.tasks().values())
    for column, row in zip(st.columns(len(table), border=True), table.itertuples(), strict=True):
        with column.container(gap="xsmall"):
            page, selections = _PAGES[row.analysis]
            navigation.link(page, row.analysis, selections)
            st.markdown(row.question)
            st.badge("Ready" if row.ready else "Needs more data", color="green" if row.ready else "orange")
            gain = f" Better with {row.would_gain_from}." if row.would_gain_from else ""
            st.caption(literal(f"{row.rests_on}.{gain}" if row.ready else f"Needs {row.needs}."))
