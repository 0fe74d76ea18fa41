"""Compare: which model is best on this data, and by how much?"""

import streamlit as st

from knownfor.recommend.holdout import METRICS
from knownfor_dashboard import comparison, study, widgets

current = study.current()
data = current.dataset("listings", "follows")
data.need_listings()

question, controls = st.columns([9, 11], vertical_alignment="bottom")
question.markdown(
    "Which recommender is best on this data, and by how much? Each learns from the same part of every curator's "
    "members, and ranks everyone else. Stance methods are compared on BiasWatch's Trust tab."
)
with controls.container(horizontal=True, horizontal_alignment="right"):
    metric = widgets.choice("Metric", METRICS, "metric", index=1, format_func=comparison.metric_name, width=160)
    topic = widgets.choose_topic(data.listings, current.url_name("topic"))
    share = widgets.choice(
        "Learn from", [0.3, 0.5, 0.7, 0.8, 0.9], "share", index=1, format_func="{:.0%}".format, width=110
    )
    seed = st.number_input(
        "Split",
        0,
        2**31,
        0,
        key="seed",
        bind="query-params",
        width=100,
        help="Another number gives another random split.",
    )

bench = comparison.Bench(current, metric, int(seed), {"train_share": share, "topic": topic})
widgets.open_tab(
    {
        "Models": lambda: comparison.models(bench),
        "The papers' studies": lambda: comparison.studies(bench),
        "Sweep a setting": lambda: comparison.sweep(bench),
    },
    key="view",
)
