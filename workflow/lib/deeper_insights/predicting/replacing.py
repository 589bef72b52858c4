"""Lose no labels: tell the commands' own files from those that hold a person's work."""

import csv
import filecmp
import hashlib
import json
import os
import re
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.core.formulas import unescape
from deeper_insights.core.storage import check_writable, copy_permissions, writing

# The page ends with this comment. A file that still has its checksum is as `predict` left it,
# which its columns could not tell: a label may have been corrected in place.
RECORD = re.compile(rb"<!-- SHA-256 of the files written with this page: (\{[^\n]*\}) -->\n\Z")
SUGGESTION_COLUMNS = ["node", "label", "guess", "confidence", "reason"]
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


def check_outputs(paths: list[Path], inputs: list[Any], formats: tuple[str, ...]) -> None:
    """Refuse, before any work, what could not be written or would change an input."""
    if (out := paths[0]).suffix.lower() not in formats:
        raise InputError(f"{out}: the output is a file that ends in one of {', '.join(formats)}.")
    read = [Path(path) for path in inputs if path]
    for number, path in enumerate(paths):
        folders = [*_real(path).parents, *(_real(path.parent) / path.name).parents]
        for source in read:
            if _is_same(path, source):
                raise InputError(f"{path} is also an input. Choose another output.")
            if any(_is_same(folder, source) and source.is_dir() for folder in folders):
                raise InputError(
                    f"{path} is inside the input folder {source}, and would be read as a part of "
                    "it. Choose an output outside that folder."
                )
        for other in paths[:number]:
            if _real(other) == _real(path):
                raise InputError(f"{other} and {path} lead to one file. Choose another output.")
        check_writable(path)


@contextmanager
def replacing(paths: list[Path], notes: list[str]) -> Iterator[Iterator[Path]]:
    """Yield a scratch path for each in turn. Then all are replaced, or none.

    The last is the page. A note is added for each file that is moved aside.
    """
    page, scratches = paths[-1], dict[Path, Path]()
    with ExitStack() as renames:
        # One by one, so that a full disk is reported for the file that filled it.
        yield (scratches.setdefault(path, renames.enter_context(writing(path))) for path in paths)

        changing = [path for path, scratch in scratches.items() if not _is_equal(path, scratch)]
        notes += keep_edited(changing, page)
        record = _record(page) | {_ending(p, page): _checksum(new) for p, new in scratches.items()}
        with scratches[page].open("a", encoding="utf-8", newline="") as file:
            listed = json.dumps(record, sort_keys=True)
            file.write(f"<!-- SHA-256 of the files written with this page: {listed} -->\n")
        with _signals_deferred(), _restored_on_failure(paths):
            renames.close()


def keep_edited(paths: list[Path], page: Path) -> list[str]:
    """Move aside those that are not as they were written with this page. Returns a note on each."""
    record = _record(page)
    return [
        move_aside(path, "is not an unchanged output of predict")
        for path in paths
        if _has_content(path) and _checksum(path) != record.get(_ending(path, page))
    ]


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """A request to stop takes effect after the block. Only the main thread can see to that."""
    received = list[int]()
    try:
        with ExitStack() as handlers:
            for stop in (
                STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
            ):
                earlier = signal.signal(stop, lambda number, _: received.append(number))
                handlers.callback(signal.signal, stop, earlier)
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


@contextmanager
def _restored_on_failure(paths: list[Path]) -> Iterator[None]:
    """Hard links hold the earlier files meanwhile, on a file system that has them."""
    with ExitStack() as folders, ExitStack() as undo:
        for path in map(_real, paths):
            if not path.exists():
                undo.callback(path.unlink, missing_ok=True)
                continue
            with suppress(OSError):
                folder = folders.enter_context(TemporaryDirectory(prefix=".old-", dir=path.parent))
                (earlier := Path(folder, path.name)).hardlink_to(path)
                undo.callback(earlier.replace, path)
        yield
        undo.pop_all()


def move_aside(path: Path, cause: str) -> str:
    """Keep a file that is about to be replaced, under a free name. Returns a note that says so."""
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    with writing(backup) as scratch:  # a copy, so that the file is in place if the run fails now
        shutil.copyfile(path, scratch)
        copy_permissions(path, scratch)
    return f"{path} {cause}, so it was moved aside to {backup}."


def unfilled_columns(path: Path) -> list[str]:
    """The header of a list of suggestions that nobody has filled in. Any other file is refused."""
    if not _has_content(path):
        return []
    try:
        header, *rows = _cells(path)
    except Exception:  # each format's library reports damage in its own way
        header, rows = [], []
    is_list = header[: len(SUGGESTION_COLUMNS)] == SUGGESTION_COLUMNS or header == ["node", "label"]
    if not is_list or any(any(row[1:2]) or any(row[len(header) :]) for row in rows):
        raise InputError(
            f"{path} holds labels, or is not an unfilled list of suggestions. "
            "Choose another output; a file of labels is given as --labels."
        )
    return header


def _cells(path: Path) -> list[list[str]]:
    """Every cell as it stands, with none of the readers' allowances, which could pass one over."""
    match path.suffix.lower():
        case ".parquet":
            table = pd.read_parquet(path).astype("str").fillna("")
            return [list(table), *table.to_numpy().tolist()]
        case ".xlsx":
            from openpyxl import load_workbook

            (sheet,) = load_workbook(path).worksheets  # a second sheet is a person's
            return [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
        case kind:
            csv.field_size_limit(max(csv.field_size_limit(), path.stat().st_size))
            with path.open(encoding="utf-8-sig", newline="") as file:
                rows = csv.reader(file, delimiter="\t" if kind == ".tsv" else ",")
                return [list(map(unescape, row)) for row in rows]


def _record(page: Path) -> dict[str, str]:
    """The checksums of the last run, by the ending of each file's name."""
    with suppress(OSError, ValueError):
        if found := RECORD.search(page.read_bytes()):
            return json.loads(found[1])
    return {}


def _ending(path: Path, page: Path) -> str:
    return path.name.removeprefix(page.stem)


def _is_equal(path: Path, new: Path) -> bool:
    return path.exists() and filecmp.cmp(path, new, shallow=False)


def _checksum(path: Path) -> str:
    if path.suffix == ".html":  # it cannot hold a checksum of the checksum
        return hashlib.sha256(RECORD.sub(b"", path.read_bytes())).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises at a loop of links


def _is_same(one: Path, other: Path) -> bool:
    """Also where a file system ignores case."""
    with suppress(OSError):
        return one.samefile(other)
    return _real(one) == _real(other)
