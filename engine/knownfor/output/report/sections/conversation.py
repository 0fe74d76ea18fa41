"""The groups, themes and copied texts of a dispute's posts, within its section of a report."""

from contextlib import suppress

from markupsafe import Markup

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import short
from knownfor.insights.conversation.groups import MOST_DRAWN, Groups
from knownfor.output.figures import conversation as figures
from knownfor.output.figures.figure import Swatch
from knownfor.output.markup import tag
from knownfor.output.report import html, svg
from knownfor.output.report.sources import PALETTE, Sources
from knownfor.tasks.biaswatch.dispute import Dispute

_THEMES = 15
_COPIES = 5
_LONGEST_TEXT = 160
_HEIGHT = 440
_MARGIN = 22


def parts(sources: Sources, dispute: Dispute) -> list[Markup]:
    conversation = sources.study.conversation(dispute, encoder=bool(dispute.options.encoder))
    shown = [html.table_figure(figures.theme_table(sources.shown(conversation.themes.table.head(_THEMES))))]
    notes = " ".join(conversation.copies.table.attrs["notes"])
    copies = sources.shown(conversation.copies.table.head(_COPIES))
    if "text" in copies:
        copies = copies.assign(text=[short(text, _LONGEST_TEXT) for text in copies.text])
    shown.append(html.table_figure(figures.copy_table(copies, notes)))
    with suppress(MissingDataError):
        shown += _communities(sources, conversation.communities)
    return shown


def _communities(sources: Sources, groups: Groups) -> list[Markup]:
    if len(groups.table) < 2:
        return []
    # Beside a community's mix of sides, an account's name would suggest its own.
    named = sources.names_partisans and not sources.pseudonyms
    table = groups.table.head(MOST_DRAWN).drop(columns=[] if named else "leading_accounts")
    network = figures.community_network(groups.picture, groups.summary, PALETTE, named)
    key = [Swatch(*entry) for entry in network.dots[["kind", "colour"]].drop_duplicates().itertuples(index=False)]
    return [
        html.figure(network, html.key(key), _drawing(network)),
        html.table_figure(figures.community_table(sources.shown(table))),
    ]


def _drawing(network: figures.CommunityNetwork) -> Markup:
    discs = network.discs
    left, right = (discs.x - discs.radius).min(), (discs.x + discs.radius).max()
    foot, top = (discs.y - discs.radius).min(), (discs.y + discs.radius).max()
    scale = min((svg.FULL_WIDTH - 2 * _MARGIN) / (right - left), (_HEIGHT - 2 * _MARGIN) / (top - foot))

    def at(x: float, y: float) -> tuple[float, float]:
        return float(svg.FULL_WIDTH / 2 + scale * (x - (left + right) / 2)), float(_MARGIN + scale * (top - y))

    def circle(x: float, y: float, radius: float, **style: object) -> Markup:
        across, down = at(x, y)
        return tag("circle", cx=across, cy=down, r=float(radius), **style)

    marks = []
    for band in network.bands.itertuples():
        ends = dict(zip(("x1", "y1", "x2", "y2"), (*at(band.x1, band.y1), *at(band.x2, band.y2)), strict=True))
        marks.append(tag("line", stroke=PALETTE.border, stroke_width=float(band.width), **ends))
    marks += [
        circle(disc.x, disc.y, scale * disc.radius, fill=PALETTE.paper, stroke=PALETTE.muted)
        for disc in discs.itertuples()
    ]
    marks += [circle(dot.x, dot.y, dot.size / 2, fill=dot.colour) for dot in network.dots.itertuples()]
    for disc in discs.itertuples():
        x, y = at(disc.x, disc.y + disc.radius)
        marks.append(svg.text(disc.title, x, y - 9, "middle"))
    return svg.drawing(svg.FULL_WIDTH, _HEIGHT, marks, "The communities, and the ties between them")
