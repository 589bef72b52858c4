"""A table from any format: its header, its columns by name or number, its numbers."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.core.formulas import unescaped
from deeper_insights.features.columns.numbers import parsed
from deeper_insights.reading import files, ids, limits
from deeper_insights.reading.formats.frames import Frame, Parquet
from deeper_insights.reading.formats.text import Text
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Origin
from deeper_insights.reading.tables.cells import (
    TOTAL,
    are_numbers,
    are_plain_numbers,
    as_names,
    bare_name,
    is_counter,
)
from deeper_insights.reading.tables.sample import Sample

COMMA_NUMBER = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+(e[-+]?\d+)?", re.IGNORECASE)
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
POINTED = re.compile(r"-?(\d*|[1-9]\d{0,2}\.\d{3})")  # beside decimal commas, 1.300 is 1300
ROWS_AT_ONCE, CELLS_AT_ONCE = 2**20, 2**24
PARQUET = (".parquet", ".pq", ".parq")


class Sheet:
    """`top` is the first row, and `has_header` says whether it names the columns."""

    def __init__(
        self, source: Any, role: str, options: Options, origin: Origin | None = None
    ) -> None:
        self.source, self.role, self.options = source, role, options
        self.has_header: bool | None = True
        self.id_column: int | None = None  # if the format says which it is
        self.is_escaped = False  # whether apostrophes keep its cells from being formulas
        self.table: Text | Frame | Parquet
        if isinstance(source, pd.DataFrame):
            origin = origin or Origin(role, "row", ["a data frame"], is_file=False)
            self.table = Frame(source, origin)
        elif (path := files.existing(source)).is_dir() or files.suffix(path) in PARQUET:
            self.table = Parquet(path)
        else:
            self.table = Text(path, role, options)
        self.origin = self.table.origin
        self._parsed: pd.DataFrame | None = None
        self._as_written: pd.DataFrame | None = None

        if isinstance(self.table, Text):
            rows = dict(self.table.sample)
            while len(rows) > 2 and TOTAL.fullmatch(rows[max(rows)][0]):
                rows.popitem()
            self.sample = Sample(rows)
            self.has_header = None if options.header is None else role in options.with_header()
        else:
            self.sample = Sample({0: self.table.names})

    @property
    def is_typed(self) -> bool:
        """Whether the columns come with names and types, so that no header has to be found."""
        return not isinstance(self.table, Text)

    @property
    def top(self) -> list[str]:
        return self.sample.top

    @property
    def width(self) -> int:
        return self.sample.width

    def is_same_table(self, other: "Sheet") -> bool:
        """A workbook has several."""
        return files.is_same(self.source, other.source) and self.origin.how == other.origin.how

    def name(self, column: int) -> str:
        named = self.has_header and column < len(self.top) and self.top[column]
        return named or f"column {column + 1}"

    def error(self, cause: str) -> InputError:
        return self.origin.error(self.sample.first_line, cause)

    def unclear(self, option: str, example: str = "") -> InputError:
        columns, mend = [name for name in self.top[:30] if name], hint(option, example)
        return self.error(f"cannot tell which of the columns {columns} to use. Give {mend}.")

    def column(self, column: int) -> list[str]:
        """The sampled cells that are not the header, blank ones too."""
        if not isinstance(self.table, Text):
            cells = as_names(self.table.head[column])
            return [str(cell) for cell in cells.astype(object).mask(cells.isna(), "")]
        cells = self.sample.columns[column] if column < self.width else [""] * len(self.sample.rows)
        return list(cells[bool(self.has_header) :])

    def below(self, column: int) -> list[str]:
        """The sampled cells under the top row that are not blank."""
        return [cell for cell in self.column(column)[not self.has_header :] if cell]

    def named(self, names: Iterable[str]) -> list[int]:
        """The columns with one of these bare names."""
        positions = self.sample.positions if self.has_header else {}
        return sorted(i for name in names for i in positions.get(name, ()))

    def row_names(self) -> list[int]:
        """The columns without a name, and those that pandas and R name when they read them back."""
        is_counted = 0 in self.named({"index", "x"}) and is_counter(self.column(0))
        return self.named({""}) + [0] * is_counted

    def chosen(self, option: str, items: list[str], counts: range | None = None) -> list[int]:
        """The columns that the items of an option name."""
        if items and counts and len(items) not in counts:
            raise InputError(f"{hint(option)}: '{','.join(items)}' names too few or many columns.")
        for item in (item for item in items if not self.matches(item)):
            raise self.error(f"{hint(option)} names '{item}', but the columns are {self.top[:30]}.")
        return [self.matches(item)[0] for item in items]

    def matches(self, item: str) -> list[int]:
        """The one column with this number or name, or none."""
        if item.isdecimal():
            return [int(item) - 1] if 0 < int(item) <= self.width else []
        alike = self.named([bare_name(item)])
        found = [i for i in alike if self.top[i] == item] or alike
        if self.has_header and not found:  # Neo4j writes a role or a type after the name
            stems = (bare_name(name.split(":")[0]) for name in self.top)
            found = [i for i, stem in enumerate(stems) if stem == bare_name(item)]
        return found if len(found) == 1 else []

    def load(self, names: Collection[int]) -> None:
        """Read the whole table into memory. The columns `names` never become numbers."""
        columns = range(self.width)
        plain = [] if self.is_typed or self.options.decimal == "," else list(columns)
        plain = [i for i in plain if i not in names and are_plain_numbers(self.column(i))]
        if plain and any(
            map(are_numbers, map(self.column, {i for _, i, _ in self._commas(columns)}))
        ):
            plain = [i for i in plain if not all(map(POINTED.fullmatch, self.column(i)))]
        self._parsed = self._as_written = self._gathered(list(columns), (), plain)
        if plain and self.options.listed("keep_columns"):
            self._as_written = self._gathered(list(columns), (), [])

    def number_rows(self) -> None:
        """Give a loaded table that has no ids a further column, which counts its rows from 0."""
        self.id_column = self.width
        padded = {
            n: [*row, *[""] * (self.width + 1 - len(row))] for n, row in self.sample.rows.items()
        }
        self.sample = Sample(padded)
        for rows in (self._parsed, self._as_written, getattr(self.table, "head", None)):
            if rows is not None:
                rows[self.id_column] = np.arange(len(rows))

    def read(
        self,
        nodes: Sequence[int] = (),
        text: Sequence[int] = (),
        values: Sequence[int] = (),
        blank_rows: bool = False,
    ) -> pd.DataFrame:
        """These columns, without empty rows. Of a text file, only `values` may become numbers."""
        columns = list(dict.fromkeys([*nodes, *text, *values]))
        if isinstance(self.table, Text):
            self.table.check_stored(columns, self._first_row())
        if (loaded := self._parsed if values else self._as_written) is None:
            numeric = sorted(set(values) - {*nodes, *text})
            rows = self._gathered(columns, nodes, numeric, blank_rows)
        else:
            limits.check("feature values", len(loaded) * len(values), self.origin.name)
            rows = loaded[columns]
            for i in nodes:
                rows[i] = self.as_ids(rows[i])
        is_delimited = isinstance(self.table, Text) and not self.table.worksheet
        return unescaped(rows) if self.is_escaped and is_delimited else rows

    def numbers(self, cells: pd.Series, decimal: str, what: str) -> np.ndarray:
        """A column that was read, if every cell is a finite number."""
        if cells.dtype.kind in "biuf":
            values = parsed(cells)
        else:
            text = cells.astype("str").str.lower().replace({"true": "1", "false": "0"})
            # Of a long file, some batches may have been parsed already.
            is_parsed = cells.dtype == object and cells.map(type).eq(float)
            values = np.where(is_parsed, parsed(text), parsed(text, decimal))
        if (finite := np.isfinite(values)).all():
            return values
        cell, column = cells.iloc[finite.argmin()], int(str(cells.name))
        name = f"'{self.name(column)}'" if self.has_header else column + 1
        state = "is blank" if pd.isna(cell) is True else f"'{cell}' is not a finite number"
        mend = ""
        if re.fullmatch(r"[-+\d]*[.,][\d.,]*", str(cell)):
            mend = f" Check {hint('decimal')}."
        elif what == "feature":
            mend = (
                " A table with text or gaps is given as --nodes (config key nodes); or name the "
                f"columns to use with {hint('feature_columns')}."
            )
        elif what == "weight" and not finite.any():
            mend = f" To leave it out, name the two ends with {hint('edge_columns')}."
        cause = f"the {what} in column {name} {state}.{mend}"
        raise self.origin.error(cells.index[finite.argmin()], cause)

    def decimal(self, columns: Collection[int]) -> str:
        if self.options.decimal or not isinstance(self.table, Text):
            return self.options.decimal or "."
        commas = [(line, cell) for line, _, cell in self._commas(columns)]
        if not all(THOUSANDS.fullmatch(cell) for _, cell in commas):
            return ","
        # Where the decimal mark is a comma, spreadsheets separate their cells by semicolons.
        if not commas or self.table.separator in ",;":
            return "," if commas and self.table.separator == ";" else "."
        cause = f"the comma in '{commas[0][1]}' may mark decimals or thousands."
        raise self.origin.error(commas[0][0], f"{cause} Give {hint('decimal')}.")

    def described(self, used: Iterable[int], decimal: str = ".") -> Origin:
        """The origin of what was read from these columns, with how it was read."""
        how, used = list(self.origin.how), set(used)
        if not self.is_typed:
            how.append("with a header" if self.has_header else "no header")
            if self.sample.first_line > 1:
                how.append(f"from {self.origin.unit} {self.sample.first_line}")
        if decimal == ",":
            how.append("decimal commas")
        unused = [name for i, name in enumerate(self.top) if i not in used and name]
        if unused and self.has_header:
            how.append(f"unused columns {unused[:5]}")
        return replace(self.origin, how=how, warnings=list(self.origin.warnings), role=self.role)

    def _gathered(
        self, columns: list[int], nodes: Sequence[int], numeric: list[int], blank_rows: bool = False
    ) -> pd.DataFrame:
        """In batches, so that a limit stops the reading early, and ids take little memory."""
        size = max(1, min(ROWS_AT_ONCE, CELLS_AT_ONCE // self.width))
        if isinstance(self.table, Text):
            first = 1 if blank_rows and not self.has_header else self._first_row()
            batches = self.table.batches(first, numeric, self.decimal(numeric), size)
        else:
            batches = self.table.batches(columns, size)
        names: dict[int, list[pd.Series]] = {i: [] for i in nodes}
        others, total = [], 0
        for batch in batches:
            if not blank_rows and batch[columns[0]].hasnans:
                batch = batch[batch.notna().any(axis=1)]
            total += len(batch)
            limits.check("rows", total, self.origin.name)
            limits.check("feature values", total * len(numeric), self.origin.name)
            others.append(batch[[i for i in columns if i not in names]])
            for i in names:
                names[i].append(self.as_ids(batch[i]))
        rows = pd.concat([batch for batch in others if len(batch)] or others[:1])
        for i in list(names):
            rows[i] = ids.joined(names.pop(i)).array
        return rows

    def _commas(self, columns: Collection[int]) -> Iterator[tuple[int, int, str]]:
        """The line, column and cell of each number with a comma."""
        lines = list(self.sample.rows)[bool(self.has_header) :]
        for i in sorted(columns):
            if "," in "".join(cells := self.column(i)):
                found = zip(lines, cells, strict=True)
                yield from ((line, i, cell) for line, cell in found if COMMA_NUMBER.fullmatch(cell))

    def _first_row(self) -> int:
        """The line after the header, whose cells may span several."""
        if not self.has_header:
            return self.sample.first_line
        return self.sample.first_line + 1 + sum(name.count("\n") for name in self.top)

    def as_ids(self, cells: pd.Series) -> pd.Series:
        names = as_names(cells)
        if names.dtype == object and not names.map(pd.api.types.is_hashable).all():
            raise self.error(f"'{self.name(int(str(cells.name)))}' holds lists, and not ids.")
        if not self.origin.is_file or names.dtype == np.int64:
            return names
        return ids.compact(ids.as_text(names))
