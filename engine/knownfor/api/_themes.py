"""What is being said, by which groups, and how much of it is copied."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from knownfor.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.insights.conversation.conversation import Conversation
    from knownfor.insights.themes.editing import EditedThemes
    from knownfor.tasks.biaswatch.dispute import Dispute


def conversation(
    self: Workspace, dispute: Dispute | None = None, *, encoder: bool = True, seed: int = 0, **post_filter: Any
) -> Conversation:
    """Finds the themes, the copied texts and the communities of some posts. It needs no seeds.

    Args:
        dispute: What `dispute` gave. Its posts are then the chosen ones, and every table gains its sides.
        encoder: False finds themes from words alone, even if there is a text encoder.
        seed: The same seed gives the same result.
        post_filter: The options by which `biaswatch` chooses posts.

    Returns:
        An object with the `themes`, `copies`, `flooders`, `communities` and `timeline()`.
    """
    import numpy as np

    from knownfor.features.post_filter import PostFilter
    from knownfor.insights.conversation.conversation import Conversation
    from knownfor.insights.conversation.voices import Voices
    from knownfor.insights.themes.editing import EditedThemes
    from knownfor.insights.themes.finding import find_themes
    from knownfor.text.encoder.card import installed_encoder
    from knownfor.workspace.theme_edits import load_theme_edits

    if dispute is None:
        chosen = PostFilter.checked(post_filter)
        data = self.dataset(*PostFilter.PARTS)
        corpus = chosen.corpus(data)
        voices = Voices(data, corpus, np.full(len(corpus.authors), np.nan), has_sides=False)
    elif post_filter:
        raise InputError("A dispute has chosen its posts already. Give the filter to `dispute` instead.")
    else:
        chosen = dispute.options
        voices = Voices(dispute.data, dispute.corpus, dispute.stance, has_sides=True)
    card = installed_encoder() if encoder else None
    found = find_themes(voices.corpus, str(card or ""), seed, self.progress)
    return Conversation(voices, chosen, EditedThemes(found, load_theme_edits(self.folder)), dispute)


def themes(self: Workspace, **options: Any) -> pd.DataFrame:
    """Lists the themes of the posts, from the largest. It takes the options of `conversation`.

    Returns:
        Each `theme` with its `posts`, distinct `texts`, `authors`, busiest day, `phrases` and most typical `text`.
    """
    return self.conversation(**options).themes.table.copy()


def post_themes(self: Workspace, conversation: Conversation) -> pd.DataFrame:
    """Gives each post of a conversation with its `post_id` and its `theme`, which is missing if it has none."""
    import numpy as np

    from knownfor.workspace.loading import load_post_ids

    voices = conversation.voices
    post_ids = load_post_ids(self.folder, voices.data.version.fingerprint)[conversation.post_filter.chosen(voices.data)]
    table = voices.posts(np.arange(len(post_ids))).drop(columns="label")
    table.insert(0, "post_id", post_ids)
    table.insert(1, "theme", conversation.themes.names.array.take(conversation.themes.of_post, allow_fill=True))
    table.attrs["notes"] = conversation.themes.notes
    return table


def rename_themes(
    self: Workspace, themes: str | Sequence[str], to: str, conversation: Conversation | None = None
) -> None:
    """Gives themes a name of your own. Themes with the same name are merged.

    It holds until you restore them, also after an import or under another filter, wherever the theme is found again.

    Args:
        themes: Their names, or a part of each that no other has.
        to: The new name.
        conversation: The one that has these themes. By default it is that of all posts.
    """
    from knownfor.workspace.theme_edits import save_theme_edits

    save_theme_edits(self.folder, *_edited(self, conversation).renaming(_listed(themes), to))


def hide_themes(self: Workspace, themes: str | Sequence[str], conversation: Conversation | None = None) -> None:
    """Hides themes, so that their posts have none. The arguments are those of `rename_themes`."""
    from knownfor.workspace.theme_edits import save_theme_edits

    save_theme_edits(self.folder, *_edited(self, conversation).hiding(_listed(themes)))


def restore_themes(self: Workspace, themes: str | Sequence[str], conversation: Conversation | None = None) -> None:
    """Brings hidden themes back, and gives others their own names again. The arguments are as for `rename_themes`."""
    from knownfor.workspace.theme_edits import save_theme_edits

    save_theme_edits(self.folder, *_edited(self, conversation).restoring(_listed(themes)))


def _edited(study: Workspace, conversation: Conversation | None) -> EditedThemes:
    """With the edits as they are now, which may be newer than the conversation."""
    from dataclasses import replace

    from knownfor.workspace.theme_edits import load_theme_edits

    return replace((conversation or study.conversation()).edited, stored=load_theme_edits(study.folder))


def _listed(themes: str | Sequence[str]) -> list[str]:
    return [themes] if isinstance(themes, str) else list(themes)
