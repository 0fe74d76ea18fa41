"""Taking an account's names out of other people's text."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

ERASED = "[erased]"
_LONG_NUMBER, _LONG_NAME = 8, 5
# "@ann" is not the start of "@ann_b", "@ann@example.org" or "@ann.bsky.social".
_WHOLE = r"(?!\w|@[\w-]+\.\w|(?:\.[\w-]+){2})"


@dataclass(frozen=True)
class Mentions:
    names: Collection[str]
    """Ids and handles, in lower case and without a leading @."""

    def removed(self, text: str) -> str:
        """Mentions and links go. So does a bare name, unless it is a hashtag or could be a word or a number."""
        return self._in_text.sub(ERASED, text) if self.names else text

    def removed_from_path(self, path: str) -> str:
        """A file that is named after an account may join the name to anything."""
        names = _any_of([name for name in self.names if len(name) > 2])
        return re.sub(rf"(?<![^\W_])(?:{names})(?![^\W_])", ERASED, path, flags=re.IGNORECASE)

    @cached_property
    def _in_text(self) -> re.Pattern[str]:
        unmistakable = [name for name in self.names if _is_unmistakable(name)]
        in_links = [name for name in self.names if not name.isdigit() or name in unmistakable]
        return re.compile(
            rf"(?<![\w/@])[@＠](?:{_any_of(self.names)}){_WHOLE}"
            rf"|(?<![\w.-])(?:https?://)?[\w.-]+\.[a-z]{{2,}}/(?:profile/|users?/|u/)?@?(?:{_any_of(in_links)}){_WHOLE}(?!-)\S*"
            rf"|(?<![\w#＃@＠])(?:{_any_of(unmistakable)}){_WHOLE}",
            re.IGNORECASE,
        )


def _is_unmistakable(name: str) -> bool:
    return len(name) >= (_LONG_NUMBER if name.isdigit() else _LONG_NAME) and bool(re.search(r"[\d_.:@]", name))


def _any_of(names: Collection[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
