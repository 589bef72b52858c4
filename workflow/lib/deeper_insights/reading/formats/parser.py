"""From blocks of delimited text to data frames, with columns by position and rows by line."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from pyarrow import csv

WHITESPACE = " "
QUOTED = r'"[^"]*(?:""[^"]*)*"'


class Parser(NamedTuple):
    separator: str
    width: int
    numeric: list[int]  # the columns that become numbers if they can
    decimal: str

    def rows(self, blocks: Iterator[str], line: int, size: int) -> Iterator[pd.DataFrame]:
        """Arrow reads ids much faster than pandas, but only from rows that are equally long."""
        blocks = filter(None, blocks)
        block = next(blocks, "\n")  # a table without rows has its columns too
        while block and (frame := self._by_arrow(block)) is not None:
            yield _tidy(frame.set_axis(pd.RangeIndex(line, line + len(frame))), set())
            block, line = next(blocks, ""), line + len(frame)
        if block:
            yield from self._by_pandas(chain([block], blocks), line, size)

    def _by_arrow(self, block: str) -> pd.DataFrame | None:
        if self.numeric or self.separator == WHITESPACE or '"' in block:
            return None
        types = dict.fromkeys(map(str, range(self.width)), pa.large_string())
        try:
            table = csv.read_csv(
                io.BytesIO(block.encode()),
                csv.ReadOptions(column_names=list(types), use_threads=False),
                csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True),
            )
        except ValueError:
            return None
        return pd.DataFrame({i: pd.array(cells, "str") for i, cells in enumerate(table.columns)})

    def _by_pandas(self, blocks: Iterator[str], line: int, size: int) -> Iterator[pd.DataFrame]:
        text = _Blocks(chain(["\n" * (line - 1)], blocks))  # so that its errors name the right line
        reader = pd.read_csv(
            text,
            sep=r"\s+" if self.separator == WHITESPACE else self.separator,
            names=range(self.width),
            index_col=False,
            dtype=dict.fromkeys(set(range(self.width)) - set(self.numeric), str),
            decimal=self.decimal,
            na_values=[""],
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            chunksize=size,
        )
        while True:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = next(reader, None)
            if frame is None:
                return
            frame.index += 1
            yield _tidy(frame.loc[line:].copy(deep=False), text.padded)


class _Blocks(io.TextIOBase):
    """Text for pandas to read. `padded` gathers the quoted cells that begin or end in a space."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self.blocks = filter(None, blocks)
        self.padded: set[str] = set()
        self.current = io.StringIO()

    def read(self, size: Any = None) -> str:
        """No more than `size`: pandas copies any surplus again at each call."""
        if text := self.current.read(size):
            return text
        block = next(self.blocks, "")
        if '"' in block and re.search(r'"[ \t]|[ \t]"', block):
            cells = (cell[1:-1].replace('""', '"') for cell in re.findall(QUOTED, block))
            self.padded.update(cell for cell in cells if cell != cell.strip())
        self.current = io.StringIO(block, newline="")
        return self.current.read(size)


def _tidy(frame: pd.DataFrame, padded: set[str]) -> pd.DataFrame:
    """Spaces around a cell are padding, unless they stand inside its quotes."""
    for column in frame.select_dtypes("str").columns:
        cells, bare = frame[column], frame[column].str.strip()
        if not bare.equals(cells):
            frame[column] = bare.mask(cells.isin(padded), cells).mask(bare == "")
    if frame[0].dtype.kind == "O":  # a spreadsheet quotes a comment that has a comma
        remarks = frame[0].astype("str").str.startswith("# ")
        if remarks.any():
            return frame[~(remarks & frame.iloc[:, 1:].isna().all(axis=1))]
    return frame
