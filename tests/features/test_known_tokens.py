import numpy as np
import pandas as pd
import pytest

from builders import posts
from knownfor.data.cache import ArrayCache
from knownfor.features import known_tokens
from knownfor.features.known_tokens import cached_tokens
from knownfor.text.tokens import tokenise


@pytest.fixture
def tokenised(monkeypatch):
    """The texts that had to be tokenised."""
    seen = []
    monkeypatch.setattr(known_tokens, "tokenise", lambda texts: seen.extend(texts) or tokenise(texts))
    return seen


def test_cached_tokens_equal_fresh_ones_whatever_was_asked_before(tmp_path):
    rng = np.random.default_rng(0)
    words = ["rye", "Zopf", "#pão", "@ann", "хлеб", "パン", "🥖", "https://example.org/x", "it's", "abc"]
    texts = pd.Series([" ".join(rng.choice(words, rng.integers(4))) for _ in range(60)], dtype="str")
    cache = ArrayCache(text_files=(tmp_path / "texts.npz",))
    for size in (0, 3, 1, 10, 80, 5, 0):
        asked = texts.iloc[rng.integers(len(texts), size=size)]
        found, fresh = cached_tokens(asked, cache), tokenise(asked)
        assert list(found.vocabulary) == list(fresh.vocabulary)
        assert (found.token.tolist(), found.starts.tolist()) == (fresh.token.tolist(), fresh.starts.tolist())


def test_a_filter_and_a_further_import_tokenise_only_what_is_new(workspace, tokenised):
    workspace.import_data(posts(("ann", "#rye bread", "2024-01-01"), ("bo", "#rye bread", "2024-02-01")))
    workspace.hashtags()
    workspace.hashtags(since="2024-01-15")
    workspace.import_data(posts(("cy", "#oat cake", "2023-01-01")))
    assert set(workspace.hashtags().hashtag) == {"rye", "oat"}
    assert tokenised == ["#rye bread", "#oat cake"]


def test_the_words_of_an_import_that_is_undone_leave_the_cache(workspace):
    workspace.import_data(posts(("ann", "#rye bread")))
    workspace.import_data(posts(("bo", "#oat marzipan")))
    workspace.hashtags()

    def is_cached():
        return any(b"marzipan" in file.read_bytes() for file in workspace.folder.glob("cache/**/*.npz"))

    assert is_cached()
    workspace.undo()
    assert not is_cached()
