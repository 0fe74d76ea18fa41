"""Keeps vectors by their text, so that no text is encoded twice. It holds hashes of the texts, never the texts."""

import hashlib
import uuid
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from knownfor.core.array_files import save_arrays, saved_arrays
from knownfor.core.progress import Progress, silent
from knownfor.text.encoder.card import EncoderCard
from knownfor.text.encoder.encoder import Encoder

_TEXTS_AT_ONCE = 32
_TEXTS_IN_A_FILE = 512  # Cancelling loses at most these.
_KEY_BYTES = 8


def cached_vectors(
    encoder: Encoder, texts: Sequence[str], cache: Path | None, progress: Progress = silent
) -> np.ndarray:
    """A vector for each of one or more texts. The folder `cache` may be shared by processes, or deleted."""
    folder = cache and cache / encoder.card.fingerprint
    keys = [_key(text) for text in texts]
    known = _load(folder, set(keys)) if folder else {}
    missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items())
    fresh: dict[int, np.ndarray] = {}
    for start in range(0, len(missing), _TEXTS_AT_ONCE):
        progress(start / len(missing), f"Reading the posts with the text encoder, once: {start:,} of {len(missing):,}")
        batch = dict(missing[start : start + _TEXTS_AT_ONCE])
        # Rounded at once, so that a first run and one from the cache agree exactly.
        vectors = encoder.encode(list(batch.values())).astype(np.float16)
        fresh.update(zip(batch, vectors, strict=True))
        if len(fresh) >= _TEXTS_IN_A_FILE or start + _TEXTS_AT_ONCE >= len(missing):
            if folder:
                _save(folder, fresh)
            known.update(fresh)
            fresh = {}
    return np.array([known[key] for key in keys], np.float32)


def count_missing(card: EncoderCard, texts: Sequence[str], cache: Path | None) -> int:
    """How many distinct texts would have to be encoded."""
    keys = {_key(text) for text in texts}
    return len(keys) - len(_load(cache / card.fingerprint, keys) if cache else {})


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=_KEY_BYTES).digest())


def _load(folder: Path, wanted: set[int]) -> dict[int, np.ndarray]:
    found: dict[int, np.ndarray] = {}
    for path in sorted(folder.glob("*.npz")):
        with saved_arrays(path) as stored:
            if stored is None:
                continue  # The texts of a damaged file are simply encoded again.
            rows = {key: row for row, key in enumerate(stored["keys"].tolist()) if key in wanted}
            if rows:
                found.update(zip(rows, stored["vectors"][list(rows.values())], strict=True))
    return found


def _save(folder: Path, vectors: dict[int, np.ndarray]) -> None:
    arrays = {"keys": np.array(list(vectors), np.uint64), "vectors": np.array(list(vectors.values()))}
    save_arrays(folder / f"{uuid.uuid4().hex}.npz", arrays)
