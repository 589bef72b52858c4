"""What an encoder is given, and how it reports a cell that it cannot read."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd
import scipy.sparse as sp

Matrix: TypeAlias = np.ndarray | sp.csr_array

GAPS = {"", "na", "n/a", "nan", "nat", "<na>", "null", "none", "\\n", "?", "-", "."}
# #DIV/0!, #NAME?, #N/A and the like, in Excel's commoner languages and in LibreOffice
SPREADSHEET_ERROR = r"#[^\sa-z#]{3,}[!?]|#(?:N/[ABD]|NV|Н/Д|SAKNAS|YOK|GETTING_DATA)|Err:5\d\d"
LONGEST_GAP = 20  # characters; prose need not be searched to its end
MOSTLY = 0.8  # of a column's cells: the rest may be slips of the pen


class CellError(ValueError):
    """Declaring the column as one of `kinds` would mend it."""

    def __init__(self, column: "Column", line: object, cause: str, *kinds: str) -> None:
        super().__init__(cause)
        self.name, self.line, self.kinds = column.name, line, kinds


@dataclass
class Column:
    name: str
    all_cells: pd.Series  # the index holds line numbers
    decimal: str = "."
    kind: str | None = None  # if the user declared it
    notes: list[str] = field(default_factory=list)  # for the summary
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def filled(self) -> np.ndarray:
        return ~are_gaps(self.all_cells)

    @cached_property
    def cells(self) -> pd.Series:
        """Without the gaps."""
        return self.all_cells if self.filled.all() else self.all_cells[self.filled]

    @cached_property
    def text(self) -> pd.Series:
        return self.cells.astype("str").str.strip()

    def spellings(self) -> tuple[np.ndarray, list[str]]:
        """Each cell's position among the distinct cells, and those in lower case."""
        codes, distinct = _distinct(self.cells)
        return codes, [normalize("NFKC", text).strip().lower() for text in distinct]


def with_empty_rows(matrix: sp.csr_array, filled: np.ndarray) -> sp.csr_array:
    """The matrix's rows where `filled` is true, and empty rows between them."""
    starts = matrix.indptr[np.append(0, filled.cumsum())]
    return sp.csr_array((matrix.data, matrix.indices, starts), (len(filled), matrix.shape[1]))


def are_gaps(cells: pd.Series) -> np.ndarray:
    if cells.dtype.kind in "iuf":
        return ~np.isfinite(cells.to_numpy("float64", na_value=np.nan))
    if cells.dtype.kind != "O" or holds_objects(cells):
        return cells.isna().to_numpy()
    codes, distinct = _distinct(cells)
    return np.array([*map(is_gap, distinct), True])[codes]


def _distinct(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Python reads these, as each of pandas' operations on text would cost one new node 0.2 ms."""
    codes, distinct = pd.factorize((cells.astype("str") if cells.dtype == object else cells).array)
    return codes, [str(cell).strip() for cell in distinct.tolist()]


def is_gap(text: str) -> bool:
    return len(text) <= LONGEST_GAP and (
        text.lower() in GAPS or bool(re.fullmatch(SPREADSHEET_ERROR, text))
    )


def holds_objects(cells: pd.Series) -> bool:
    """Whether the cells are lists, records or bytes."""
    if cells.dtype != object and not isinstance(cells.dtype, pd.ArrowDtype):
        return False
    first = next(iter(cells.dropna()), None)
    return pd.api.types.is_list_like(first) or isinstance(first, bytes)
