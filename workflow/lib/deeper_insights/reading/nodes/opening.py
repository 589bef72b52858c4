"""Open what a user gives for the nodes: a table as a sheet, and anything else as an array."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.reading import files
from deeper_insights.reading.edges.graph_input import GraphInput
from deeper_insights.reading.formats import arrays, graph_files
from deeper_insights.reading.labels import own_output
from deeper_insights.reading.nodes import id_column, roles
from deeper_insights.reading.options import Options
from deeper_insights.reading.parts import Edges, Origin
from deeper_insights.reading.tables import headers, names, stray_rows
from deeper_insights.reading.tables.sheet import PARQUET, Sheet

LABEL_FILES = (".csv", ".tsv", ".txt", ".xlsx", *PARQUET, *arrays.FILES)


def opened(source: Any, role: str, options: Options, known: Iterable[Any], name: str = "") -> Any:
    """`role` is labels, features or nodes. A graph file names its nodes by the `known` ids."""
    if source is None or isinstance(source, arrays.Stored):
        return source
    origin = Origin(name or role, "row", ["a data frame"], is_file=False)
    if files.suffix(source) == ".json" and (by_node := _json(source, options)) is not None:
        origin = Origin(str(source), "entry", ["JSON"])
        source = _listed_features(by_node) if role == "features" else by_node
        if role == "features" and isinstance(source, dict):
            return arrays.stored(source, role)._replace(origin=origin)
    if role == "labels" and isinstance(source, Mapping | pd.Series):
        source = pd.DataFrame(list(source.items()), columns=["node", "label"])
    if isinstance(source, pd.DataFrame):
        return Sheet(source, role, options, origin)
    if not files.is_path(source) or files.suffix(source) in arrays.FILES:
        return arrays.stored(source, role, name)
    if graph_files.format_of(source, options.encoding):
        graph = GraphInput.of(source, Options(encoding=options.encoding))
        return graph.named(list(map(str, known)), options)[1]
    return Sheet(source, role, own_output.options_for(Path(source), options))


def several(labels: Any) -> list[Any]:
    """A list holds either tables to join, or a label for each node."""
    if not isinstance(labels, list | tuple):
        return [] if labels is None else [labels]
    texts = [item for item in labels if isinstance(item, str)]

    def is_table(item: Any) -> bool:
        if isinstance(item, str):
            is_single = os.path.lexists(item) and texts.count(item) == 1
            return files.suffix(item) in LABEL_FILES or is_single
        return isinstance(item, os.PathLike | Mapping | pd.DataFrame | pd.Series)

    return list(labels) if all(map(is_table, labels)) else [list(labels)]


def load(sheet: Sheet, edges: Edges, others: list[Sheet]) -> None:
    """Ids and classes stay text, as their spelling counts: 1.10 is not 1.1."""
    headers.settle_for_nodes(sheet, edges, others)
    options = sheet.options
    items = [name for name, kind in options.declared_kinds().items() if kind != "number"]
    items += [*options.listed("label_columns"), *options.listed("feature_columns")[:1]]
    chosen = (i for item in items for i in sheet.matches(item))
    sheet.load({id_column.node_column(sheet, edges), *sheet.named(names.LABEL), *chosen})


def rows_as_nodes(source: Any) -> Edges:
    """Without a graph, the rows of the node table or of the features are the nodes."""
    if source is None:
        raise InputError("Give the edges (--edges), or a table of nodes (--nodes), or both.")
    if not isinstance(sheet := source, Sheet):
        count = arrays.as_numbers(source.values, source.origin.name).shape[0]
        return Edges.none_among(range(count), source.origin).with_nodes(source.nodes)
    load(sheet, Edges.none_among([], sheet.origin), [])
    declared = roles.declared_node(sheet, sheet.options.listed("label_columns"))
    sheet.id_column = id_column.without_edges(sheet) if declared is None else declared
    if sheet.id_column is None:
        sheet.number_rows()
    return listed_nodes(sheet)


def listed_nodes(sheet: Sheet) -> Edges:
    known, node = Edges.none_among([], sheet.origin), sheet.id_column
    assert node is not None
    rows = stray_rows.node_rows(sheet, node, known, sheet.origin.copy())
    return known.with_nodes(rows[node].dropna().unique())


def _json(source: Any, options: Options) -> dict[str, Any] | None:
    """An object with an entry for each node. None for a graph."""
    with files.reading_as("JSON", path := files.existing(source)):
        whole = json.loads(files.text(path, options.encoding))
    return whole if isinstance(whole, dict) and not {"nodes", "elements"} & set(whole) else None


def _listed_features(by_node: dict[str, Any]) -> pd.DataFrame | dict[str, Any]:
    """A row for each node and feature, unless each list is a vector."""
    lists = [each if isinstance(each, list | dict) else [each] for each in by_node.values()]
    are_sets = all(
        len(set(map(str, each))) == len(each) and not any(isinstance(x, float) for x in each)
        for each in lists
    )
    if len(set(map(len, lists))) == 1 and not are_sets:
        return by_node
    counts = [
        each if isinstance(each, dict) else dict.fromkeys(map(str, each), 1) for each in lists
    ]
    absent = dict.fromkeys(next(filter(None, counts), {}), 0)  # so that every node has a row
    rows = [
        (node, *pair)
        for node, c in zip(by_node, counts, strict=True)
        for pair in (c or absent).items()
    ]
    return pd.DataFrame(rows, columns=["node", "feature", "value"])
