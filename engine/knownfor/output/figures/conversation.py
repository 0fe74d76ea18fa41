"""The figures of what is being said: themes, copied texts and communities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.core.wording import short
from knownfor.insights.conversation.groups import Picture
from knownfor.output.figures.columns import Column
from knownfor.output.figures.figure import Figure, TableFigure
from knownfor.output.figures.palette import Palette
from knownfor.tasks.biaswatch.sides import STANCES

_WIDEST_BAND = 14
_LONGEST_TITLE = 22
_NAMED_FROM_RADIUS = 0.16


def _present(columns: dict[str, Column], table: pd.DataFrame) -> dict[str, Column]:
    return {name: column for name, column in columns.items() if name in table}


def theme_table(themes: pd.DataFrame) -> TableFigure:
    columns = {
        "theme": Column("Theme"),
        "posts": Column("Posts", 0),
        "authors": Column("Authors", 0),
        "of_pro": Column("Of pro posts", 0, percent=True),
        "of_anti": Column("Of anti posts", 0, percent=True),
        "busiest": Column("Busiest day"),
    }
    table = themes.assign(busiest=themes.peak.dt.strftime("%d %b %Y").str.lstrip("0"))
    explanation = "Themes are found from the posts' words, with reposts and copies counted once."
    return TableFigure("What is being said", explanation, table, _present(columns, table))


def copy_table(copies: pd.DataFrame, explanation: str) -> TableFigure:
    columns = {
        "copy": Column("No.", 0),
        "text": Column("Text"),
        "authors": Column("Accounts", 0),
        "half_within_hours": Column("Half within, hours", 1),
        "of_pro_seed_users": Column("Of pro seed users", 0, percent=True),
        "of_anti_seed_users": Column("Of anti seed users", 0, percent=True),
    }
    return TableFigure("How much is copied", explanation, copies, _present(columns, copies))


def community_table(communities: pd.DataFrame) -> TableFigure:
    columns = {
        "community": Column("No.", 0),
        "accounts": Column("Accounts", 0),
        "pro": Column("Pro", 0),
        "anti": Column("Anti", 0),
        "leading_accounts": Column("Leading accounts"),
        "leading_themes": Column("Themes"),
        "languages": Column("Languages"),
    }
    explanation = "Each one's themes are those that it takes up more than others do, with their share of its posts."
    return TableFigure("The communities", explanation, communities, _present(columns, communities))


@dataclass(frozen=True)
class CommunityNetwork(Figure):
    discs: pd.DataFrame
    """As in `Picture`, each with a `title`."""
    dots: pd.DataFrame
    """As in `Picture`, each with its `colour`, its `size` in pixels, and its `kind` for a legend, if it has one."""
    bands: pd.DataFrame
    """From `x1`, `y1` to `x2`, `y2`, with a `width` in pixels."""


def community_network(picture: Picture, summary: str, palette: Palette, named: bool = True) -> CommunityNetwork:
    """Dots are coloured by side if there are sides, and else by community. Unless `named`, a title is just a number."""
    discs, dots, bands = picture
    leaders = dots.drop_duplicates("community").label
    titles = [
        f"{disc.community} {short(leader, _LONGEST_TITLE)}"
        if named and disc.radius >= _NAMED_FROM_RADIUS
        else str(disc.community)
        for disc, leader in zip(discs.itertuples(), leaders, strict=True)
    ]
    if "side" in dots:
        side = dots.side.map(STANCES).fillna(0).astype(int)
        kind = side.map({1: "Pro", -1: "Anti", 0: "No side, or no posts"})
        colour = side.map(palette.side_colour)
    else:
        kind = ""
        colour = (dots.community - 1).map(palette.theme_colour)
    usual_size = np.clip(190 / np.sqrt(len(dots)), 4, 12)
    size = usual_size * (1 + 0.8 * np.sqrt(dots.linked_by / dots.linked_by.max()))
    first, second = discs.iloc[bands["first"]], discs.iloc[bands.second]
    lines = pd.DataFrame({"x1": first.x.array, "y1": first.y.array, "x2": second.x.array, "y2": second.y.array})
    lines["width"] = np.maximum(_WIDEST_BAND * bands.ties / bands.ties.max(), 1).array
    explanation = (
        f"{summary} A disc's area shows its accounts, and a band's width the ties between two. The dots are the "
        "leading accounts, in the middle, and a sample of the others."
    )
    dots = dots.assign(kind=kind, colour=colour, size=size.round(1))
    return CommunityNetwork("Who the groups are", explanation, discs.assign(title=titles), dots, lines)
