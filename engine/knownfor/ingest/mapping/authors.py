"""Which columns say who wrote a post, so that no two people become one."""

from knownfor.ingest.mapping.roles import Proposal
from knownfor.ingest.mapping.values import PERSON, POST, SIGN_UP, Column

AUTHOR_ROLES = {"author_id", "author", "author_address", "author_display_name", "post_url"}


def author_column(proposal: Proposal) -> Column | None:
    roles = ("author_address", "author_id", "author", "author_display_name")
    return next(filter(None, map(proposal.column, roles)), None)


def find_author(proposal: Proposal) -> None:
    """Prefers whatever tells people apart: an address, an id, a handle, a post's link, and last a display name."""
    places = proposal.places
    if proposal.is_open("post_url"):
        post_id = proposal.column("post_id") or proposal.column("row_id")
        links = [post_id] if post_id and post_id.is_post_links else proposal.free(lambda column: column.is_post_links)
        proposal.choose("post_url", [column for column in links if column.is_filled], POST)
    if {"author", "author_id", "author_address"} & set(proposal.fixed) & places.keys():
        if "post_url" not in proposal.fixed:
            places.pop("post_url", None)
        return
    _set_display_names_aside(proposal)
    if "author_address" in places:
        places.pop("author", None)
        return
    if not {"author", "author_id"} & places.keys():
        proposal.choose("author_id", proposal.free(lambda column: column.is_account_ids), r"id\b")
        is_needed = not {"author_id", "post_url"} & places.keys()
        handles = proposal.free(lambda column: column.is_filled and column.is_handles)
        if not is_needed:
            handles = [column for column in handles if column.says(PERSON)]
        proposal.choose("author", handles, PERSON, needed=is_needed)
    if {"author", "author_id"} & places.keys():
        # A link may be to somebody else's post, and is needed only for a DID, which outlasts a handle.
        proposal.drop_unless("post_url", lambda column: column.holds(r"at://did:.*"))
    elif "post_url" not in places:
        _tell_namesakes_apart(proposal)


def _set_display_names_aside(proposal: Proposal) -> None:
    """A column such as `user_name` or `author` holds handles in one file and display names in the next."""
    author = proposal.named("author")
    if not author or author.is_surely_accounts:
        return
    better = proposal.free(lambda column: column.says(PERSON) and column.is_filled and column.is_handles)
    may_be_names = author.says(r"(?<!screen )\bname$") or author.share(r"[ -~]*") < 1
    has_better = better or {"author_address", "post_url"} & proposal.places.keys()
    if author.has_spaced_names or (may_be_names and has_better) or _differ(author, _sign_up(proposal)):
        del proposal.places["author"]
        if proposal.is_open("author_display_name"):
            proposal.assume("author_display_name", author)


def _sign_up(proposal: Proposal) -> Column | None:
    found = proposal.free(lambda column: column.says(SIGN_UP) and column.is_times)
    return proposal.column("author_joined") or next(iter(found), None)


def _differ(names: Column, details: Column | None) -> bool:
    """Whether some name comes with two different details."""
    pairs = {pair for pair in zip(names.cells, details.cells, strict=True) if all(pair)} if details else set()
    return len({name for name, _ in pairs}) < len(pairs)


def _tell_namesakes_apart(proposal: Proposal) -> None:
    """With nothing but display names, the day on which somebody signed up tells two of one name apart."""
    names = proposal.column("author_display_name")
    if not names or "author_joined" in proposal.fixed:
        return
    if sign_up := _sign_up(proposal):
        if "author_joined" not in proposal.places:
            proposal.assume("author_joined", sign_up)
        proposal.notes.append(f"{names.name} holds display names, so authors are told apart by it and {sign_up.name}.")
        return
    if "author_display_name" in proposal.fixed:
        return
    proposal.places["author"] = proposal.places.pop("author_display_name")
    proposal.assumed = [role for role in proposal.assumed if role != "author_display_name"]
    proposal.notes.append(f"{names.name} holds display names, so people who share one count as one author.")
    if any(_differ(names, proposal.column(role)) for role in ("author_location", "author_description")):
        proposal.doubt = f"has only display names in {names.name}, and one of them comes with two different profiles"
