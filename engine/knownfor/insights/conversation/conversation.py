"""The chosen posts with every view of them that needs no fitted model. A dispute adds its sides to those views."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from knownfor.features.post_filter import PostFilter
from knownfor.insights.conversation.copies import Copies
from knownfor.insights.conversation.groups import Groups
from knownfor.insights.conversation.themes import Themes
from knownfor.insights.conversation.timeline import ThemeTimeline, themes_and_hashtags
from knownfor.insights.conversation.voices import Voices
from knownfor.insights.themes.editing import EditedThemes
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.seeds.hashtags import hashtag_table
from knownfor.tasks.biaswatch.sides import SIDE_NAMES, side_names
from knownfor.tasks.biaswatch.themes.periods import Period, usual_period

_HASHTAGS_FOLLOWED = 30
_FEWEST_HASHTAG_AUTHORS = 3
_THEMES_COMPARED = 8


@dataclass(frozen=True)
class Conversation:
    voices: Voices
    post_filter: PostFilter
    edited: EditedThemes
    dispute: Dispute | None = None
    _timelines: dict[tuple[Period, str], ThemeTimeline] = field(default_factory=dict, repr=False)

    @cached_property
    def themes(self) -> Themes:
        """Their `table`, and each one's `typical()` posts and `authors()`."""
        return Themes(self.voices, self.edited)

    @cached_property
    def copies(self) -> Copies:
        """The `table` of copied texts, their `posts()`, and the `stuffers` of hashtags."""
        seeds = self.dispute.seeds if self.dispute else None
        return Copies(self.voices, {"pro": seeds.pro.posts, "anti": seeds.anti.posts} if seeds else {})

    @cached_property
    def flooders(self) -> pd.DataFrame:
        """The accounts that wrote most of a theme."""
        return self.copies.flooders(self.themes)

    @cached_property
    def communities(self) -> Groups:
        """Their `table`, their `members()` and their `picture`."""
        return Groups(self.voices, self.themes)

    def timeline(self, by: Period | None = None, zone: str = "UTC") -> ThemeTimeline:
        """Themes and hashtags by day, week or month in a time zone such as Europe/Madrid."""
        corpus = self.voices.corpus
        by = by or usual_period(corpus.posts.created_at)
        days = (self.post_filter.since, self.post_filter.until)
        timeline = ThemeTimeline(corpus, self.voices.stance, self._followed, by, zone, days, from_words=self.themes)
        return self._timelines.setdefault((by, zone), timeline)

    def changes_from(self, before: "Conversation") -> pd.DataFrame:
        """What leaving posts out has done: each count `before` and `after`, with what it is `about`.

        Themes are found afresh in what is left, so both counts of a theme go by the earlier themes.
        """
        earlier, later = before._counts(), self._counts()
        rows = [(name, None, count, later[name]) for name, count in earlier.items() if name in later]
        is_kept = self.post_filter.chosen(self.voices.data)[before.post_filter.chosen(self.voices.data)]
        themes = before.themes.table
        kept = np.bincount(before.themes.of_post[is_kept] + 1, minlength=len(themes) + 1)[1:]
        shrunk = themes.assign(kept=kept, lost=1 - kept / themes.posts).query("lost > 0")
        for theme in shrunk.nlargest(_THEMES_COMPARED, "lost").itertuples():
            rows.append(("posts on a theme", theme.theme, theme.posts, theme.kept))
        if self.dispute and before.dispute:
            sides = before.dispute.scores.merge(self.dispute.scores, on="account_id")
            rows.append(
                ("remaining authors whose side is unchanged", None, len(sides), (sides.side_x == sides.side_y).sum())
            )
        table = pd.DataFrame(rows, columns=["about", "theme", "before", "after"]).astype({"theme": "str"})
        return table.assign(change=table.after - table.before)

    def _counts(self) -> dict[str, int]:
        corpus = self.voices.corpus
        counts = {"posts": len(corpus.posts), "authors": len(corpus.authors)}
        if self.dispute:
            counts["users of pro seeds"] = int(self.dispute.seeds.pro.users(corpus).sum())
            counts["users of anti seeds"] = int(self.dispute.seeds.anti.users(corpus).sum())
            sides = side_names(self.voices.stance).value_counts()
            counts |= {f"authors who are {name}": int(sides.get(name, 0)) for name in SIDE_NAMES}
        return counts

    @cached_property
    def _followed(self) -> pd.DataFrame:
        if self.dispute:
            return themes_and_hashtags(self.themes, self.dispute.themes)
        commonest = hashtag_table(self.voices.corpus).head(_HASHTAGS_FOLLOWED)
        hashtags = commonest[commonest.authors >= _FEWEST_HASHTAG_AUTHORS].assign(side=0, origin="overall")
        return themes_and_hashtags(self.themes, hashtags)
