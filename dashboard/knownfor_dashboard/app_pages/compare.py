"""Compare: which model is best on this data, and by how much?"""

from dataclasses import replace

import streamlit as st

from knownfor.contests import CONTESTS
from knownfor_dashboard import comparison, study, widgets

current = study.current()
data = current.dataset("listings", "follows")
data.need_listings()

question, controls = st.columns([2, 3], vertical_alignment="bottom")
with question:
    task = comparison.TASK_NAMES[widgets.switch("Task", list(comparison.TASK_NAMES), "task")]
contest = CONTESTS[task]
bench = comparison.Bench(current, contest, contest.usual_metric, 0, {})
with controls.container(horizontal=True, horizontal_alignment="right"):
    metrics, shares = list(contest.metrics), [0.3, 0.5, 0.6, 0.7, 0.8, 0.9]
    metric = widgets.choice(
        "Metric",
        metrics,
        bench.key("metric"),
        index=metrics.index(bench.metric),
        format_func=comparison.metric_name,
        width=190,
    )
    protocol = contest.test.options().model_dump(exclude={"tune"})
    if "topic" in protocol:
        protocol["topic"] = widgets.choose_topic(data.listings, current.url_name("topic"))
    protocol["train_share"] = widgets.choice(
        "Learn from",
        shares,
        bench.key("share"),
        index=shares.index(protocol["train_share"]),
        format_func="{:.0%}".format,
        width=110,
    )
    hint = "Another number gives another random split."
    seed = st.number_input("Split", 0, 2**31, 0, key="seed", bind="query-params", width=100, help=hint)
st.caption(
    f"Which model is best on this data, and by how much? {contest.protocol} "
    "Stance methods are compared on BiasWatch's Trust tab."
)

bench = replace(bench, metric=metric, seed=int(seed), protocol=protocol)
widgets.open_tab(
    {
        "Models": lambda: comparison.models(bench),
        "The papers' studies": lambda: comparison.studies(bench),
        "Sweep a setting": lambda: comparison.sweep(bench),
    },
    key="view",
)
