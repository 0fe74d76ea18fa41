"""One spelling for the many ways of typing a place's name: "St. Jérôme" and "SAINT-JEROME" are both "st jerome"."""

import re
import unicodedata

_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "ة": "ه", "ى": "ي"}
    | {"ی": "ي", "ک": "ك", "ヶ": "ケ", "臺": "台"}
    | dict.fromkeys("’‘ʻʼ`", "'")
    | dict.fromkeys("،、", ",")
    # Accents of Latin, Greek and Cyrillic, and Arabic's optional marks.
    | dict.fromkeys(map(chr, [*range(0x300, 0x370), 0x640, *range(0x64B, 0x656)]))
)
_DOTTED = re.compile(r"(?<=\b[a-z])\.(?=[a-z]\b)")
# \w leaves out the vowel signs of Indic and Thai scripts, and the voicing marks of kana.
LETTERS = r"\w\u0900-\u0eff\u3099\u309a"
_WORD = re.compile(rf"[{LETTERS}]+")
_SHORT = {"saint": "st", "sainte": "ste", "sankt": "st", "fort": "ft", "mount": "mt", "обл": "область"}


def plain(text: str) -> str:
    """In lower case, without accents, apostrophes or the dots of "D.C."; other punctuation stays."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    text = text.lower().replace("'", "").replace("_", " ").replace("&", " and ")
    return _DOTTED.sub("", text) if "." in text else text


def words(plain_text: str) -> list[str]:
    return [_SHORT.get(word, word) for word in _WORD.findall(plain_text)]


def key(name: str) -> str:
    return " ".join(words(plain(name)))
