"""What each region is known for."""

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor.output.figures.palette import rgba
from knownfor.tasks.known_for.regions import leading_tags
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, palette, tables, widgets
from knownfor_dashboard.ui.maps import deck, labels
from knownfor_dashboard.ui.maps.frame import Frame
from knownfor_dashboard.views.profiles import common

_ORDERS = {"Most distinctive": "excess", "Most expected": "affinity"}
_MOST_LABELS = 30
_LETTER_PIXELS = 7


def show(study: Study) -> None:
    with widgets.control_row():
        hint = (
            "A distinctive tag is more common in the region than elsewhere. "
            "An expected tag is one that the model predicts for an account, just because it is there."
        )
        order = controls.switch("Rank a region's tags by", list(_ORDERS), selections.REGION_ORDER, help=hint)
        request = common.choose_context_request(study)
    lack = "This needs tagged accounts with a location. Import accounts' places."
    run, table = common.context_table(study, request, "regions", lack)
    regions = leading_tags(table, _ORDERS[order])
    left, right = st.columns([3, 2])
    with left:
        explanation = "Each region is labelled with its leading tag. A larger circle has more tagged accounts."
        widgets.heading("What each region is known for", explanation)
        _map(regions)
    with right:
        widgets.heading(
            counted(len(regions), "region"), "Each is a cluster of nearby accounts, named after its main city."
        )
        columns = {"name": "Region", "accounts": tables.number("Tagged", width=60), "tags": "Known for"}
        tables.show(regions, columns, height=500)
    downloads.offer("Regions' tags", table, "region-tags")
    common.footer(study, run)


def _map(regions: pd.DataFrame) -> None:
    frame = Frame.around(regions, 760, 500, weights=regions.accounts)
    radius = 3 + 17 * np.sqrt(regions.accounts / regions.accounts.max())
    data = deck.records(regions, title=regions.name, tip=regions.tags, radius=radius.round(1))
    label_width = _LETTER_PIXELS * min(regions.tag.str.len().max(), labels.LONGEST)
    named = frame.uncrowded(regions, _MOST_LABELS, room=(label_width, 20))
    layers = [
        deck.dots("regions", data, rgba(palette.category(0), 0.45), "radius"),
        labels.layer("tags", named, named.tag),
    ]
    deck.draw(layers, frame, "regions", "Map of regions and their leading tags", label_offset=None)
