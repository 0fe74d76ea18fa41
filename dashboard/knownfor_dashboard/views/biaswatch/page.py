"""BiasWatch: what is being said, by which groups, and when? With a seed for each side: who is on which?"""

from typing import Any

import streamlit as st

from knownfor.features.corpus import Corpus
from knownfor.features.post_filter import PostFilter
from knownfor.insights.conversation.conversation import Conversation
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.seeds.matching import Seeds
from knownfor.tasks.biaswatch.task import TASK as BIASWATCH
from knownfor_dashboard.session import navigation, workspaces
from knownfor_dashboard.ui import controls, fits, model_form, widgets
from knownfor_dashboard.views.biaswatch import (
    author,
    contrasts,
    encoder,
    labelling,
    seeds,
    summary,
    trust,
)
from knownfor_dashboard.views.biaswatch.answer import THEMES_TAB, Answer
from knownfor_dashboard.views.biaswatch.reading import Reading
from knownfor_dashboard.views.biaswatch.reopening import MODEL

study = workspaces.current()
data = study.dataset(*Dispute.PARTS)
data.need_posts()


def corpus_of(chosen: PostFilter) -> Corpus:
    return study.remember(("corpus", chosen), lambda: chosen.corpus(data), large=True)


choices, tools = st.columns([11, 10], vertical_alignment="bottom")
choices_row = choices.container(horizontal=True)
tools_row = tools.container(horizontal=True, horizontal_alignment="right")
with tools_row:
    post_filter = seeds.choose_filter()
with st.spinner("Reading the posts"):
    corpus = corpus_of(post_filter)
    choice = seeds.SeedChoice(study, post_filter, corpus)
with choices_row:
    pro = choice.side("pro")
    anti = choice.side("anti")
    model = model_form.choose_model(MODEL, width=120)
with tools_row:
    dropped = choice.help(pro, anti)
    encoder_choice = encoder.choose(study)
    settings, seed = model_form.choose_settings(MODEL, model)
wants_encoder = bool(study.encoder()) and not encoder_choice
everything = post_filter.changed({"without_copies": False, "exclude_accounts": []})


def suggest_seeds() -> None:
    widgets.heading("Hashtags to take as seeds")
    with st.container(width=800):
        choice.suggest("first-pairs")
        choice.count(pro, anti, height=250)


if not pro or not anti:
    answer = Answer(
        Reading(study, post_filter, corpus, wants_encoder),
        lambda: Reading(study, everything, corpus_of(everything), wants_encoder).conversation,
        suggest_seeds,
    )
    controls.tabs({"Over time": answer.when, THEMES_TAB: answer.what, "People": answer.who})
    st.stop()

asked: dict[str, Any] = {"pro": pro, "anti": anti, "drop": dropped}
Seeds.find(Options.checked(asked).seed_names, corpus, data.accounts)  # A mistyped seed is told at once, with no fit.
authors = study.remember(("authors", post_filter), lambda: data.accounts.ids.take(corpus.authors))
open_round = study.labelling_round(pro, anti, authors)
asked |= encoder_choice | labelling.labels_to_fit(open_round)


def dispute_of(chosen: PostFilter) -> Dispute:
    run = fits.run_for(study, study.request(BIASWATCH.name, model, settings, seed, **asked, **chosen.model_dump()))
    return study.remember(run.id, lambda: Dispute(data, corpus_of(chosen), run))


def label() -> None:
    if not open_round:  # Otherwise the posts to read need the room.
        summary.as_row(dispute)
    labelling.show(study, dispute, open_round)


def check() -> None:
    trust.show(study, dispute)
    st.caption(f"The model is {model}: {BIASWATCH.models[model].summary}.")


def with_everything() -> Conversation:
    """Its run must not become the current one, which reports and exports take."""
    try:
        return Reading(study, everything, corpus_of(everything), wants_encoder, dispute_of(everything)).conversation
    finally:
        study.choose_run(dispute.run)


dispute = dispute_of(post_filter)
answer = Answer(Reading(study, post_filter, corpus, wants_encoder, dispute), with_everything, suggest_seeds)
with st.container():
    if not (open_round and labelling.is_open()):
        summary.warnings(study, dispute)
controls.tabs(
    {
        "Over time": answer.when,
        navigation.LABEL_TAB: label,
        "What separates them": lambda: contrasts.show(study, dispute),
        THEMES_TAB: answer.what,
        "People": answer.who,
        navigation.AUTHOR_TAB: lambda: author.show(dispute),
        navigation.TRUST_TAB: check,
    },
)
fits.provenance(dispute.run)
