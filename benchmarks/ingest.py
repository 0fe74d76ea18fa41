"""Import against DuckDB's bare read of the same table, and against twarc-csv on the same twarc2 pages.

pip install ".[peers]" && python benchmarks/ingest.py [--tables FOLDER] [--pages FILE]      (default: synthetic ones)
"""

import argparse
import json
import random
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
from timing import medians, print_machine
from twarc_csv import CSVConverter, DataFrameConverter

from knownfor import Workspace
from knownfor.synthetic.world import generate, write_world


def knownfor(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Workspace(folder).import_data(path)


def bare_read(path: Path, saved: bool) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        duckdb.connect(f"{folder}/bare.duckdb" if saved else ":memory:") as db,
    ):
        db.execute("SET enable_progress_bar = false")
        db.read_csv(str(path)).create("rows")


def twarc_csv(path: Path) -> None:
    pd.DataFrame.applymap = pd.DataFrame.map  # It calls this method by the name that pandas 3 dropped.
    with path.open(encoding="utf-8") as pages, tempfile.TemporaryFile("w", encoding="utf-8") as table:
        CSVConverter(pages, table, DataFrameConverter(), hide_progress=True).process()


def write_pages(path: Path, pages: int) -> None:
    """Pages of a search, with the fields that twarc2 asks for. Half of the posts are reposts."""
    draw = random.Random(0)
    words = [f"word{number}" for number in range(5000)]

    def user(number: int) -> dict[str, Any]:
        return {
            "id": str(number),
            "username": f"user{number}",
            "name": f"User {number}",
            "description": " ".join(random.Random(number).choices(words, k=12)),
            "location": "Austin, TX",
            "created_at": "2012-05-01T10:00:00.000Z",
            "profile_image_url": f"https://example.org/images/{number}_normal.jpg",
            "protected": False,
            "verified": False,
            "public_metrics": dict.fromkeys(("followers_count", "following_count", "tweet_count", "listed_count"), 9),
        }

    def post() -> dict[str, Any]:
        number = str(draw.randrange(10**18, 2 * 10**18))
        tags = draw.choices(words, k=2)
        return {
            "id": number,
            "conversation_id": number,
            "author_id": str(draw.randrange(10**6, 10**6 + 50_000)),
            "created_at": f"2021-09-{draw.randint(10, 28)}T16:{draw.randint(10, 59)}:00.000Z",
            "text": " ".join([*draw.choices(words, k=20), *(f"#{tag}" for tag in tags)]),
            "lang": "en",
            "source": "Twitter Web App",
            "reply_settings": "everyone",
            "possibly_sensitive": False,
            "entities": {"hashtags": [{"start": 0, "end": 9, "tag": tag} for tag in tags]},
            "context_annotations": [
                {"domain": {"id": "46", "name": "Category"}, "entity": {"id": number, "name": tag}} for tag in tags
            ],
            "public_metrics": dict.fromkeys(("retweet_count", "reply_count", "like_count", "quote_count"), 3),
        }

    with path.open("w", encoding="utf-8") as file:
        for _ in range(pages):
            posts = [post() for _ in range(100)]
            originals = [post() for _ in range(50)]
            for repost, original in zip(posts, originals, strict=False):
                repost["text"] = f"RT @user{original['author_id']}: {original['text']}"[:139] + "…"
                repost["referenced_tweets"] = [{"type": "retweeted", "id": original["id"]}]
            users = [user(int(author)) for author in sorted({post["author_id"] for post in posts + originals})]
            about = {
                "url": "https://example.org/2/tweets/search/all",
                "version": "2.14.0",
                "retrieved_at": "2021-10-01",
            }
            page = {"data": posts, "includes": {"users": users, "tweets": originals}, "meta": {}, "__twarc": about}
            file.write(json.dumps(page) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, help="A folder of CSV files.")
    parser.add_argument("--pages", type=Path, help="A file of twarc2 pages.")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        tables = options.tables or Path(scratch, "tables")
        pages = options.pages or Path(scratch, "pages.jsonl")
        if not options.tables:
            write_world(generate(300_000, 4_000_000, 450_000, 0), tables)
        if not options.pages:
            write_pages(pages, 300)

        print("file | MB | import, s | read into memory, s | ratio | read into a database file, s | ratio")
        for path in sorted(tables.glob("*.csv*")):
            contenders = {
                "import": partial(knownfor, path),
                "memory": partial(bare_read, path, saved=False),
                "saved": partial(bare_read, path, saved=True),
            }
            ours, *bare = medians(dict(contenders), options.rounds).values()
            against = " | ".join(f"{seconds:.2f} | {ours / seconds:.1f}x" for seconds in bare)
            print(f"{path.name} | {path.stat().st_size / 1e6:.0f} | {ours:.2f} | {against}", flush=True)

        ours, theirs = medians({"import": partial(knownfor, pages), "twarc-csv": partial(twarc_csv, pages)}).values()
        size = pages.stat().st_size / 1e6
        print(
            f"twarc2 pages, {size:.0f} MB: import {ours:.2f} s, twarc-csv {theirs:.2f} s, {theirs / ours:.1f}x faster"
        )


if __name__ == "__main__":
    main()
