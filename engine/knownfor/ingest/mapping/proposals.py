"""Checks the roles that columns got by their names against their values, and proposes those that are still open."""

from functools import partial

from knownfor.ingest.mapping.authors import AUTHOR_ROLES, author_column, find_author
from knownfor.ingest.mapping.conversions import FOLLOW_OR_REPOST
from knownfor.ingest.mapping.hashtag_lists import hashtags_listed
from knownfor.ingest.mapping.names import has_role
from knownfor.ingest.mapping.roles import Proposal
from knownfor.ingest.mapping.values import (
    BIO,
    CURATOR,
    NOT_POSTING_TIME,
    PERSON,
    PLACE,
    POST,
    SIGN_UP,
    Column,
)
from knownfor.text.grammar import fold, hashtags_in

_LONG_ID = r"\d{17,20}"
_MARKS_OF_A_POST = r"RT @.*|(?:.*\s)?[#@]\w.*"


def check_values(proposal: Proposal) -> None:
    """Takes back the roles whose usual names, such as `url`, `type` or `offset`, often stand for something else."""
    time = proposal.column("created_at")
    is_utc = time is not None and time.says(r"\b(?:utc|gmt)\b")
    proposal.drop_unless("time_zone", lambda column: column.is_zones and not is_utc)
    proposal.drop_unless("relation", lambda column: column.share(f".*{FOLLOW_OR_REPOST}.*") > 0)
    proposal.drop_unless("post_url", lambda column: column.is_post_links)
    proposal.drop_unless("author_address", lambda column: not column.is_numbers)
    proposal.drop_unless("repost_of_author", lambda column: not column.is_flags_or_counts)
    proposal.drop_unless("followee", lambda column: not column.is_flags_or_counts)


def propose_posts(proposal: Proposal, owned: bool) -> None:
    """`owned` says that the analyst has named the author of them all."""
    _check_names(proposal)
    is_known = "text" in proposal.places and (owned or bool(AUTHOR_ROLES & proposal.places.keys()))
    _find_time(proposal)
    _find_text(proposal)
    if not owned or AUTHOR_ROLES & proposal.places.keys():
        find_author(proposal)
    if "text" not in proposal.places:
        return
    proposal.drop_unless("hashtags", partial(_lists_hashtags_of, proposal.columns[proposal.places["text"]]))
    _find_place(proposal, "author_location", by_name_only=is_known)
    if not is_known:
        _find_post_id(proposal)
        proposal.choose("author_description", proposal.free(lambda column: column.says(r"\bbio")), PERSON)
    if "text" in proposal.assumed and not proposal.doubt and not _are_surely_posts(proposal):
        name = proposal.columns[proposal.places["text"]].name
        proposal.doubt = f"does not show whether {name} holds posts or describes the accounts"


def propose_accounts(proposal: Proposal) -> None:
    if proposal.free(lambda column: column.is_running_text and not column.says(BIO, PLACE)):
        return
    if not {"account_id", "handle"} & proposal.places.keys():
        proposal.choose("handle", proposal.free(lambda column: column.is_handles), PERSON, needed=True)
    key = proposal.column("handle") or proposal.column("account_id")
    if key and not key.repeats:
        proposal.choose("description", proposal.free(lambda column: column.says(BIO) and column.is_filled), BIO)
        _find_place(proposal, "location", by_name_only=False)


def propose_listings(proposal: Proposal) -> None:
    has_member = {"member", "member_id"} & proposal.places.keys()
    if not has_member and not _texts(proposal):
        handles = proposal.free(lambda column: column.is_handles and not column.says(CURATOR))
        proposal.choose("member", handles, PERSON, needed=True)
    towns = proposal.free(lambda column: column.says(PLACE) and column.is_places)
    proposal.choose("curator_location", [column for column in towns if column.says(CURATOR)], PLACE)
    proposal.choose("member_location", [column for column in towns if not column.says(CURATOR, "list")], "member")


def propose_reposts(proposal: Proposal) -> None:
    if not {"repost_of_author", "repost_of_author_id"} & proposal.places.keys():
        unused = [column for column in proposal.columns if column.at not in proposal.places.values()]
        originals = [column for column in unused if column.says("original|retweeted|reposted") and column.is_handles]
        proposal.choose("repost_of_author", originals, PERSON)
    originals = [column for role in ("repost_of_author", "repost_of_author_id") if (column := proposal.named(role))]
    if originals and all(2 * len(column.values) < len(column.rows) for column in originals):
        proposal.doubt = "looks like posts but has no text column, and most of its rows are no reposts"


def pair_of_accounts(columns: list[Column]) -> list[Column]:
    """The first two columns, if they name accounts and nothing beside them is a text."""
    pair = columns[:2]
    are_accounts = all(column.is_numbers or column.holds(r"@?[\w.:@-]+") for column in pair)
    are_alike = len(pair) == 2 and pair[0].is_numbers == pair[1].is_numbers
    is_named_so = has_role([column.name for column in pair], "source", "target")
    is_sure = is_named_so or all(column.is_surely_accounts or column.is_numbers for column in pair)
    has_rows = len(pair[0].rows) > 1 or is_named_so
    return pair if are_accounts and are_alike and is_sure and has_rows else []


def _check_names(proposal: Proposal) -> None:
    """Takes back the roles that a usual name gave to the wrong kind of values."""
    text = proposal.named("text")
    if text and _is_no_text(text) and _texts(proposal):
        del proposal.places["text"]
    time = proposal.named("created_at")
    if time and time.is_clock_times and proposal.is_open("time_of_day"):
        proposal.places["time_of_day"] = proposal.places.pop("created_at")


def _is_no_text(column: Column) -> bool:
    return not column.values or column.is_post_links or column.is_numbers


def _texts(proposal: Proposal) -> list[Column]:
    def suits(column: Column) -> bool:
        is_named_so = has_role([column.name], "text") and column.is_filled and not _is_no_text(column)
        is_about_the_author = column.says(BIO, PLACE, r"\bname\b") or (column.says(PERSON) and not column.says(POST))
        return is_named_so or (not is_about_the_author and column.is_running_text)

    return proposal.free(suits)


def _find_text(proposal: Proposal) -> None:
    if proposal.is_open("text"):
        longest_first = sorted(_texts(proposal), key=lambda column: -sum(map(len, column.values)))
        proposal.choose("text", longest_first, POST, needed=True)


def _lists_hashtags_of(texts: Column, lists: Column) -> bool:
    """They take the place of the texts' own, so they must not be a search's keywords or the analyst's codes."""
    is_listed = []
    for text, cell in zip(texts.cells, lists.cells, strict=True):
        listed = tuple(f"#{fold(name)}" for name in hashtags_listed(cell))
        if listed:
            is_listed += [any(name.startswith(hashtag) for name in listed) for hashtag in hashtags_in(text)]
    return all(is_listed) and (bool(is_listed) or lists.says("hash"))


def _find_time(proposal: Proposal) -> None:
    if not proposal.is_open("created_at"):
        return
    times = proposal.free(lambda column: not column.says(SIGN_UP, NOT_POSTING_TIME) and column.is_times)
    times = [column for column in times if column.is_filled]
    written_out = [column for column in times if not column.is_numbers]  # A file may give one time in both ways.
    proposal.choose("created_at", written_out or times, rf"{POST}|creat|publi")
    if "created_at" in proposal.assumed:
        proposal.choose("time_of_day", proposal.free(lambda column: column.is_clock_times), "time")


def _find_post_id(proposal: Proposal) -> None:
    """Long ids that differ may be the authors', unless an author comes twice or the name says otherwise."""
    if {"post_id", "row_id", "post_url"} & proposal.places.keys():
        return
    author = author_column(proposal)
    ids = proposal.free(lambda column: column.holds(_LONG_ID) and not column.repeats and not column.says(PERSON))
    proposal.choose("post_id", [column for column in ids if column.says(POST) or (author and author.repeats)], POST)


def _find_place(proposal: Proposal, role: str, by_name_only: bool) -> None:
    """Many names of people are also names of towns."""

    def suits(column: Column) -> bool:
        if column.says(PLACE):
            return column.is_places
        return not by_name_only and not column.says(r"nam|nom|place|geo|country|zone", PERSON) and column.is_places

    if proposal.is_open(role):
        proposal.choose(role, proposal.free(suits), PLACE)


def _are_surely_posts(proposal: Proposal) -> bool:
    """An account has one description, and it seldom comes with a date."""
    text = proposal.columns[proposal.places["text"]]
    author = author_column(proposal)
    has_own_marks = text.says(POST) or text.share(_MARKS_OF_A_POST) > 0.5
    has_post_columns = bool({"created_at", "post_url", "post_id", "repost_of_author"} & proposal.places.keys())
    return has_own_marks or has_post_columns or author is None or author.repeats
