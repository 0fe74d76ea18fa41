"""Teaching BiasWatch with labels, and the text encoder that helps it learn."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from knownfor.core.errors import InputError, with_command

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.ingest.sources.walk import Source
    from knownfor.tasks.biaswatch.dispute import Dispute
    from knownfor.tasks.biaswatch.labelling.asking import Round
    from knownfor.tasks.biaswatch.options import Options
    from knownfor.text.encoder.card import EncoderCard

Seeds = str | Sequence[str]
_POSTS_SHOWN = 6


def authors_to_label(self: Workspace, dispute: Dispute, k: int = 25) -> pd.DataFrame:
    """Chooses whom to label next: at random, but with a greater chance for those whom the model is unsure of.

    The draw is stored, so the same authors come again until they are labelled. Label them in their order and skip
    none, since that is what lets their labels stand for everyone.

    Args:
        dispute: What `dispute` gave.
        k: How many authors.

    Returns:
        `account_id`, an empty `stance` to fill in, the number of `posts`, and the `text` of a few of them.
    """
    import numpy as np

    from knownfor.tasks.biaswatch.labelling.asking import next_authors

    if k < 1:
        raise InputError(f"k cannot be {k}. Give a whole number from 1 up.")
    seeds = dispute.options.seed_names
    rows = next_authors(self.folder, seeds, dispute.author_ids, dispute.chances, k, dispute.run.request.seed)
    table = dispute.scores.iloc[rows][["account_id", "posts"]].reset_index(drop=True)
    table.insert(1, "stance", np.nan)
    texts = dispute.texts_of(rows, _POSTS_SHOWN)
    return table.assign(text=["\n\n".join(own) for own in texts]).astype({"text": "str"})


def labelling_round(self: Workspace, pro: Seeds, anti: Seeds, authors: pd.Index) -> Round | None:
    """Gives those of these authors whom `authors_to_label` chose and who are still `waiting`, or None."""
    from knownfor.tasks.biaswatch.labelling.asking import open_round

    return open_round(self.folder, _options(pro, anti).seed_names, authors)


def label(
    self: Workspace,
    labels: Source | Mapping[str, int | None],
    pro: Seeds,
    anti: Seeds,
    random_sample: bool = False,
) -> pd.DataFrame:
    """Stores your labels of who is on which side. Later fits with these seeds learn from them.

    Labels keep their meaning when you swap the seeds or add more. A new label of an author replaces the old one.

    Args:
        labels: A file or a frame with the columns `account_id` and `stance`, or a dict from accounts to stances.
            A stance is 1 for pro, -1 for anti, 0 for neither, and empty or None if you cannot tell.
        pro: The seeds of the side that 1 stands for.
        anti: The seeds of the other side.
        random_sample: Whether you drew these authors yourself, with the same chance for every author in the
            workspace who had no label. Other labels count towards shares only if `authors_to_label` asked for them.

    Returns:
        The labels that were stored.
    """
    from knownfor.tasks.biaswatch.labelling.asking import record_random_sample
    from knownfor.tasks.biaswatch.labelling.reading import read_labels
    from knownfor.tasks.biaswatch.seeds.matching import Seeds
    from knownfor.workspace.labels import load_labels, save_labels

    options = _options(pro, anti)
    table = read_labels(labels, self.dataset().accounts)
    known = load_labels(self.folder, with_frames=False).of_dispute(options.seed_names)
    is_new_dispute = known.labels.empty and known.draws.empty
    if is_new_dispute or random_sample:
        data = self.dataset("posts")
        corpus = options.corpus(data)
        Seeds.find(options.seed_names, corpus, data.accounts)  # A mistyped seed would file the labels out of sight.
    if random_sample:
        record_random_sample(self.folder, options.seed_names, table.account_id, data.accounts.ids.take(corpus.authors))
    save_labels(self.folder, options.seed_names, table)
    return table


def unlabel(self: Workspace, accounts: str | Sequence[str], pro: Seeds, anti: Seeds) -> None:
    """Takes back the labels of one account, or several, in the dispute with these seeds."""
    from knownfor.workspace.labels import remove_labels

    known = self.dataset().accounts
    ids = [known.find_id(name) for name in ([accounts] if isinstance(accounts, str) else accounts)]
    if unlabelled := set(ids) - set(self.labels(pro, anti).account_id):
        error = InputError(f"{min(unlabelled)} has no label in this dispute.")
        raise with_command(error, "`--show labels` lists those who have.")
    remove_labels(self.folder, _options(pro, anti).seed_names, ids)


def labels(self: Workspace, pro: Seeds, anti: Seeds) -> pd.DataFrame:
    """Gives your labels of the dispute with these seeds.

    Returns:
        `account_id`, `handle`, `stance` and `labelled_at`, oldest first. 1 stands for the side of `pro`.
    """
    from knownfor.workspace.labels import load_labels

    own = load_labels(self.folder, with_frames=False).of_dispute(_options(pro, anti).seed_names).labels
    accounts = self.dataset().accounts
    table = accounts.describe(accounts.positions(own.account_id))
    return table.assign(stance=own.stance.astype("Int8"), labelled_at=own.labelled_at)


def adopt_labels(self: Workspace, name: str, pro: Seeds, anti: Seeds, swapped: bool = False) -> int:
    """Takes labels that you gave under other seeds into this dispute. Those that it has already stay.

    Args:
        name: The `topic` under which `stances` lists the labels.
        pro: The seeds of this dispute's pro side.
        anti: The seeds of its other side.
        swapped: Whether a stance of 1 in those labels stands for this dispute's anti side.

    Returns:
        How many labels were taken.
    """
    from knownfor.workspace.labels import load_labels, save_labels
    from knownfor.workspace.stances import choose_stances

    seeds = _options(pro, anti).seed_names
    known = choose_stances(self.known_stances(), name, seeds)
    if not known.table.labelled.any():
        raise InputError("Those stances were imported, and stay a check that no model learns from.")
    log = load_labels(self.folder, with_frames=False)
    own = log.of_dispute(seeds)
    new = known.table[known.table.labelled & ~known.table.account_id.isin(own.labels.account_id)]
    # Two sequences of draws do not make one, so the draws come along only if this dispute has answered none.
    is_untouched = own.labels.empty and own.draws.empty
    draws = log.of_dispute(known.seeds).draws if known.seeds and is_untouched else None
    save_labels(self.folder, seeds, new.assign(stance=-new.stance if swapped else new.stance), draws)
    return len(new)


def encoder(self: Workspace) -> EncoderCard | None:
    """Gives the `name` and `fingerprint` of the text encoder that analyses use, or None if there is none."""
    from knownfor.text.encoder.card import installed_encoder

    return installed_encoder()


def get_encoder(self: Workspace, source: str | os.PathLike[str] | None = None) -> EncoderCard:
    """Fetches a text encoder once, for all your workspaces. It is the only thing that Knownfor downloads.

    Args:
        source: A model's name on Hugging Face, or a folder that holds one. The default knows about 50 languages.
    """
    from knownfor.text.encoder.install import install_encoder

    return install_encoder(source, self.progress)


def remove_encoder(self: Workspace) -> None:
    """Deletes the text encoder. Analyses then work from words alone."""
    from knownfor.text.encoder.card import remove_encoder

    remove_encoder()


def _options(pro: Seeds, anti: Seeds) -> Options:
    from knownfor.tasks.biaswatch.options import Options

    return Options.checked({"pro": pro, "anti": anti})
