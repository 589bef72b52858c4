"""Delimited text and worksheets: find where the table starts, and read it with line numbers."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.reading import files
from deeper_insights.reading.formats import workbook
from deeper_insights.reading.formats.parser import QUOTED, WHITESPACE, Parser
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Origin

SAMPLE_LINES = 1000
SAMPLE_CHARACTERS, FEWEST_SAMPLE_LINES = 2**21, 50  # for tables with thousands of columns
BLOCK_CHARACTERS = 2**20
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", WHITESPACE: "spaces"}
COMMENT = re.compile(r"[#%]+(\s|$)")
# Markdown's fences, and the rules of a table that is drawn in text
DECORATION = r"^ *(?:```|~~~|[-+|: ]*---[-+|: ]*(?=\r?$))\w* *(?=\r?$)"
# What networkx writes after an edge's ends: {} or {'weight': np.float64(2.0), 'colour': 'red'}
EDGE_DICTIONARY = re.compile(r"\{(?:'.*)?\}(?=\r?$)", re.MULTILINE)
DICTIONARY_WEIGHT = re.compile(r"'weight': (?:[\w.]+\()?'?([^,')}]+)", re.IGNORECASE)


class Text:
    """`sample` holds the first rows by line number, without titles, comments and empty rows."""

    def __init__(self, path: Path, role: str, options: Options) -> None:
        self.path, self.encoding = path, options.encoding
        is_workbook = files.suffix(path) in (".xlsx", ".xlsm")
        self.worksheet = workbook.read(path, role) if is_workbook else None
        with self._open() as file:
            lines = list(_first_lines(file))
        if any("\0" in line for line in lines):
            raise InputError(f"{path} is not text. If it is UTF-16, give {hint('encoding')}.")
        named = {"tab": "\t", r"\t": "\t", "whitespace": WHITESPACE}
        chosen = named.get(options.separator or "", options.separator)
        if chosen is not None and len(chosen) != 1:
            raise InputError(f"{hint('separator')}: give one character, tab or whitespace.")
        if lines and (declared := re.fullmatch(r"sep=(.)\s*", lines[0])):  # Excel's first line
            chosen, lines[0] = declared[1], "\n"

        self.is_edge_list = role == "edges"
        self.has_dictionaries = self.is_edge_list and any(map(EDGE_DICTIONARY.search, lines))
        text = _without_decoration(self._with_weights("".join(lines)))
        self.separator = "," if self.worksheet else chosen or _sniff(text)
        self.lines = io.StringIO(self._without_comments(text), newline="").readlines()
        with files.explaining(path, self.encoding):
            self.sample, self.lengths = _split(self.lines, self.separator)
        self.sample = _without_titles(self.sample)
        if not self.sample:
            raise InputError(f"{path} has no rows.")
        how = f"separated by {SEPARATORS.get(self.separator, repr(self.separator))}"
        self.origin = Origin(str(path), "line", [how])
        if self.worksheet:
            self.origin = Origin(str(path), "row", [f"sheet '{self.worksheet.title}'"])

    def batches(
        self, first_line: int, numeric: list[int], decimal: str, rows: int
    ) -> Iterator[pd.DataFrame]:
        """Columns by position, rows by line number. Those in `numeric` are parsed if possible."""
        if not self.worksheet:
            files.check_length(self.path)
        with self._open() as file:
            blocks, width = self._blocks(file, first_line), max(self.lengths.values())
            yield from Parser(self.separator, width, numeric, decimal).rows(
                blocks, first_line, rows
            )

    def check_stored(self, columns: list[int], first_line: int) -> None:
        for column, line in (self.worksheet.unstored if self.worksheet else {}).items():
            if column in columns and line >= first_line:
                raise self.origin.error(
                    line,
                    f"the formula in column {column + 1} has no stored value. Open the workbook "
                    "in a spreadsheet program and save it, which stores the values.",
                )

    @contextmanager
    def _open(self) -> Iterator[IO[str]]:
        if self.worksheet:
            with files.explaining(self.path, self.encoding):
                yield io.StringIO(self.worksheet.text, newline="")
        else:
            with files.opened(self.path, self.encoding) as file:
                yield file

    def _blocks(self, file: IO[str], first_line: int) -> Iterator[str]:
        """Whole rows. What is no part of the table becomes empty lines, so line numbers hold."""
        list(islice(file, first_line - 1))
        while block := file.read(BLOCK_CHARACTERS) + file.readline():
            quotes, rest = block.count('"'), islice(file, SAMPLE_LINES)
            while quotes % 2 and (line := next(rest, "")):
                block, quotes = block + line, quotes + line.count('"')
            yield self._without_comments(_without_decoration(self._with_weights(block)))

    def _with_weights(self, text: str) -> str:
        def weight(dictionary: re.Match[str]) -> str:
            return found[1] if (found := DICTIONARY_WEIGHT.search(dictionary[0])) else "1"

        return EDGE_DICTIONARY.sub(weight, text) if self.has_dictionaries else text

    def _without_comments(self, text: str) -> str:
        """`#a,#b` may be ids, and a line within quotes is part of a cell."""
        if self.is_edge_list and self.separator == WHITESPACE and "# " in text:
            text = re.sub(rf"({QUOTED})|[ \t]#+ [^\r\n]*", r"\1", text)
        if not (text.startswith(("#", "%")) or "\n#" in text or "\n%" in text):
            return text
        mark = re.escape(self.separator) + (r"\t" if self.separator == WHITESPACE else "")
        comment = r"^[#%]+(?:[ \t][^\r\n]*)?(?=\r?$)"
        if self.separator in text:
            comment += rf"|^#[^{mark}\r\n]*(?=\r?$)"
        cell = rf"(?<![^{mark}\n ]){QUOTED}"
        return re.sub(f"({cell})|{comment}", r"\1", text, flags=re.MULTILINE)


def _first_lines(file: IO[str]) -> Iterator[str]:
    size = 0
    for count, line in enumerate(islice(file, SAMPLE_LINES), 1):
        yield line
        if (size := size + len(line)) > SAMPLE_CHARACTERS and count >= FEWEST_SAMPLE_LINES:
            return


def _without_decoration(text: str) -> str:
    if not ("```" in text or "~~~" in text or "---" in text):
        return text
    return re.sub(rf"(?m)((?<![^\n,;|\t ]){QUOTED})|{DECORATION}", r"\1", text)


def _split(lines: list[str], separator: str) -> tuple[dict[int, list[str]], dict[int, int]]:
    """The rows that are not empty, without trailing empty cells, and their lengths with those."""
    if separator == WHITESPACE:
        lines = [line.replace("\t", " ").rstrip() + "\n" for line in lines]
    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, lines))))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, lengths, line = {}, {}, 1
    for cells in reader:
        cells, lengths[line] = [cell.strip() for cell in cells], len(cells)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows[line] = cells
        line = reader.line_num + 1
    return rows, lengths


def _sniff(text: str) -> str:
    """The first separator that splits most lines. Commas come late: they may be decimal marks.

    csv.Sniffer wants equally long rows, which titles and blank labels do not give it.
    """
    data = "\n".join(line for line in text.splitlines() if not COMMENT.match(line))
    lines = [line.strip(" ") for line in re.sub(QUOTED, "_", data).splitlines() if line.strip()]
    split = {mark: {i for i, line in enumerate(lines) if mark in line} for mark in SEPARATORS}
    common = [mark for mark in SEPARATORS if 2 * len(split[mark]) > len(lines)]
    # Lists such as a;b in the cells of a CSV file are missing from its header.
    common = [mark for mark in common if mark == WHITESPACE or not split[mark] < split[","]]
    return common[0] if common else max(SEPARATORS, key=lambda mark: len(split[mark]))


def _without_titles(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """Drop the lines above the table. `#a,#b` may be ids, so it stays if it fits the table."""
    widths = [len(cells) for cells in rows.values() if len(cells) > 1]
    usual = max(widths[::-1], key=widths.count, default=1)
    for line, cells in list(rows.items()):
        remark = COMMENT.match(cells[0]) or (
            cells[0].startswith(("#", "%")) and len(cells) != usual
        )
        if len(cells) >= min(usual, 2) and not remark:
            break
        del rows[line]
    return rows
