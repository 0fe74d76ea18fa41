"""What BCPF learns about regions and about friends."""

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.tasks.known_for.regions import leading_tags
from knownfor.tasks.known_for.task import TASK as KNOWN_FOR
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, fits, palette, tables, widgets
from knownfor_dashboard.ui.maps import deck, labels
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.palette import rgba
from knownfor_dashboard.views.profiles import common
from knownfor_dashboard.views.profiles.reopening import TAGS_MODEL

_ORDERS = {"Most distinctive": "excess", "Most expected": "affinity"}
_LEADERS = 12


def _fitted(study: Study, table: str, lacking: str) -> tuple[Run, pd.DataFrame]:
    run = fits.run_for(study, common.choose_request(study, TAGS_MODEL, "bcpf"))
    if table not in run.tables or study.table(run, table).empty:
        raise MissingDataError(lacking)
    return run, study.table(run, table)


def regions(study: Study) -> None:
    with widgets.control_row():
        hint = "Distinctive: more of its accounts have the tag than elsewhere. Expected: the model's rate for it there."
        order = _ORDERS[controls.switch("Rank a region's tags by", list(_ORDERS), selections.REGION_ORDER, help=hint)]
        run, table = _fitted(study, "regions", "This needs tagged accounts with a location. Import accounts' places.")
    fits.describe(KNOWN_FOR, run)
    places = leading_tags(table, order)
    left, right = st.columns([3, 2])
    with left:
        widgets.heading(
            "What each region is known for", "Its leading tag. A circle's area is its number of tagged accounts."
        )
        frame = Frame.around(places, 760, 500, weights=places.accounts)
        radius = (3 + 17 * np.sqrt(places.accounts / places.accounts.max())).round(1)
        named = deck.uncrowded(frame, places, 30, room=(7 * min(places.tag.str.len().max(), labels.LONGEST), 20))
        layers = [
            deck.dots(
                "regions",
                deck.records(places, title=places.name, tip=places.tags, r=radius),
                rgba(palette.category(0), 0.45),
                "r",
            ),
            labels.layer("tags", named, named.tag),
        ]
        deck.draw(layers, frame, "regions", "Map of regions and their leading tags", label_offset=None)
    with right:
        widgets.heading(counted(len(places), "region"), "Drawn by k-means, and named by their main city.")
        columns = {
            "name": "Region",
            "accounts": tables.number("Tagged", width=60),
            "tags": "Known for",
        }
        tables.show(places, columns, height=500)
    downloads.offer("Regions' tags", table, "region-tags")
    common.footer(study, run)


def influence(study: Study, data: Dataset) -> None:
    row = widgets.control_row()
    slot = row.container(horizontal=True, vertical_alignment="bottom", width="content")
    with row:
        run, table = _fitted(study, "influence", "This needs follows among tagged accounts. Import follows.")
    with slot:
        tags = list(table.tag.value_counts().index[: controls.MOST_OPTIONS])
        tag = controls.optional_choice("Tag", tags, selections.INFLUENCE_TAG, placeholder="All tags", width=260)
        floors = [least for least in (1, 3, 10, 30, 100) if least <= table.tagged_followers.max()]
        least = controls.choice(
            "Tagged followers, at least", floors, selections.MIN_FOLLOWERS, floors[:3][-1], width=190
        )
    fits.describe(KNOWN_FOR, run)
    shown = tables.with_labels(data, table[(table.tagged_followers >= least) & (tag is None or table.tag == tag)])
    if shown.empty:
        st.info("No account with this tag has that many tagged followers.")
        return
    left, right = st.columns([2, 3])
    with left:
        widgets.heading(
            "Whose followers share their tag", "Influence: how much following the account raises the tag's rate."
        )
        top = shown.head(_LEADERS)
        charts.show(
            charts.bars(top.label + ": " + top.tag, top.influence, "Influence", palette.category(3)),
            "influence",
            "The greatest influences",
            440,
        )
    with right:
        widgets.heading(
            counted(len(shown), "pair") + " of an account and a tag", "An association: like may also follow like."
        )
        columns = {
            "label": "Account",
            "tag": "Tag",
            "influence": tables.number("Influence", 2),
            "tagged_followers": tables.number("Tagged followers"),
            "followers_with_tag": tables.number("With this tag"),
        }
        tables.show(shown, columns, height=440)
    downloads.offer("These influences", shown.drop(columns="label"), "influence")
    common.footer(study, run)
