"""BiasWatch: from two hashtags, which themes, when, and who is on which side?"""

import streamlit as st

from knownfor.core.wording import counted
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.seeds import seed_overlap
from knownfor.tasks.biaswatch.task import TASK as BIASWATCH
from knownfor_dashboard.session import navigation, workspaces
from knownfor_dashboard.ui import controls, fits, model_form, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch import author, labelling, over_time, people, review, seeds, trust
from knownfor_dashboard.views.biaswatch.common import side_name
from knownfor_dashboard.views.biaswatch.reopening import MODEL

study = workspaces.current()
data = study.dataset("posts", "follows")
data.need_posts()

st.markdown("From two opposing hashtags: which themes, when, and who is on which side?")
choices, tools = st.columns([13, 8], vertical_alignment="bottom")
choices_row, tools_row = (
    choices.container(horizontal=True),
    tools.container(horizontal=True, horizontal_alignment="right"),
)
with tools_row:
    post_filter = seeds.choose_filter()
corpus = study.remember(("corpus", post_filter), lambda: post_filter.corpus(data), large=True)
with st.spinner("Reading the posts"):
    choice = seeds.SeedChoice(study, post_filter, corpus)
with choices_row:
    pro, anti = choice.side("pro"), choice.side("anti")
    model = model_form.choose_model(MODEL, width=150)
with tools_row:
    dropped = choice.help(pro, anti)
    settings, seed = model_form.choose_settings(MODEL, model)

st.caption(f"{model}: {BIASWATCH.models[model].summary}.")

options = Options.checked(post_filter.model_dump() | {"pro": pro, "anti": anti, "drop": dropped})
pro_users, anti_users, both = seed_overlap(corpus, options.stance_input(corpus).seeds)
run = fits.run_for(study, study.request(BIASWATCH.name, model, settings, seed, **options.model_dump()))
dispute = study.remember(run.id, lambda: Dispute(data, corpus, run))
for warning in run.record.notes:
    st.warning(literal(warning))

sides, authors = dispute.scores.side.value_counts(), len(dispute.scores)
widgets.figures(
    ("Authors", f"{authors:,}", f"with {counted(len(corpus.posts), 'post')}; {both:,} use both sides' seeds"),
    *(
        (
            side_name(dispute, side),
            f"{sides.get(name, 0):,}",
            f"{sides.get(name, 0) / authors:.0%} of authors; {users:,} use its seeds",
        )
        for side, name, users in ((1, "pro", pro_users), (-1, "anti", anti_users))
    ),
    ("Undetermined", f"{sides.get('undetermined', 0):,}", "nothing ties them to either side"),
)
controls.tabs(
    {
        "Over time": lambda: over_time.show(dispute),
        "Themes": lambda: review.show(study, dispute),
        "People": lambda: people.show(study, dispute),
        navigation.AUTHOR_TAB: lambda: author.show(dispute),
        navigation.TRUST_TAB: lambda: trust.show(study, dispute),
        "Label": lambda: labelling.show(study, dispute),
    },
)
fits.provenance(run)
