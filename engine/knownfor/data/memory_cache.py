"""The array cache of a worker that cannot see the workspace. It leaves nothing of the data on that machine's disk."""

from collections.abc import Callable
from dataclasses import dataclass, field

from knownfor.data.cache import ArrayCache
from knownfor.numeric.matrices import Arrays


@dataclass(frozen=True)
class MemoryCache(ArrayCache):
    kept: dict[tuple[str, str], Arrays] = field(default_factory=dict)

    def arrays(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        if (self.subject, name) not in self.kept:
            self.kept[self.subject, name] = compute()
        # Copies, as from a file: SciPy sorts a matrix's arrays in place.
        return {key: array.copy() for key, array in self.kept[self.subject, name].items()}
