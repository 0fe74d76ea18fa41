"""Each feature as a command, a call and a page. Run as a script, it times one call or page in a process of its own."""

import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from knownfor import Workspace
from knownfor.core.errors import KnownforError

Choices = dict[str, str]
"""What a user might pick in one workspace: `topic`, `member`, `curator`, `pro` and `anti`."""


@dataclass(frozen=True)
class Feature:
    """Words and selections may name a choice in braces."""

    command: str
    call: Callable[[Workspace, Choices], object]
    page: str
    changes: list[dict[str, str]]
    view: dict[str, str] = field(default_factory=dict)


FEATURES = {
    "locality": Feature(
        "locality",
        lambda study, _: study.locality(),
        "atlas",
        [{"layer": "Spread"}, {"topic": "{topic}"}, {"expert": "{member}"}],
    ),
    "recommend": Feature("recommend", lambda study, _: study.recommend(), "recommend", [{"account": "{curator}"}]),
    "biaswatch": Feature(
        "biaswatch --pro {pro} --anti {anti}",
        lambda study, choices: study.biaswatch(choices["pro"], choices["anti"]),
        "biaswatch",
        [{"view": "One author"}],
        {"pro": "{pro}", "anti": "{anti}"},
    ),
    "polarisation": Feature(
        "biaswatch --pro {pro} --anti {anti} --show polarisation",
        lambda study, choices: study.dispute(choices["pro"], choices["anti"]).polarisation,
        "biaswatch",
        [],
        {"pro": "{pro}", "anti": "{anti}", "view": "Trust"},
    ),
    "themes": Feature("themes", lambda study, _: study.themes(), "biaswatch", [{"view": "People"}], {"view": "Themes"}),
    "known-for": Feature("known-for", lambda study, _: study.known_for(), "profiles", [{"account": "{member}"}]),
    "geo-topic": Feature(
        "geo-topic",
        lambda study, _: study.geo_topic(),
        "profiles",
        [{"account": "{member}"}],
        {"view": "Where for what"},
    ),
    # Last, so that its page has the other features' runs to show.
    "account": Feature(
        "account {member}",
        lambda study, choices: study.account(choices["member"]).facts,
        "account",
        [{"id": "{member}"}, {"id": "{curator}"}],
    ),
}


def choose(folder: Path, seeds: str) -> Choices:
    """The second largest topic, the hundredth most listed member, a curator, and the given or suggested seeds."""
    study, choices = Workspace(folder), dict.fromkeys(("topic", "member", "curator", "pro", "anti"), "")
    data = study.dataset("listings")
    if len(listings := data.listings):
        member = (-listings.curator_counts).argsort(kind="stable")[:100][-1]
        choices |= {"member": data.accounts.ids[member], "curator": data.accounts.ids[listings.curators[-1]]}
        choices["topic"] = ["", *listings.topic_sizes.index[:2]][-1]
    if seeds:
        choices["pro"], choices["anti"] = seeds.split(",")
    else:
        with suppress(KnownforError):  # There are no posts, or too few hashtags.
            choices |= next(iter(study.hashtags(pairs=True)[["pro", "anti"]].to_dict("records")), {})
    return choices


def time_call(feature: Feature, folder: Path, choices: Choices) -> dict[str, float]:
    import knownfor.running.fitting  # noqa: F401

    started = time.perf_counter()
    feature.call(Workspace(folder), choices)
    return {"api": time.perf_counter() - started}


def time_page(feature: Feature, folder: Path, choices: Choices) -> dict[str, float]:
    """The server's time for its first view of the workspace and for the slowest change, and the largest map."""
    from streamlit.testing.v1 import AppTest
    from streamlit.util import calc_hash

    import knownfor.running.fitting  # noqa: F401
    import knownfor_dashboard

    os.environ["KNOWNFOR_WORKSPACE"], seconds, maps = str(folder), [], [0]
    for change in ({}, *feature.changes):
        app = AppTest.from_file(str(Path(knownfor_dashboard.__file__).with_name("app.py")), default_timeout=3600)
        app.query_params.update({name: text.format(**choices) for name, text in (feature.view | change).items()})
        # Before a first run, `switch_page` knows a page only by its file's name.
        app._page_hash = calc_hash(feature.page)
        started = time.perf_counter()
        app.run()
        seconds.append(time.perf_counter() - started)
        if faults := [*app.exception, *app.error]:
            raise RuntimeError(faults[0].value)
        maps += [chart.proto.ByteSize() for chart in app.get("bidi_component")]
    return {"page": seconds[0], "change": max(seconds[1:], default=0), "map": max(maps) / 1e6}


if __name__ == "__main__":
    job, folder, subject, *choices = sys.argv[1:]
    if job == "choose":
        print(json.dumps(choose(Path(folder), subject)))
    else:
        timer = {"api": time_call, "page": time_page}[job]
        try:
            print(json.dumps(timer(FEATURES[subject], Path(folder), json.loads(*choices))))
        except KnownforError as refusal:
            sys.exit(f"Error: {refusal}")
