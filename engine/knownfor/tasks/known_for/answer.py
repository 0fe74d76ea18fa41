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
from knownfor.tasks.known_for import calibration
from knownfor.tasks.known_for.columns import PARTS
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, Ranked
from knownfor.tasks.known_for.tags import TagRules, Tags

USUAL_DEPTH = 10
_FIT_SHARE = 0.85
"""How much of the progress bar the fit takes."""


class Options(TaskOptions):
    k: int = Field(USUAL_DEPTH, ge=1, le=1000)


def gather(data: Dataset, rules: TagRules) -> Evidence:
    data.need_listings()
    return Evidence(data, Tags.of(data.listings, rules), AccountWords(data))


def answer(data: Dataset, model: KnownForModel, options: Options, seed: int, progress: Progress) -> Result:
    evidence = gather(data, model)
    tags = evidence.tags
    fitted, trial = model.fit_with_trial(evidence, seed, portion(progress, 0, _FIT_SHARE))
    curve = calibration.calibrate(trial)
    checks = {"calibration": calibration.check(trial)} if curve else {}
    progress(_FIT_SHARE, "Ranking tags")
    accounts = np.flatnonzero(fitted.reach)
    profiles = _profiles_table(evidence, accounts, fitted.rank(accounts, options.k), curve)
    summary = {
        "tags": len(tags),
        "tagged_accounts": len(tags.tagged),
        "profiled_accounts": len(accounts),
        "unlisted_accounts": int((data.listings.curator_counts[accounts] == 0).sum()),
        "min_curators": tags.min_curators,
        "min_accounts": tags.min_accounts,
    }
    notes = [tags.rule, calibration.describe(trial, checks.get("calibration")), *fitted.notes]
    left_out = len(data.accounts) - len(accounts)
    if left_out:
        notes.append(f"{left_out:,} of {len(data.accounts):,} accounts have no evidence that this model can use.")
    return Result({"profiles": profiles, "summary": pd.DataFrame([summary]), **checks, **fitted.tables}, notes)


def _profiles_table(
    evidence: Evidence, accounts: np.ndarray, ranked: Ranked, curve: calibration.Calibration | None
) -> pd.DataFrame:
    tags = evidence.tags
    row, rank = np.nonzero(ranked.tag >= 0)
    account = accounts[row]
    tag = ranked.tag[row, rank]
    parts = {f"from_{name}": ranked.parts[name][row, rank] for name in PARTS if name in ranked.parts}
    tag_curators = values_at(tags.curators, account, tag).astype(np.int32)
    given = tag_curators >= tags.min_curators
    predicted = curve(ranked.strength[row, rank]) if curve else np.nan
    probability = np.where(given, 1, predicted).astype(np.float32)
    return pd.DataFrame(
        {
            "account_id": evidence.accounts.ids.take(account),
            "rank": rank + 1,
            "tag": tags.names.take(tag),
            "score": np.sum(list(parts.values()), axis=0),
            "handle": evidence.accounts.handles.take(account),
            "given": given,
            "tag_curators": tag_curators,
            "curators": evidence.listings.curator_counts[account],
            "evidence": _evidence_names(evidence, account),
            **parts,
            "probability": probability,
            "likely": given | calibration.is_likely(probability, tags.shares[tag]),
        }
    )


def _evidence_names(evidence: Evidence, accounts: np.ndarray) -> pd.Index:
    """Such as "words, place". Each combination of kinds is worded once, and found by a number with a bit a kind."""
    combination = np.zeros(len(accounts), int)
    for bit, has_kind in enumerate(evidence.kinds.values()):
        combination[has_kind[accounts]] += 1 << bit
    names = ["reposts"]  # The only way to reach an account that has none of the kinds.
    for number in range(1, 1 << len(evidence.kinds)):
        names.append(", ".join(kind for bit, kind in enumerate(evidence.kinds) if number & (1 << bit)))
    return pd.Index(names, dtype="str").take(combination)
