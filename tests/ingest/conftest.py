import json

import pytest

from builders import query


@pytest.fixture
def jsonl(write):
    return lambda name, *records: write(name, "".join(json.dumps(record) + "\n" for record in records))


@pytest.fixture
def stored(workspace):
    """A table as sorted rows, with ids in place of the internal numbers."""

    def named(column):
        return f"(SELECT account_id FROM account_ids WHERE account = {column})"

    tables = {
        "posts": f"SELECT {named('author')}, text, {named('repost_of_author')} FROM posts",
        "follows": f"SELECT {named('follower')}, {named('followee')} FROM follows",
        "listings": f"SELECT {named('curator')}, name, {named('member')} FROM listings JOIN lists USING (list)",
        "accounts": "SELECT account_id, handle, location FROM accounts",
        "points": "SELECT latitude, longitude, place FROM posts",
        "times": "SELECT created_at::VARCHAR FROM posts",
    }
    return lambda table: query(workspace, f"{tables[table]} ORDER BY ALL")
