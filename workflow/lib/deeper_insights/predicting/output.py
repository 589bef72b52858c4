"""Write a table in the format that its name asks for."""

import io
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from deeper_insights.core.errors import InputError
from deeper_insights.core.formulas import escaped
from deeper_insights.graphs.graph import Graph
from deeper_insights.predicting.graph_output import write_graph
from deeper_insights.reading.ids import as_text

TABLES, GRAPHS = (".csv", ".tsv", ".parquet", ".xlsx"), (".gexf", ".graphml")
SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_575, 16_000, 32_767
NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def check_texts(out: Path, nodes: pd.Index, names: np.ndarray, kept: pd.DataFrame | None) -> None:
    """Refuse, before the work, what the format cannot hold. `names` are the classes or tags."""
    if (kind := out.suffix.lower()) not in (".xlsx", *GRAPHS):
        return
    kept = pd.DataFrame() if kept is None else kept
    cells = (column.dropna() for _, column in as_cells(kept).items() if column.dtype.kind == "O")
    groups = [nodes, pd.Index(list(map(str, names)), dtype="str"), kept.columns, *cells]
    texts = pd.concat([pd.Series(as_text(group)) for group in groups], ignore_index=True)
    too_many = len(nodes) > SHEET_ROWS or len(names) + kept.shape[1] > SHEET_COLUMNS
    if kind == ".xlsx" and (too_many or texts.str.len().max() > CELL_CHARACTERS):
        raise InputError(f"{out}: too many rows or too long a text for a worksheet. Use .csv.")
    if kind in GRAPHS and len(unfit := texts[texts.str.contains(NOT_IN_XML)]):
        raise InputError(f"{out}: XML cannot hold a character of {unfit.iloc[0][:40]!r}. Use .csv.")


def write_table(table: pd.DataFrame, graph: Graph | None, path: Path) -> None:
    """`path` is the scratch path of `writing`, whose folder also takes temporary files."""
    match path.suffix.lower():
        case ".parquet":
            mixed = [name for name, cells in table.items() if _is_mixed(cells)]
            table.assign(**as_cells(table[mixed])).to_parquet(path, index=False)
        case ".xlsx":
            _write_workbook(as_cells(table), path)
        case kind if kind in GRAPHS and graph:
            write_graph(as_cells(table), graph, path)
        case kind:
            _write_delimited(escaped(as_cells(table)), "\t" if kind == ".tsv" else ",", path)


def _is_mixed(cells: pd.Series) -> bool:
    return cells.dtype == object and cells.dropna().map(type).nunique() > 1


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """With only numbers, truth values and text: times, periods and objects become text."""

    def text(cell: Any) -> str:
        return str(cell.tolist() if isinstance(cell, np.ndarray) else cell)  # NumPy abridges

    def plain(cells: pd.Series) -> pd.Series:
        if isinstance(cells.dtype, pd.CategoricalDtype):
            cells = cells.astype(object).convert_dtypes()
        if cells.dtype.kind in "biuf" or isinstance(cells.dtype, pd.StringDtype):
            return cells
        return cells.astype(object).map(text, na_action="ignore").astype("str")

    return pd.DataFrame({name: plain(cells) for name, cells in table.items()}, table.index)


def _write_delimited(table: pd.DataFrame, separator: str, path: Path) -> None:
    """By Arrow, as pandas takes 17 s for a million rows of probabilities."""
    texts = table.select_dtypes(exclude="number").astype("str")
    # Arrow quotes every text or none, and a file without quotes is easier to cut and grep.
    quoted = any(cells.str.contains(f'["\r\n{separator}]').any() for _, cells in texts.items())
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none"
    )
    columns = [pa.array(texts.get(name, cells)) for name, cells in table.items()]
    with path.open("wb") as file:
        header = table[:0].to_csv(index=False, sep=separator, lineterminator="\r\n")  # quotes both
        file.write(header.removesuffix("\r\n").encode() + b"\n")
        pyarrow.csv.write_csv(pa.table(columns, list(map(str, table))), file, options)


def _write_workbook(table: pd.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    packed = io.BytesIO()  # a zip file on a full disk would complain once more as it is dropped
    book = Workbook(packed, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    sheet = book.add_worksheet("predictions")
    try:
        for row, cells in enumerate([table.columns, *table.itertuples(index=False, name=None)]):
            for column, cell in enumerate(cells):
                if pd.isna(cell):
                    continue
                if isinstance(cell, bool | np.bool_):
                    sheet.write_boolean(row, column, cell)
                elif pd.api.types.is_number(cell) and abs(cell) < 2**53:
                    sheet.write_number(row, column, cell)
                else:
                    sheet.write_string(row, column, str(cell))  # `write` would guess at formulas
        book.close()
    except FileCreateError as error:
        traceback.clear_frames(error.args[0].__traceback__)  # closes the unfinished zip file
        raise error.args[0] from None
    finally:
        with suppress(OSError):
            sheet.fh.close()
    path.write_bytes(packed.getbuffer())
