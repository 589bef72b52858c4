"""Tables that hold a graph in another way than as two ends in each row."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.features.columns.column import are_gaps
from deeper_insights.reading import ids
from deeper_insights.reading.options import hint
from deeper_insights.reading.tables import names
from deeper_insights.reading.tables.cells import (
    TOTAL,
    are_booleans,
    are_numbers,
    are_words,
    bare_name,
)
from deeper_insights.reading.tables.sheet import Sheet

Tables = tuple[pd.DataFrame, pd.DataFrame | None]  # the edges, and perhaps the nodes
INTERACTION = re.compile(r".+ \((.*)\) .+")
NOT_SQUARE = (
    "this looks like a matrix, which needs the same names above its columns and beside its rows. "
    f"If it has names, of two kinds of nodes, give {hint('bipartite')}."
)
ROWS_TO_TELL = 40  # a long matrix is sampled only in part


def unfolded(sheet: Sheet) -> Tables | None:
    """None for a plain table of edges."""
    return _apoc(sheet) or _cytoscape(sheet) or _matrix(sheet)


def is_one_way(source: np.ndarray, target: np.ndarray, weight: np.ndarray | None) -> bool:
    """Whether a matrix has directions. A symmetric one has none, nor has one half of it."""
    if (source <= target).all() or (source >= target).all():
        return False
    count = int(max(source.max(), target.max())) + 1
    if not np.allclose(np.bincount(source, weight, count), np.bincount(target, weight, count)):
        return True
    forth, back = (a.astype(np.int64) * count + b for a, b in ((source, target), (target, source)))
    return not np.array_equal(np.sort(forth), np.sort(back))


def _apoc(sheet: Sheet) -> Tables | None:
    """Neo4j's APOC writes the nodes' columns and rows, and then those of the relationships."""
    if sheet.top[0] != "_id" or "_start" not in sheet.top:
        return None
    rows, start = _whole(sheet), sheet.top.index("_start")
    is_node = rows["_start"].isna()
    nodes = rows.iloc[:, :start][is_node]
    return rows.iloc[:, start:][~is_node].assign(directed=True), nodes


def _cytoscape(sheet: Sheet) -> Tables | None:
    """Its table of edges has their ends only in names such as `A (binds) B`."""
    name = next((name for name in ("name", "shared name") if name in sheet.top), None)
    if name is None or sheet.width < 2 or {"source", "target"} & set(map(bare_name, sheet.top)):
        return None
    cells = sheet.below(sheet.top.index(name))
    if not (cells and all(map(INTERACTION.fullmatch, cells))):
        return None
    rows = _whole(sheet)
    texts = ids.as_text(rows[name]).fillna("")
    if "interaction" not in rows:
        rows["interaction"] = texts.str.extract(INTERACTION)[0]
    marks = ids.as_text(rows["interaction"]).fillna("")
    ends = [whole.split(f" ({mark}) ") for whole, mark in zip(texts, marks, strict=True)]
    unclear = pd.Series([len(pair) != 2 for pair in ends], rows.index)
    sheet.origin.refuse(unclear, "an edge's name must be 'SOURCE (INTERACTION) TARGET'.")
    return pd.concat([pd.DataFrame(ends, rows.index, ["source", "target"]), rows], axis=1), None


def _matrix(sheet: Sheet) -> Tables | None:
    """Numbers, with the nodes' names above and beside them."""
    if sheet.width < 4 or sheet.has_header is False or sheet.options.edge_columns:
        return None
    index = sheet.width - 1  # a data frame's comes last
    is_indexed = sheet.top[0] in sheet.below(index) or looks_like_matrix(sheet, [0])
    side = index if sheet.is_typed and is_indexed else 0
    columns = [i for i in range(sheet.width) if i != side and (not sheet.is_typed or sheet.top[i])]
    above = [sheet.top[i] for i in columns] if sheet.is_typed else sheet.top[1 - sheet.width :]
    if has_totals := len(above) > 2 and _is_total(above[-1]):
        del above[-1], columns[-1]
    beside = sheet.below(side)[: len(above) if has_totals else None]
    # pandas heads a list of weighted edges with 0,1,2.
    if len(set(beside)) < len(beside) or above == ["0", "1", "2"]:
        return None
    is_square = set(beside) <= set(above) and len(beside) >= min(len(above), ROWS_TO_TELL)
    names_ends = {*map(bare_name, sheet.top)} & (names.SOURCE | names.TARGET)
    is_oblong = not (
        names_ends or (are_numbers(sheet.top[:1]) and not sheet.is_typed)
    ) and looks_like_matrix(sheet, columns)
    if not (is_square or is_oblong) or are_words([c for i in columns[:50] for c in sheet.below(i)]):
        return None
    if len(set(above)) < len(columns):
        raise sheet.error("each column of a matrix needs a name of its own.")

    sheet.has_header = True
    rows, decimal = sheet.read([side], values=columns), sheet.decimal(columns)
    if len(rows) and _is_total(last := str(rows[side].iloc[-1])) and last not in above:
        rows = rows.iloc[:-1]
    cells = (rows[i].mask(are_gaps(rows[i]), "0" if ids.is_text(rows[i]) else 0) for i in columns)
    matrix = np.column_stack([sheet.numbers(each, decimal, "weight") for each in cells])
    return _from_named_matrix(matrix, ids.index(rows[side]), ids.index(above), sheet)


def _from_named_matrix(
    matrix: np.ndarray, beside: pd.Index, above: pd.Index, sheet: Sheet
) -> Tables:
    if not beside.is_unique:
        raise sheet.error("each row of a matrix needs a name of its own.")
    order, is_square = ids.positions(above, beside), len(above) == len(beside)
    if is_square and (order >= 0).all() and not sheet.options.bipartite:
        source, column = matrix.nonzero()
        target, weight = order[column], matrix[source, column]
        edges = pd.DataFrame({"source": beside[source], "target": beside[target], "weight": weight})
        directed = is_one_way(source, target, weight)
        return edges.assign(directed=directed), pd.DataFrame({"node": beside})
    # R renames the columns of an adjacency matrix, whose diagonal is empty or which is symmetric.
    is_renamed = is_square and (not matrix.diagonal().any() or (matrix == matrix.T).all())
    share_names = (order >= 0).any() and not are_numbers(list(above))
    if (is_renamed or share_names) and not sheet.options.bipartite:
        raise sheet.error(NOT_SQUARE)
    return rows_to_columns(sp.coo_array(matrix), beside, above), None


def rows_to_columns(matrix: sp.coo_array, beside: pd.Index, above: pd.Index) -> pd.DataFrame:
    """The edges of a matrix of two kinds of nodes. Empty rows and columns are nodes too."""
    edges = {"row": beside[matrix.row], "column": above[matrix.col], "weight": matrix.data}
    lone = {"row": beside.delete(matrix.row)}, {"column": above.delete(matrix.col)}
    return pd.concat(map(pd.DataFrame, (edges, *lone)), ignore_index=True)


def looks_like_matrix(sheet: Sheet, columns: Sequence[int]) -> bool:
    """Whether the first columns hold just 0 and 1, or are 0 or blank more often than ids are."""
    first = [sheet.column(i)[not sheet.has_header :] for i in columns[:3]]
    are_sparse = (4 * sum(not cell.strip("0.") for cell in cells) > len(cells) for cells in first)
    return all(are_sparse) or all(map(are_booleans, first))


def _is_total(name: str) -> bool:
    return bool(TOTAL.fullmatch(name)) or name == "All"


def _whole(sheet: Sheet) -> pd.DataFrame:
    sheet.has_header = True
    return sheet.read(text=range(len(sheet.top))).set_axis(sheet.top, axis=1)
