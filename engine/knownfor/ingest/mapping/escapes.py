"""Text that a program wrote in its own notation: R's <U+0434>, Python's b'...' and \\u0434, and HTML."""

import codecs
import re
from collections.abc import Callable
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.ingest.batch import any_true, may_contain
from knownfor.ingest.formats.mastodon_text import plain_text

# These patterns suit both Python and Arrow.
_R_LETTER = r"<U\+([0-9A-Fa-f]{4,8})>"
_R_BYTES = r"<[c-f][0-9a-f]>(?:<(?:U\+00[89A-F][0-9A-F]|[89a-f][0-9a-f])>)+"
_PYTHON_LITERAL = r"""^\s*[bu](?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\s*$"""
_PYTHON_BYTES = r"\\x[c-f][0-9a-f](?:\\x[89a-f][0-9a-f])+"
_PYTHON_LETTER = r"\\u([0-9a-fA-F]{4})|\\U([0-9a-fA-F]{8})"
_BY_FIRST_SIGN = {
    "<": f"{_R_LETTER}|{_R_BYTES}",
    "\\": f"{_PYTHON_BYTES}|{_PYTHON_LETTER}",
}
_LITERAL_OPENINGS = ("b'", 'b"', "u'", 'u"')
_LAST_LETTER = 0x10FFFF

PARAGRAPHS = r"(?s)^<(?:p|div|blockquote|ul|ol|h\d)[ >].*</(?:p|div|blockquote|ul|ol|h\d)>$"
"""A text that is HTML from end to end."""
MARKUP = rf"{PARAGRAPHS}|</(?:a|span|p|div|b|i|em|strong)>|<br ?/?>"
"""Also one with links, styles or line breaks in HTML. A platform writes a < that somebody typed as &lt;."""


def unescaped_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Most columns have none of the signs, and cost next to nothing."""
    found = [
        pc.match_substring_regex(cells, pattern) for sign, pattern in _BY_FIRST_SIGN.items() if may_contain(cells, sign)
    ]
    for opening in _LITERAL_OPENINGS:
        if may_contain(cells, opening[1]):
            found.append(pc.starts_with(cells, opening))
    return _converted(cells, reduce(pc.or_, found), unescaped) if found else cells


def unescaped(text: str) -> str:
    if text.lstrip().startswith(_LITERAL_OPENINGS) and re.match(_PYTHON_LITERAL, text):
        return _literal(text.strip())
    if "<" not in text and "\\" not in text:
        return text
    text = re.sub(f"{_R_BYTES}|{_PYTHON_BYTES}", _letters_of_bytes, text)
    text = re.sub(f"{_R_LETTER}|{_PYTHON_LETTER}", _letter, text)
    return _with_pairs_joined(text)


def without_markup(cells: pa.ChunkedArray, pattern: str) -> tuple[pa.ChunkedArray, pa.ChunkedArray | None]:
    """The cells as plain text where they match the pattern, and which did, if any."""
    if not may_contain(cells, "<"):
        return cells, None
    where = pc.match_substring_regex(cells, pattern)
    return _converted(cells, where, plain_text), where


def _converted(cells: pa.ChunkedArray, where: pa.ChunkedArray, convert: Callable[[str], str]) -> pa.ChunkedArray:
    if not any_true(where):
        return cells
    mask = pa.chunked_array(where.fill_null(False)).combine_chunks()
    converted = pa.array(map(convert, cells.filter(mask).to_pylist()), cells.type)
    return pa.chunked_array([pc.replace_with_mask(pa.chunked_array(cells).combine_chunks(), mask, converted)])


def _literal(text: str) -> str:
    body = text[2:-1].encode("latin-1", "backslashreplace")
    try:
        letters = codecs.decode(body, "unicode_escape")
        if text[0] == "b":
            letters = letters.encode("latin-1").decode(errors="replace")
    except UnicodeError:
        return text
    return _with_pairs_joined(letters)


def _letters_of_bytes(found: re.Match[str]) -> str:
    data = bytes.fromhex("".join(re.findall(r"(?:<U\+00|<|\\x)(\w\w)", found[0])))
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return found[0]


def _letter(found: re.Match[str]) -> str:
    number = int(next(filter(None, found.groups())), 16)
    return chr(number) if 0 < number <= _LAST_LETTER else found[0]


def _with_pairs_joined(text: str) -> str:
    """An emoji may be written as its two halves."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
