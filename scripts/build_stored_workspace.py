"""Store a small workspace of the present format, which the tests of every later version must open.

    python scripts/build_stored_workspace.py

Run it once for each new schema version. The file of a released version is never made again.
"""

import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

from knownfor import Workspace
from knownfor.ingest.sources.walk import Upload
from knownfor.synthetic.sample import sample_files
from knownfor.workspace.storage.schema import MIGRATIONS

STORED = Path(__file__).parents[1] / "tests" / "faults" / "stored"
ROWS = {"accounts": 600, "listings": 1200, "follows": 600, "posts": 500, "stances": 100}


def stream() -> Upload:
    """Of three Bluesky posts, one is edited, one is deleted, and one goes with its account."""

    def post(name: str, operation: str, text: str) -> dict[str, object]:
        record = {"text": f"#{text}", "facets": [{"features": [{"tag": text}]}]}
        commit = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": "1", "record": record}
        return {"did": f"did:plc:{name}", "kind": "commit", "commit": commit}

    events = [post(name, "create", "first-thought") for name in ("ann", "bo", "cy")]
    events += [post("ann", "update", "second-thought"), post("bo", "delete", "")]
    events.append({"did": "did:plc:cy", "kind": "account", "account": {"active": False, "status": "deleted"}})
    lines = [json.dumps(event | {"time_us": 1_740_000_000_000_000 + at}) for at, event in enumerate(events)]
    return Upload("stream.jsonl", "\n".join(lines).encode())


def fill(study: Workspace) -> None:
    cuts = {name: pd.read_csv(sample_files() / f"{name}.csv", dtype="str", nrows=rows) for name, rows in ROWS.items()}
    tables = [Upload(f"{name}.csv", cut.to_csv(index=False).encode()) for name, cut in cuts.items()]
    study.import_data(*tables, stream())
    study.recommend(model="popularity-topic")
    survey = Upload("survey.csv", b"Wer,Inhalt\nkeen_pebble,Guten Tag\nnew_voice,Hallo\n")
    study.import_data(survey, columns={"author": "Wer", "text": "Inhalt"})
    study.correct_place("Philadelphia, PA", "Pittsburgh, PA")
    study.correct_place("u10001", "10.25, 20.25", account=True)
    study.rename_topics("music", "sound")
    study.hide_topics("food")
    seeds = ("carfreecentre", "letusdrive")
    study.label({"u10000": 1, "u10001": None}, *seeds)
    study.authors_to_label(study.dispute(*seeds), 3)
    study.known_for(model="popularity")
    study.geo_topic(model="own")
    study.compare("recommend", ["popularity", "item-knn"])
    study.pseudonyms(True)


def expected(study: Workspace) -> dict[str, object]:
    return {
        "counts": {name: count for name, count in study.info().items() if name != "located_accounts"},
        "runs": {run: list(study.result(run).shape) for run in study.runs().run},
        "pseudonym": study.export(pd.DataFrame({"account_id": ["u10000"]})).account_id[0],
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = Workspace(folder)
        fill(study)
        (study.folder / "expected.json").write_text(json.dumps(expected(study), indent=2), encoding="utf-8")
        shutil.rmtree(study.folder / "cache")
        with zipfile.ZipFile(STORED / f"version-{len(MIGRATIONS)}.zip", "x", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(study.folder.rglob("*")):
                archive.write(path, path.relative_to(study.folder))


if __name__ == "__main__":
    main()
