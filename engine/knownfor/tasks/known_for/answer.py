"""The known-for task: any model's tags for every account that it has evidence for."""

import numpy as np
import pandas as pd
from pydantic import Field

from knownfor.core.progress import Progress, portion
from knownfor.core.result import Result
from knownfor.core.settings import TaskOptions
from knownfor.data.dataset import Dataset
from knownfor.features.account_words import AccountWords
from knownfor.numeric.sparse_rows import values_at
from knownfor.tasks.known_for.profiler import PARTS, Evidence, KnownForModel
from knownfor.tasks.known_for.tags import TagRules, Tags

USUAL_DEPTH = 10


class Options(TaskOptions):
    k: int = Field(USUAL_DEPTH, ge=1, le=1000)


def gather(data: Dataset, rules: TagRules) -> Evidence:
    data.need_listings()
    return Evidence(data, Tags.of(data.listings, rules), AccountWords(data))


def answer(data: Dataset, model: KnownForModel, options: Options, seed: int, progress: Progress) -> Result:
    evidence = gather(data, model)
    tags, fitted = evidence.tags, model.fit(evidence, seed, portion(progress, 0, 0.85))
    progress(0.85, "Ranking tags")
    accounts = np.flatnonzero(fitted.reach)
    ranked = fitted.rank(accounts, options.k)
    row, place = np.nonzero(ranked.tag >= 0)
    account, tag = accounts[row], ranked.tag[row, place]
    parts = {f"from_{name}": ranked.parts[name][row, place] for name in PARTS if name in ranked.parts}
    curators = values_at(tags.curators, account, tag).astype(np.int32)
    table = pd.DataFrame(
        {
            "account_id": data.accounts.ids.take(account),
            "rank": place + 1,
            "tag": tags.names.take(tag),
            "score": np.sum(list(parts.values()), axis=0),
            "handle": data.accounts.handles.take(account),
            "given": curators >= tags.min_curators,
            "tag_curators": curators,
            "curators": data.listings.curator_counts[account],
            "evidence": _evidence_names(evidence, account),
            **parts,
        }
    )
    summary = {
        "tags": len(tags),
        "tagged_accounts": len(tags.tagged),
        "profiled_accounts": len(accounts),
        "unlisted_accounts": int((data.listings.curator_counts[accounts] == 0).sum()),
        "min_curators": tags.min_curators,
        "min_accounts": tags.min_accounts,
    }
    notes = [tags.rule, *fitted.notes]
    if left_out := len(data.accounts) - len(accounts):
        notes.append(f"{left_out:,} of {len(data.accounts):,} accounts have no evidence that this model can use.")
    return Result({"profiles": table, "summary": pd.DataFrame([summary]), **fitted.tables}, notes)


def _evidence_names(evidence: Evidence, accounts: np.ndarray) -> pd.Index:
    kinds = list(evidence.kinds)
    code = sum(has[accounts].astype(int) << bit for bit, has in enumerate(evidence.kinds.values()))
    names = [", ".join(kind for bit, kind in enumerate(kinds) if own >> bit & 1) for own in range(1 << len(kinds))]
    return pd.Index([name or "reposts" for name in names], dtype="str").take(code)
