"""Rebuild the bundled list of English words, by which pseudonyms and erasure tell a word from a name.

    apt-get install wamerican
    python scripts/build_english_words.py /usr/share

The list is SCOWL's, by Kevin Atkinson. Its licence is copied beside it.
"""

import gzip
import shutil
import sys
from pathlib import Path

TEXT_PACKAGE = Path(__file__).parents[1] / "engine" / "knownfor" / "text"


def main(share: Path) -> None:
    entries = (share / "dict" / "american-english").read_text(encoding="utf-8").split()
    words = [word for word in entries if word.isascii() and (word.islower() or word.istitle()) and word.isalpha()]
    (TEXT_PACKAGE / "english_words.txt.gz").write_bytes(gzip.compress("\n".join(sorted(words)).encode(), mtime=0))
    shutil.copyfile(share / "doc" / "wamerican" / "copyright", TEXT_PACKAGE / "english_words.LICENSE")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
