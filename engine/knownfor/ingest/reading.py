"""Picks each file's reader by its content, and gathers the questions that files raise."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePath
from typing import TYPE_CHECKING

from knownfor.core.errors import InputError
from knownfor.ingest.batch import Batch, Origin
from knownfor.ingest.formats import x_archive
from knownfor.ingest.formats.rows import FolderFacts
from knownfor.ingest.mapping.spreadsheets import Mappings, read_sheet
from knownfor.ingest.questions import Answer, Answers, Question, UnansweredError, UnrecognisedError
from knownfor.ingest.readers.binary import reader_for
from knownfor.ingest.readers.columnar import read_frame
from knownfor.ingest.readers.delimited import read_delimited
from knownfor.ingest.readers.documents import JSON_OPENING, read_json
from knownfor.ingest.readers.sheet import Sheet
from knownfor.ingest.sources.decoding import utf8_chunks
from knownfor.ingest.sources.files import File, naming_damage
from knownfor.ingest.sources.walk import Source, Upload, Walk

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
    interpret: Callable[[Sheet, Answer, Mappings], Iterator[Batch]] = read_sheet
    """What to make of each sheet."""

    walk: Walk = field(default_factory=Walk)
    origins: list[Origin] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)
    folders: defaultdict[str, FolderFacts] = field(default_factory=lambda: defaultdict(FolderFacts))

    def batches(self, sources: Iterable[Source]) -> Generator[Batch, None, None]:
        _check_encoding(self.encoding)
        # An X archive's other files need the one that names its owner, so that is read first.
        numbered = sorted(enumerate(sources, start=1), key=lambda entry: _name(entry[1]) != x_archive.OWNER_FILE)
        for done, (number, source) in enumerate(numbered):
            self.walk.span = (done / len(numbered), (done + 1) / len(numbered))
            if isinstance(source, str | os.PathLike | Upload):
                for file in self.walk.files(source):
                    with naming_damage(file.name):
                        yield from self._read_file(file)
            else:
                yield from self._read_frame(f"frame {number}", source)
        if self.mappings.first_error and not self.mappings.learnt:
            raise self.mappings.first_error

    def _read_frame(self, name: str, frame: "pd.DataFrame") -> Iterator[Batch]:
        from pandas.util import hash_pandas_object

        self.digest.update(repr(list(frame.columns)).encode())
        self.digest.update(hash_pandas_object(frame.astype("str"), index=False, categorize=False).to_numpy().tobytes())
        yield from self._gathering_questions(self._read_sheet(read_frame(Origin(name), frame)))

    def _read_file(self, file: File) -> Iterator[Batch]:
        if self.answers.of(file.name).get("skip") or x_archive.is_private(file.opening()):
            self.walk.passed_over.append(file.name)
            return
        # Notes and settings lie beside the data in a folder, and only a file that claims to be data must be readable.
        endings = {ending.lower() for ending in PurePath(file.name).suffixes}
        is_optional = file.in_folder and not endings & _DATA_ENDINGS
        earlier_origins = len(self.origins)
        earlier_questions = len(self.questions)
        try:
            yield from self._read_content(file)
        except UnrecognisedError:
            if not is_optional or len(self.origins) > earlier_origins:
                raise
        was_read = len(self.origins) > earlier_origins
        if is_optional and not was_read and len(self.questions) == earlier_questions:
            self.walk.passed_over.append(file.name)
        if is_optional or was_read:  # A workbook's other sheets are no concern either.
            self._pass_over_unknown_tables(earlier_questions)
        if was_read:
            self.digest.update(file.digest.digest() + str(self.encoding).encode())

    def _pass_over_unknown_tables(self, first_question: int) -> None:
        """Drops the questions, from this one on, about sheets that may well hold something else than our data."""
        asked = self.questions[first_question:]
        del self.questions[first_question:]
        for question in asked:
            if question.subject == "columns" and not question.surely_a_table:
                self.walk.passed_over.append(question.source)
            else:
                self.questions.append(question)

    def _read_content(self, file: File) -> Iterator[Batch]:
        opening = file.opening()
        if read := reader_for(opening):
            with file.seekable() as stream:
                file.digest = hashlib.file_digest(stream, "sha256")
                stream.seek(0)
                for sheet in read(file.name, stream):
                    yield from self._gathering_questions(self._read_sheet(sheet))
            return
        # JSON is UTF-8 by its standard, and a line that was cut inside a letter must not make it pass for another.
        assumed_encoding = "utf-8" if JSON_OPENING.match(opening) else None
        origin = Origin(file.name)
        chunks = utf8_chunks(file, origin, self.encoding or assumed_encoding)
        first = next(chunks, b"")
        if not first or first.isspace():
            raise UnrecognisedError(f"{file.name} is empty. It needs a header and at least one row.")
        chunks = chain([first], chunks)
        if JSON_OPENING.match(first):
            yield from self._gathering_questions(self._read_json(origin, chunks, self.folders[file.folder]))
        else:
            yield from self._gathering_questions(self._read_sheet(read_delimited(origin, chunks)))

    def _read_json(self, origin: Origin, chunks: Iterator[bytes], folder: FolderFacts) -> Iterator[Batch]:
        answer = self.answers.of(origin.source)
        for found in read_json(origin, chunks, answer, folder):
            if isinstance(found, Sheet):
                yield from self._read_sheet(found)
            else:
                self._note_origin(origin, answer)
                yield found
        self._note_origin(origin, answer)

    def _read_sheet(self, sheet: Sheet) -> Iterator[Batch]:
        answer = self.answers.of(sheet.origin.source)
        if answer.get("skip"):
            self.walk.passed_over.append(sheet.origin.source)
            return
        for batch in self.interpret(sheet, answer, self.mappings):
            self._note_origin(sheet.origin, answer)
            yield batch
        self._note_origin(sheet.origin, answer)

    def _note_origin(self, origin: Origin, answer: Answer) -> None:
        if origin not in self.origins[-1:]:
            self.origins.append(origin)
            self.digest.update(json.dumps([answer, origin.columns, origin.platform], sort_keys=True).encode())

    def _gathering_questions(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        try:
            for batch in batches:
                yield batch
                if self.first_only and not batch.context:
                    return
        except UnansweredError as error:
            self.questions += error.questions


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding {encoding}. Give one such as utf-8 or cp1250.") from None


def _name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return PurePath(source).name
    return source.name if isinstance(source, Upload) else ""
