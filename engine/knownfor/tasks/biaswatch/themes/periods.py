"""Days, weeks and months, in UTC or another time zone. A week starts on Monday."""

from functools import cache
from typing import Literal, get_args
from zoneinfo import available_timezones

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError, suggest

Period = Literal["day", "week", "month"]
PERIODS: tuple[Period, ...] = get_args(Period)
_FREQUENCIES = {"day": "D", "week": "W-MON", "month": "MS"}
_MOST_DAYS: dict[Period, int] = {"day": 70, "week": 550}
_STRAY_SHARE = 0.01
_LEAST_STRAY_GAP = np.timedelta64(365, "D")
_FEWEST_TO_JUDGE = 10


def without_strays(times: np.ndarray) -> np.ndarray:
    """The times, with NaT for the few that lie far from all the others, such as a missing date that became 1970.

    A stray is among the earliest or the latest hundredth, beyond a gap longer than a year and than the rest's span.
    """
    known = np.sort(times[~np.isnat(times)])
    if len(known) < _FEWEST_TO_JUDGE:
        return times
    few = int(np.ceil(_STRAY_SHARE * len(known)))
    long_gaps = np.flatnonzero(np.diff(known) > max(known[-few - 1] - known[few], _LEAST_STRAY_GAP))
    first = known[long_gaps[long_gaps < few].max(initial=-1) + 1]
    last = known[long_gaps[long_gaps >= few].min(initial=len(known) - 1)]
    return np.where((times >= first) & (times <= last), times, np.datetime64("NaT"))


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones())


def local_times(times: np.ndarray, zone: str) -> np.ndarray:
    """What the clocks of a zone such as Europe/Madrid showed at these times in UTC."""
    if zone == "UTC":
        return times
    known = next((name for name in time_zones() if name.lower() == zone.strip().replace(" ", "_").lower()), None)
    if known is None:
        remedy = suggest(zone, time_zones()) or " Name one as in Europe/Madrid."
        raise InputError(f"There is no time zone {zone}.{remedy}")
    return pd.DatetimeIndex(times, tz="UTC").tz_convert(known).tz_localize(None).to_numpy()


def usual_period(times: np.ndarray) -> Period:
    """The one that cuts these times into a readable number of bars."""
    known = without_strays(times)
    known = known[~np.isnat(known)]
    days = (known.max() - known.min()) / np.timedelta64(1, "D") if len(known) else 0
    return next((period for period, most in _MOST_DAYS.items() if days <= most), "month")


def period_starts(times: np.ndarray, by: Period) -> np.ndarray:
    if by not in PERIODS:
        raise InputError(f"There is no period {by}. Choose one of: {', '.join(PERIODS)}.")
    if by == "week":  # NumPy's weeks start on Thursday.
        shift = np.timedelta64(3, "D")
        return ((times + shift).astype("datetime64[W]") - shift).astype("datetime64[s]")
    return times.astype("datetime64[D]" if by == "day" else "datetime64[M]").astype("datetime64[s]")


def period_end(start: pd.Timestamp, by: Period) -> np.datetime64:
    return pd.date_range(start, periods=2, freq=_FREQUENCIES[by], unit="s").to_numpy()[1]


def every_period(starts: np.ndarray, by: Period) -> pd.DatetimeIndex:
    """From the first of `starts` to the last, with the empty periods between."""
    return pd.date_range(np.nanmin(starts), np.nanmax(starts), freq=_FREQUENCIES[by], unit="s", name="period")
