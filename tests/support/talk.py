"""Invented posts on known subjects."""

import numpy as np
import pandas as pd

SUBJECTS = {
    "baking": "sourdough starter flour oven crust loaf yeast dough bakery rye crumb knead proof butter salt wheat",
    "football": "striker goal keeper penalty league match referee stadium coach corner offside winger derby cup fans",
    "space": "rocket orbit launch telescope planet comet lunar booster crew galaxy probe mars nebula capsule moon",
}
_FILLER = ["the", "and", "of", "with", "for", "about", "this", "was"]


def talk(subjects=SUBJECTS, each=60, start="2024-01-01", days=56, seed=0, joint=" "):
    """Each post has its `subject`. An author keeps to one, and writes three posts."""
    rng = np.random.default_rng(seed)
    rows = []
    for subject, words in subjects.items():
        for at in range(each):
            own = [*rng.choice(words.split(), 6, replace=False), *rng.choice(_FILLER if joint else ["の", "は"], 3)]
            time = pd.Timestamp(start) + pd.Timedelta(days=days * (at + rng.random()) / each)
            rows.append(
                (f"{subject}-{seed}-{at}", f"{subject[0]}{at // 3}", joint.join(rng.permutation(own)), time, subject)
            )
    return pd.DataFrame(rows, columns=["post_id", "author_id", "text", "created_at", "subject"])


def imported(workspace, *frames):
    workspace.import_data(*(frame.drop(columns="subject", errors="ignore") for frame in frames))
    return workspace
