"""The fictional world as the tables that Knownfor imports."""

from pathlib import Path

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError
from knownfor.core.files import replacing
from knownfor.synthetic.debate import make_posts
from knownfor.synthetic.people import accounts_table, make_people
from knownfor.synthetic.ties import make_follows, make_listings

_FEWEST_ACCOUNTS = 20


def generate(accounts: int = 2400, listings: int = 20_000, posts: int = 6000, seed: int = 0) -> dict[str, pd.DataFrame]:
    """The five tables by name, with about as many listings and posts as asked for. The defaults give the sample."""
    if accounts < _FEWEST_ACCOUNTS or min(listings, posts) < 1:
        raise InputError(f"A world needs at least {_FEWEST_ACCOUNTS} accounts, one listing and one post. Ask for more.")
    # With a generator each, asking for more posts leaves the people and their lists as they were.
    for_people, for_lists, for_posts = np.random.default_rng(seed).spawn(3)
    people = make_people(for_people, accounts)
    listed = make_listings(for_lists, people, listings)
    follows = make_follows(for_lists, people, listed)
    written, stances = make_posts(for_posts, people, posts)
    ids = people.ids.array
    return {
        "accounts": accounts_table(for_people, people),
        "listings": pd.DataFrame(
            {
                "list_id": "l" + (listed["list"] + 1).astype("str"),
                "list_name": listed.list_name,
                "curator_id": ids.take(listed.curator),
                "member_id": ids.take(listed.member),
            }
        ),
        "follows": pd.DataFrame({"follower_id": ids.take(follows.follower), "followee_id": ids.take(follows.followee)}),
        "posts": pd.DataFrame(
            {
                "post_id": "p" + (written.index + 1).astype("str"),
                "author_id": ids.take(written.author),
                "created_at": written.created_at,
                "text": written.text,
                "repost_of_author_id": ids.take(written.repost_of, allow_fill=True),
            }
        ),
        "stances": pd.DataFrame({"account_id": ids.take(stances.index), "stance": stances.to_numpy()}),
    }


def write_world(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    """Writes each table as a CSV file. It overwrites nothing."""
    if folder.is_file() or any((folder / f"{name}.csv").exists() for name in tables):
        raise InputError(f"{folder} already holds files of these names, which would be lost. Give a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        with replacing(folder / f"{name}.csv") as scratch:
            table.to_csv(scratch, index=False, lineterminator="\n")
