"""The result of testing one model on held-out data, in the form that all tasks share."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.result import Result
from knownfor.data.accounts import Accounts
from knownfor.geo.cities import metro_names
from knownfor.numeric.sparse_rows import values_at


def find_hits(truth: sparse.csr_array, accounts: np.ndarray, ranked: np.ndarray) -> np.ndarray:
    """Marks the ranked items that stand in the account's row of `truth`. `ranked` has a row for each account."""
    account_of_item = np.repeat(accounts, ranked.shape[1])
    return values_at(truth, account_of_item, ranked.ravel()).reshape(ranked.shape) > 0


def holdout_result(
    accounts: Accounts,
    tested: np.ndarray,
    *,
    history: np.ndarray,
    topic: pd.Index | pd.api.extensions.ExtensionArray,
    held_out: np.ndarray,
    metrics: Mapping[str, np.ndarray],
    summary: Mapping[str, float],
    notes: list[str],
) -> Result:
    """The table `accounts`, with a row for each tested account, and the table `summary`, with one row.

    `history` is how much the model knew of each account, `topic` its main topic, and `held_out` the number of items
    that were hidden. A comparison can group the accounts by history, topic or region.
    """
    table = accounts.describe(tested).assign(
        history=history,
        topic=topic,
        region=metro_names(accounts.latitude[tested], accounts.longitude[tested]),
        held_out=held_out,
        **metrics,
    )
    return Result({"accounts": table, "summary": pd.DataFrame([summary])}, notes)
