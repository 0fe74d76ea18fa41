"""The tone of what authors write, read off the encoder's vectors without any training.

A multilingual encoder puts a sentence near its translations, so these English examples serve for every language.
"""

import numpy as np

_APPROVING = (
    "I love this, it is wonderful.",
    "Well done, I am proud of you.",
    "Thank you, this gives me hope.",
    "I fully support it.",
    "This is great news for all of us.",
    "It works and it is good for everyone.",
)
_HOSTILE = (
    "I hate this, it is disgusting.",
    "Shame on you, you are a liar.",
    "This is a fraud and a disaster.",
    "I am completely against it.",
    "These idiots are ruining everything.",
    "It is dangerous and they are hiding the truth.",
)
_REPORTING = (
    "Officials announce new figures, report says.",
    "Live: the latest results and analysis.",
    "What the decision means for markets.",
    "The minister will visit the city on Tuesday.",
    "Here is what you need to know.",
    "Video: interview with the director.",
)
EXAMPLES = (*_APPROVING, *_HOSTILE, *_REPORTING)


def tone_axes(example_vectors: np.ndarray) -> np.ndarray:
    """Two columns: the direction from hostile to approving, and that from reporting to giving an opinion."""
    groups = np.split(example_vectors, np.cumsum([len(_APPROVING), len(_HOSTILE)]))
    approving, hostile, reporting = (group.mean(axis=0) for group in groups)
    return np.stack([approving - hostile, (approving + hostile) / 2 - reporting], axis=1)
