"""Browsing a factor model's latent components, each as tags, a map and members."""

import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor.tasks.geo_topic.task import TASK as GEO_TOPIC
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, fits, palette, tables, widgets
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.views.profiles import cell_maps, common
from knownfor_dashboard.views.profiles.reopening import WHERE_MODEL

_MODELS = ["bhuf-2", "bhuf+", "g-bhuf-2", "s-bhuf-2", "bhuf-1", "bnbcp", "bptf", "bhuf+-long"]


def show(study: Study, data: Dataset) -> None:
    with widgets.control_row():
        slot = st.container()
        model = controls.choice("Model", _MODELS, selections.COMPONENT_MODEL, width=170)
        request = common.choose_request(study, WHERE_MODEL, model)
    run = fits.run_for(study, request)
    tags, cells, members = (study.table(run, f"component_{name}") for name in ("tags", "cells", "members"))
    leading = tags[tags.share >= 0.3 * tags.groupby("component").share.transform("max")].groupby("component").head(3)
    names = leading.groupby("component").tag.agg(", ".join) + " · " + cells.groupby("component").name.first()
    with slot:
        number = controls.choice(
            "Component", list(names.index), selections.COMPONENT, describe=lambda at: f"{at}. {names[at]}"
        )
    fits.describe(GEO_TOPIC, run)
    frame = Frame.around(cells, 640, 420, margin=request.settings["grid"], weights=cells.share * cells.listings)
    tags, cells, members = (table[table.component == number] for table in (tags, cells, members))

    left, middle, right = st.columns([1, 2, 1])
    with left:
        widgets.heading("Tags", f"Shares of its {tags.listings.iloc[0]:,.0f} listings.")
        figure = charts.bars(tags.tag, tags.share, "", palette.category(0), "%{x:.1%}").update_xaxes(tickformat=".0%")
        charts.show(figure, "component-tags", "The component's tags", 60 + 30 * len(tags))
    with middle:
        widgets.heading("Places", "Where its curators are.")
        scale = cell_maps.scale_for("Share of its listings", cells.share, describe="{:.0%}".format)
        shown = cells.assign(cell=range(len(cells)), tip=cells.share.map("{:.1%} of its listings".format))
        cell_maps.draw(shown, "share", scale, request.settings["grid"], frame, "component")
        deck.legend(scale)
    with right:
        widgets.heading("Members", "Who gets its listings.")
        columns = {"label": "Member", "share": st.column_config.NumberColumn("Share", format="percent")}
        tables.show(tables.with_labels(data, members), columns, height="content")
    with st.container(horizontal=True):
        for name in ("tags", "cells", "members"):
            downloads.offer(f"All components' {name}", study.table(run, f"component_{name}"), f"component-{name}")
    common.footer(study, run)
