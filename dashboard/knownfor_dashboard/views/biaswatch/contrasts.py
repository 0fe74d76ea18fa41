"""What separates the sides: their words, typical posts, languages and dates."""

import streamlit as st

from knownfor.output.figures.biaswatch import telling_words
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.sides import SIDE_NAMES, STANCES
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, tables, widgets
from knownfor_dashboard.views.biaswatch.common import sides_of

_MOST_LANGUAGES = 6


def show(study: Study, dispute: Dispute) -> None:
    _words(study, dispute)
    _typical_posts(study, dispute)
    left, right = st.columns([3, 2])
    with left:
        _languages(dispute)
    with right, widgets.explaining_errors():
        _dates(dispute)


def _words(study: Study, dispute: Dispute) -> None:
    words = study.remember((dispute.run.id, "words"), dispute.words)
    for column, side in zip(st.columns(2), (1, -1), strict=True):
        figure = telling_words(words, side, sides_of(dispute))
        with column:
            widgets.heading(figure.title, figure.explanation)
            tables.show(figure.table, figure.columns, height=tables.height_for(len(figure.table), 320))
    downloads.offer("These words", words, "words")


def _typical_posts(study: Study, dispute: Dispute) -> None:
    widgets.heading("Typical posts", "Each is by another author, and has no seed if that can be helped.")
    typical = study.remember((dispute.run.id, "typical"), dispute.typical)
    for column, name in zip(st.columns(len(STANCES)), STANCES, strict=True):
        column.markdown(f"**{name.capitalize()}**")
        texts = typical.text[typical.side == name]
        if texts.empty:
            column.caption("No author has been put here.")
        for text in texts:
            column.container(border=True).text(text)


def _languages(dispute: Dispute) -> None:
    widgets.heading("Languages", "Posts by their author's side. If each side has its own, read posts before you go on.")
    with st.spinner("Telling the languages"):
        table = dispute.languages
    columns = {"language": "Language"} | {name: tables.number(name.capitalize()) for name in SIDE_NAMES}
    columns |= {"with_pro": tables.number("With pro seeds"), "with_anti": tables.number("With anti seeds")}
    tables.show(table.head(_MOST_LANGUAGES), columns, height="content")
    widgets.notes(table.attrs.get("notes", []))


def _dates(dispute: Dispute) -> None:
    widgets.heading("Dates", "Half of a side's posts fall between the first and the last of these days (UTC).")
    days = {"first_quartile": "From", "median_day": "Middle", "third_quartile": "To"}
    columns = {name: st.column_config.DateColumn(label, format="YYYY-MM-DD") for name, label in days.items()}
    tables.show(dispute.dates, {"side": "Side"} | columns, height="content")
