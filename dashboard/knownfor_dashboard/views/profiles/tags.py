"""An account's given and predicted tags, and the accounts that a tag is predicted for."""

import numpy as np
import pandas as pd
import streamlit as st

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.tasks.known_for import search
from knownfor.tasks.known_for.task import TASK as KNOWN_FOR
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, fits, palette, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.palette import rgba
from knownfor_dashboard.views.profiles import common
from knownfor_dashboard.views.profiles.reopening import TAGS_MODEL

_DEPTH = 3
_SHOWN_TOPICS = 10
_MOST_PLACES = 4000


def of_account(study: Study, data: Dataset) -> None:
    with widgets.control_row():
        account, request = common.choose_account(study, data), common.choose_request(study, TAGS_MODEL)
    run = fits.run_for(study, request)
    fits.describe(KNOWN_FOR, run)
    own, summary = study.rows_of(data.accounts.ids[account], run, "profiles"), study.table(run, "summary").iloc[0]
    curators = data.listings.curator_counts[account]
    widgets.figures(
        (
            "Account",
            data.accounts.labels[account],
            f"listed by {counted(curators, 'curator')}" if curators else "on no list yet",
        ),
        (
            "Known for",
            own.tag.iloc[0] if len(own) else "unknown",
            f"from its {own.evidence.iloc[0]}" if len(own) else "not enough evidence",
        ),
        ("Accounts profiled", f"{summary.profiled_accounts:,}", f"{summary.unlisted_accounts:,} of them on no list"),
        ("Tags", f"{summary.tags:,}", f"learnt from {counted(summary.tagged_accounts, 'tagged account')}"),
    )
    given_and_predicted(study, data, run, account)
    with st.container(horizontal=True):
        downloads.offer("This account", own, "known-for")
        downloads.offer_saved("All accounts", run, "profiles", own, "all-known-for")
        widgets.link_account(data.accounts.ids[account])
    common.footer(study, run)


def given_and_predicted(study: Study, data: Dataset, run: Run, account: int) -> None:
    left, right = st.columns([2, 3])
    with left:
        _given(search.given_topics(data, account), study.table(run, "summary").min_curators[0])
    with right:
        _predicted(study.rows_of(data.accounts.ids[account], run, "profiles"))


def _given(given: pd.DataFrame, min_curators: int) -> None:
    more = f" The first {_SHOWN_TOPICS} of {len(given):,}." if len(given) > _SHOWN_TOPICS else ""
    grey = f"Grey topics have fewer than the {min_curators} curators that make a tag." * int(min_curators > 1)
    widgets.heading("What curators say", (grey or "The topics of the lists that it is on.") + more)
    if given.empty:
        st.info("Nobody has put this account on a list with a topic.")
        return
    shown = given.head(_SHOWN_TOPICS)
    colours = np.where(shown.curators >= min_curators, palette.category(0), palette.muted())
    charts.show(
        charts.bars(shown.tag, shown.curators, "Curators", colours).update_xaxes(
            dtick=1 if shown.curators.max() < 8 else None
        ),
        "given",
        "Curators for each topic",
        80 + 32 * len(shown),
    )


def _predicted(own: pd.DataFrame) -> None:
    widgets.heading(
        "What the model predicts", "How far each signal lifts each tag. Bold tags are new: too few curators give them."
    )
    if own.empty:
        st.info("Not enough evidence: this model has nothing to go on for this account.")
        return
    signals = own.filter(like="from_")
    # A tag's starting point is most of a log odds, and would dwarf what is particular to the account.
    signals = signals.drop(columns="from_popularity", errors="ignore") if signals.shape[1] > 1 else signals
    charts.show(
        charts.parts(signals, own.tag, ~own.given),
        "parts",
        "What each score is made of",
        110 + 29 * len(own),
    )


def find(study: Study, data: Dataset) -> None:
    row = widgets.control_row()
    slot = row.container(horizontal=True, vertical_alignment="bottom")
    with row:
        request = common.choose_request(study, TAGS_MODEL)
    run = fits.run_for(study, request)
    profiles, summary = study.table(run, "profiles"), study.table(run, "summary").iloc[0]
    names = study.remember((run.id, "tags"), lambda: search.tags_by_use(profiles, _DEPTH))
    with slot:
        tag = controls.choice("Tag", names[: controls.MOST_OPTIONS], selections.TAG, width=280)
        among = controls.switch("Among", ["On no list yet", "Without this tag", "Everyone"], selections.AMONG)
    fits.describe(KNOWN_FOR, run)
    found = search.holders(profiles, tag)
    keep = {"On no list yet": found.curators == 0, "Without this tag": ~found.given}.get(among, slice(None))
    found = tables.with_labels(data, found[keep]).reset_index(drop=True)
    found["city"] = data.accounts.cities(data.accounts.positions(found.account_id))

    left, right = st.columns([1, 1])
    with left:
        widgets.heading(
            f"Likely {tag}: {counted(len(found), 'account')}", "The tag is among their first ten. Click one to see why."
        )
        columns = {
            "label": "Account",
            "score": tables.number("Score", 2),
            "rank": tables.number("Rank", meaning="The tag's place among the account's predictions"),
            "city": "City",
            "evidence": "Evidence",
        }

        def open_account(row: pd.Series) -> None:
            selections.select(selections.ACCOUNT.to(row.account_id) | selections.TAB.to(navigation.TAGS_TAB))

        tables.show(found, columns, f"found-{tag}-{among}", open_account, height=440)
        downloads.offer("These accounts", found.drop(columns="label"), "likely-accounts")
    with right:
        _tag_map(search.tag_accounts(data, profiles, tag, summary.min_curators, _DEPTH), tag)
    common.footer(study, run)


def _tag_map(accounts: pd.DataFrame, tag: str) -> None:
    places = search.by_place(accounts).head(_MOST_PLACES)
    located = f"{accounts.latitude.count():,} of {counted(len(accounts), 'account')} located."
    widgets.heading(f"Where {tag} is", f"{located} A circle's area is its number of accounts.")
    if places.empty:
        st.info(literal(f"None of the accounts with the tag {tag} has a location."))
        return
    tips = [f"{row.given:,} with the tag, {row.predicted:,} more predicted" for row in places.itertuples()]
    unit = 22 / np.sqrt(max((places.given + places.predicted).max(), 20))
    layers = []
    for name, sizes, colour in (("predicted", places.given + places.predicted, 1), ("given", places.given, 0)):
        records = deck.records(places, title=places.name, tip=tips, r=(unit * np.sqrt(sizes)).round(1))
        layers.append(deck.dots(name, records, rgba(palette.category(colour), 0.75), "r"))
    frame = Frame.around(places, 620, 440, weights=places.given + places.predicted)
    deck.draw(layers, frame, "tag-map", "Map of the accounts with the tag", places, label_offset=-22)
    predicted = f"Predicted among their first {_DEPTH} tags"
    deck.legend(keys=[deck.dot_key(palette.category(0), "Given the tag"), deck.dot_key(palette.category(1), predicted)])
