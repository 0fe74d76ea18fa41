"""Fuzz the readers: any file must be imported, or refused with a message.

    pip install atheris
    pytest tests/ingest --basetemp /tmp/seeds
    python scripts/fuzz_readers.py /tmp/found /tmp/seeds/*/files -max_len=8000 -max_total_time=180

Each distinct fault is printed once, and its file is saved in the current folder.
"""

import json
import random
import sys
import tempfile
import traceback
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import atheris  # type: ignore[import-untyped, import-not-found, unused-ignore]
from duckdb import DuckDBPyConnection

with atheris.instrument_imports(include=["knownfor"]):
    from knownfor.core.errors import KnownforError
    from knownfor.core.progress import silent
    from knownfor.ingest.questions import Answers
    from knownfor.ingest.reading import Reading
    from knownfor.ingest.sources.walk import Upload
    from knownfor.ingest.staging.stage import stage
    from knownfor.workspace.imports.store import store
    from knownfor.workspace.storage import database

ODD_VALUES = r"""[null, "", " ", "@", "\u0000", "\ud83d", "nan", "9999-99-99", -1, 1e308, true, [], {}, [[]], [{}]]"""
STORED_ONE_IN = 256
faults: set[str] = set()


def changed(value: Any, rng: random.Random) -> Any:
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.1:
        return rng.choice([*json.loads(ODD_VALUES), 2**70])
    at: Any = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[at] = changed(value[at], rng)
    return value


def mutate(content: bytes, most: int, seed: int) -> bytes:
    """Changing bytes nearly always breaks JSON, so a line that parses mostly has one of its values changed."""
    rng = random.Random(seed)
    lines = content.split(b"\n")
    at = rng.randrange(len(lines))
    with suppress(ValueError, RecursionError):
        if rng.random() < 0.8:
            lines[at] = json.dumps(changed(json.loads(lines[at]), rng)).encode()
            return b"\n".join(lines)[:most]
    return atheris.Mutate(content, most)


def read(shared: DuckDBPyConnection, content: bytes) -> None:
    checksum = zlib.crc32(content)  # Picks the answers, and whether to store, in a way that repeats.
    reading = Reading(Answers({"owner": "@ann", "members_of": "7"} if checksum & 256 else {"as_is": True}))
    try:
        with shared.cursor() as db, suppress(KnownforError):
            staged = stage(db, reading, [Upload("data", content)], "day-first", silent)
            if checksum % STORED_ONE_IN == 0:
                with tempfile.TemporaryDirectory() as folder:
                    store(db, Path(folder), staged)
    except BaseException as error:  # A panic in a Rust library is no Exception.
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if "knownfor" in frame.filename]
        if not own or isinstance(error, KeyboardInterrupt):
            raise
        fault = f"{type(error).__name__}-{Path(own[-1].filename).stem}-{own[-1].lineno}"
        if fault not in faults:
            faults.add(fault)
            Path(fault).write_bytes(content)
            print(fault, repr(error)[:300], flush=True)


if __name__ == "__main__":
    with database.scratch() as scratch:
        atheris.Setup(sys.argv, lambda content: read(scratch, content), custom_mutator=mutate)
        atheris.Fuzz()
