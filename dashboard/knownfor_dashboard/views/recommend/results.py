"""Recommendations for one curator, and for someone who is not in the data."""

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.geo.cities import cities, find_place
from knownfor.tasks.recommend import curator as curators
from knownfor.tasks.recommend.answer import USUAL_DEPTH, find_curator
from knownfor.tasks.recommend.task import TASK as RECOMMEND
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, fits, model_form, tables, widgets
from knownfor_dashboard.ui.escaping import literal, miles
from knownfor_dashboard.views.recommend import pictures
from knownfor_dashboard.views.recommend.reopening import MODEL

_DEPTHS = [5, 10, 20, 50]
_SCORE = "The sum of the parts in the chart. It orders this list, and is not a probability."


def for_curator(study: Study, data: Dataset) -> None:
    busiest = study.remember("curators", lambda: curators.curators_by_activity(data))[: controls.MOST_OPTIONS]
    with widgets.control_row():
        position = controls.account("Curator", data.accounts, busiest, selections.ACCOUNT)
        topic = controls.topic(data.listings)
        model = model_form.choose_model(MODEL)
        k = controls.choice("Experts", _DEPTHS, selections.DEPTH, 10, width=90)
        settings, seed = model_form.choose_settings(MODEL, model)
    account_id = find_curator(data, data.accounts.ids[position])
    run = fits.run_for(study, study.request(RECOMMEND.name, model, settings, seed, k=max(k, USUAL_DEPTH), topic=topic))
    fits.describe(RECOMMEND, run)

    own, position = study.rows_of(account_id, run, "recommendations", k), data.accounts.find(account_id)
    curator, members = curators.place(data, np.array([position])), curators.own_members(data, position)
    home, distances = curator.iloc[0], own.miles_apart.dropna()
    typical = (
        f"to the {counted(len(distances), 'located recommendation')}" if len(distances) else "needs both ends located"
    )
    widgets.figures(
        ("Curator", home.label, curator.city.fillna("far from any city")[0] if home.own_location else "not located"),
        ("Members so far", f"{len(members):,}", f"{members.own_location.sum():,} of them located"),
        ("Typical distance", miles(distances.median()) if len(distances) else "unknown", typical),
        (
            "In this run",
            f"{len(data.listings.curators):,}",
            f"curators, with {counted(study.count_ranks(run, 'recommendations', k), 'recommendation')}",
        ),
    )
    if own.empty:
        st.info("This curator lists every expert already.")
    else:
        _show(data, own, curator, members, "The curator")
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.offer("This curator", own, "recommendations")
        downloads.offer_saved("All curators", run, "recommendations", own, "all-recommendations", k)
        widgets.link_account(account_id, "Everything about this curator")
    with st.expander(f"The {counted(len(members), 'member')} whom this curator lists already"):
        tables.show(members, {"label": "Member", "city": "City", "lists": "On their lists"})
    fits.provenance(run)


def for_newcomer(study: Study, data: Dataset) -> None:
    counts, located = data.listings.curator_counts, data.accounts.located.any()
    known = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    towns = study.remember(
        "towns", lambda: list(dict.fromkeys([*curators.busiest_cities(data), *cities().label[:1000]]))
    )
    with widgets.control_row():
        topic = controls.topic(data.listings)
        near = controls.optional_choice(
            "Near",
            towns,
            selections.NEAR,
            placeholder="Anywhere",
            typing=True,
            disabled=not located,
            width=240,
            help="Choose a town, or type any town or a latitude and longitude.",
        )
        within = controls.choice(
            "Within, mi", [25, 100, 250, 1000], selections.WITHIN_MILES, 100, width=100, disabled=not near
        )
        examples = controls.several_accounts(
            "Like", data.accounts, known, selections.EXAMPLES, placeholder="A few example accounts"
        )
        k = controls.choice("Experts", _DEPTHS, selections.SHORTLIST_DEPTH, 20, width=90)
    place = find_place(near) if near and located else ("", np.nan, np.nan)
    options = {
        "k": k,
        "topic": topic,
        "newcomer": True,
        "near": near if located else None,
        "within": within,
        "like": list(data.accounts.ids[examples]),
    }
    run = fits.run_for(study, study.request(RECOMMEND.name, None, {}, 0, **options))
    st.caption(
        literal(
            " ".join(
                ["For someone who is not in the data: give any of a topic, a place and examples.", *run.record.notes]
            )
        )
    )

    found = study.table(run, "recommendations")
    home = pd.DataFrame(
        [(place[0], *place, bool(place[0]))], columns=["label", "city", "latitude", "longitude", "own_location"]
    )
    _show(data, found, home, curators.place(data, examples).assign(lists="Your example"), "The place")
    downloads.offer("These experts", found, "experts")
    fits.provenance(run)


def _show(data: Dataset, table: pd.DataFrame, home: pd.DataFrame, members: pd.DataFrame, home_name: str) -> None:
    proposed = table.join(curators.place(data, data.accounts.positions(table.expert_id)).drop(columns="account_id"))
    height, has_map = max(420, 22 * len(proposed) + 90), proposed.latitude.notna().any()
    left, right = st.columns([11, 9]) if has_map else (st.container(), st.container())
    with left:
        if has_map:
            widgets.heading("Where they are")
        pictures.draw_map(home, members, proposed, home_name, min(height, 560))
    with right:
        widgets.heading("What each score is made of")
        pictures.draw_parts(proposed, height)

    widgets.heading(
        "Whom to add, and why", "The reasons are the signals that raised the score most, as told to the curator."
    )
    columns = {
        "rank": tables.number("Rank", width=40),
        "label": "Expert",
        "score": tables.number("Score", 2 if proposed.score.abs().max() > 0.1 else 4, _SCORE, width=50),
        "reason": st.column_config.TextColumn("Reasons", width=680),
    }
    if proposed.city.notna().any():
        columns["city"] = st.column_config.TextColumn("City", width=150)
    if proposed.miles_apart.notna().any():
        columns["miles_apart"] = tables.number("Miles", width=50)
    tables.show(proposed, columns, height="content")
