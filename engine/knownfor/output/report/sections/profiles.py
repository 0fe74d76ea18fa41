"""Known-for and geo-topic runs in a report."""

from markupsafe import Markup

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.output.report import charts, html
from knownfor.output.report.maps import dot_map
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import Sources, labelled

_ROWS = 10


def known_for(sources: Sources, run: Run) -> Markup:
    best, summary = sources.shown(run.table("profiles").query("rank == 1")), run.table("summary").iloc[0]
    counts = best.groupby("tag").given.agg(["size", "sum"]).nlargest(_ROWS + 2, "size")
    new = best[~best.given].sort_values("score", ascending=False, kind="stable").drop_duplicates("tag").head(_ROWS)
    columns = {
        "label": ("Account", ""),
        "tag": ("Tag", ""),
        "curators": ("Curators", ",.0f"),
        "score": ("Score", ".2f"),
    }
    body = [
        html.figures(
            (f"{len(best):,}", "accounts have a profile"),
            (f"{(best.curators == 0).sum():,}", "of them are on no list"),
            (f"{summary.tags:,}", f"tags, learnt from {counted(summary.tagged_accounts, 'tagged account')}"),
        ),
        html.side_by_side(
            html.figure(
                "The commonest first tags",
                "Accounts, by their likeliest tag.",
                html.key([("Given by curators", charts.ACCENT), ("Predicted only", charts.PALE)]),
                charts.bars(counts.index, {charts.ACCENT: counts["sum"], charts.PALE: counts["size"] - counts["sum"]}),
            ),
            html.figure(
                "Likely, but not yet tagged",
                "The highest scores for a tag that the account lacks.",
                html.table(labelled(new), columns),
            )
            if len(new)
            else Markup(),
        ),
    ]
    headline = f"More accounts are known for {counts.index[0]} than for anything else"
    if len(counts) < 2 or counts["size"].iloc[0] == counts["size"].iloc[1]:
        headline = "What accounts are known for"
    approach = "The model learns from accounts that have tags, and ranks the tags of all (Lu, 2017, chapter 4)."
    return html.section("Known for", headline, sources.caveats(run), body, methods(sources, approach, run))


def geo_topic(sources: Sources, run: Run) -> Markup:
    table = sources.shown(run.table("predictions"))
    cell = ["latitude", "longitude"]
    pairs = table.groupby([*cell, "tag"]).agg(members=("rank", "size"), name=("place", "first")).reset_index()
    pairs = pairs.sort_values("members", ascending=False, kind="stable")
    places = pairs.groupby(cell).agg(pairs=("members", "sum"), tag=("tag", "first"), name=("name", "first"))
    places = places.reset_index()
    places["name"] = (places.name.str.split(",").str[0] + ": " + places.tag).fillna(places.tag)
    strongest = table.sort_values("score", ascending=False, kind="stable").drop_duplicates("account_id").head(_ROWS)
    columns = {
        "label": ("Member", ""),
        "tag": ("Known for", ""),
        "place": ("Around", ""),
        "listings_with_tag": ("Listings with the tag", ",.0f"),
        "listings_from_place": ("From the place", ",.0f"),
        "score": ("Score", ".2f"),
    }
    members = table.account_id.nunique()
    body = [
        html.figures(
            (f"{len(table):,}", "predicted pairs of a tag and a place"),
            (f"{table.tag.nunique():,}", "tags among them"),
            (f"{len(places):,}", "places among them"),
        ),
        html.figure(
            "Where the predictions fall",
            "A dot for each cell. The largest are labelled with the tag that is predicted there most often.",
            dot_map(places, "pairs", "predictions", [charts.ACCENT] * len(places)),
        ),
        html.figure(
            "The strongest predictions",
            "One for each member. No curator from the place has given them the tag yet.",
            html.table(labelled(strongest), columns),
        ),
    ]
    approach = (
        "Listings are counted by member, tag and the curator's grid cell. The model ranks the pairs of a tag and a "
        "cell that a member has not been given (Lu, 2017, chapter 6)."
    )
    headline = f"Where else {counted(members, 'member')} may be known, and for what"
    return html.section("Geo-topic", headline, sources.caveats(run), body, methods(sources, approach, run))
