"""How well and how fast profile text is placed, on an accounts file that has both text and coordinates.

python benchmarks/places.py accounts.csv [--speed]
"""

import argparse
import random
import tempfile
import time
from pathlib import Path
from string import ascii_lowercase

import pandas as pd
from timing import print_machine

from knownfor import Workspace
from knownfor.geo.cities import cities
from knownfor.geo.distance import miles_between, unit_vectors

NEAR_MILES = 25
MANY = 1_000_000


def accuracy(path: Path, folder: Path) -> None:
    """Imports the file whole for the truth, and again without its coordinates."""
    whole = Workspace(folder / "whole")
    stripped = Workspace(folder / "stripped")
    whole.import_data(path)
    truth = whole.accounts().query("placed_by == 'coordinates'").dropna(subset="location").set_index("account_id")
    stripped.import_data(truth.location.reset_index())
    found = stripped.accounts().set_index("account_id").loc[truth.index]
    miles = miles_between(*(unit_vectors(table.latitude, table.longitude) for table in (truth, found)))
    print(f"{len(truth):,} accounts with text and coordinates, {truth.location.nunique():,} distinct texts")
    right = miles <= NEAR_MILES
    wrong = miles > NEAR_MILES
    for outcome, rows in {f"within {NEAR_MILES} miles": right, "wrong": wrong, "unplaced": ~(right | wrong)}.items():
        examples = "" if rows is right else "; ".join(truth.location[rows].unique()[:12])
        print(f"{outcome:16} {rows.sum():6,} {rows.mean():7.1%}  {examples}")


def with_remark(text: str, draw: random.Random) -> str:
    separator = draw.choice("|✨,")
    return f"{text} {separator} {''.join(draw.choices(ascii_lowercase, k=7))}"


def speed(folder: Path) -> None:
    """A million accounts in towns drawn by population. A fifth, and then all, add a remark that few others share."""
    draw = random.Random(0)
    towns = cities()
    spellings = [*towns.label, *towns.name, *towns.label.str.lower()]
    print_machine()
    for share in (0.2, 1.0):
        texts = draw.choices(spellings, towns.population.tolist() * 3, k=MANY)
        texts = [with_remark(text, draw) if draw.random() < share else text for text in texts]
        workspace = Workspace(folder / str(share))
        workspace.import_data(pd.DataFrame({"account_id": map(str, range(MANY)), "location": texts}))
        for occasion in ("first", "cached"):
            started = time.process_time()
            workspace.info()
            seconds = time.process_time() - started
            print(f"{MANY:,} accounts, {len(set(texts)):,} texts, {occasion}: {seconds:.1f} CPU seconds")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("accounts", type=Path)
    parser.add_argument("--speed", action="store_true", help="also time a million accounts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        accuracy(arguments.accounts, Path(scratch))
        if arguments.speed:
            speed(Path(scratch))
