"""The BiasWatch commands."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from knownfor.cli.options import Changes, Cluster, Folder, Model, Out, Seed, opened, settings
from knownfor.cli.output import SHOWN_ROWS, remark, show_result
from knownfor.cli.post_options import (
    By,
    Communities,
    ExcludeAccounts,
    ExcludeWords,
    Keywords,
    Languages,
    NoEncoder,
    Since,
    Until,
    WithoutCopies,
    Zone,
    check_narrowing,
    post_filter,
    repeated,
)
from knownfor.core.errors import InputError
from knownfor.core.wording import counted

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api import Workspace
    from knownfor.tasks.biaswatch.dispute import Dispute


Pro = Annotated[
    list[str],
    repeated("--pro", "SEED", 'A hashtag, @account, "phrase", domain or community:@account of the side that scores 1.'),
]
Anti = Annotated[list[str], repeated("--anti", "SEED", "The same for the side that scores -1.")]
Drop = Annotated[list[str] | None, repeated("--drop", "TAG", "A hashtag that must not count for either side.")]
Stances = Annotated[str | None, Option(metavar="TOPIC", help="Which known stances to use, if there are several sets.")]
View = Literal[
    "scores", "shares", "accuracy", "sample", "labels", "words", "languages", "dates", "typical",
    "themes", "timeline", "volumes", "top-themes", "trends", "posts",
    "hashtags", "neighbours", "movement", "like-minded", "like-minded-accuracy",
    "leaning", "network", "polarisation", "stability",
]  # fmt: skip
_ABOUT_ONE_AUTHOR = ("hashtags", "neighbours", "movement", "like-minded")
_OVER_TIME = ("timeline", "volumes", "top-themes", "trends")
_NARROWED_BY = {
    "--time-zone": _OVER_TIME,
    "--account": ("scores", "posts", *_ABOUT_ONE_AUTHOR),
    "--hashtag": ("posts",),
    "--period": ("posts", "trends"),
    "-k": ("sample", "words", "typical"),
}
_SHOWN_SCORES = ["account_id", "handle", "side", "score", "lean", "posts"]


def hashtags(
    workspace: Folder = None,
    pairs: Annotated[bool, Option("--pairs", help="Suggest pairs that stand for opposing sides.")] = False,
    keywords: Keywords = None,
    since: Since = None,
    until: Until = None,
    languages: Languages = None,
    exclude_words: ExcludeWords = None,
    exclude_accounts: ExcludeAccounts = None,
    communities: Communities = None,
    without_copies: WithoutCopies = False,
    out: Out = None,
) -> None:
    """List the hashtags, to choose seeds from."""
    with opened(workspace) as study:
        table = study.hashtags(
            pairs,
            **post_filter(
                keywords, since, until, languages, exclude_words, exclude_accounts, communities, without_copies
            ),
        )
    show_result(table, out)


def biaswatch(
    pro: Pro,
    anti: Anti,
    workspace: Folder = None,
    show: Annotated[View, Option(metavar="TABLE", help="Which table to give.", show_choices=True)] = "scores",
    drop: Drop = None,
    keywords: Keywords = None,
    since: Since = None,
    until: Until = None,
    languages: Languages = None,
    exclude_words: ExcludeWords = None,
    exclude_accounts: ExcludeAccounts = None,
    communities: Communities = None,
    without_copies: WithoutCopies = False,
    no_labels: Annotated[bool, Option("--no-labels", help="Work from the seeds alone.")] = False,
    no_encoder: NoEncoder = False,
    model: Model = None,
    seed: Seed = 0,
    changes: Changes = None,
    k: Annotated[int | None, Option("-k", metavar="N", min=1, help="How many authors, words or posts.")] = None,
    by: By = None,
    zone: Zone = None,
    account: Annotated[str | None, Option(metavar="A", help="The author, for scores, posts and evidence.")] = None,
    hashtag: Annotated[str | None, Option(metavar="TAG", help="For posts: only those with this hashtag.")] = None,
    period: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d", "%Y-%m"], metavar="DATE", help="For posts and trends.")
    ] = None,
    stances: Stances = None,
    cluster: Cluster = None,
    out: Out = None,
) -> None:
    """Tell who is on which side of a dispute, from a seed for each side and your labels."""
    _check_narrowing(
        show, {"--account": account, "--hashtag": hashtag, "--period": period, "-k": k, "--time-zone": zone}
    )
    options = post_filter(
        keywords, since, until, languages, exclude_words, exclude_accounts, communities, without_copies
    ) | {"drop": drop}
    if no_labels:
        options["labels_until"] = 0
    if no_encoder:
        options["encoder"] = ""
    with opened(workspace, cluster) as study:
        if show == "labels":
            table = study.labels(pro, anti)
        elif show == "scores" and account is None:
            table = study.biaswatch(pro, anti, model, seed, settings(changes), **options)
        else:
            dispute = study.dispute(pro, anti, model, seed, settings(changes), **options)
            table = _view(study, dispute, show, k, by, zone or "UTC", account, hashtag, period, stances)
    show_result(
        table, out, _SHOWN_SCORES if show == "scores" and account is None else None, most=2 * (k or 0) + SHOWN_ROWS
    )


def label(
    file: Annotated[Path, Argument(help="It has account_id and stance: 1, -1, 0 for neither, or empty if unclear.")],
    pro: Pro,
    anti: Anti,
    workspace: Folder = None,
    random_sample: Annotated[
        bool, Option("--random-sample", help="You drew these authors yourself, all with the same chance.")
    ] = False,
) -> None:
    """Store your labels of who is on which side. Later fits with these seeds learn from them."""
    with opened(workspace) as study:
        stored = study.label(file, pro, anti, random_sample)
        in_all = len(study.labels(pro, anti))
    counts = {"pro": 1, "anti": -1, "neither": 0}
    parts = [f"{(stored.stance == stance).sum():,} {name}" for name, stance in counts.items()]
    parts.append(f"{stored.stance.isna().sum():,} cannot tell")
    remark(f"Stored {counted(len(stored), 'label')}: {', '.join(parts)}. This dispute now has {in_all:,}.")


def unlabel(
    accounts: Annotated[list[str], Argument(metavar="A...", help="Ids or handles.")],
    pro: Pro,
    anti: Anti,
    workspace: Folder = None,
) -> None:
    """Take back your labels of some authors."""
    with opened(workspace) as study:
        study.unlabel(accounts, pro, anti)
    remark(f"Took back {counted(len(set(accounts)), 'label')}.")


def compare(
    pro: Pro,
    anti: Anti,
    workspace: Folder = None,
    models: Annotated[
        str | None, Option(metavar="A,B", help="Default: all. uop+none is uop with no expansion.")
    ] = None,
    drop: Drop = None,
    keywords: Keywords = None,
    since: Since = None,
    until: Until = None,
    languages: Languages = None,
    exclude_words: ExcludeWords = None,
    exclude_accounts: ExcludeAccounts = None,
    communities: Communities = None,
    without_copies: WithoutCopies = False,
    seed: Seed = 0,
    stances: Stances = None,
    slices: Annotated[
        bool, Option("--slices", help="Add rows for those without a seed, and by number of posts.")
    ] = False,
    cluster: Cluster = None,
    out: Out = None,
) -> None:
    """Measure the stance models against known stances, each from the seeds alone."""
    chosen = post_filter(
        keywords, since, until, languages, exclude_words, exclude_accounts, communities, without_copies
    )
    with opened(workspace, cluster) as study:
        dispute = study.dispute(pro, anti, seed=seed, drop=drop, **chosen)
        table = study.compare_stance(dispute, models.split(",") if models else None, stances)
    if not slices:
        table = table[table.authors == table.authors[0]]
    shown = ["model", "authors", "accounts", "right", "found", "f1", "coverage", "accuracy", "accuracy_low"]
    show_result(table, out, [*shown, "accuracy_high", "auc", "seconds", "verdict"], most=len(table))


def _check_narrowing(show: View, given: dict[str, object]) -> None:
    if show in _ABOUT_ONE_AUTHOR and given["--account"] is None:
        raise InputError(f"--show {show} is about one author. Name them with --account.")
    check_narrowing(show, given, _NARROWED_BY)


def _view(
    study: "Workspace",
    dispute: "Dispute",
    show: View,
    k: int | None,
    by: By,
    zone: str,
    account: str | None,
    hashtag: str | None,
    period: datetime | None,
    stances: str | None,
) -> "pd.DataFrame":
    author = account or ""
    count = [k] if k else []
    views: dict[View, Callable[[], pd.DataFrame]] = {
        "scores": lambda: dispute.scores.iloc[[dispute.author(author)]],
        "shares": lambda: dispute.shares,
        "accuracy": lambda: dispute.accuracy,
        "sample": lambda: study.authors_to_label(dispute, *count),
        "words": lambda: dispute.words(*count),
        "languages": lambda: dispute.languages,
        "dates": lambda: dispute.dates,
        "typical": lambda: dispute.typical(*count),
        "themes": lambda: dispute.themes,
        "timeline": lambda: dispute.timeline(by, zone).theme_usage,
        "volumes": lambda: dispute.timeline(by, zone).volumes,
        "top-themes": lambda: dispute.timeline(by, zone).top_themes(),
        "trends": lambda: dispute.timeline(by, zone).trends(period),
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
    }
    table = views[show]().drop(columns="label", errors="ignore")
    notes = [*dispute.run.notes, *table.attrs.get("notes", [])]
    if show in _OVER_TIME:
        notes += dispute.timeline(by, zone).notes
    if {"period", "created_at"} & set(table.columns):
        notes.append(f"Times are {zone}.")
    table.attrs = {"run": dispute.run.id, "notes": notes}
    return table
