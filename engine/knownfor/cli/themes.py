"""The commands about what is being said: themes, copies and communities."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from knownfor.cli import post_options as posts
from knownfor.cli.corrections import Undo, exactly_one
from knownfor.cli.options import Folder, Out, Seed, opened
from knownfor.cli.output import remark, show_result
from knownfor.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api import Workspace
    from knownfor.insights.conversation.conversation import Conversation

View = Literal[
    "themes", "posts", "typical", "authors", "timeline", "periods", "trends", "files",
    "copies", "copiers", "stuffers", "flooders", "changes", "communities", "members",
]  # fmt: skip
_NARROWED_BY = {
    "--theme": ("posts", "typical", "authors"),
    "-k": ("typical",),
    "--by": ("timeline", "periods", "trends"),
    "--period": ("trends",),
    "--time-zone": ("timeline", "periods", "trends", "files"),
}
_PRINTED = {
    "themes": ["theme", "posts", "share", "authors", "of_pro", "of_anti", "peak", "text"],
    "posts": ["post_id", "theme", "text"],
    "copies": ["copy", "authors", "posts", "versions", "first_post", "half_within_hours", "text"],
}
_MOST_PRINTED = 40


def themes(
    workspace: Folder = None,
    show: Annotated[View, Option(metavar="TABLE", help="Which table to give.", show_choices=True)] = "themes",
    theme: Annotated[str | None, Option(metavar="NAME", help="Only this theme. A part of its name will do.")] = None,
    pro: Annotated[list[str] | None, posts.repeated("--pro", "SEED", "Add each side's part, as in biaswatch.")] = None,
    anti: Annotated[list[str] | None, posts.repeated("--anti", "SEED", "The other side's seed.")] = None,
    keywords: posts.Keywords = None,
    since: posts.Since = None,
    until: posts.Until = None,
    languages: posts.Languages = None,
    exclude_words: posts.ExcludeWords = None,
    exclude_accounts: posts.ExcludeAccounts = None,
    communities: posts.Communities = None,
    without_copies: posts.WithoutCopies = False,
    no_encoder: posts.NoEncoder = False,
    seed: Seed = 0,
    k: Annotated[int | None, Option("-k", metavar="N", min=1, help="How many typical posts.")] = None,
    by: posts.By = None,
    period: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d", "%Y-%m"], metavar="DATE", help="For trends.")
    ] = None,
    zone: posts.Zone = None,
    out: Out = None,
) -> None:
    """Find what the posts are about, which groups say it, and what is copied. It needs no seeds."""
    given = {"--theme": theme, "-k": k, "--by": by, "--period": period, "--time-zone": zone}
    posts.check_narrowing(show, given, _NARROWED_BY)
    if show == "authors" and not theme:
        raise InputError("--show authors is about one theme. Name it with --theme.")
    if show == "changes" and not (without_copies or exclude_accounts):
        raise InputError("--show changes is about posts that are left out. Add --without-copies or --exclude-account.")
    chosen = posts.post_filter(
        keywords, since, until, languages, exclude_words, exclude_accounts, communities, without_copies
    )
    with opened(workspace) as study:

        def conversation(**changes: Any) -> "Conversation":
            uses_encoder = not no_encoder and show not in ("files", "copies", "copiers", "stuffers", "members")
            if not (pro or anti):
                return study.conversation(encoder=uses_encoder, seed=seed, **chosen | changes)
            options = chosen | changes | ({"encoder": ""} if no_encoder else {})
            return study.conversation(
                study.dispute(pro or [], anti or [], seed=seed, **options), encoder=uses_encoder, seed=seed
            )

        if show == "changes":
            before = conversation(without_copies=False, exclude_accounts=None)  # First, as the last run is current.
            table = conversation().changes_from(before)
        else:
            table = _view(study, conversation(), show, theme, k, by, period, zone or "UTC")
    show_result(table, out, _PRINTED.get(show), most=_MOST_PRINTED)


def correct_theme(
    names: Annotated[list[str], Argument(metavar="THEME...", help="Their names, or a part of each.")],
    workspace: Folder = None,
    to: Annotated[str | None, Option(metavar="NAME", help="Rename them. Themes with one name are merged.")] = None,
    hide: Annotated[bool, Option("--hide", help="Their posts then have no theme.")] = False,
    undo: Undo = False,
    keywords: posts.Keywords = None,
    since: posts.Since = None,
    until: posts.Until = None,
    languages: posts.Languages = None,
    exclude_words: posts.ExcludeWords = None,
    exclude_accounts: posts.ExcludeAccounts = None,
    communities: posts.Communities = None,
    without_copies: posts.WithoutCopies = False,
    no_encoder: posts.NoEncoder = False,
    seed: Seed = 0,
) -> None:
    """Merge, rename or hide themes. Choose the posts as you did to list them."""
    exactly_one({"--to NAME": to is not None, "--hide": hide, "--undo": undo})
    chosen = posts.post_filter(
        keywords, since, until, languages, exclude_words, exclude_accounts, communities, without_copies
    )
    with opened(workspace) as study:
        conversation = study.conversation(encoder=not no_encoder, seed=seed, **chosen)
        if to is not None:
            study.rename_themes(names, to, conversation)
            outcome = f"Now called {to}"
        elif hide:
            study.hide_themes(names, conversation)
            outcome = "Hidden"
        else:
            study.restore_themes(names, conversation)
            outcome = "Restored"
    remark(f"{outcome}: {'; '.join(names)}.")


def _view(
    study: "Workspace",
    conversation: "Conversation",
    show: View,
    theme: str | None,
    k: int | None,
    by: posts.By,
    period: datetime | None,
    zone: str,
) -> "pd.DataFrame":
    found = conversation.themes

    def posts_on_theme() -> "pd.DataFrame":
        table = study.post_themes(conversation)
        return table if theme is None else table[found.of_post == found.number(theme)]

    views: dict[View, Callable[[], pd.DataFrame]] = {
        "themes": lambda: found.table,
        "posts": posts_on_theme,
        "typical": lambda: found.typical(theme, *[k] if k else []),
        "authors": lambda: found.authors(theme or ""),
        "timeline": lambda: conversation.timeline(by, zone).theme_usage,
        "periods": lambda: conversation.timeline(by, zone).stories,
        "trends": lambda: conversation.timeline(by, zone).trends(period),
        "files": lambda: conversation.timeline(by, zone).files,
        "copies": lambda: conversation.copies.table,
        "copiers": conversation.copies.posts,
        "stuffers": lambda: conversation.copies.stuffers,
        "flooders": lambda: conversation.flooders,
        "communities": lambda: conversation.communities.table,
        "members": conversation.communities.members,
    }
    table = views[show]().drop(columns="label", errors="ignore")
    notes = list(table.attrs.get("notes", []))
    if show in _NARROWED_BY["--time-zone"]:
        notes += [*conversation.timeline(by, zone).notes, f"Times are {zone}."]
        if not conversation.dispute:
            table = table.drop(columns="side", errors="ignore")
    table.attrs = {"notes": notes}
    return table
