"""Edges between the rows of a node table that share a value, such as an author or a keyword."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.column import are_gaps, holds_objects
from deeper_insights.reading import ids
from deeper_insights.reading.labels import tags
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Edges, Kept, Origin
from deeper_insights.reading.tables.cells import as_names

# For one value. That joins all pairs of up to 32 rows. More rows form a ring, in which each is
# joined to the next few, and at least to the next one.
MOST_EDGES = 512
WORDS_IN_A_NAME = 3  # on average; longer cells are lists of keywords


@dataclass(frozen=True, eq=False)
class SharedValues:
    """Which nodes have which of a column's values."""

    column: str
    separator: str  # between the values in one cell; empty if each has one
    values: pd.Index
    members: sp.csr_array  # values × nodes, each value's nodes in the order of its ring

    @classmethod
    def of(cls, column: str, cells: pd.Series, nodes: pd.Index, separator: str | None) -> Self:
        """`cells` are by node number. Without a `separator`, they tell which it is."""
        text = _as_text(cells)
        separator = _separator(text) if separator is None else separator
        items = _items(text, separator)
        codes, values = items.factorize(sort=True)
        # By a hash, so that neither the order of the rows nor of the ids says who is next to whom.
        named = pd.DataFrame({"value": items.array, "node": ids.as_text(nodes[items.index])})
        ring = pd.util.hash_pandas_object(named, index=False).to_numpy()
        rows = items.index.to_numpy(int)[np.lexsort((ring, codes))]
        starts = np.append(0, np.bincount(codes, minlength=len(values)).cumsum())
        members = sp.csr_array((np.ones(len(rows)), rows, starts), (len(values), len(nodes)))
        return cls(column, separator, values, members)

    @property
    def summary(self) -> str:
        shared = np.count_nonzero(np.diff(self.members.indptr) > 1)
        how = f", separated by '{self.separator}'" if self.separator else ""
        return f"Linked by '{self.column}': {shared:,} values that rows share{how}"

    def edges(self) -> Edges:
        sizes = np.diff(self.members.indptr)
        size, start = np.repeat(sizes, sizes), np.repeat(self.members.indptr[:-1], sizes)
        member, step = _spread(_reach(size))
        size, place, step = size[member], member - start[member], step + 1
        once = (2 * step < size) | (place < step)  # two opposite rows reach each other
        ends = self.members.indices[np.array([member, start[member] + (place + step) % size])]
        pairs, count = np.sort(ends[:, once], axis=0), self.members.shape[1]
        links = sp.coo_array((_weight(size[once]), tuple(pairs)), (count, count)).tocsr().tocoo()
        nodes, origin = pd.RangeIndex(count), Origin(self.column, is_file=False)
        return Edges(nodes, np.array(links.coords), links.data, origin, kind=self.column)

    def links_from(self, cells: pd.Series) -> sp.csr_array:
        """New rows × nodes: the links that one more member of each group would have."""
        items = _items(_as_text(cells.reset_index(drop=True)), self.separator)
        value = self.values.get_indexer(items)
        rows, value = items.index.to_numpy(int)[value >= 0], value[value >= 0]
        start = self.members.indptr[value]
        size = self.members.indptr[value + 1] - start
        item, step = _spread(np.minimum(size, 2 * _reach(size + 1)))
        partners = self.members.indices[start[item] + step]
        shape = len(cells), self.members.shape[1]
        return sp.csr_array((_weight(size[item] + 1), (rows[item], partners)), shape)


def shared_values(
    part: Kept, rows: np.ndarray, nodes: pd.Index, left_out: list[str], options: Options
) -> Iterator[SharedValues]:
    """A column that is declared as text is split into words, and a category is not split."""
    declared = options.declared_kinds()
    for name, cells in part.columns.set_axis(rows).items():
        if name in left_out:
            cause = f"mostly labelled rows have a '{name}', so it would give their labels away."
            raise InputError(f"{hint('link_by')}: {cause}")
        separator = {"text": " ", "category": ""}.get(declared.get(str(name), ""))
        yield SharedValues.of(str(name), cells, nodes, separator)


def _as_text(cells: pd.Series) -> pd.Series:
    cells = cells.map(list, "ignore").explode() if holds_objects(cells) else cells
    return ids.as_text(as_names(cells[~are_gaps(cells)]))


def _items(text: pd.Series, separator: str) -> pd.Series:
    """Each row's distinct values, in one spelling."""
    codes, distinct = text.factorize()
    lists = pd.Series([tags.split(cell, separator) for cell in distinct], dtype=object)
    parts = lists.explode().dropna()
    parts = pd.Series(ids.folded(parts), parts.index, "str", "value")
    pairs = pd.DataFrame({"row": text.index, "cell": codes}).join(parts, "cell", "inner")
    return pairs.drop_duplicates(["row", "value"]).set_index("row")["value"]


def _spread(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each position as often as its count says, and beside it 0, 1, 2 and so on."""
    positions = np.repeat(np.arange(len(counts)), counts)
    return positions, np.arange(len(positions)) - (counts.cumsum() - counts)[positions]


def _separator(cells: pd.Series) -> str:
    distinct = cells.unique()[:5000]
    has_keywords = (
        len(distinct) and np.mean([len(cell.split()) for cell in distinct]) > WORDS_IN_A_NAME
    )
    return tags.separator(distinct) or (" " if has_keywords else "")


def _reach(size: np.ndarray) -> np.ndarray:
    """To how many of the next rows in its ring each row is joined."""
    return np.minimum(size // 2, np.maximum(MOST_EDGES // size, 1))


def _weight(size: np.ndarray) -> np.ndarray:
    return 1 / np.maximum(size - 1, 1)
