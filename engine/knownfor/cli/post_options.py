"""The options of the commands that read posts."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from typer import Option

from knownfor.core.errors import InputError


def repeated(flag: str, metavar: str, meaning: str) -> Any:
    return Option(flag, metavar=metavar, help=f"{meaning} It may be repeated.")


Keywords = Annotated[list[str] | None, repeated("--keyword", "TEXT", "Use only the posts with this text.")]
Languages = Annotated[
    list[str] | None, repeated("--language", "CODE", "Use only the posts in this language, such as es.")
]
ExcludeWords = Annotated[list[str] | None, repeated("--exclude-word", "TEXT", "Leave out the posts with this text.")]
ExcludeAccounts = Annotated[list[str] | None, repeated("--exclude-account", "A", "Leave out this account's posts.")]
Communities = Annotated[
    list[str] | None, repeated("--community", "A", "Use only the posts of this account's community.")
]
WithoutCopies = Annotated[
    bool, Option("--without-copies", help="Leave out copied texts, and accounts that stuff hashtags.")
]
Since = Annotated[str | None, Option(metavar="DATE", help="The first day to use, as 2020-04-03 (UTC).")]
Until = Annotated[str | None, Option(metavar="DATE", help="The last day to use.")]
NoEncoder = Annotated[bool, Option("--no-encoder", help="Work from words alone, even if there is a text encoder.")]
By = Annotated[Literal["day", "week", "month"] | None, Option(help="Default: whichever suits the span.")]
Zone = Annotated[
    str | None, Option("--time-zone", metavar="ZONE", help="For periods, such as Europe/Madrid. Default: UTC.")
]


def post_filter(
    keywords: Keywords,
    since: Since,
    until: Until,
    languages: Languages,
    words: ExcludeWords,
    accounts: ExcludeAccounts,
    communities: Communities,
    without_copies: bool,
) -> dict[str, Any]:
    wanted = {"keywords": keywords, "since": since, "until": until, "languages": languages, "communities": communities}
    return wanted | {"exclude_words": words, "exclude_accounts": accounts, "without_copies": without_copies}


def check_narrowing(show: str, given: Mapping[str, object], narrowed_by: Mapping[str, Sequence[str]]) -> None:
    """`narrowed_by` has the tables on which each of the `given` options has an effect."""
    for flag, value in given.items():
        if value and show not in narrowed_by[flag]:
            raise InputError(f"{flag} has no effect on --show {show}. It is for: {', '.join(narrowed_by[flag])}.")
