"""What ties each account of a file to a list or to another account."""

from dataclasses import dataclass

from knownfor.ingest.identifiers import account_named, list_named
from knownfor.ingest.questions import Answer


@dataclass(frozen=True)
class Tie:
    table: str
    role: str
    """The column that each account of the file fills."""
    others: dict[str, str]
    """The columns that are the same in every row."""


def tie_of(answer: Answer, platform: str | None) -> Tie | None:
    """The tie that the analyst's answer gives, if it gives one."""
    if "followers_of" in answer:
        return Tie("follows", "follower_id", {"followee_id": account_named(answer["followers_of"], platform)})
    if "followed_by" in answer:
        return Tie("follows", "followee_id", {"follower_id": account_named(answer["followed_by"], platform)})
    if "members_of" not in answer:
        return None
    columns = list_named(answer["members_of"])
    if "list_name" in answer:
        columns["list_name"] = answer["list_name"]
    if "owner" in answer:
        owner_column = "owner_id" if "list_id" in columns else "curator_id"
        columns[owner_column] = account_named(answer["owner"], platform)
    return Tie("listings", "member_id", columns)
