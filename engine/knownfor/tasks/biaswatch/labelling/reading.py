"""Labels that were made elsewhere, from a file or a frame."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError
from knownfor.data.accounts import Accounts
from knownfor.ingest.named_columns import read_columns
from knownfor.ingest.sources.walk import Source
from knownfor.tasks.biaswatch.sides import STANCES, UNDETERMINED

_CANNOT_TELL = ("", "?", "na", "n/a", "nan", "unclear", "cannot tell", UNDETERMINED)
_WORDS = {**STANCES, "neutral": 0, "none": 0}


def read_labels(source: "Source | Mapping[str, int | None]", accounts: Accounts) -> pd.DataFrame:
    """`account_id` and `stance`, with each account once. One bad row refuses them all, so that none is lost unseen."""
    if isinstance(source, Mapping):
        stances = pd.array(list(source.values()), "str")
        return _checked(pd.DataFrame({"account_id": list(source), "stance": stances}), accounts, "The table")
    name, table = read_columns(source, ("account_id", "stance"))
    return _checked(table, accounts, name)


def _checked(table: pd.DataFrame, accounts: Accounts, source: str) -> pd.DataFrame:
    names = table.account_id.astype("str").fillna("").str.strip()
    words = table.stance.fillna("").str.strip().str.lower()
    filled = (names != "") | (words != "")
    names = names[filled]
    if names.empty:
        raise InputError(f"{source} has no labels. Give a row for each author.")
    labels = pd.DataFrame({"account_id": _ids(names, accounts), "stance": _stances(words[filled], names, source)})
    labels = labels.drop_duplicates(ignore_index=True)
    if (twice := labels.account_id.duplicated()).any():
        raise InputError(f"{source} gives {labels.account_id[twice].iloc[0]} two different labels. Keep one of them.")
    return labels


def _ids(names: pd.Series, accounts: Accounts) -> np.ndarray:
    if (names == "").any():
        raise InputError("A label has no account_id. Fill it in, or delete its row.")
    position = accounts.positions(names)
    position[position < 0] = [accounts.find(name) for name in names[position < 0]]
    return accounts.ids.take(position).to_numpy()


def _stances(words: pd.Series, names: pd.Series, source: str) -> np.ndarray:
    numbers = pd.to_numeric(words.str.replace("−", "-").str.replace(",", "."), errors="coerce")
    stance = numbers.where(numbers.isin(list(STANCES.values()))).fillna(words.map(_WORDS))
    unread = stance.isna() & ~words.isin(_CANNOT_TELL)
    if unread.any():
        raise InputError(
            f"{source} gives {names[unread].iloc[0]} the stance {words[unread].iloc[0]}. "
            "Write 1 for pro, -1 for anti or 0 for neither, or leave it empty if you cannot tell."
        )
    return stance.to_numpy(float)
