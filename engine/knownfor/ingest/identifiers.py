"""How platforms and people write accounts, lists and platforms. The patterns suit both Python and Arrow."""

import re
from functools import lru_cache

# A number, a DID, or a number that a spreadsheet has rounded.
ACCOUNT_ID = r"^(?:\d+(?:\.0)?|did:\w+:\S+|\d(?:[.,]\d+)?[eE]\+\d+)$"
_MASTODON_PROFILE = r"^https?://([^/]+)/(?:@|users/)([\w.-]+)/?$"
# Each pattern with the replacement that leaves only the handle or id.
PROFILE_LINKS = (
    (r"""(?s)^\{.*?['"](?:username|screen_name)['"]: ['"](\w+).*$""", r"\1"),  # A whole profile, as pandas prints it.
    (
        r"^(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/(?:i/user/|intent/\w+\?(?:.*&)?(?:user_id|screen_name)=)(\w+).*$",
        r"\1",
    ),
    (r"^(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/(?:#!/)?@?(\w+).*$", r"\1"),
    (r"^(?:https?://)?bsky\.app/profile/([^/?]+).*$", r"\1"),
    (r"^https?://[^/]+/(?:deck/)?@([\w.-]+@[\w.-]+)/?$", r"\1"),  # As one Mastodon server shows another's account.
    (_MASTODON_PROFILE, r"\2@\1"),
)
INVALID_HANDLE = "handle.invalid"
"""What Bluesky and Mastodon show for every account whose handle fails its check."""
NOT_PUBLIC = {
    "direct": "a private message",
    "private": "a post for followers only",
    "limited": "a post for chosen readers only",
    "list": "a post for chosen readers only",
}
"""Why a post with this `visibility` is skipped."""
REPOST_MARK = "#repost"
"""After its original's id, this names a repost that has no id in every source. Its author tells it from the others."""
ENTITIES = (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"))

_PLATFORM_SPELLINGS = {"twitter": "x", "twitter/x": "x", "x/twitter": "x", "bsky": "bluesky", "fediverse": "mastodon"}
_PLATFORMS = """x bluesky mastodon facebook instagram threads tiktok youtube reddit telegram linkedin weibo vk gab
    truthsocial tumblr parler gettr rumble twitch discord pinterest snapchat whatsapp wechat douyin lemmy nostr 4chan"""


def platform_named(name: str, known_only: bool = False) -> str | None:
    """A platform's name in one spelling. With `known_only`, None unless it is a social network that is listed here."""
    name = re.sub(r"\s+|\.(com|app)$", "", name.casefold())
    name = _PLATFORM_SPELLINGS.get(name, name)
    return name if name in _PLATFORMS.split() or not known_only else None


def account_named(text: str, platform: str | None) -> str:
    """What the analyst typed, as an id or as @handle."""
    name = text
    for pattern, handle in PROFILE_LINKS:
        name = re.sub(pattern, handle, name)
    if platform == "mastodon" and "@" in name[1:]:
        return name.lstrip("@").lower()
    return name if re.match(ACCOUNT_ID, name) else "@" + name.lstrip("@")


@lru_cache(maxsize=1 << 14)
def actor_named(link: str) -> str:
    """The id for a link to a Mastodon account: name@server or, if the link has only a number, the link itself."""
    found = re.match(_MASTODON_PROFILE, link)
    return (f"{found[2]}@{found[1]}" if found else link.rstrip("/")).lower()


def list_named(text: str) -> dict[str, str]:
    """The columns that identify a list, from its id, its address or its name."""
    if text.startswith("at://"):
        return {"list_id": text, "owner_id": text.split("/")[2]}
    if found := re.fullmatch(r"(?:.*/(\w+)/lists/)?(\d+)(?:/members)?/?(?:\?.*)?", text):
        owner, list_id = found.groups()
        if owner in (None, "i", "2"):  # x.com/i/lists/7 and the API's /2/lists/7 name no owner.
            return {"list_id": list_id}
        return {"list_id": list_id, "owner_id": f"@{owner}"}
    if found := re.fullmatch(r"https?://.*/(\w+)/lists/([^/?]+).*", text):
        return {"curator_id": f"@{found[1]}", "list_name": found[2]}
    return {"list_name": text}
