"""What each region is known for."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knownfor.core.wording import counted
from knownfor.output.figures.figure import Figure
from knownfor.output.maps.dot_maps import dot_map
from knownfor.tasks.known_for.regions import leading_tags
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, maps, palette, tables, widgets
from knownfor_dashboard.views.profiles import common

_ORDERS = {"Most distinctive": "excess", "Most expected": "affinity"}


def show(study: Study, row: DeltaGenerator) -> None:
    with row:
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
        caption = Figure("What each region is known for", "Each region is labelled with its leading tag.")
        widgets.heading(caption.title, caption.explanation)
        with_tips = regions.assign(title=regions.name, tip=regions.tags)
        maps.show(dot_map(caption, with_tips, "accounts", palette.current(), (760, 400), words="tag"), "regions")
    with right:
        widgets.heading(
            counted(len(regions), "region"), "Each is a cluster of nearby accounts, named after its main city."
        )
        columns = {"name": "Region", "accounts": tables.number("Tagged", width=60), "tags": "Known for"}
        tables.show(regions, columns, height=440)
    downloads.offer("Regions' tags", table, "region-tags")
    common.footer(study, run)
