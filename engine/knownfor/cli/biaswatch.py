"""The BiasWatch commands."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from knownfor.cli.options import Changes, Cluster, Folder, Model, Out, Seed, opened, settings
from knownfor.cli.output import show_result
from knownfor.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Pro = Annotated[list[str], Option(metavar="TAG", help="A hashtag of the side that scores 1; may be repeated.")]
Anti = Annotated[list[str], Option(metavar="TAG", help="A hashtag of the side that scores -1; may be repeated.")]
Drop = Annotated[list[str] | None, Option(metavar="TAG", help="A hashtag that must not be a theme; may be repeated.")]
Keywords = Annotated[list[str] | None, Option("--keyword", metavar="TEXT", help="Use only posts with one of these.")]
Since = Annotated[str | None, Option(metavar="DATE", help="The first day to use, as 2020-04-03 (UTC).")]
Until = Annotated[str | None, Option(metavar="DATE", help="The last day to use.")]
Stances = Annotated[
    str | None, Option(metavar="TOPIC", help="Which known stances to use, if there are several topics.")
]
View = Literal[
    "scores", "themes", "timeline", "volumes", "top-themes", "trends", "posts", "hashtags", "neighbours", "movement",
    "like-minded", "like-minded-accuracy", "leaning", "network", "polarisation", "stability", "sample",
]  # fmt: skip
_ABOUT_ONE_AUTHOR = ("hashtags", "neighbours", "movement", "like-minded")
_NARROWED_BY = {
    "account": ("scores", "posts", *_ABOUT_ONE_AUTHOR),
    "hashtag": ("posts",),
    "period": ("posts", "trends"),
}


def hashtags(
    workspace: Folder = None,
    pairs: Annotated[bool, Option("--pairs", help="Suggest opposing pairs.")] = False,
    keywords: Keywords = None,
    since: Since = None,
    until: Until = None,
    out: Out = None,
) -> None:
    """List the hashtags, to choose seeds from."""
    with opened(workspace) as study:
        table = study.hashtags(pairs, keywords=keywords, since=since, until=until)
    show_result(table, out)


def biaswatch(
    pro: Pro,
    anti: Anti,
    workspace: Folder = None,
    drop: Drop = None,
    keywords: Keywords = None,
    since: Since = None,
    until: Until = None,
    model: Model = None,
    seed: Seed = 0,
    changes: Changes = None,
    show: Annotated[View, Option(help="Which table to give.")] = "scores",
    by: Annotated[Literal["day", "week", "month"] | None, Option(help="Default: whichever suits the span.")] = None,
    account: Annotated[str | None, Option(metavar="A", help="The author, for scores, posts and evidence.")] = None,
    hashtag: Annotated[str | None, Option(metavar="TAG", help="For posts: only those with this hashtag.")] = None,
    period: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d", "%Y-%m"], metavar="DATE", help="For posts and trends.")
    ] = None,
    stances: Stances = None,
    cluster: Cluster = None,
    out: Out = None,
) -> None:
    """Score every author's side in a dispute, from two opposing hashtags."""
    if show in _ABOUT_ONE_AUTHOR and account is None:
        raise InputError(f"--show {show} is about one author. Name them with --account.")
    given = {"account": account, "hashtag": hashtag, "period": period}
    for name in (name for name, value in given.items() if value and show not in _NARROWED_BY[name]):
        raise InputError(f"--{name} has no effect on --show {show}. It narrows: {', '.join(_NARROWED_BY[name])}.")
    with opened(workspace, cluster) as study:
        question = (pro, anti, model, seed, settings(changes))
        options: dict[str, Any] = {"drop": drop, "keywords": keywords, "since": since, "until": until}
        scores = study.biaswatch(*question, **options)
        table = scores
        if show != "scores" or account:
            dispute, author = study.dispute(*question, **options), account or ""
            views: dict[View, Callable[[], pd.DataFrame]] = {
                "scores": lambda: dispute.scores.iloc[[dispute.author(author)]],
                "themes": lambda: dispute.themes,
                "timeline": lambda: dispute.timeline(by).theme_usage,
                "volumes": lambda: dispute.timeline(by).volumes,
                "top-themes": lambda: dispute.timeline(by).top_themes(),
                "trends": lambda: dispute.timeline(by).trends(period),
                "posts": lambda: dispute.posts(account, hashtag, period, by),
                "hashtags": lambda: dispute.hashtags_of(author),
                "neighbours": lambda: dispute.neighbours(author),
                "movement": lambda: dispute.movement(author, by),
                "like-minded": lambda: dispute.like_minded(author),
                "like-minded-accuracy": lambda: dispute.like_minded_accuracy,
                "leaning": dispute.leaning,
                "network": lambda: dispute.network()[0],
                "polarisation": lambda: dispute.polarisation,
                "stability": lambda: study.stability(dispute, stances),
                "sample": dispute.blind_sample,
            }
            table = views[show]().drop(columns="label", errors="ignore")
            table.attrs = scores.attrs
            if {"period", "created_at"} & set(table.columns):
                table.attrs["notes"].append("Times are UTC.")
    show_result(table, out, list(table.columns[:6]) if table is scores else None)


def compare(
    pro: Pro,
    anti: Anti,
    workspace: Folder = None,
    models: Annotated[str | None, Option(metavar="A,B", help="Default: all. uop+none sets the expansion.")] = None,
    drop: Drop = None,
    keywords: Keywords = None,
    since: Since = None,
    until: Until = None,
    seed: Seed = 0,
    stances: Stances = None,
    slices: Annotated[bool, Option("--slices", help="Add rows for non-anchors and by number of posts.")] = False,
    cluster: Cluster = None,
    out: Out = None,
) -> None:
    """Measure the stance estimators against known stances."""
    with opened(workspace, cluster) as study:
        dispute = study.dispute(pro, anti, seed=seed, drop=drop, keywords=keywords, since=since, until=until)
        table = study.compare_stance(dispute, models.split(",") if models else None, stances)
    table = table if slices else table[table.authors == table.authors[0]]
    shown = ["model", "authors", "accounts", "accuracy", "accuracy_low", "accuracy_high", "auc", "three_class_recall"]
    show_result(table, out, [*shown, "coverage", "seconds", "verdict"], most=len(table))
