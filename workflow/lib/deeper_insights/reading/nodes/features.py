"""Take a file's columns or an array as features: plain numbers, or a node table's cells."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns import lists
from deeper_insights.features.columns.column import CellError, Column, Matrix, holds_objects
from deeper_insights.features.columns.kinds import kind_of
from deeper_insights.reading import ids, limits
from deeper_insights.reading.formats.arrays import Stored, as_numbers
from deeper_insights.reading.nodes.roles import NodeColumns
from deeper_insights.reading.options import hint
from deeper_insights.reading.parts import Edges, Features, Origin
from deeper_insights.reading.tables import names, stray_rows
from deeper_insights.reading.tables.cells import are_numbers, are_words
from deeper_insights.reading.tables.sheet import Sheet


def from_array(stored: Stored, edges: Edges) -> Features:
    origin = stored.origin.copy()
    matrix = as_numbers(stored.values, origin.name)
    if not matrix.ndim or not matrix.shape[0]:
        raise InputError(f"{origin.name}: a row per node is needed, and there is none.")
    matrix = matrix if matrix.ndim == 2 else matrix.reshape(matrix.shape[0], -1)
    nodes = edges.with_nodes(stored.nodes).by_position(matrix.shape[0], origin)
    matrix = matrix if isinstance(matrix, np.ndarray) else sp.csr_array(matrix)
    return _plain(nodes, origin, matrix, pd.RangeIndex(1, matrix.shape[1] + 1))


def from_numbers(sheet: Sheet, columns: NodeColumns, edges: Edges) -> Features:
    pair = _feature_and_value(sheet, columns)
    is_long = pair is not None and _is_long(sheet, columns, pair[0])
    if (sheet.options.feature_layout or ("long" if is_long else "wide")) == "wide":
        return _wide(sheet, columns, edges)
    if pair is None or columns.node is None:
        cause = f"long features have three columns; name them with {hint('feature_columns')}."
        raise sheet.error(cause)
    return _long(sheet, columns.node, *pair, edges)


def from_node_table(sheet: Sheet, roles: NodeColumns, edges: Edges) -> Features:
    node, used = roles.node, roles.features
    assert node is not None
    numeric = [] if sheet.is_typed else [i for i in used if are_numbers(sheet.column(i))]
    decimal = sheet.decimal(numeric)
    origin = sheet.described(range(sheet.width), decimal)
    rows = stray_rows.node_rows(sheet, node, edges, origin, values=used)

    header = _distinct(list(map(sheet.name, range(sheet.width))))
    how = dict.fromkeys({*range(sheet.width)} - {*sheet.named({""})} | {*used}, "left out")
    how |= roles.left_out | {node: "id"}
    columns = []
    for i in used:
        cells = rows[i].infer_objects() if rows[i].dtype == object else rows[i]
        column = Column(header[i], cells, decimal, roles.kinds.get(i))
        if column.kind is None and _repeats_ids(column, rows[node]):
            how[i] = "left out, as it is the id again"
        else:
            limits.check("feature values", len(cells) * lists.length(column.cells), origin.name)
            columns.append(column)
    described = {header[i]: how[i] for i in sorted(how)}
    return Features(rows[node], origin, columns=columns, roles=described)


@contextmanager
def explaining(origin: Origin) -> Iterator[None]:
    """Says in which file and line a cell is wrong."""
    try:
        yield
    except CellError as error:
        choices = " or ".join(f"{error.name}:{kind}" for kind in error.kinds)
        mend = f" Give {hint('column_kinds', choices)}." if choices else ""
        raise origin.error(error.line, f"{error}{mend}") from error


def _plain(nodes: pd.Series, origin: Origin, matrix: Matrix, names: pd.Index) -> Features:
    limits.check("features", len(names), origin.name)
    with np.errstate(all="ignore"):  # what float32 cannot hold is reported as infinite
        zeros = matrix.astype(np.float32, copy=False) @ np.zeros(len(names), np.float32)
    origin.refuse(pd.Series(np.isnan(zeros), nodes.index), "a feature is blank or infinite.")
    return Features(nodes, origin, matrix, names)


def _repeats_ids(column: Column, nodes: pd.Series) -> bool:
    cells = column.all_cells
    is_text = cells.dtype.kind == "O" and not holds_objects(cells)
    return is_text and cells.astype("str").equals(ids.as_text(nodes)) and kind_of(column) == "text"


def _distinct(header: list[str]) -> list[str]:
    """A saved model finds its columns by name, so a name that recurs is numbered."""
    seen, distinct = Counter[str](), []
    for name in header:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def _feature_and_value(sheet: Sheet, columns: NodeColumns) -> tuple[int, int] | None:
    """The two columns that long features would be in. Further ones, such as remarks, are unused."""
    if len(others := columns.features) < 2 or columns.node is None:
        return None
    feature = next((i for i in sheet.named(names.FEATURE) if i in others), others[0])
    others = [i for i in others if i != feature]
    values = [i for i in sheet.named(names.WEIGHT) if i in others]
    values = values or [i for i in others if len(others) == 1 or are_numbers(sheet.below(i))]
    return (feature, values[0]) if len(values) == 1 else None


def _is_long(sheet: Sheet, columns: NodeColumns, feature: int) -> bool:
    assert columns.node is not None
    nodes, cells = sheet.below(columns.node), sheet.below(feature)
    if len(columns.features) > 2 and len(set(nodes)) == len(nodes):
        return False
    if sheet.named(names.FEATURE) and sheet.named(names.WEIGHT):
        return True
    return are_words(cells) and not lists.are_lists(pd.Series(cells))


def _wide(sheet: Sheet, columns: NodeColumns, edges: Edges) -> Features:
    node, values = [] if columns.node is None else [columns.node], columns.features
    origin = sheet.described(node + values, decimal := sheet.decimal(values))
    if columns.node is None:
        rows = sheet.read(values=values)
        nodes = edges.by_position(len(rows), origin).set_axis(rows.index)
        origin.how.append("row by row, without ids")
    else:
        rows = stray_rows.node_rows(sheet, columns.node, edges, origin, values=values)
        nodes = rows[columns.node]
    blocks = []
    for i in values:
        if (cells := rows[i]).dtype.kind == "O" and lists.are_lists(cells):
            origin.refuse(cells.isna(), "a feature is blank or infinite.")
            limits.check("feature values", len(cells) * lists.length(cells), origin.name)
            with explaining(origin):
                blocks.append(lists.read_lists(Column(sheet.name(i), cells)))
        else:
            blocks.append(sheet.numbers(cells, decimal, "feature")[:, None])
    matrix = np.vstack([np.empty((0, len(rows))), *(block.T for block in blocks)]).T
    header = [sheet.name(i) for i, b in zip(values, blocks, strict=True) for _ in range(b.shape[1])]
    return _plain(nodes, origin, matrix, pd.Index(_distinct(header)))


def _long(sheet: Sheet, node: int, feature: int, value: int, edges: Edges) -> Features:
    origin = sheet.described([node, feature, value], decimal := sheet.decimal([value]))
    origin.how.append("a row per node and feature")
    rows = stray_rows.node_rows(sheet, node, edges, origin, [feature], [value])
    rows[feature] = sheet.as_ids(rows[feature])
    rows[value] = sheet.numbers(rows[value], decimal, "feature")
    rows = rows.drop_duplicates()
    blank = rows[node].isna() | rows[feature].isna()
    origin.refuse(blank, "the node or the feature's name is blank.")
    origin.refuse(
        rows.duplicated([node, feature]),
        lambda n: (
            f"node '{rows[node][n]}' has a second value for feature '{rows[feature][n]}'. "
            "A table of nodes with text in it is given as --nodes (config key nodes)."
        ),
    )
    nodes, header = rows[node].drop_duplicates(), ids.in_order(rows[feature])
    position = ids.index(nodes).get_indexer(rows[node]), header.get_indexer(rows[feature])
    matrix = sp.csr_array((rows[value].to_numpy(), position), shape=(len(nodes), len(header)))
    return _plain(nodes, origin, matrix, header)._replace(is_long=True)
