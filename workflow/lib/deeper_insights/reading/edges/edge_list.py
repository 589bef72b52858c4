"""Read a table's columns as edges."""

import numpy as np
import pandas as pd

from deeper_insights.features.columns.column import GAPS
from deeper_insights.reading import ids
from deeper_insights.reading.edges.edge_roles import EdgeColumns, of_edges
from deeper_insights.reading.parts import Edges, Origin
from deeper_insights.reading.tables import headers, names, stray_rows
from deeper_insights.reading.tables.cells import shape
from deeper_insights.reading.tables.sheet import Sheet

FEW_TYPES = 3  # so many are types even if hardly any occurs twice
IDS_TO_COMPARE = 1000


def from_list(sheet: Sheet) -> Edges:
    """Of a user's table. A row that lacks one end names a node, and no edge."""
    headers.settle_for_edges(sheet)
    columns = of_edges(sheet)
    sides, others = list(columns[:2]), [i for i in columns[3:] if i is not None]
    weights = [] if columns.weight is None else [columns.weight]
    rows, decimal = sheet.read(sides, others, weights), sheet.decimal(weights)
    origin = sheet.described(sides + weights + others, decimal)
    rows = stray_rows.dropped_from_edges(rows, sheet, sides, origin)

    count = len(rows)  # one range for both sides, as joining two would spell them out
    both = [rows[i].set_axis(range(at * count, (at + 1) * count)) for at, i in enumerate(sides)]
    codes, nodes = ids.numbered(ids.joined(both) if origin.is_file else pd.concat(both))
    edges = Edges(nodes, _blanked(codes.reshape(2, -1), nodes), None, origin)
    if not (is_whole := edges.ends.min(axis=0) >= 0).all():
        sources, targets = (side[side >= 0] for side in edges.ends[:, ~is_whole])
        edges.lone, edges.ends, rows = (sources, targets), edges.ends[:, is_whole], rows[is_whole]
        edges = edges.without_unused_nodes()
        origin.how.append(f"{count - len(rows):,} row(s) with a node and no edge")
    edges.lines, edges.may_have_header = rows.index, sheet.has_header is None and is_whole[:1].all()
    edges.header = tuple(map(sheet.name, sides)) if sheet.has_header else ()
    return _with_attributes(edges, sheet, rows, columns, decimal)


def from_tables(sheet: Sheet, nodes: pd.Index, origin: Origin) -> Edges:
    """Of a format that lists its nodes. An edge without a weight has the weight 1."""
    columns = of_edges(sheet, ends_come_first=True)
    rows = sheet.read(text=[i for i in columns if i is not None])
    origin.refuse(rows[[0, 1]].isna().any(axis=1), "an edge needs two ends, and one is blank.")
    ends = ids.index(pd.concat([rows[0], rows[1]]))
    nodes = nodes.append(unlisted.unique()) if len(unlisted := ends[~ends.isin(nodes)]) else nodes
    if columns.weight is not None:
        weights = rows[columns.weight]
        rows[columns.weight] = weights.fillna("1" if ids.is_text(weights) else 1)
        origin.how.append(f"weights from '{sheet.name(columns.weight)}'")
    edges = Edges(nodes, nodes.get_indexer(ends).reshape(2, -1), None, origin)
    return _with_attributes(edges, sheet, rows, columns, ".")


def _blanked(ends: np.ndarray, nodes: pd.Index) -> np.ndarray:
    """With -1 for a mark like NA, unless it is used as ids are and its partners have edges."""
    text = ids.as_text(nodes[nodes < 0] if nodes.dtype.kind == "i" else nodes)
    is_mark = text.str.lower().isin(GAPS | {"-1"})
    if not is_mark.any():
        return ends
    shapes = set(map(shape, text[~is_mark][:IDS_TO_COMPARE]))
    degrees = np.bincount(ends[ends >= 0])
    for name, mark in zip(text[is_mark], ids.positions(text[is_mark], nodes), strict=True):
        partners = ends[::-1][ends == mark]
        is_usual = shape(name) in shapes or (ends == mark).any(axis=1).all()
        if not is_usual or 2 * np.sum(degrees[partners] > 1) <= len(partners):
            ends = np.where(ends == mark, -1, ends)
    return ends


def _with_attributes(
    edges: Edges, sheet: Sheet, rows: pd.DataFrame, columns: EdgeColumns, decimal: str
) -> Edges:
    if columns.weight is not None:
        edges.weight = sheet.numbers(rows[columns.weight], decimal, "weight")
    if columns.direction is not None:
        codes, cells = rows[columns.direction].factorize(use_na_sentinel=False)
        edges.directed = ids.folded(cells).isin(names.ONE_WAY)[codes]
    if columns.type is not None:
        written, spellings = ids.as_text(rows[columns.type]).fillna("").factorize()
        alike, types = ids.folded(spellings).factorize(sort=True)
        codes = alike[written]
        if sheet.options.edge_types or len(types) <= max(FEW_TYPES, len(codes) / 2):
            edges.type_column = sheet.name(columns.type)
            edges.types = pd.Categorical.from_codes(codes, types)
        else:
            edges.origin.how.append(f"too many values for types in '{sheet.name(columns.type)}'")
    return edges
