"""Days, weeks and months, in UTC. A week starts on Monday."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError

Period = Literal["day", "week", "month"]
PERIODS: tuple[Period, ...] = get_args(Period)
_FREQUENCIES = {"day": "D", "week": "W-MON", "month": "MS"}


def usual_period(times: np.ndarray) -> Period:
    """The one that cuts these times into a readable number of bars."""
    known = times[~np.isnat(times)]
    days = (known.max() - known.min()) / np.timedelta64(1, "D") if len(known) else 0
    return "day" if days <= 70 else "week" if days <= 550 else "month"


def period_starts(times: np.ndarray, by: Period) -> np.ndarray:
    if by not in PERIODS:
        raise InputError(f"There is no period {by}. Choose one of: {', '.join(PERIODS)}.")
    if by == "week":  # NumPy's weeks start on Thursday.
        shift = np.timedelta64(3, "D")
        return ((times + shift).astype("datetime64[W]") - shift).astype("datetime64[s]")
    return times.astype("datetime64[D]" if by == "day" else "datetime64[M]").astype("datetime64[s]")


def every_period(starts: np.ndarray, by: Period) -> pd.DatetimeIndex:
    """From the first of `starts` to the last, with the empty periods between."""
    return pd.date_range(np.nanmin(starts), np.nanmax(starts), freq=_FREQUENCIES[by], unit="s", name="period")
