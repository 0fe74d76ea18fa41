"""An invented debate with two camps and bystanders, whose stances are known."""

import numpy as np
import pandas as pd

SEEDS = ("yes", "no")
_LETTERS = list("bcdfghjlmnpqrstvwx")


def debate(sizes=(120, 80, 60), filler=lambda author: "ka", uses_seed=lambda author: author % 4 == 0, padding=8):
    """The posts, and each author's stance. `filler` gives the stem of the words that say nothing of a side."""
    rng = np.random.default_rng(0)
    vocabulary = {1: 20, -1: 20, 0: 150}
    own_words = {side: ["".join(rng.choice(_LETTERS, 7)) for _ in range(size)] for side, size in vocabulary.items()}
    truth = pd.Series(np.repeat([1, -1, 0], sizes), [f"a{author:03}" for author in range(sum(sizes))])
    rows = []
    for author, (account_id, side) in enumerate(truth.items()):
        for post in range(3):
            words = [f"{filler(author)}{number}" for number in rng.integers(50, size=padding)]
            words += list(rng.choice(own_words[side], 3))
            if side and post == 0 and uses_seed(author):
                words.append("#yes" if side > 0 else "#no")
            rows.append((account_id, " ".join(words)))
    return pd.DataFrame(rows, columns=["author_id", "text"]), truth


def stances_given(scores):
    """By account id: 1, -1, 0 for neither, or NaN for undetermined."""
    return scores.set_index("account_id").side.map({"pro": 1, "anti": -1, "neither": 0})
