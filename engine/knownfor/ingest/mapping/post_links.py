"""What the link to a post says: its author, its id and its platform."""

from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.ingest.batch import any_true


class _Link(NamedTuple):
    """A pattern, and the replacements that leave each part of it."""

    pattern: str
    author: str
    post_id: str
    platform: str = ""
    """Empty where a handle of a spreadsheet is joined to this platform's accounts anyway."""


_LINKS = (
    _Link(r"^(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/(?:#!/)?(\w\w+)/status(?:es)?/(\d+).*$", r"@\1", r"\2"),
    _Link(r"^at://([^/]+)/(app\.bsky\.feed\.\w+/\w+)$", r"\1", r"at://\1/\2", "bluesky"),
    _Link(
        r"^(?:https?://)?bsky\.app/profile/([^/]+)/post/(\w+).*$", r"\1", r"at://\1/app.bsky.feed.post/\2", "bluesky"
    ),
    _Link(r"^(?:https?://)?(?:www\.)?(tiktok|threads)\.\w+/@([\w.]+)/\w+/([\w-]+).*$", r"@\2", r"\3", r"\1"),
    _Link(r"^(?:https?://)?t\.me/(?:s/)?(\w\w+)/(\d+).*$", r"@\1", r"\1/\2", "telegram"),
    _Link(r"^(https?://[^/]+/@([\w.-]+@[\w.-]+)/\d+)/?$", r"@\2", r"\1"),
    _Link(r"^(https?://([^/]+)/(?:@|users/)([\w.-]+)/(?:statuses/)?\d+)(?:/activity|/)?$", r"@\3@\2", r"\1"),
)
POST_LINK = "|".join(link.pattern for link in _LINKS)


def part_of_link(part: Literal["author", "post_id", "platform"], links: pa.ChunkedArray) -> pa.ChunkedArray:
    """Null where a cell is no link to a post."""
    found = pa.chunked_array([pa.nulls(len(links), pa.string())])
    for link in _LINKS:
        matches = pc.match_substring_regex(links, link.pattern)
        if getattr(link, part) and any_true(matches):
            found = pc.if_else(matches, pc.replace_substring_regex(links, link.pattern, getattr(link, part)), found)
    return found
