"""Read columns or arrays as labels, as the user wrote them. `targets` says what they mean."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from pandas.api.types import is_list_like

from deeper_insights.core.errors import InputError
from deeper_insights.core.formulas import unescape
from deeper_insights.features.columns.column import Column, are_gaps
from deeper_insights.features.columns.numbers import encode_booleans
from deeper_insights.reading import ids
from deeper_insights.reading.formats.arrays import Stored, as_array
from deeper_insights.reading.labels import marks, own_output
from deeper_insights.reading.nodes.roles import NodeColumns
from deeper_insights.reading.options import Options
from deeper_insights.reading.parts import Edges, Labels, Origin
from deeper_insights.reading.tables import names, stray_rows
from deeper_insights.reading.tables.cells import are_booleans, are_numbers, as_names, bare_name
from deeper_insights.reading.tables.sheet import Sheet

RELEASED_PAGE = ["node", "label", "escaped"]  # where `escaped`, both cells have an apostrophe
FEWEST_FILLERS = 5  # fewer labels may be all alike by chance


def from_sheet(sheet: Sheet, columns: NodeColumns, edges: Edges, role: str) -> Labels:
    node = [] if columns.node is None else [columns.node]
    is_ours = columns.labels[0] in own_output.columns(sheet)
    all_used = is_ours or sheet.role == "nodes" or sheet.top[:3] == RELEASED_PAGE
    used = range(sheet.width) if all_used else node + columns.labels + columns.masks
    origin = sheet.described(used)
    if sheet.width == 1:
        return _from_one_column(sheet, edges, origin, role)
    if sheet.top[:3] == RELEASED_PAGE:
        rows = sheet.read(text=range(3))
        nodes, labels = (rows[i].mask(rows[2] == "yes", rows[i].str[1:]) for i in (0, 1))
        return Labels(nodes, labels, origin, role=role)
    if is_ours:
        return own_output.labels(sheet, node[0], edges, origin, role)
    if sheet.role == "labels":  # it may be the page's download, or have been our suggestions
        may_be_ours = role != "labels" or bool(sheet.named({"guess"}))
        sheet.is_escaped = may_be_ours or not _has_apostrophes(edges)

    if node:
        rows = stray_rows.node_rows(sheet, node[0], edges, origin, columns.labels + columns.masks)
        nodes = rows[node[0]]
    else:
        rows = sheet.read(text=columns.labels + columns.masks)
        nodes = edges.by_position(len(rows), origin).set_axis(rows.index)
    first, *further = columns.labels
    cells = rows[columns.labels]
    labels = _from_columns(sheet, cells, origin) if further else _tidy(cells[first], origin)
    found = Labels(nodes, labels, origin, sheet.name(first), role)
    return _split(found, sheet, rows[columns.masks]) if columns.masks else found


def from_array(stored: Stored, edges: Edges, options: Options, role: str) -> Labels:
    values, origin = stored.values, stored.origin.copy()
    if isinstance(values, list | tuple | set | range):
        cells = pd.Series(list(values), dtype=object)
    else:
        array = sp.csr_array(values).toarray() if sp.issparse(values) else as_array(values)
        array = array.astype(np.float32) if array.dtype == np.float16 else array
        array = array[:, 0] if array.shape[1:] == (1,) else array
        if array.ndim != 1 and not _are_indicators(array):
            cause = "one label, or one row of 0 and 1, is needed for each node"
            raise InputError(f"{origin.name}: {cause}, not an array of shape {array.shape}.")
        cells = pd.Series(array) if array.ndim == 1 else _from_rows(array, range(array.shape[1]))
    cells.index += 1
    is_search = options.positive is not None or options.target == "search"
    could_be_ids = is_search or isinstance(values, set) or not are_numbers([*map(str, cells[:1])])
    if could_be_ids and stored.nodes is None and _are_examples(cells, edges):
        return _examples(cells.infer_objects(), origin, options, role)
    if stored.mask is not None:
        cells = cells.astype(object).where(_training_mask(stored.mask, len(cells), origin))
    if stored.classes is not None:
        named = dict(enumerate(map(str, stored.classes)))
        cells = cells.map(
            lambda c: frozenset(map(named.get, c, c)) if is_list_like(c) else named.get(c, c)
        )
    nodes = edges.with_nodes(stored.nodes).by_position(len(cells), origin)
    cells = _without_negatives(_tidy(cells, origin), origin, options)
    return Labels(nodes, cells, origin, role=role)


def _tidy(cells: pd.Series, origin: Origin) -> pd.Series:
    """Names, numbers and sets of tags. A file's names are text, whatever its format."""
    if cells.dtype == object or isinstance(cells.dtype, pd.ArrowDtype):
        cells = cells.astype(object)
        lists = cells[cells.map(is_list_like).astype(bool)]
        if len(lists) and not isinstance(lists.iloc[0], frozenset):
            return _from_lists(lists).combine_first(cells.drop(lists.index)).reindex(cells.index)
        if len(lists):
            return cells
    return ids.as_text(as_names(cells)) if origin.is_file else as_names(cells)


def _from_lists(lists: pd.Series) -> pd.Series:
    items = [each.tolist() if hasattr(each, "tolist") else list(each) for each in lists]
    if len(set(map(len, items))) == 1 and len(items[0]) > 1 and _are_indicators(np.array(items)):
        return _from_rows(np.array(items), range(len(items[0]))).set_axis(lists.index)
    return pd.Series([frozenset(each) for each in items], lists.index, object)


def _from_one_column(sheet: Sheet, edges: Edges, origin: Origin, role: str) -> Labels:
    """Either some nodes, or OGB's layout: line i holds the label of node i, and may be empty."""
    cells, count = as_names(sheet.read(text=[0], blank_rows=True)[0]), edges.positions
    if _are_examples(cells.dropna(), edges):
        return _examples(cells.dropna(), origin, sheet.options, role)
    if count is not None and cells.iloc[count:].isna().all():
        cells = cells.iloc[:count]
    if len(cells) != count and not (count and len(cells) > count and are_numbers(sheet.column(0))):
        raise InputError(
            f"{origin.name} has one column, so it needs a row for each node, numbered from "
            "0. Or else add a column of ids."
        )
    origin.how.append("row by row, without ids")
    cells = cells.set_axis(range(1, len(cells) + 1))
    cells = _without_negatives(cells, origin, sheet.options)
    return Labels(edges.by_position(len(cells), origin), cells, origin, role=role)


def _without_negatives(cells: pd.Series, origin: Origin, options: Options) -> pd.Series:
    """Among class numbers without ids, a negative one means unlabelled, as in scikit-learn."""
    names = {cell: ids.fold(cell) for cell in cells.dropna().unique()}
    numbers = set(names.values()) - (marks.MARKS - marks.NUMBERS)
    negative = {name for name in numbers if name.startswith("-")}
    are_classes = options.target != "number" and all(re.fullmatch(ids.DIGITS, n) for n in numbers)
    is_scale = len(negative) > 1 and not negative <= marks.NUMBERS  # such as -2 to 2
    if not are_classes or is_scale or (numbers == {"-1", "1"} and cells.hasnans):
        return cells
    is_negative = cells.isin([cell for cell in names if names[cell] in negative])
    origin.how += [f"{is_negative.sum():,} negative value(s) as unlabelled"] if negative else []
    return as_names(cells.astype(object).mask(is_negative))


def _are_examples(cells: pd.Series, edges: Edges) -> bool:
    """Whether these are the ids of some of the nodes, and not a label for each."""
    if not 0 < len(cells) < len(edges.nodes):
        return False
    distinct = list(set(map(str, cells)))
    return len(distinct) == len(cells) and 2 * edges.count_known(distinct) > len(cells)


def _examples(nodes: pd.Series, origin: Origin, options: Options, role: str) -> Labels:
    origin.how.append("nodes as examples")
    labels = pd.Series(own_output.sought(options), nodes.index)
    return Labels(nodes, labels, origin, role=role, kind="search")


def _from_columns(sheet: Sheet, cells: pd.DataFrame, origin: Origin) -> pd.Series:
    """A column of 0 and 1 for each class or tag; or else a tag in each cell."""
    if not (sheet.has_header and all(are_booleans(sheet.column(i)) for i in cells)):
        rows = cells.apply(lambda column: ids.as_text(as_names(column))).to_numpy(object)
        return pd.Series([frozenset(row[pd.notna(row)]) or None for row in rows], cells.index)
    tags = list(map(sheet.name, cells))
    if all(map(names.INDICATOR.match, tags)):
        tags = [names.INDICATOR.sub("", name, count=1) for name in tags]
    origin.how.append("a column for each class or tag")
    flags = np.column_stack([_truths(sheet, cells[i], origin) for i in cells])
    is_blank = np.all([are_gaps(cells[i]) for i in cells], axis=0)
    return _from_rows(flags, tags).mask(is_blank).set_axis(cells.index)


def _are_indicators(rows: np.ndarray) -> bool:
    """Or probabilities. A row of -1 or NaN is unlabelled."""
    is_matrix = rows.ndim == 2 and rows.dtype.kind in "biuf"
    return is_matrix and not ((rows != -1) & ((rows < 0) | (rows > 1))).any()


def _from_rows(rows: np.ndarray, tags: Sequence[Any]) -> pd.Series:
    """The set of tags in each row. Of probabilities that sum to one, the largest counts."""
    is_blank = ~(rows >= 0).any(axis=1)
    are_shares = np.isclose(rows.sum(axis=1, keepdims=True), 1, atol=0.01)
    flags = np.where(are_shares, np.arange(len(tags)) == rows.argmax(axis=1)[:, None], rows >= 0.5)
    _, first, codes = np.unique(np.packbits(flags, axis=1), True, True, axis=0)
    sets = [frozenset(tags[i] for i in np.flatnonzero(flags[row]).tolist()) for row in first]
    return pd.Series(sets, dtype=object).take(codes).reset_index(drop=True).mask(is_blank)


def _split(part: Labels, sheet: Sheet, masks: pd.DataFrame) -> Labels:
    """The labels of validation and test nodes are held out. Those in no part are not used."""
    headings = {i: bare_name(sheet.name(i)) for i in masks}
    if set(headings.values()) <= names.SPLIT:
        cells = ids.as_text(masks.iloc[:, 0]).str.lower()
        parts = cells[cells.str.fullmatch(names.HELD_OUT)].unique()
        others = [cells.eq(name).to_numpy() for name in parts]
        trains = []
    else:
        flags = {i: _truths(sheet, masks[i], part.origin) for i in masks}
        trains = [flags.pop(i) for i in masks if "train" in headings[i]]
        others = list(flags.values())
    nowhere = np.zeros(len(masks), dtype=bool)
    training = trains[0] if trains else ~np.any([nowhere, *others], axis=0)
    real = [rows for rows in others if not _are_fillers(part.labels[rows], part.labels[training])]
    held_out = np.any([nowhere, *real], axis=0) & ~training
    counts = held_out if part.role == "check labels" else training | held_out
    if unused := part.labels[~counts].count():
        part.origin.how.append(f"without {unused:,} label(s) by '{sheet.name(masks.columns[0])}'")
    return part._replace(labels=part.labels.where(counts), held_out=held_out)


def _are_fillers(labels: pd.Series, training: pd.Series) -> bool:
    """Data sets for contests give all test nodes the same one of the classes."""
    are_alike = labels.count() >= FEWEST_FILLERS and labels.nunique() == 1 < training.nunique()
    return are_alike and labels.isin(training.dropna()).any()


def _training_mask(mask: np.ndarray, count: int, origin: Origin) -> np.ndarray:
    if mask.ndim == 2 and mask.shape[1] > 1:
        origin.warn(f"train_mask has {mask.shape[1]} splits, and the first is used.")
    if mask.ndim not in (1, 2) or len(mask) != count:
        raise InputError("graph: y and train_mask need one number per node; or pass `labels`.")
    return mask.reshape(count, -1)[:, 0].astype(bool)


def _truths(sheet: Sheet, cells: pd.Series, origin: Origin) -> np.ndarray:
    """A gap is false."""
    column = Column(sheet.name(int(str(cells.name))), cells)
    values = pd.Series(encode_booleans(column), column.cells.index)
    origin.refuse(values.isna(), f"column '{column.name}' needs 0 or 1.")
    return values.reindex(cells.index).to_numpy() == 1


def _has_apostrophes(edges: Edges) -> bool:
    """Whether the user's own ids look as if we had escaped them."""
    quoted = edges.nodes[edges.nodes.str.startswith("'")] if ids.is_text(edges.nodes) else []
    return any(unescape(name) != name for name in quoted)
