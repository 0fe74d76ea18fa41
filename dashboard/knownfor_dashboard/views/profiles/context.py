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
from knownfor_dashboard.session import fits
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, downloads, palette, widgets
from knownfor_dashboard.ui.maps import deck, labels
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.palette import rgba
from knownfor_dashboard.views.profiles import common

_ORDERS = {"Most distinctive": "excess", "Most expected": "affinity"}
_LEADERS = 12


def _fitted(study: Study, table: str, lacking: str) -> tuple[Run, pd.DataFrame]:
    run = fits.run_for(
        study, study.workspace.request(KNOWN_FOR.name, "bcpf", *fits.choose_settings(KNOWN_FOR, "bcpf", "known-for."))
    )
    if table not in run.tables or study.table(run, table).empty:
        raise MissingDataError(lacking)
    return run, study.table(run, table)


def regions(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Distinctive: more of its accounts have the tag than elsewhere. Expected: the model's rate for it there."
        order = _ORDERS[widgets.switch("Rank a region's tags by", list(_ORDERS), "order", help=hint)]
        run, table = _fitted(study, "regions", "This needs tagged accounts with a location. Import accounts' places.")
    widgets.describe_fit(KNOWN_FOR, run)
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
            "accounts": widgets.number("Tagged", width=60),
            "tags": "Known for",
        }
        widgets.table(places, columns, height=500)
    downloads.offer("Regions' tags", table, "region-tags")
    common.footer(study, run)


def influence(study: Study, data: Dataset) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    slot = controls.container(horizontal=True, vertical_alignment="bottom", width="content")
    with controls:
        run, table = _fitted(study, "influence", "This needs follows among tagged accounts. Import follows.")
    with slot:
        tags = list(table.tag.value_counts().index[: widgets.MOST_OPTIONS])
        tag = widgets.choice(
            "Tag", tags, study.url_name("influence_tag"), index=None, placeholder="All tags", width=260
        )
        floors = [least for least in (1, 3, 10, 30, 100) if least <= table.tagged_followers.max()]
        least = widgets.choice("Tagged followers, at least", floors, "least", index=min(2, len(floors) - 1), width=190)
    widgets.describe_fit(KNOWN_FOR, run)
    shown = widgets.with_labels(data, table[(table.tagged_followers >= least) & (tag is None or table.tag == tag)])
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
            "influence": widgets.number("Influence", 2),
            "tagged_followers": widgets.number("Tagged followers"),
            "followers_with_tag": widgets.number("With this tag"),
        }
        widgets.table(shown, columns, height=440)
    downloads.offer("These influences", shown.drop(columns="label"), "influence")
    common.footer(study, run)
