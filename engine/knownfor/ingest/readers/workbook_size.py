"""Whether a workbook is too large to open.

Each cell gets its own copy of a text that the file stores once, and calamine aborts the process if memory runs out.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from typing import IO

import psutil

from knownfor.ingest import limits

_SHARED_TEXTS = "xl/sharedStrings.xml"
_SHARING_CELL = re.compile(rb"""t=["']s["'][^<]{1,200}<(?:\w+:)?v>(\d{1,9})<""")
_SHORTEST_CELL = len('<c t="s"><v>0</v></c>')
_TRIAL = """
import sys, python_calamine
book = python_calamine.CalamineWorkbook.from_filelike(sys.stdin.buffer)
for name in book.sheet_names:
    book.get_sheet_by_name(name, load_merged_cells=False)
"""
_PYTHON_ERROR = 1


def too_large(stream: IO[bytes]) -> bool:
    """The usual xlsx is measured. The rarer xls, xlsb and ods are opened on trial, which takes them twice as long."""
    if zipfile.is_zipfile(stream):
        workbook = zipfile.ZipFile(stream)
        if "xl/workbook.xml" in workbook.namelist():
            return _measures_too_much(workbook)
    return _fails_trial(stream)


def _measures_too_much(workbook: zipfile.ZipFile) -> bool:
    stored = sum(member.file_size for member in workbook.infolist())
    room = limits.WORKBOOK_BYTES - stored
    if room < 0 or _SHARED_TEXTS not in workbook.namelist():
        return room < 0
    lengths = list(map(len, re.split(rb"</(?:\w+:)?si>", workbook.read(_SHARED_TEXTS))))
    worst_case = max(lengths) * stored / _SHORTEST_CELL
    if worst_case < room:
        return False
    sheets = [name for name in workbook.namelist() if name.startswith("xl/worksheets/")]
    for name in sheets:
        with workbook.open(name) as sheet:
            while room >= 0 and (chunk := sheet.read(1 << 22)):
                room -= sum(lengths[at] for at in map(int, _SHARING_CELL.findall(chunk)) if at < len(lengths))
    return room < 0


def _fails_trial(stream: IO[bytes]) -> bool:
    """Opens the workbook in a process whose memory is watched. A mere error passes: the real reading will name it."""
    with tempfile.TemporaryFile() as copy:
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        # -P keeps the working folder, which may hold anything, off the module path.
        with subprocess.Popen([sys.executable, "-P", "-c", _TRIAL], stdin=copy, stderr=subprocess.DEVNULL) as trial:
            while trial.returncode is None:
                with suppress(psutil.Error):
                    if psutil.Process(trial.pid).memory_info().rss > limits.WORKBOOK_BYTES:
                        trial.kill()
                        return True
                with suppress(subprocess.TimeoutExpired):
                    trial.wait(0.02)
    return trial.returncode not in (0, _PYTHON_ERROR)
