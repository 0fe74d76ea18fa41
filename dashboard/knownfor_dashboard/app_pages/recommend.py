"""Recommend: whom should this curator add, and why?"""

import numpy as np
import streamlit as st

from knownfor.fitting import make_request
from knownfor.recommend import curator as curators
from knownfor.recommend.task import find_curator, saved_depth, shortlist
from knownfor.registry import RECOMMEND
from knownfor_dashboard import fits, recommendations, study, widgets
from knownfor_dashboard.wording import counted, miles

current = study.current()
data = current.dataset("listings")
data.need_listings()
busiest = current.remember("curators", lambda: curators.curators_by_activity(data))[: widgets.MOST_OPTIONS]

st.markdown("Whom should a curator add to their lists, and why?")
with st.container(horizontal=True, vertical_alignment="bottom"):
    name = widgets.choice(
        "Curator",
        data.accounts.unique_labels(busiest),
        current.url_name("account"),
        accept_new_options=True,
        help="Choose one, or type any curator's handle or id.",
    )
    topic = widgets.choose_topic(data.listings, current.url_name("topic"))
    model = fits.choose_model(RECOMMEND, width=170)
    k = widgets.choice("Experts", [5, 10, 20, 50], "k", index=1, width=90)
    settings, seed = fits.choose_settings(RECOMMEND, model)

st.caption(f"{model}: {RECOMMEND.models[model].summary}.")

account_id = find_curator(data, name)
run = fits.run_for(current, make_request("recommend", model, settings, seed, k=saved_depth(k), topic=topic))

everyone = current.remember((run.id, k), lambda: shortlist(current.table(run, "recommendations"), k), large=True)
own = shortlist(everyone, k, account_id)
position = data.accounts.find(account_id)
curator, members = curators.place(data, np.array([position])), curators.own_members(data, position)
proposed = own.join(curators.place(data, data.accounts.positions(own.expert_id)))
widgets.notes(run.record.notes)

home, distances = curator.iloc[0], own.miles_apart.dropna()
widgets.figures(
    ("Curator", home.label, curator.city.fillna("far from any city")[0] if home.own_location else "not located"),
    ("Lists already", f"{len(members):,}", f"members, {members.own_location.sum():,} of them located"),
    (
        "Typical distance",
        miles(distances.median()) if len(distances) else "unknown",
        f"to the {counted(len(distances), 'located recommendation')}" if len(distances) else "needs both ends located",
    ),
    ("In this run", f"{len(data.listings.curators):,}", f"curators, with {counted(len(everyone), 'recommendation')}"),
)

if proposed.empty:
    st.info("This curator lists every expert already.")
else:
    height = max(420, 22 * len(proposed) + 90)
    has_map = proposed.latitude.notna().any()
    left, right = st.columns([11, 9]) if has_map else (st.container(), st.container())
    with left:
        if has_map:
            widgets.heading("Where they are")
        recommendations.draw_map(curator, members, proposed, min(height, 560))
    with right:
        widgets.heading("What each score is made of")
        recommendations.draw_parts(proposed, height)

    widgets.heading("Whom to add, and why", "The reasons are the signals that raised the score most.")
    columns = {
        "rank": widgets.number("Rank", width=40),
        "label": "Expert",
        "score": widgets.number("Score", 2, width=50),
        "reason": st.column_config.TextColumn("Reasons", width=740),
    }
    columns |= {"city": "City", "miles_apart": widgets.number("Miles", width=50)} if proposed.own_location.any() else {}
    widgets.table(proposed, columns, height="content")

with st.container(horizontal=True):
    widgets.downloads("This curator", own, "recommendations")
    widgets.downloads("All curators", everyone, "all-recommendations")
with st.expander(f"The {counted(len(members), 'member')} whom this curator lists already"):
    widgets.table(members, {"label": "Member", "city": "City", "lists": "On their lists"})
fits.provenance(run)
