"""Picks each file's reader by its content, and gathers the questions that files raise."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from knownfor.core.errors import InputError
from knownfor.ingest.batch import Batch, Origin
from knownfor.ingest.formats import x_archive
from knownfor.ingest.mapping.spreadsheets import Mappings, read_sheet
from knownfor.ingest.questions import Answer, Answers, Question, UnansweredError, UnrecognisedError
from knownfor.ingest.readers.binary import READERS
from knownfor.ingest.readers.columnar import read_frame
from knownfor.ingest.readers.delimited import read_delimited
from knownfor.ingest.readers.documents import JSON_OPENING, read_json
from knownfor.ingest.readers.sheet import Sheet
from knownfor.ingest.sources.decoding import utf8_chunks
from knownfor.ingest.sources.walk import File, Source, Upload, Walk, naming_damage

if TYPE_CHECKING:
    import pandas as pd

_DATA_ENDINGS = {".csv", ".tsv", ".tab", ".parquet", ".xlsx", ".xls", ".jsonl", ".ndjson"}


@dataclass
class Reading:
    """Reads the sources of one import, and remembers what it met on the way."""

    answers: Answers = field(default_factory=Answers)
    encoding: str | None = None
    mappings: Mappings = field(default_factory=Mappings)
    first_only: bool = False
    """Stop each file or sheet at its first rows, for a preview."""

    walk: Walk = field(default_factory=Walk)
    origins: list[Origin] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)
    neighbours: defaultdict[str, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    """By folder: what a file there has told the ones beside it."""

    def batches(self, sources: Iterable[Source]) -> Generator[Batch, None, None]:
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding {self.encoding}. Give one such as utf-8 or cp1250.") from None
        numbered = sorted(enumerate(sources, start=1), key=lambda entry: _name(entry[1]) != x_archive.OWNER_FILE)
        for done, (number, source) in enumerate(numbered):
            self.walk.span = (done / len(numbered), (done + 1) / len(numbered))
            if isinstance(source, str | os.PathLike | Upload):
                for file in self.walk.files(source):
                    with naming_damage(file.name):
                        yield from self._file(file)
            else:
                yield from self._frame(f"frame {number}", source)
        if self.mappings.misfit and not self.mappings.learnt:
            raise self.mappings.misfit

    def _frame(self, name: str, frame: "pd.DataFrame") -> Iterator[Batch]:
        from pandas.util import hash_pandas_object

        self.digest.update(repr(list(frame.columns)).encode())
        self.digest.update(hash_pandas_object(frame.astype("str"), index=False, categorize=False).to_numpy().tobytes())
        yield from self._asking(self._sheet(read_frame(Origin(name), frame)))

    def _file(self, file: File) -> Iterator[Batch]:
        if self.answers.of(file.name).get("skip") or x_archive.is_private(file.opening()):
            self.walk.passed_over.append(file.name)
            return
        # Notes and settings lie beside the data in a folder, and only a file that claims to be data must be readable.
        optional = file.found and not _DATA_ENDINGS & {ending.lower() for ending in PurePath(file.name).suffixes}
        origins, questions = len(self.origins), len(self.questions)
        try:
            yield from self._content(file)
        except UnrecognisedError:
            if not optional or len(self.origins) > origins:
                raise
        asked = self.questions[questions:]
        read = len(self.origins) > origins
        if optional or read:  # A workbook's other sheets are no concern either.
            doubtful = [question for question in asked if question.subject == "columns" and not question.telling]
            self.questions[questions:] = [question for question in asked if question not in doubtful]
            self.walk.passed_over += [question.source for question in doubtful] or [file.name] * (
                not read and not asked
            )
        if read:
            self.digest.update(file.digest.digest() + str(self.encoding).encode())

    def _content(self, file: File) -> Iterator[Batch]:
        origin, opening = Origin(file.name), file.opening()
        if read := next((reader for mark, reader in READERS.items() if opening.startswith(mark)), None):
            with file.seekable() as stream:
                file.digest = hashlib.file_digest(stream, "sha256")
                stream.seek(0)
                for sheet in read(file.name, stream):
                    yield from self._asking(self._sheet(sheet))
            return
        # JSON is UTF-8 by its standard, and a line that was cut inside a letter must not make it pass for another.
        chunks = utf8_chunks(file, origin, self.encoding or ("utf-8" if JSON_OPENING.match(opening) else None))
        first = next(chunks, b"")
        if not first or first.isspace():
            raise UnrecognisedError(f"{file.name} is empty. It needs a header and at least one row.")
        chunks = chain([first], chunks)
        if JSON_OPENING.match(first):
            yield from self._asking(self._json(origin, chunks, self.neighbours[file.folder]))
        else:
            yield from self._asking(self._sheet(read_delimited(origin, chunks)))

    def _json(self, origin: Origin, chunks: Iterator[bytes], beside: dict[str, Any]) -> Iterator[Batch]:
        answer = self.answers.of(origin.source)
        for found in read_json(origin, chunks, answer, beside):
            if isinstance(found, Sheet):
                yield from self._sheet(found)
            else:
                self._opened(origin, answer)
                yield found
        self._opened(origin, answer)

    def _sheet(self, sheet: Sheet) -> Iterator[Batch]:
        answer = self.answers.of(sheet.origin.source)
        if answer.get("skip"):
            self.walk.passed_over.append(sheet.origin.source)
            return
        for batch in read_sheet(sheet, answer, self.mappings):
            self._opened(sheet.origin, answer)
            yield batch
        self._opened(sheet.origin, answer)

    def _opened(self, origin: Origin, answer: Answer) -> None:
        if origin not in self.origins[-1:]:
            self.origins.append(origin)
            self.digest.update(json.dumps([answer, origin.columns, origin.platform], sort_keys=True).encode())

    def _asking(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        try:
            for batch in batches:
                yield batch
                if self.first_only and not batch.context:
                    return
        except UnansweredError as error:
            self.questions += error.questions


def _name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return PurePath(source).name
    return source.name if isinstance(source, Upload) else ""
