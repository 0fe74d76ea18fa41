"""The files of the installed encoder. Reading its card is quick, and imports none of the libraries that run it."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from knownfor.core.errors import KnownforError, naming_disk_faults
from knownfor.core.files import data_folder

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODEL_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
CARD_FILE = "encoder.json"


class EncoderError(KnownforError):
    """The encoder cannot be fetched or run."""


@dataclass(frozen=True)
class EncoderCard:
    """`str` gives it as a run records it."""

    name: str
    fingerprint: str
    """Of the stored model, tokenizer and pooling. Cached vectors are kept under it."""
    pooling: Literal["mean", "first"]
    """Whether a text's vector is the mean of its tokens', or the first token's."""

    def __str__(self) -> str:
        return f"{self.name} ({self.fingerprint})"


def encoder_folder() -> Path:
    return data_folder() / "encoder"


def installed_encoder(folder: Path | None = None) -> EncoderCard | None:
    try:
        return EncoderCard(**read_json((folder or encoder_folder()) / CARD_FILE))
    except (TypeError, ValueError):
        return None


def remove_encoder() -> None:
    folder = encoder_folder()
    with naming_disk_faults(f"delete {folder}"):
        if folder.exists():
            (folder / CARD_FILE).unlink(missing_ok=True)  # First, so that half an encoder is never taken for one.
            shutil.rmtree(folder)


def read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.is_file() else {}
