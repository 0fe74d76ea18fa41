"""Fetches a sentence encoder once, and stores it in the one form that `Encoder` runs."""

import hashlib
import json
import os
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from huggingface_hub import hf_hub_download, list_repo_files
from huggingface_hub.utils import disable_progress_bars

from knownfor.core.errors import naming_disk_faults
from knownfor.core.files import scratch_folder
from knownfor.core.progress import Progress, silent
from knownfor.text.encoder.bert_graph import can_convert, convert_bert
from knownfor.text.encoder.card import (
    CARD_FILE,
    DEFAULT_ENCODER,
    MODEL_FILE,
    TOKENIZER_FILE,
    EncoderCard,
    EncoderError,
    encoder_folder,
    read_json,
)
from knownfor.text.encoder.encoder import Encoder

_WEIGHTS_FILE = "model.safetensors"
_ONNX_FILES = ("onnx/model.onnx", "model.onnx")
_POOLING_FILE = "1_Pooling/config.json"
_FINGERPRINT_LENGTH = 16


def install_encoder(source: str | os.PathLike[str] | None = None, progress: Progress = silent) -> EncoderCard:
    """Installs `source`, which is a folder or a name on Hugging Face, in place of any earlier encoder.

    An earlier encoder stays as it was if the new one cannot be fetched or does not run.
    """
    name = os.fspath(source or DEFAULT_ENCODER)
    folder = encoder_folder()
    with naming_disk_faults(f"create {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
    with naming_disk_faults(f"store the encoder in {folder}"), scratch_folder(folder.parent) as scratch:
        original = Path(name).expanduser().resolve()
        if original.is_dir():
            name = original.name
        else:
            progress(0.05, f"Fetching {name} from Hugging Face")
            original = _download(name, scratch / "fetched")
        progress(0.8, "Preparing the encoder")
        staged = scratch / "staged"
        staged.mkdir()
        card = _prepare(original, staged, name)
        Encoder(staged).encode(["A first text shows whether the model runs."])
        # The card goes first and comes back last, so that an interruption leaves no encoder, not a mixed one.
        (folder / CARD_FILE).unlink(missing_ok=True)
        for file in (MODEL_FILE, TOKENIZER_FILE, CARD_FILE):
            (staged / file).replace(folder / file)
    return card


def _download(name: str, target: Path) -> Path:
    """Fetches only the one file of weights that will be used, and nothing that could run as code."""
    disable_progress_bars()
    try:
        offered = set(list_repo_files(name))
        wanted = [file for file in ("config.json", _POOLING_FILE, TOKENIZER_FILE) if file in offered]
        for file in wanted:
            hf_hub_download(name, file, local_dir=target)
        if weights := _choose_weights(offered, read_json(target / "config.json")):
            hf_hub_download(name, weights, local_dir=target)
    except Exception as error:  # The client raises its own, its HTTP library's and the system's errors.
        reason = str(error).strip().partition("\n")[0]
        raise EncoderError(
            f"{name} is not a folder, and could not be fetched from Hugging Face ({reason}). "
            "Check the name and the connection, or give a folder that holds the model."
        ) from error
    return target


def _choose_weights(offered: set[str], config: dict[str, Any]) -> str | None:
    if _WEIGHTS_FILE in offered and can_convert(config):
        return _WEIGHTS_FILE
    return next((file for file in _ONNX_FILES if file in offered), None)


def _prepare(original: Path, staged: Path, name: str) -> EncoderCard:
    try:
        config = read_json(original / "config.json")
        offered = {file for file in (_WEIGHTS_FILE, *_ONNX_FILES) if (original / file).is_file()}
        weights = _choose_weights(offered, config)
        if weights == _WEIGHTS_FILE:
            convert_bert(original / weights, config, staged / MODEL_FILE)
        elif weights:
            shutil.copyfile(original / weights, staged / MODEL_FILE)
        takes_first = read_json(original / _POOLING_FILE).get("pooling_mode_cls_token")
    except Exception as error:  # safetensors has no public base class for a damaged file.
        raise EncoderError(f"The files of {name} could not be read ({error}). Fetch the model again.") from error
    if weights is None or not (original / TOKENIZER_FILE).is_file():
        raise EncoderError(
            f"{name} is not an encoder that can be used. It needs {TOKENIZER_FILE}, and either an ONNX model or a "
            f"BERT model as config.json and {_WEIGHTS_FILE}. {DEFAULT_ENCODER} is one."
        )
    shutil.copyfile(original / TOKENIZER_FILE, staged / TOKENIZER_FILE)
    pooling: Literal["mean", "first"] = "first" if takes_first else "mean"
    card = EncoderCard(name, _fingerprint(staged, pooling), pooling)
    (staged / CARD_FILE).write_text(json.dumps(asdict(card)), encoding="utf-8")
    return card


def _fingerprint(folder: Path, pooling: str) -> str:
    digest = hashlib.sha256(pooling.encode())
    for name in (MODEL_FILE, TOKENIZER_FILE):
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:_FINGERPRINT_LENGTH]
