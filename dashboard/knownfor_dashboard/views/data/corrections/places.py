"""Where accounts were placed and on what evidence, and the correction of what profiles say."""

from functools import partial

import pandas as pd
import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.geo.cities import cities
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, tables, widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.data.corrections import history

_MOST_ROWS = 5000
_LARGEST_TOWNS = 1000
_MATCHES = {"point": "Point", "town": "Town", "region": "Region: not mapped", "country": "Country: not mapped"}


def show(study: Study) -> None:
    with st.spinner("Reading the profiles' locations"):
        sources = study.remember("place sources", study.place_sources)
        texts = study.remember("location texts", study.places, large=True)
    if texts.empty and not study.info()["located_accounts"]:
        raise MissingDataError(
            "No account has a place yet. Import accounts with a location, a description or coordinates, "
            "or posts with coordinates."
        )
    corrected = sources["correction"]
    by_profile = f"and {corrected:,} more by your corrections" if corrected else "whose text names a town"
    widgets.figures(
        ("By coordinates", f"{sources['coordinates']:,}", "given in your files"),
        ("By posts", f"{sources['posts']:,}", "where most of their geotags lie"),
        ("By profile", f"{sources['profile']:,}", by_profile),
        ("By description", f"{sources['description']:,}", "which says where they are based"),
        ("Not on the map", f"{sources['unplaced']:,}", f"{sources['too wide']:,} give only a region or a country"),
    )
    listing, form = st.columns([13, 7], gap="large")
    with listing:
        _list(study, texts)
    with form:
        _correct(study, texts)
        history.show(study, "location", "account")
    st.caption("Places: GeoNames (CC BY 4.0), Unicode CLDR, Wikidata and iso-codes. Nothing is looked up online.")


def _list(study: Study, texts: pd.DataFrame) -> None:
    widgets.heading("What profiles say", "Doubtful and joke locations stay unplaced. Click a row to correct it.")
    with st.container(horizontal=True, vertical_alignment="center"):
        which = controls.switch(
            "Show", ["All", "Placed", "Unplaced"], selections.LOCATION_TEXTS, label_visibility="collapsed"
        )
        search = st.text_input("Search", placeholder="Search", label_visibility="collapsed", key="location-search")
    shown = texts if which == "All" else texts[texts.latitude.notna() == (which == "Placed")]
    if search := search.strip():
        in_text = shown.location.str.contains(search, case=False, regex=False)
        in_place = shown.place.str.contains(search, case=False, regex=False)
        shown = shown[in_text | in_place]
    first = shown.head(_MOST_ROWS)
    match = first.precision.map(_MATCHES).fillna("Unplaced").astype("str")
    tables.show(
        first.assign(match=match.mask(first.corrected, match + " (corrected)")),
        {
            "location": "Text",
            "accounts": tables.number("Accounts"),
            "relying": tables.number(
                "Relying on it", meaning="The accounts that have no coordinates and no geotagged posts."
            ),
            "place": "Read as",
            "match": "Match",
        },
        key=f"location-texts-{which}-{search}-{study.fingerprint()}",
        on_pick=lambda row: st.session_state.update({"corrected-subject": row.location, "corrected-kind": "A text"}),
        height=460 if len(first) > 12 else "content",
    )
    more = f" The first {_MOST_ROWS:,} are shown; search for the rest." if len(shown) > _MOST_ROWS else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.offer("All texts", texts, "places")
        st.caption(f"{counted(len(shown), 'text')}.{more}")


def _correct(study: Study, texts: pd.DataFrame) -> None:
    widgets.heading("Correct a place")
    kind = st.radio(
        "Of", ["A text", "One account"], horizontal=True, key="corrected-kind", label_visibility="collapsed"
    )
    is_account = kind == "One account"
    if is_account:
        subject = st.text_input("Id or handle", help="This outranks even the account's own coordinates.").strip()
    else:
        subject = st.text_input("Text", key="corrected-subject", placeholder="Click a row, or type it").strip()
        matches = texts[texts.location.str.strip().str.lower() == subject.lower()]
        if len(matches):
            row = matches.iloc[0]
            st.caption(literal(f"{row.relying:,} of the {counted(row.accounts, 'account')} with this text would move."))
    place = st.selectbox(
        "Is really in",
        study.remember("largest towns", lambda: cities().label[:_LARGEST_TOWNS].unique().tolist()),
        index=None,
        accept_new_options=True,
        placeholder="A town, a region, or latitude, longitude",
        key=f"corrected-place-{study.fingerprint()}",
    )
    with st.container(horizontal=True):
        save = st.button("Save", type="primary", disabled=not (subject and place))
        unplace = st.button("It is nowhere", disabled=not subject)
    if save or unplace:
        history.apply(partial(study.correct_place, subject, place if save else None, is_account))
