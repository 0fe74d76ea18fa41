"""What the tabs for handing over share."""

import streamlit as st

from knownfor.insights.locality.grids import GRIDS
from knownfor.output.export.pseudonyms import CELL_DEGREES
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, widgets


def pseudonym_switch(study: Study) -> bool:
    """The workspace's lasting switch. Its state is part of the key, as a command or another tab may change it."""
    on = study.pseudonyms()

    def flip() -> None:
        with widgets.explaining_errors():
            study.pseudonyms(not on)

    st.toggle(
        "Use pseudonyms",
        on,
        key=f"pseudonyms-{study.name}-{on}",
        on_change=flip,
        help="For every download, report and command of this workspace, until you switch it off.",
    )
    return on


def atlas_choices(study: Study) -> tuple[str | None, float]:
    """A topic and a grid. Pseudonyms allow no cell below 1°."""
    topic = controls.topic(study.dataset("listings").listings)
    grids = [grid for grid in GRIDS if grid >= CELL_DEGREES or not study.pseudonyms()]
    usual = max(study.fitting_grid(), min(grids))
    grid = controls.choice("Cell size", grids, selections.EXPORT_GRID, usual, "{:g}°".format, width=110)
    return topic, grid


def has_atlas(study: Study, topic: str | None = None) -> bool:
    data = study.dataset("listings")
    return bool(data.accounts.located[data.listings.on_topic(topic).curators].any())
