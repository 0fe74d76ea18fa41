"""The geo-topic task: for every member, the pairs of a tag and a place that any model expects and nobody has given."""

import numpy as np
import pandas as pd
from pydantic import Field

from knownfor.core.progress import Progress, portion
from knownfor.core.result import Result
from knownfor.core.settings import TaskOptions
from knownfor.data.dataset import Dataset
from knownfor.numeric.sparse_rows import values_at
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel

USUAL_DEPTH = 10
_FIT_SHARE = 0.85
"""How much of the progress bar the fit takes."""


class Options(TaskOptions):
    k: int = Field(USUAL_DEPTH, ge=1, le=200)


def answer(data: Dataset, model: GeoTopicModel, options: Options, seed: int, progress: Progress) -> Result:
    fitted = model.fit(GeoTopicInput.of(data, model.grid), seed, portion(progress, 0, _FIT_SHARE))
    tensor = fitted.tensor
    progress(_FIT_SHARE, "Ranking tags and places")
    ranked = fitted.rank(tensor.members, options.k)
    member, tag, cell = (ranked[name].to_numpy() for name in ("member", "tag", "cell"))
    table = pd.DataFrame(
        {
            "account_id": data.accounts.ids.take(member),
            "rank": ranked["rank"],
            "tag": tensor.tags.take(tag),
            "latitude": tensor.cells.latitude.to_numpy()[cell],
            "longitude": tensor.cells.longitude.to_numpy()[cell],
            "score": ranked.score,
            "score_sd": fitted.posterior_sd(member, tag, cell),
            "handle": data.accounts.handles.take(member),
            "place": tensor.cells.name.array.take(cell),
            "listings_with_tag": values_at(tensor.totals("tag"), member, tag).astype(np.int32),
            "listings_from_place": values_at(tensor.totals("cell"), member, cell).astype(np.int32),
        }
    )
    placed = f"{tensor.cells.curators.sum():,} of {len(data.listings.curators):,} curators are located"
    notes = [f"{placed}, in {len(tensor.cells):,} cells of {model.grid:g} degrees.", *fitted.notes]
    unserved = len(tensor.members) - ranked.member.nunique()
    if unserved:
        notes.append(f"This model has nothing new to propose for {unserved:,} of {len(tensor.members):,} members.")
    return Result({"predictions": table, **fitted.tables}, notes)
