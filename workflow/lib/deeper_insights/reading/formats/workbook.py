"""A worksheet as CSV, so that one reader serves both."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from deeper_insights.reading.files import reading_as

UNCALCULATED = 124519  # the calcId of openpyxl and XlsxWriter, which stores 0 for every formula
TITLES = {
    "edges": {"edges", "links", "ties", "connections", "relationships"},
    "nodes": {"nodes", "vertices", "elements"},
    "labels": {"labels"},
    "features": {"features"},
}
ABOUT = re.compile(r"(?i)\W*(read.?me|about|info|notes?|legend|codebook|metadata|instructions)\b")
ROWS_TO_TELL = 30
ESCAPED = re.compile(r"_x(005F|00[01][0-9A-F]|FFF[EF])_")  # how it spells _ and control characters


class Worksheet(NamedTuple):
    title: str
    text: str
    unstored: dict[int, int]  # for a column, the last row whose formula has no stored value


def read(path: Path, role: str) -> Worksheet:
    unstored = {}
    with _sheet(path, role, values=False) as sheet:
        title, rows, formulas = sheet.title, [], set()
        for i, cells in enumerate(sheet.iter_rows()):
            rows.append([_unescaped(cell.value) for cell in cells])
            formulas |= {(i, j) for j, cell in enumerate(cells) if cell.data_type == "f"}
    if formulas:
        with _sheet(path, role, values=True) as sheet:
            rows_again = enumerate(sheet.iter_rows())
            stored = {
                (i, j): c for i, row in rows_again for j, c in enumerate(row) if (i, j) in formulas
            }
            is_script = getattr(sheet.parent.calculation, "calcId", None) == UNCALCULATED
        placeholders = is_script and all(cell.value == 0 for cell in stored.values())
        for (i, j), cell in stored.items():
            # A formula that gives empty text has no value either, but it has a type.
            if placeholders or (cell.value is None and cell.data_type == "n"):
                unstored[j] = i + 1
            else:
                rows[i][j] = cell.value
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return Worksheet(title, text.getvalue(), unstored)


def _unescaped(value: Any) -> Any:
    """openpyxl's own function would decode a second time what it has decoded."""
    is_text = isinstance(value, str)
    return ESCAPED.sub(lambda found: chr(int(found[1], 16)), value) if is_text else value


@contextmanager
def _sheet(path: Path, role: str, values: bool) -> Iterator[Any]:
    import openpyxl

    with (
        reading_as("a workbook", path),
        path.open("rb") as file,
        warnings.catch_warnings(action="ignore"),  # of styles and the like, which we do not need
    ):
        book = openpyxl.load_workbook(file, read_only=True, data_only=values)
        yield _for_role([s for s in book.worksheets if s.sheet_state == "visible"], role)


def _for_role(sheets: list[Any], role: str) -> Any:
    """The sheet whose title names the role, or else the first table. The edges' has no labels."""
    sheets = [sheet for sheet in sheets if not _is_about_the_data(sheet)] or sheets
    titled = {r: [s for s in sheets if s.title.strip().lower() in TITLES[r]] for r in TITLES}
    nodes = titled["nodes"] if sheets[0] in titled["edges"] else []
    return [*titled.get(role, []), *nodes, *sheets][0]


def _is_about_the_data(sheet: Any) -> bool:
    """Its title says so, or it holds no table."""
    sheet.reset_dimensions()
    rows = sheet.iter_rows(max_row=ROWS_TO_TELL, values_only=True)
    wide_rows = sum(len(row) - row.count(None) > 1 for row in rows)
    return bool(ABOUT.match(sheet.title)) or wide_rows < 2
