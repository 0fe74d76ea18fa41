"""BiasWatch: from a seed for each side, who is on which side, with which themes, and when?"""

import streamlit as st

from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.seeds.matching import Seeds
from knownfor.tasks.biaswatch.task import TASK as BIASWATCH
from knownfor_dashboard.session import navigation, workspaces
from knownfor_dashboard.ui import controls, fits, model_form
from knownfor_dashboard.views.biaswatch import (
    author,
    contrasts,
    encoder,
    labelling,
    over_time,
    people,
    review,
    seeds,
    summary,
    trust,
)
from knownfor_dashboard.views.biaswatch.reopening import MODEL

study = workspaces.current()
data = study.dataset(*Dispute.PARTS)
data.need_posts()

st.markdown("Give each side of a dispute a seed, then label some authors: who is on which side, and how many?")
choices, tools = st.columns([11, 10], vertical_alignment="bottom")
choices_row = choices.container(horizontal=True)
tools_row = tools.container(horizontal=True, horizontal_alignment="right")
with tools_row:
    post_filter = seeds.choose_filter()
with st.spinner("Reading the posts"):
    corpus = study.remember(("corpus", post_filter), lambda: post_filter.corpus(data), large=True)
    choice = seeds.SeedChoice(study, post_filter, corpus)
with choices_row:
    pro = choice.side("pro")
    anti = choice.side("anti")
    model = model_form.choose_model(MODEL, width=120)
with tools_row:
    dropped = choice.help(pro, anti)
    encoder_choice = encoder.choose(study)
    settings, seed = model_form.choose_settings(MODEL, model)
if not pro or not anti:
    st.info('Give each side a seed: a hashtag, an @account, a "phrase" or the domain of a link.')
    with st.container(width=800):
        choice.suggest("first-pairs")
        choice.count(pro, anti, height=390)
    st.stop()

asked = post_filter.model_dump() | {"pro": pro, "anti": anti, "drop": dropped}
Seeds.find(Options.checked(asked).seed_names, corpus, data.accounts)  # A mistyped seed is told at once, with no fit.
authors = study.remember(("authors", post_filter), lambda: data.accounts.ids.take(corpus.authors))
open_round = study.labelling_round(pro, anti, authors)
asked |= encoder_choice | labelling.labels_to_fit(open_round)
run = fits.run_for(study, study.request(BIASWATCH.name, model, settings, seed, **asked))
dispute = study.remember(run.id, lambda: Dispute(data, corpus, run))

with st.container():
    if not (open_round and labelling.is_open()):  # The posts to read need the room.
        summary.show(study, dispute)
controls.tabs(
    {
        "Over time": lambda: over_time.show(dispute),
        navigation.LABEL_TAB: lambda: labelling.show(study, dispute, open_round),
        "What separates them": lambda: contrasts.show(study, dispute),
        "Themes": lambda: review.show(dispute),
        "People": lambda: people.show(study, dispute),
        navigation.AUTHOR_TAB: lambda: author.show(dispute),
        navigation.TRUST_TAB: lambda: trust.show(study, dispute),
    },
)
st.caption(f"{model}: {BIASWATCH.models[model].summary}.")
fits.provenance(run)
