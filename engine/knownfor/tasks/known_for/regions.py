"""What each region is known for, from the `regions` table of a BCPF run."""

import pandas as pd

_TAGS_SHOWN = 6


def leading_tags(regions: pd.DataFrame, by: str) -> pd.DataFrame:
    """A row for each region, the fullest first, with its first `tag` by `excess` or `affinity` and its next `tags`."""
    ranked = regions.sort_values(["accounts", "region", by], ascending=[False, True, False])
    # The model also lends a region tags that nobody there has, which would mislead as its headline.
    ranked = ranked[(ranked.with_tag > 0) & (ranked[by] >= 0)]
    tags = ranked.groupby("region").tag.agg(lambda names: ", ".join(names[:_TAGS_SHOWN]))
    return ranked.drop_duplicates("region").set_index("region").assign(tags=tags)
