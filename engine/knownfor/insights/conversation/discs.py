"""Places for a few discs, so that none overlaps another and those with many ties lie close."""

import numpy as np

_GAP = 0.16
_ANGLES = 72
_WIDTH_TO_HEIGHT = 3.5
_PULL_TO_MIDDLE = 0.5
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def pack_discs(radius: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """Each disc in turn takes the free place, beside an earlier one, that is nearest to those it is tied to."""
    centres = np.zeros((len(radius), 2))
    angles = np.linspace(0, 2 * np.pi, _ANGLES, endpoint=False)
    around = np.column_stack([np.cos(angles), np.sin(angles)])
    for at in range(1, len(radius)):
        reach = radius[:at] + radius[at] + _GAP
        places = (centres[:at, None] + reach[:, None, None] * around).reshape(-1, 2)
        clearance = np.linalg.norm(places[:, None] - centres[:at], axis=2) - reach
        middle = np.average(centres[:at], axis=0, weights=radius[:at] ** 2)
        cost = clearance @ (ties[at, :at] / max(ties[at, :at].sum(), 1))
        cost += _PULL_TO_MIDDLE * np.linalg.norm((places - middle) * [1, _WIDTH_TO_HEIGHT], axis=1)
        centres[at] = places[np.where(clearance.min(axis=1) > -1e-9, cost, np.inf).argmin()]
    return centres


def sunflower(count: int) -> np.ndarray:
    """Points that fill a disc of radius 1 evenly, from its middle outwards."""
    turn = np.arange(count)
    distance = np.sqrt((turn + 0.5) / (count + np.sqrt(count) + 1))
    return distance[:, None] * np.column_stack([np.cos(turn * _GOLDEN_ANGLE), np.sin(turn * _GOLDEN_ANGLE)])
