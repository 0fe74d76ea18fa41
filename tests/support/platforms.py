"""Invented records in the shapes that Bluesky, Mastodon and X send."""

import json

from knownfor.ingest.sources.walk import Upload

ANN, BO, CY = (f"did:plc:{name * 4}" for name in ("ann", "bo", "cy"))
TIME = "2025-03-01T10:00:00.000Z"


def lines(*records, name="lines.jsonl"):
    return Upload(name, "".join(json.dumps(record) + "\n" for record in records).encode())


def uri(did, collection, key):
    return f"at://{did}/app.bsky.{collection}/{key}"


def commit(second, did, collection, key, record=None, operation="create"):
    """A line of Jetstream. Without a record it is a deletion."""
    change = {"operation": operation if record else "delete", "collection": f"app.bsky.{collection}", "rkey": key}
    return {
        "did": did,
        "time_us": (1740823200 + second) * 10**6,
        "kind": "commit",
        "commit": change | {"record": record},
    }


def account_event(second, did, status=None):
    account = {"did": did, "active": status is None, "status": status}
    return {"did": did, "time_us": (1740823200 + second) * 10**6, "kind": "account", "account": account}


def faceted(text, *hashtags, **mentions):
    """A Bluesky post. Each keyword is a DID's last part, and its value the handle in the text."""
    features = {f"#{tag}": {"$type": "app.bsky.richtext.facet#tag", "tag": tag} for tag in hashtags}
    for name, handle in mentions.items():
        features[f"@{handle}"] = {"$type": "app.bsky.richtext.facet#mention", "did": f"did:plc:{name * 4}"}
    facets = []
    for written, feature in features.items():
        start = text.encode().index(written.encode())
        facets.append({"index": {"byteStart": start, "byteEnd": start + len(written.encode())}, "features": [feature]})
    return {"text": text, "facets": facets}


def post_view(did, key, text, seen=TIME):
    author = {"did": did, "handle": "handle.invalid"}
    return {"uri": uri(did, "feed.post", key), "author": author, "record": {"text": text}, "indexedAt": seen}


def toot(number, acct, content, host="home.example", **more):
    """A Mastodon status by an account whose profile is on `host`."""
    name = acct.partition("@")[0]
    account = {"acct": acct, "url": f"https://{host}/@{name}", "note": ""} | more.pop("account", {})
    return {"uri": f"https://{host}/s/{number}", "created_at": TIME, "account": account, "content": content, **more}


def mention_link(name, host):
    return (
        f'<span class="h-card"><a href="https://{host}/@{name}" class="u-url mention">@<span>{name}</span></a></span>'
    )


def texts(workspace):
    return sorted(workspace.posts().text)
