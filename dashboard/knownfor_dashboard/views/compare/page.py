"""Compare: which model is best on this data, and by how much?"""

from dataclasses import replace

import streamlit as st

from knownfor.core.wording import metric_name
from knownfor.evaluation.holdout import HoldoutProtocol
from knownfor.running.comparing import MOST_SPLITS
from knownfor.running.jobs import jobs_cluster
from knownfor_dashboard.session import study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.compare import results

current = study.current()
data = current.dataset("listings", "follows")
data.need_listings()

question, controls = st.columns([2, 3], vertical_alignment="bottom")
with question:
    task = results.TASK_NAMES[widgets.switch("Task", list(results.TASK_NAMES), "task")]
contest = current.workspace.tasks()[task].evaluation
assert isinstance(contest, HoldoutProtocol)
bench = results.Bench(current, current.workspace.tasks()[task], contest, contest.default_metric, 0, {})
with controls.container(horizontal=True, horizontal_alignment="right"):
    metrics, shares = list(contest.metrics), [0.3, 0.5, 0.6, 0.7, 0.8, 0.9]
    metric = widgets.choice(
        "Metric",
        metrics,
        bench.key("metric"),
        index=metrics.index(bench.metric),
        format_func=metric_name,
        width=190,
    )
    protocol = contest.options().model_dump(exclude={"tune"})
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
    hint = "More random splits show how much of a gap is the luck of one. The TAPER paper used 10."
    splits = st.number_input("Splits", 1, MOST_SPLITS, 1, key="splits", bind="query-params", width=90, help=hint)
    hint = "Another number gives another random split."
    seed = st.number_input("Seed", 0, 2**31, 0, key="seed", bind="query-params", width=90, help=hint)
st.caption(
    f"Which model is best on this data, and by how much? {contest.description} "
    "Stance methods are compared on BiasWatch's Trust tab."
)
if cluster := jobs_cluster():
    st.caption(literal(f"Fits that can run apart are sent, with the data, to the cluster at {cluster}."))

bench = replace(bench, metric=metric, seed=int(seed), protocol=protocol, splits=int(splits))
widgets.open_tab(
    {
        "Models": lambda: results.models(bench),
        "The papers' studies": lambda: results.studies(bench),
        "Sweep a setting": lambda: results.sweep(bench),
    },
    key="view",
)
