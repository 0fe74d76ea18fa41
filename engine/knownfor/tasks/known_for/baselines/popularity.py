"""The simplest baseline, which looks at no evidence."""

import numpy as np

from knownfor.core.progress import Progress
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, Profiler, ranking_by


class TagPopularity(KnownForModel):
    """The same commonest tags for everyone."""

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        def parts(accounts: np.ndarray) -> dict[str, np.ndarray]:
            return {"popularity": np.tile(data.tags.shares, (len(accounts), 1))}

        return Profiler(data.any, ranking_by(parts))
