"""Workspaces that are awkward in one way each, as the frames to import."""

import pandas as pd

from builders import follows, listings, places, posts
from knownfor.synthetic.world import generate

MARKUP = (
    "=1+1 ![x](http://x.invalid/a.png) <img src=//x.invalid/b> **b b** `c` $d$ :red[e] :smile: www.x.invalid "
    '\'; DROP TABLE posts; -- "q", %{y} {tip} $& ../\\ &amp; ]]>'
)
"""Markdown, HTML, a formula, SQL, templates and a path at once."""


def world(*names):
    tables = generate(40, 200, 120, 0)
    return {name: tables[name] for name in names or tables}


def _nobody_located():
    tables = world()
    return tables | {"accounts": tables["accounts"][["account_id", "handle"]]}


def _one_topic():
    tables = world("accounts", "listings")
    return tables | {"listings": tables["listings"].assign(list_name="Food")}


def _one_huge_list():
    members = [f"m{number}" for number in range(2000)]
    return {
        "listings": listings(*(("curator", member, "everyone") for member in members)),
        "accounts": places(curator=(30.3, -97.7), m0=(40.7, -74)),
    }


def _date_line():
    """On the equator a degree is 69.094 miles. Only `rover` has no place."""
    curators = {"w1": (0, 179), "w2": (0, 179.5), "e1": (0, -179.5), "e2": (0, -179)}
    experts = {"west": (0, 179.5), "east": (0, -179.5), "edge": (0, 180)}
    listed = {"west": "w1 w2 e1", "east": "w2 e1 e2", "edge": "w1 e2", "rover": "w1 w2 e1 e2"}
    said = [(name, "#yes" if name in ("w1", "e1", "edge") else "#no", "2024-01-01") for name in [*curators, "edge"]]
    return {
        "accounts": places(**curators, **experts),
        "listings": listings(
            *(
                (name, member, "reef" if name < "w" else "surf")
                for member, names in listed.items()
                for name in names.split()
            )
        ),
        "follows": follows(("w1", "east"), ("e2", "west")),
        "posts": posts(*said),
    }


def _arabic_and_japanese():
    """Six accounts in each language, who all list one another, and whose language is also their side."""
    languages = {
        "مستخدم": ("القاهرة", ["أخبار مصر", "قائمة الأخبار", "اخبار"], "نريد التغيير #نعم_للدستور، الآن #حُرِّيَّة"),
        "ユーザー": ("東京", ["ニュース関連", "好きな音楽", "ﾆｭｰｽのリスト"], "もう十分です。＃原発反対、今すぐ #ﾃﾞﾓ"),
    }
    accounts, listed, said = [], [], []
    for stem, (town, names, text) in languages.items():
        ids = [f"{stem}{number}" for number in range(6)]
        accounts += [(name, f"{name}_", f"{stem} {town}", town) for name in ids]
        listed += [(a, b, names[at % 3]) for at, a in enumerate(ids) for b in ids[:4] if a != b]
        said += [(name, text, f"2024-01-0{at + 1}", None) for at, name in enumerate(ids)]
        said += [(name, text, "2024-01-09", ids[0]) for name in ids[1:]]
    return {
        "accounts": pd.DataFrame(accounts, columns=["account_id", "handle", "name", "location"]),
        "listings": pd.DataFrame(listed, columns=["curator_id", "member_id", "list_name"]),
        "posts": posts(*said),
    }


def marked_up():
    """The small world with `MARKUP` in every field of text. "@@=" starts an expression in a map's data."""
    tables = world()
    for table in tables.values():
        for name in table.columns[table.columns.str.endswith("_id")]:
            table[name] = "@@=" + table[name] + MARKUP
    accounts, listed, said = tables["accounts"], tables["listings"], tables["posts"]
    accounts["handle"] = (MARKUP + accounts.handle).where(accounts.index % 2 == 0)
    accounts["name"] = accounts["description"] = MARKUP
    accounts["location"] = accounts.location.fillna(MARKUP)
    listed["topic"] = (MARKUP + (listed.index % 3).astype("str")).where(listed.index % 8 > 0)
    listed["list_name"] = MARKUP
    said["text"] = MARKUP + " #__b__ " + said.text.str.replace("#", "#_")
    tables["stances"]["topic"] = MARKUP
    return tables


AWKWARD = {
    "empty": dict,
    "one listing": lambda: {"listings": listings(("a", "b"))},
    "bare posts": lambda: {"posts": posts(("a", "#yes"), ("b", "#no"), ("c", ""))},
    "posts only": lambda: world("posts"),
    "lists only": lambda: world("listings"),
    "nobody located": _nobody_located,
    "one topic": _one_topic,
    "one huge list": _one_huge_list,
    "date line": _date_line,
    "arabic and japanese": _arabic_and_japanese,
}
