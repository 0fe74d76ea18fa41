"""The spellings of many accounts' ids, handles and display names at once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.text import grammar, names

_SHORTEST_PART = 3
_ONE_WORD = r"^\p{Lu}?\p{Ll}+$"
_HASHTAG = grammar.compiled(grammar.HASHTAG)


def spellings_of_ids(ids: Sequence[str]) -> pa.Table:
    """Like the two functions below, it gives the columns `row`, `spelling` and `is_whole`. Rows may repeat."""
    return _table(np.arange(len(ids)), names.spellings_of(ids), is_whole=True)


def spellings_of_handles(handles: Sequence[str]) -> pa.Table:
    # Everyone on a server shares its name.
    own = [handle.removeprefix("@").partition("@")[0].removesuffix(".bsky.social") for handle in handles]
    rows = np.arange(len(handles))
    spelt = names.spellings_of(own)
    on_a_server = [row for row, handle in enumerate(handles) if len(handle) > len(own[row]) + len("@")]
    addresses = names.spellings_of([handles[row] for row in on_a_server])
    wholes = _table(np.append(rows, on_a_server), spelt + addresses, is_whole=True)
    return pa.concat_tables([wholes, _parts(rows, own, spelt)])


def spellings_of_display_names(display_names: Sequence[str]) -> pa.Table:
    """A name of several words is whole in either order. A name of one word is only a part."""
    # A hashtag in a display name is a slogan.
    tokens_of = [(_HASHTAG.sub(" ", name) if "#" in name else name).split() for name in display_names]
    rows = np.repeat(np.arange(len(tokens_of)), list(map(len, tokens_of)))
    tokens = list(chain.from_iterable(tokens_of))
    spelt = names.spellings_of(tokens)

    words = pa.table({"row": rows, "word": pa.array(spelt, pa.string())}).filter(pc.field("word") != "")
    wholes = []
    for ordered in (words, words[::-1]):
        grouped = ordered.group_by("row", use_threads=False).aggregate([("word", "list")])
        several = grouped.filter(pc.greater(pc.list_value_length(grouped["word_list"]), 1))
        wholes.append(_table(several["row"].to_numpy(), pc.binary_join(several["word_list"], ""), is_whole=True))
    return pa.concat_tables([*wholes, _parts(rows, tokens, spelt)])


def _parts(rows: np.ndarray, tokens: list[str], spelt: list[str]) -> pa.Table:
    """Each token, and each word within it, such as a surname. Ordinary words are left out."""
    # Most tokens are one word, which is quicker to see than to find.
    texts = pa.array(tokens, pa.string())
    joined = np.flatnonzero(pc.invert(pc.match_substring_regex(texts, _ONE_WORD)))
    owner, words = names.words_of_each(texts.take(joined).to_pylist())
    rows = np.append(rows, rows[joined][owner])
    parts = pa.array(spelt + names.spellings_of(words), pa.string())
    is_long = pc.greater_equal(pc.utf8_length(parts), _SHORTEST_PART)
    is_plain = pc.or_(pc.utf8_is_digit(parts), pc.is_in(parts, pa.array(names.ordinary_words(), pa.string())))
    is_part = pc.and_not(is_long, is_plain).to_numpy(zero_copy_only=False)

    foreign = np.flatnonzero(~pc.string_is_ascii(parts).to_numpy(zero_copy_only=False))
    foreign = foreign[np.flatnonzero(pc.match_substring_regex(parts.take(foreign), names.UNSPACED))]
    unspaced = [names.unspaced_parts(word) for word in parts.take(foreign).to_pylist()]
    return pa.concat_tables(
        [
            _table(rows[is_part], parts.filter(is_part), is_whole=False),
            _table(rows[foreign].repeat(list(map(len, unspaced))), list(chain(*unspaced)), is_whole=False),
        ]
    )


def _table(rows: np.ndarray, spellings: Sequence[str] | pa.Array, is_whole: bool) -> pa.Table:
    spelling = pa.array(spellings, pa.string()) if isinstance(spellings, list) else spellings
    return pa.table({"row": rows.astype(np.int64), "spelling": spelling, "is_whole": np.full(len(rows), is_whole)})
