"""Small Bluesky, X and Mastodon servers with invented accounts, after the platforms' published specifications."""

import re
import time

from stand_in_server import Answer, StandIn

PAGE = 3
"""So that a few items need paging."""
TIME = "2026-03-01T10:00:00.000Z"


def did(name):
    return f"did:plc:{name}"


def _paged(items, start, limit):
    start = int(start or 0)
    end = start + min(int(limit), PAGE)
    return items[start:end], str(end) if end < len(items) else None


class Bluesky(StandIn):
    """Lists are (owner, name, purpose, members) and posts (author, text), each by its key."""

    PASSWORD = "abcd-efgh-ijkl-mnop"

    def __init__(self):
        super().__init__()
        self.lists = {
            "birds": ("ann", "Birds", "referencelist", ["bob", "cyd", "dee", "shy", "eve", "fay", "gus"]),
            "owls": ("bob", "Owls", "curatelist", ["cyd", "hal"]),
            "spam": ("bob", "Spammers", "modlist", ["zed"]),
            "gulls": ("hal", "Gulls", "referencelist", ["cyd", "ida"]),
            "own": ("shy", "Hidden", "curatelist", ["zed"]),
        }
        self.follows = {"ann": ["bob", "shy", "cyd", "dee"], "joe": ["hal"]}
        self.posts = {"p1": ("cyd", "An owl #birds"), "p2": ("shy", "Secret #birds"), "p3": ("bob", "Hi @cyd.test")}
        self.opted_out = {"shy"}
        self.events = []
        self.sessions = 0

    def profile(self, name):
        labels = [{"src": did(name), "val": "!no-unauthenticated"}] if name in self.opted_out else []
        purposes = [purpose for owner, _, purpose, _ in self.lists.values() if owner == name]
        packs = purposes.count("referencelist")
        associated = {"lists": len(purposes) - packs, "starterPacks": packs}
        return {"did": did(name), "handle": f"{name}.test", "labels": labels, "associated": associated}

    def list_view(self, key):
        owner, name, purpose, members = self.lists[key]
        return {
            "uri": f"at://{did(owner)}/app.bsky.graph.list/{key}",
            "creator": self.profile(owner),
            "name": "n/a" if purpose == "referencelist" else name,
            "purpose": f"app.bsky.graph.defs#{purpose}",
            "listItemCount": len(members),
        }

    def pack_view(self, key):
        view = self.list_view(key)
        record = {"name": self.lists[key][1], "list": view["uri"]}
        return {"uri": view["uri"].replace(".list/", ".starterpack/"), "creator": view["creator"], "record": record}

    def post_view(self, key):
        author, text = self.posts[key]
        uri = f"at://{did(author)}/app.bsky.feed.post/{key}"
        seen = f"2026-03-0{key[1]}T10:00:00.000Z"
        view = {"uri": uri, "author": self.profile(author), "record": {"text": text, "createdAt": seen}}
        return view | {"indexedAt": seen, "viewer": {"like": "at://the-analysts-like"}}

    def answer(self, asked):
        method = asked.path.rpartition(".")[2]
        name = re.sub(r"did:plc:|\.test", "", asked.get("actor", ""))
        key = (asked.get("list") or asked.get("starterPack") or "").rpartition("/")[2]
        packs = [key for key, own in self.lists.items() if own[2] == "referencelist"]
        newest = sorted(self.posts, reverse=True)

        def page(field, items, **more):
            some, cursor = _paged(list(items), asked.get("cursor"), asked.get("limit"))
            return Answer({**more, field: some} | ({"cursor": cursor} if cursor else {}))

        if name == "nobody" or (key and key not in self.lists):
            return Answer({"error": "InvalidRequest", "message": "Profile or list not found"}, 400)
        match method:
            case "createSession" if asked.posted["password"] == self.PASSWORD:
                self.sessions += 1
                return Answer({"accessJwt": f"session-{self.sessions}"})
            case "createSession":
                return Answer({"error": "AuthenticationRequired", "message": f"Bad {asked.posted['password']}"}, 401)
            case "getProfile":
                return Answer(self.profile(name))
            case "getProfiles":
                return Answer({"profiles": [self.profile(own[8:]) for own in asked.query["actors"]]})
            case "getStarterPack":
                return Answer({"starterPack": self.pack_view(key)})
            case "getList":
                items = [{"subject": self.profile(member)} for member in self.lists[key][3]]
                return page("items", items, list=self.list_view(key))
            case "getLists":
                own = [key for key in self.lists if self.lists[key][0] == name and key not in packs]
                return page("lists", map(self.list_view, own))
            case "getActorStarterPacks":
                return page("starterPacks", (self.pack_view(key) for key in packs if self.lists[key][0] == name))
            case "searchStarterPacks":
                found = (key for key in packs if asked.get("q") in self.lists[key][1].lower())
                return page("starterPacks", map(self.pack_view, found))
            case "getFollows":
                return page("follows", map(self.profile, self.follows.get(name, ())), subject=self.profile(name))
            case "getAuthorFeed":
                return page("feed", ({"post": self.post_view(key)} for key in newest if self.posts[key][0] == name))
            case "searchPosts" if asked.token == f"session-{self.sessions}":
                return page("posts", (self.post_view(key) for key in newest if asked.get("q") in self.posts[key][1]))
            case "getPosts":
                views = map(self.post_view, self.posts)
                return Answer({"posts": [view for view in views if view["uri"] in asked.query["uris"]]})
            case "/Short1":
                return Answer({"url": f"https://bsky.app/start/{did('ann')}/birds"})
        return Answer({"error": "AuthMissing", "message": "Authentication Required"}, 401)

    def stream(self, name, key, record=None, collection="post"):
        """Without a record, it is a deletion."""
        commit = {"operation": "create" if record else "delete", "collection": f"app.bsky.feed.{collection}"}
        commit |= {"rkey": key} | ({"record": {"createdAt": TIME, **record}} if record else {})
        self.events.append({"did": did(name), "kind": "commit", "commit": commit})

    def events_for(self, asked):
        """From the cursor on, and with the event at the cursor once more. A cut happens once."""
        for event in self.events:
            if event != "cut":
                event.setdefault("time_us", time.time_ns() // 1000)
        for event in list(self.events):
            if event == "cut":
                self.events.remove(event)
            if event == "cut" or event["time_us"] >= int(asked.get("cursor", 0)):
                yield event


class X(StandIn):
    """User n is called usern. User 4 protects their posts."""

    TOKEN = "AAAA-a-bearer-token"

    def __init__(self):
        super().__init__()
        self.lists = {"70": ("Birds", 1, [2, 3, 4, 5, 6, 7, 8]), "71": ("Owls", 9, [2])}
        self.posts = {"900": (2, "An owl #birds", None), "901": (3, "RT @user2: An owl #birds", "900")}
        self.too_old_to_find = set()
        self.billed = 0

    def user(self, number):
        return {"id": str(1000 + number), "username": f"user{number}", "name": "A", "protected": number == 4}

    def list_object(self, key):
        name, owner, members = self.lists[key]
        return {"id": key, "name": name, "owner_id": self.user(owner)["id"], "member_count": len(members)}

    def post(self, key):
        author, text, original = self.posts[key]
        references = {"referenced_posts": [{"type": "retweeted", "id": original}]} if original else {}
        return {"id": key, "text": text, "author_id": self.user(author)["id"], "created_at": TIME, **references}

    def answer(self, asked):
        if asked.token != self.TOKEN:
            return Answer({"title": "Unauthorized", "status": 401, "detail": "Unauthorized"}, 401)
        match asked.path.split("/")[2:]:
            case ["lists", key] if key in self.lists:
                return self._billing(asked, self.list_object(key))
            case ["lists", key, "members"]:
                return self._page(asked, list(map(self.user, self.lists[key][2])))
            case ["users", "by", "username", name]:
                return self._billing(asked, self.user(int(name[4:])))
            case ["users", user, "list_memberships"]:
                keys = [key for key in self.lists if int(user) - 1000 in self.lists[key][2]]
                return self._page(asked, list(map(self.list_object, keys)))
            case ["tweets", "search", "recent"]:
                assert 10 <= int(asked.get("max_results")) <= 100
                return self._page(asked, [self.post(key) for key in self.posts if key not in self.too_old_to_find])
            case ["tweets"] if found := [key for key in asked.get("ids").split(",") if key in self.posts]:
                return self._billing(asked, list(map(self.post, found)))
        return Answer({"errors": [{"type": "https://api.x.com/2/problems/resource-not-found", "detail": "No such"}]})

    def _page(self, asked, items):
        some, token = _paged(items, asked.get("pagination_token"), asked.get("max_results"))
        return self._billing(asked, some, meta={"result_count": len(some)} | ({"next_token": token} if token else {}))

    def _billing(self, asked, data, **more):
        items = data if isinstance(data, list) else [data]
        includes = {}
        if asked.get("expansions"):
            owners = {item.get("owner_id") or item["author_id"] for item in items}
            originals = [own["id"] for item in items for own in item.get("referenced_posts", ())]
            includes["users"] = [self.user(int(owner) - 1000) for owner in sorted(owners)]
            includes["posts"] = list(map(self.post, originals))
        for item in items + [item for included in includes.values() for item in included]:
            self.billed += 0.01 if "username" in item else 0.005
        return Answer(({"data": data} if data else {}) | ({"includes": includes} if includes else {}) | more)


class Mastodon(StandIn):
    """An account's number is its place in NAMES. shy is not indexable, and tim has asked for no index."""

    NAMES = ("ann", "bob", "cyd", "shy", "tim", "dee@far.example")

    def __init__(self):
        super().__init__()
        mention = '<a href="https://home.example/@bob" class="u-url mention">@<span>bob</span></a>'
        self.statuses = {"1": (0, f"Hi {mention}"), "2": (3, "Secret"), "3": (1, "Owls"), "4": (5, "Gulls")}
        self.collections = {"50": [1, 3, 5]}
        self.next_page_at = self.url

    def account(self, number):
        name, _, server = self.NAMES[number].partition("@")
        links = {"url": f"https://{server or 'home.example'}/@{name}"}
        links["uri"] = links["url"].replace("@", "users/")
        flags = {"indexable": name != "shy", "noindex": name == "tim", "hide_collections": name == "cyd"}
        return {"id": str(number), "username": name, "acct": self.NAMES[number], "note": "", **links, **flags}

    def status(self, key):
        author, text = self.statuses[key]
        account = self.account(author)
        details = {"created_at": TIME, "visibility": "public", "tags": [{"name": "birds"}], "mentions": []}
        return {"id": key, "uri": f"{account['uri']}/statuses/{key}", "account": account, "content": text, **details}

    def collection(self, key):
        items = [{"account_id": str(member), "state": "accepted"} for member in self.collections[key]]
        details = {"name": "Birders", "description": "", "item_count": len(items), "items": items}
        return {"id": key, "account_id": "0", "uri": f"https://home.example/ap/0/collections/{key}", **details}

    def answer(self, asked):
        def page(items):
            some, start = _paged(items, asked.get("max_id"), asked.get("limit"))
            link = f'<{self.next_page_at}{asked.path}?limit={asked.get("limit")}&max_id={start}>; rel="next"'
            return Answer(some, headers={"Link": link} if start else {})

        match asked.path.split("/")[3:]:
            case ["timelines", "tag", "birds"]:
                return page(list(map(self.status, sorted(self.statuses, reverse=True))))
            case ["accounts", "lookup"] if (name := asked.get("acct").removesuffix("@home.example")) in self.NAMES:
                return Answer(self.account(self.NAMES.index(name)))
            case ["accounts", "0", "following"]:
                return page(list(map(self.account, range(1, 6))))
            case ["accounts", "0", "collections"]:
                return Answer({"collections": list(map(self.collection, self.collections))})
            case ["collections", key] if key in self.collections:
                accounts = list(map(self.account, [0, *self.collections[key]]))
                return Answer({"collection": self.collection(key), "accounts": accounts})
            case ["statuses"]:
                return Answer([self.status(key) for key in asked.query["id[]"] if key in self.statuses])
        return Answer({"error": "Record not found"}, 404)
