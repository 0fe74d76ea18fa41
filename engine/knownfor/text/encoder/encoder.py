"""Runs a stored sentence encoder on the processor."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from knownfor.core.errors import with_command
from knownfor.text.encoder.card import MODEL_FILE, TOKENIZER_FILE, EncoderError, installed_encoder

MAX_TOKENS = 96
_ONLY_ERRORS = 3  # onnxruntime's level of logging.


class Encoder:
    """Turns texts into vectors of length 1 that lie close together when the texts mean the same."""

    def __init__(self, folder: Path, threads: int = 1) -> None:
        card = installed_encoder(folder)
        if card is None:
            raise with_command(EncoderError("No text encoder is installed."), "Fetch one with `knownfor encoder get`.")
        self.card = card
        self._threads = threads
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A post is too short to share among threads, so each thread takes whole posts.
        options.intra_op_num_threads = 1
        options.log_severity_level = _ONLY_ERRORS
        try:
            self._session = onnxruntime.InferenceSession(folder / MODEL_FILE, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            tokenizer.padding = None
            tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # Both libraries raise bare exceptions.
            raise EncoderError(f"The encoder {card.name} could not be loaded ({error}). Fetch it again.") from error
        self._inputs = [given.name for given in self._session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One row for each of one or more texts. A text's row does not depend on the other texts."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        try:
            with ThreadPoolExecutor(self._threads) as pool:
                return np.stack(list(pool.map(self._vector, tokens)))
        except Exception as error:
            raise EncoderError(f"The encoder {self.card.name} does not run ({error}). Choose another.") from error

    def _vector(self, tokens: list[int]) -> np.ndarray:
        ids = np.array([tokens], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        states = np.atleast_2d(output)  # Some exported models have pooled already.
        vector = states[0] if self.card.pooling == "first" else states.mean(axis=0)
        return (vector / max(np.linalg.norm(vector), 1e-12)).astype(np.float32)
