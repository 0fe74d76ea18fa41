"""The text of a Mastodon post or profile, which arrives as HTML."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from knownfor.ingest.identifiers import actor_named

_MENTION_LINK = re.compile(r"<a ([^>]{1,1000}+)>@(?:<span>)?[\w.-]++(?:</span>)?</a>")
_TARGET = re.compile(r"href=[\"']([^\"']+)")
_BREAKS = ("</p>", "<br>", "<br/>", "<br />", "</li>", "</blockquote>")
_TAG = re.compile(r"<[a-zA-Z/!][^>]*+>")
_BARE_MENTION = re.compile(r"@(?<![\w/]@)(\w++(?:[.-]\w++)*+)(?!@)")


class Mention(NamedTuple):
    account: str
    """The address that its link gives, which is the same on every server that shows it."""
    address: str
    """As people write it. Its domain may differ from that of the link."""


def plain_text(markup: str | None, mentions: Sequence[Mention] = ()) -> str:
    """A hashtag is written #<span>tag</span>, so only paragraphs and line breaks leave a gap.

    A mention shows only a name, which people on other servers have too. So it gets its server back.
    """
    text = markup or ""
    if ">@" in text:
        addresses = dict(mentions)
        text = _MENTION_LINK.sub(lambda link: _with_server(link, addresses), text)
    for tag in _BREAKS:
        text = text.replace(tag, "\n")
    end = text.rfind(">") + 1  # Past it, each stray < would search the rest of the text in vain.
    text = html.unescape(_TAG.sub("", text[:end]) + text[end:]).strip()
    if mentions and not all(address in text for _, address in mentions):
        text = _with_servers_by_name(text, mentions)
    return text


def _with_server(link: re.Match[str], addresses: dict[str, str]) -> str:
    target = _TARGET.search(link[1])
    if not target or "mention" not in link[1]:
        return link[0]
    account = actor_named(target[1])
    return link[0] if "/" in account else f"@{addresses.get(account, account)}"


def _with_servers_by_name(text: str, mentions: Sequence[Mention]) -> str:
    """For the mentions that had no link to go by, unless two of them share a name."""
    by_name = [(address.partition("@")[0], address) for _, address in mentions]
    bearers = Counter(name for name, _ in by_name)
    addresses = {name: address for name, address in by_name if bearers[name] == 1}
    return _BARE_MENTION.sub(lambda found: f"@{addresses.get(found[1].lower(), found[1])}", text)
