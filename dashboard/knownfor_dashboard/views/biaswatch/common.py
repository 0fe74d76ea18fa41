"""What the BiasWatch views share."""

import pandas as pd
import streamlit as st

from knownfor.output.figures.biaswatch import Sides
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.ui import palette, tables

THEME_SIDES = {1: "pro", -1: "anti", 0: "shared"}
_LETTER_PIXELS = 7
_MOST_LINES = 6
SCORE = tables.number("Score", 2, width=55)


def sides_of(dispute: Dispute) -> Sides:
    return Sides(dispute.options.pro, dispute.options.anti, palette.current())


def open_author(author: pd.Series) -> None:
    selections.select(selections.AUTHOR.to(author.account_id) | selections.TAB.to(navigation.AUTHOR_TAB))


def posts_table(posts: pd.DataFrame, key: str, text_width: int, opens_authors: bool = True) -> None:
    """Rows of `Dispute.examples`, each leading to its author."""
    columns = {
        "created_at": st.column_config.DatetimeColumn("UTC", format="YYYY-MM-DD", width=90),
        "written_by": st.column_config.TextColumn("Written by", width=130),
        "copies": tables.number("Copies", meaning="Posts with this very text, reposts included.", width=55),
        "text": st.column_config.TextColumn("Post", width=text_width),
    }
    if posts.created_at.isna().all():
        del columns["created_at"]
    size = tables.post_rows(posts.text, text_width // _LETTER_PIXELS, _MOST_LINES)
    tables.show(posts, columns, key, open_author if opens_authors else None, **size)
