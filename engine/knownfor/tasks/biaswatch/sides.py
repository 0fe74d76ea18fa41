"""The four answers that an author can get."""

import numpy as np
import pandas as pd

PRO = 1
ANTI = -1
NEITHER = 0
"""A bystander, a news desk, or someone who writes on another subject. An undetermined author has NaN."""
STANCES = {"pro": PRO, "anti": ANTI, "neither": NEITHER}
"""In the order of the columns of an estimate's `chances`."""
UNDETERMINED = "undetermined"
SIDE_NAMES = (*STANCES, UNDETERMINED)


def side_names(stance: np.ndarray) -> pd.Index:
    position = np.select([stance == value for value in STANCES.values()], range(len(STANCES)), len(STANCES))
    return pd.Index(SIDE_NAMES, dtype="str").take(position)


def stances_of(names: pd.Series) -> np.ndarray:
    return names.map(STANCES).to_numpy(float)


def camp_of(stance: np.ndarray) -> np.ndarray:
    """1 or -1 for those who are on a side, and 0 for everyone else."""
    return np.nan_to_num(stance).astype(np.int8)


def one_hot(stance: np.ndarray) -> np.ndarray:
    """A column for each of `STANCES`. An undetermined author has none of them."""
    return stance[:, None] == np.array(list(STANCES.values()))
