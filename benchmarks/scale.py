"""Every feature through every interface, on inputs of growing size, with peak memory, as a Markdown table.

A command is timed as a whole process that writes its result. The API is timed inside one, after its imports. Both start
without saved runs or caches. A page is timed on the command's run. CASE folders hold their files in `input/`.
A world is one of `WORLDS`, or one of the shapes in `shapes.py`.
"""

import argparse
import json
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from shapes import SHAPES
from timing import RefusalError, print_machine, whole_process

from features import FEATURES
from knownfor.synthetic.world import generate, write_world

WORLDS = {
    "sample": (2400, 20_000, 6000),
    "30k": (2100, 30_000, 10_000),
    "300k": (21_000, 300_000, 100_000),
    "1M": (70_000, 1_000_000, 300_000),
    "3M": (210_000, 3_000_000, 1_000_000),
    "14M": (1_000_000, 12_200_000, 5_000_000),
}
"""The accounts, listings and posts to ask for. The larger worlds come out with up to a fifth more listings."""
_SHAPED_WORLD = "1M"
"""The world that each of `SHAPES` changes."""
_WORLD_SEEDS = "carfreecentre,letusdrive"
_COLUMNS = {
    "command": "command, s",
    "api": "API, s",
    "page": "page, s",
    "change": "a change, s",
    "map": "map, MB",
    "peak": "peak, GB",
}


def inside(*words: object) -> tuple[dict[str, Any], float]:
    """What `features.py` reports, and its peak memory."""
    _, peak, printed = whole_process(sys.executable, Path(__file__).with_name("features.py"), *words)
    return json.loads(next(line for line in reversed(printed.splitlines()) if line.startswith("{"))), peak


def time_feature(name: str, folder: Path, choices: dict[str, str], interfaces: list[str]) -> dict[str, float]:
    figures, peaks = dict[str, float](), []
    if "api" in interfaces:
        with tempfile.TemporaryDirectory() as copy:
            shutil.copy(folder / "knownfor.duckdb", copy)
            figures, peak = inside("api", copy, name, json.dumps(choices))
            peaks.append(peak)
    kept = folder / "cache"
    aside = kept.rename(folder / "aside") if kept.exists() else None
    try:
        words = [word.format(**choices) for word in FEATURES[name].command.split()]
        figures["command"], peak, _ = whole_process("knownfor", *words, "-w", folder, "--out", folder / "out.parquet")
        peaks.append(peak)
    finally:
        if aside:  # Other features' pages still need what their commands cached.
            shutil.copytree(aside, kept, copy_function=shutil.move, dirs_exist_ok=True)
            shutil.rmtree(aside)
    if "page" in interfaces:
        of_page, peak = inside("page", folder, name, json.dumps(choices))
        figures, peaks = figures | of_page, [*peaks, peak]
    return figures | {"peak": max(peaks)}


def measure(label: str, files: Path, seeds: str, features: list[str], interfaces: list[str]) -> None:
    def row(name: str, figures: dict[str, float]) -> None:
        cells = (f"{figures[column]:.{1 + (column == 'map')}f}" if figures.get(column) else "" for column in _COLUMNS)
        if label != "sample":  # It only compiles the kernels.
            print(f"| {label} | {name} | {' | '.join(cells)} |", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        seconds, peak, _ = whole_process("knownfor", "import", files, "-w", scratch)
        row("import", {"command": seconds, "peak": peak})
        choices, _ = inside("choose", scratch, seeds)
        for name in features:
            try:
                row(name, time_feature(name, Path(scratch), choices, interfaces))
            except RefusalError as refusal:
                print(f"{label}, {name}: {refusal}", file=sys.stderr)


def make_world(name: str, folder: Path) -> None:
    tables = generate(*WORLDS[_SHAPED_WORLD if name in SHAPES else name])
    if name in SHAPES:
        tables |= SHAPES[name](tables, np.random.default_rng(0))
    write_world(tables, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", type=Path, metavar="CASE")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to keep the synthetic files for another time")
    for name, usual in (("worlds", "sample,30k,300k,3M"), ("features", ",".join(FEATURES)), ("also", "api,page")):
        parser.add_argument(
            f"--{name}", type=lambda text: list(filter(None, text.split(","))), default=usual, help=f"default: {usual}"
        )
    given = parser.parse_args()
    print_machine()
    print(f"| input | feature | {' | '.join(_COLUMNS.values())} |\n|---|---|{'---:|' * len(_COLUMNS)}")
    for name in given.worlds:
        with tempfile.TemporaryDirectory() as scratch:
            files = (given.keep or Path(scratch)) / name
            if not files.exists():
                # In a process of its own, since a child's peak memory starts from its parent's.
                with ProcessPoolExecutor(1) as maker:
                    maker.submit(make_world, name, files).result()
            measure(name, files, _WORLD_SEEDS, given.features, given.also)
    for case in given.cases:
        measure(case.name, case / "input", "", given.features, given.also)


if __name__ == "__main__":
    main()
