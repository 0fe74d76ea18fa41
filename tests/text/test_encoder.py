"""The text encoder, on a tiny model with random weights. No test fetches anything."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from debates import SEEDS, debate
from knownfor import KnownforError
from knownfor.features.meanings import choose_posts
from knownfor.text.encoder.card import EncoderError, encoder_folder, installed_encoder
from knownfor.text.encoder.encoder import Encoder
from knownfor.text.encoder.install import install_encoder
from knownfor.text.encoder.store import cached_vectors
from knownfor.text.prose import as_sentence

WORDS = ["[UNK]", "red", "green", "blue"]
WIDTH = 8
HEADS = 2
LAYER = "encoder.layer.0."


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path / "home"))


@pytest.fixture
def weights():
    rng = np.random.default_rng(0)
    shapes = {
        "embeddings.word_embeddings.weight": (len(WORDS), WIDTH),
        "embeddings.position_embeddings.weight": (128, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    attention = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    for name in [*attention, "intermediate.dense", "output.dense"]:
        shapes |= {f"{LAYER}{name}.weight": (WIDTH, WIDTH), f"{LAYER}{name}.bias": (WIDTH,)}
    for name in ("embeddings", f"{LAYER}attention.output", f"{LAYER}output"):
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    return {name: rng.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}


@pytest.fixture
def source(tmp_path, weights):
    folder = tmp_path / "tiny-bert"
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(config))
    model = {"type": "WordLevel", "vocab": {word: at for at, word in enumerate(WORDS)}, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": model}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


@pytest.fixture
def encoder(source):
    install_encoder(source)
    return Encoder(encoder_folder(), threads=2)


def slow_bert(weights, tokens):
    def dense(rows, name):
        return rows @ weights[f"{LAYER}{name}.weight"].T + weights[f"{LAYER}{name}.bias"]

    def normalise(rows, name):
        rows = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
        return rows * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = weights["embeddings.word_embeddings.weight"][tokens] + weights["embeddings.token_type_embeddings.weight"][0]
    rows = normalise(rows + weights["embeddings.position_embeddings.weight"][: len(tokens)], "embeddings")
    heads = [np.split(dense(rows, f"attention.self.{part}"), HEADS, axis=1) for part in ("query", "key", "value")]
    attended = [softmax(q @ k.T / np.sqrt(WIDTH / HEADS), axis=1) @ v for q, k, v in zip(*heads, strict=True)]
    rows = normalise(rows + dense(np.hstack(attended), "attention.output.dense"), f"{LAYER}attention.output")
    wide = dense(rows, "intermediate.dense")
    rows = normalise(rows + dense(wide * (1 + erf(wide / np.sqrt(2))) / 2, "output.dense"), f"{LAYER}output")
    return rows.mean(axis=0) / np.linalg.norm(rows.mean(axis=0))


def test_the_converted_model_computes_bert(encoder, weights):
    vectors = encoder.encode(["red blue green", "blue " * 500])
    assert np.allclose(vectors[0], slow_bert(weights, [1, 3, 2]), atol=2e-3)
    assert encoder.card.name == "tiny-bert"


def test_an_onnx_folder_is_taken_as_it_is(encoder, tmp_path):
    card = install_encoder(shutil.copytree(encoder_folder(), tmp_path / "copy"))
    assert card.name == "copy"
    assert np.array_equal(Encoder(encoder_folder()).encode(["red"]), encoder.encode(["red"]))


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_damaged_model_is_refused_and_the_earlier_one_stays(encoder, source, file):
    (source / file).write_text("cut short")
    with pytest.raises(EncoderError):
        install_encoder(source)
    assert installed_encoder() == encoder.card


def test_a_failed_download_says_what_to_do(monkeypatch):
    def offline(name):
        raise ConnectionError("no route")

    monkeypatch.setattr("knownfor.text.encoder.install.list_repo_files", offline)
    with pytest.raises(EncoderError, match="give a folder"):
        install_encoder("some/model")
    assert installed_encoder() is None


def test_each_text_is_encoded_once(encoder, tmp_path, monkeypatch):
    first = cached_vectors(encoder, ["red", "blue", "red"], tmp_path / "cache")
    (tmp_path / "cache" / encoder.card.fingerprint / "damaged.npz").write_text("PK")
    monkeypatch.setattr(encoder, "encode", None)
    assert np.array_equal(cached_vectors(encoder, ["blue", "red"], tmp_path / "cache"), first[1:])


def test_a_run_records_its_encoder_and_cannot_be_repeated_without_it(source, workspace, command):
    workspace.import_data(debate()[0])
    plain = workspace.biaswatch(*SEEDS)
    assert command("encoder", "get", source, "-w", workspace.folder)[0] == 0
    encoded = workspace.biaswatch(*SEEDS)
    assert workspace.run(encoded.attrs["run"]).request.options["encoder"] == str(workspace.encoder())
    assert not np.array_equal(encoded.lean, plain.lean)
    assert workspace.biaswatch(*SEEDS, encoder="").attrs["run"] == plain.attrs["run"]

    assert command("encoder", "remove", "-w", workspace.folder)[0] == 0
    assert command("encoder", "-w", workspace.folder)[1] == "none\n"
    shutil.rmtree(workspace.folder / "cache")
    with pytest.raises(KnownforError, match="needs the text encoder tiny-bert"):
        workspace.rerun(encoded.attrs["run"])


def test_every_author_is_encoded_before_anyone_twice():
    authors = np.array([0] * 50 + [1, 2, 3])
    chosen = choose_posts(pd.Series([f"text {at}" for at in range(53)]), authors, limit=5)
    assert authors[chosen].tolist() == [0, 0, 1, 2, 3]


def test_a_post_is_encoded_as_a_sentence():
    assert as_sentence("RT @a: @b Go #VoteLeave &amp; win https://t.co/x") == "Go Vote Leave & win"
