"""The geo-topic task: for every member, the pairs of a tag and a place that any model expects and nobody has given."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from knownfor.dataset import Dataset
from knownfor.geo_topic.tensor import Tensor
from knownfor.model import Result, Settings
from knownfor.numeric.sparse_rows import values_at
from knownfor.progress import Progress, portion

USUAL_DEPTH = 10


class Options(Settings):
    k: int = Field(USUAL_DEPTH, ge=1, le=200)


def answer(data: Dataset, model: Any, options: Options, seed: int, progress: Progress) -> Result:
    tensor = Tensor.of(data, model.grid)
    fitted = model.fit(data, tensor, seed, portion(progress, 0, 0.85))
    progress(0.85, "Ranking tags and places")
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
            "score_sd": fitted.doubt(member, tag, cell),
            "handle": data.accounts.handles.take(member),
            "place": tensor.cells.name.array.take(cell),
            "listings_with_tag": values_at(tensor.totals("tag"), member, tag).astype(np.int32),
            "listings_from_place": values_at(tensor.totals("cell"), member, cell).astype(np.int32),
        }
    )
    placed = f"{tensor.cells.curators.sum():,} of {len(data.listings.curators):,} curators are located"
    notes = [f"{placed}, in {len(tensor.cells):,} cells of {model.grid:g} degrees.", *fitted.notes]
    if short := len(tensor.members) - int((ranked["rank"] == 1).sum()):
        notes.append(f"This model has nothing new to propose for {short:,} of {len(tensor.members):,} members.")
    return Result({"predictions": table, **fitted.tables}, notes)
