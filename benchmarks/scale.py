"""Every feature through every interface, on inputs of growing size, with peak memory, as a Markdown table.

    python benchmarks/scale.py [--listings 30000,300000] [--features A,B] [--interfaces command,api,page] [CASE...]

A command is timed as a whole process. The API is timed inside one, after its imports. A page is timed from its request
to its last element on a saved run, and again for the same page with another selection. CASE folders hold `input/`.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from timing import print_machine, whole_process

from knownfor import KnownforError, Workspace

SEEDS = "carfreecentre", "letusdrive"


@dataclass(frozen=True)
class Feature:
    command: list[str]
    call: Callable[[Workspace], object]
    page: str
    change: dict[str, str]
    view: dict[str, str] = field(default_factory=dict)


FEATURES = {
    "locality": Feature(["locality"], Workspace.locality, "atlas", {"layer": "Spread", "grid": "2.5°"}),
    "search": Feature(["search", "le"], lambda study: study.search("le"), "overview", {}),
    "recommend": Feature(["recommend"], Workspace.recommend, "recommend", {"k": "5"}),
    "biaswatch": Feature(
        ["biaswatch", "--pro", SEEDS[0], "--anti", SEEDS[1]],
        lambda study: study.biaswatch(*SEEDS),
        "biaswatch",
        {"view": "Themes"},
        {"pro": SEEDS[0], "anti": SEEDS[1]},
    ),
    "known-for": Feature(["known-for"], Workspace.known_for, "profiles", {"view": "Find by tag"}),
    "geo-topic": Feature(["geo-topic"], Workspace.geo_topic, "profiles", {"place": "1"}, {"view": "Where for what"}),
}


def time_api(name: str, folder: Path) -> None:
    import knownfor.fitting  # noqa: F401

    started = time.perf_counter()
    FEATURES[name].call(Workspace(folder))
    print(f"{time.perf_counter() - started:.1f}")


def time_page(name: str, folder: Path) -> None:
    import os

    from streamlit.testing.v1 import AppTest

    import knownfor.fitting  # noqa: F401
    import knownfor_dashboard

    os.environ["KNOWNFOR_WORKSPACE"], feature, seconds = str(folder), FEATURES[name], []
    for selections in (feature.view, feature.view | feature.change):
        app = AppTest.from_file(str(Path(knownfor_dashboard.__file__).with_name("app.py")), default_timeout=3600)
        app.query_params.update(selections)
        started = time.perf_counter()
        if app.switch_page(f"app_pages/{feature.page}.py").run().exception:
            raise RuntimeError(app.exception[0].message)
        seconds.append(f"{time.perf_counter() - started:.1f}")
    print(", then ".join(seconds))


def measure(label: str, files: Path, folder: Path, features: list[str], interfaces: list[str]) -> None:
    def row(name: str, cells: dict[str, Any], peak: float) -> None:
        times = " | ".join(str(cells.get(interface, "")) for interface in ("command", "api", "page"))
        print(f"| {label} | {name} | {times} | {peak:.1f} |", flush=True)

    seconds, peak, _ = whole_process("knownfor", "import", files, "-w", folder)
    row("import", {"command": f"{seconds:.1f}"}, peak)
    for name in features:
        cells, peaks = {}, []
        for interface in sorted(interfaces):
            for kept in ("runs", "cache") * (interface != "page"):
                shutil.rmtree(folder / kept, ignore_errors=True)
            if interface == "command":
                words = "knownfor", *FEATURES[name].command, "-w", folder, "--out", folder / "out.parquet"
            else:
                words = sys.executable, __file__, "--inside", interface, name, folder
            try:
                seconds, peak, printed = whole_process(*words)
            except RuntimeError as error:
                if "failed: Error: " not in str(error) and KnownforError.__module__ not in str(error):
                    raise
                break  # The case lacks what this feature needs.
            cells[interface] = f"{seconds:.1f}" if interface == "command" else printed.strip().splitlines()[-1]
            peaks.append(peak)
        if peaks:
            row(name, cells, max(peaks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", type=Path)
    for name, usual in (
        ("listings", "30000,300000,3000000"),
        ("features", ",".join(FEATURES)),
        ("interfaces", "command,api,page"),
    ):
        parser.add_argument(f"--{name}", type=lambda text: list(filter(None, text.split(","))), default=usual)
    parser.add_argument("--inside", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.inside:
        {"api": time_api, "page": time_page}[given.inside[0]](given.inside[1], Path(given.inside[2]))
        return
    print_machine()
    print("| input | feature | command, s | API, s | page, s | peak, GB |\n|---|---|---:|---:|---:|---:|")
    for size in map(int, given.listings):
        with tempfile.TemporaryDirectory() as scratch:
            files = Path(scratch, "files")
            whole_process(
                "knownfor", "sample", files, "--accounts", size // 14, "--listings", size, "--posts", size * 5 // 14
            )
            measure(f"{size:,}", files, Path(scratch, "workspace"), given.features, given.interfaces)
    for case in given.cases:
        with tempfile.TemporaryDirectory() as scratch:
            measure(case.name, case / "input", Path(scratch), given.features, given.interfaces)


if __name__ == "__main__":
    main()
