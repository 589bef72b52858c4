"""The one encoder of tables: it learns how columns become features, and does the same to others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Self, get_args

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.storage import PathLike
from deeper_insights.features.columns import scaling
from deeper_insights.features.columns.categories import Categories
from deeper_insights.features.columns.column import Column, Matrix, with_empty_rows
from deeper_insights.features.columns.kinds import kind_of
from deeper_insights.features.columns.measurements import READERS, Measurements, Scales
from deeper_insights.features.columns.pretrained import Sentences
from deeper_insights.features.columns.scaling import Scaler
from deeper_insights.features.columns.text import Words
from deeper_insights.graphs.graph import Block, canonical

Encoding = Measurements | Categories | Words | Sentences


class Table(NamedTuple):
    """What is known about some nodes: columns of any kind, plain numbers, or both."""

    nodes: int  # all, described or not
    columns: Sequence[Column] = ()
    column_rows: np.ndarray = np.empty(0, int)  # the node of each of their cells
    numbers: Matrix | None = None
    number_rows: np.ndarray = np.empty(0, int)


class Encoded(NamedTuple):
    features: sp.csr_array  # a row for every node
    described: np.ndarray  # whether a node has any value; the mark of a gap is none


@dataclass
class ColumnEncoder:
    name: str
    kind: str  # as in `Block`
    encoding: Encoding
    width: int


@dataclass
class TableEncoder:
    """All that it learns is in its fields, as arrays and names, so it can be stored as data."""

    scaling: str = "auto"  # or a key of `scaling.MEANINGS`, for all features
    pretrained: str = ""  # a sentence encoder, whose vectors are added for text
    device: str = "cpu"
    columns: list[ColumnEncoder] = field(default_factory=list)
    column_scaler: Scaler | None = None  # under `auto`, each column is scaled by its own kind
    number_scaler: Scaler | None = None
    number_names: pd.Index = field(default_factory=lambda: pd.Index([]))  # of the plain numbers
    is_long: bool = False  # each node lists the numbers that it has, and the others are zero

    def fit(self, table: Table) -> Self:
        self.fit_transform(table)
        return self

    def fit_transform(self, table: Table) -> Encoded:
        """Each column's `notes` then say how it was read, or why it was left out."""
        made = [each for column in table.columns for each in self._learn(column)]
        self.columns = [encoder for encoder, _, _ in made]
        self.column_scaler = Scaler(self.scaling) if made and self.scaling != "auto" else None
        if table.numbers is not None:
            is_chosen = self.scaling != "auto"
            chosen = self.scaling if is_chosen else scaling.choose(canonical(table.numbers))
            self.number_scaler = Scaler(chosen)
        return self._joined(table, [(column, matrix) for _, column, matrix in made], fit=True)

    def transform(self, table: Table) -> Encoded:
        """The table must have the columns that were learnt, in any order, and may have more."""
        named = {column.name: column for column in table.columns}
        made = [(named[c.name], c.encoding.transform(named[c.name])) for c in self.columns]
        return self._joined(table, made, fit=False)

    def relocate(self, pretrained: PathLike | None, device: str | None) -> None:
        """The sentence encoder may now lie in another folder, and run on another device."""
        for each in self.columns:
            if isinstance(sentences := each.encoding, Sentences):
                sentences.model = str(pretrained or sentences.model)
                sentences.device = device or sentences.device

    @property
    def blocks(self) -> tuple[Block, ...]:
        """Which features each column gave. There are none for plain numbers alone."""
        parts = [(each.name, each.kind, each.width) for each in self.columns]
        if parts and self.number_scaler:
            parts.append(("features", "matrix", len(self.number_names)))
        stops = np.cumsum([width for _, _, width in parts]).tolist()
        return tuple(
            Block(name, kind, stop - width, stop)
            for (name, kind, width), stop in zip(parts, stops, strict=True)
        )

    def _learn(self, column: Column) -> list[tuple[ColumnEncoder, Column, Matrix]]:
        kind = "empty" if column.cells.empty else column.kind or kind_of(column)
        if kind not in (*READERS, "category", "text"):
            column.notes[:] = [f"left out, as it is {kind}"]
            return []
        gaps = np.count_nonzero(~column.filled)
        column.notes[:] = [kind, f"{gaps:,} gap(s)"] if gaps else [kind]
        made = [
            (ColumnEncoder(column.name, block_kind, encoding, matrix.shape[1]), column, matrix)
            for block_kind, encoding, matrix in self._encodings(column, kind)
            if not _is_constant(matrix)
        ]
        column.notes.append(f"{sum(encoder.width for encoder, _, _ in made):,} feature(s)")
        if not made:
            column.notes[:] = [f"left out, as it is a {kind} that tells no two nodes apart"]
        return made

    def _encodings(self, column: Column, kind: str) -> Iterator[tuple[str, Encoding, Matrix]]:
        encoding: Encoding
        if kind in READERS:
            encoding = Measurements(kind, scaled=self.scaling == "auto")
        else:
            encoding = Categories() if kind == "category" else Words()
        matrix = encoding.fit_transform(column)
        if column.kind == "text" and _is_constant(matrix):
            column.notes.append("by runs of three letters")
            matrix = (encoding := Words(by_letters=True)).fit_transform(column)
        yield "date" if kind in ("dmy", "mdy") else kind, encoding, matrix
        if kind == "text" and self.pretrained and column.text.nunique() > 1:
            column.notes.append(f"encoded by {self.pretrained} too")
            encoding = Sentences(self.pretrained, self.device)
            yield "encoded", encoding, encoding.fit_transform(column)

    def _joined(self, table: Table, made: list[tuple[Column, Matrix]], fit: bool) -> Encoded:
        parts, described = [], np.zeros(table.nodes, dtype=bool)
        if made:
            x = _side_by_side([m for _, m in made], float if self.column_scaler else np.float32)
            parts.append(_placed(x, table.column_rows, table.nodes, self.column_scaler, fit))
            described[table.column_rows] = np.any([_has_value(*each) for each in made], axis=0)
        if self.number_scaler and table.numbers is not None:
            x, rows = table.numbers, table.number_rows
            parts.append(_placed(x, rows, table.nodes, self.number_scaler, fit))
            # Among measurements a zero is a value. Among words and counts it is the lack of one.
            described[rows] |= self.number_scaler.scaling == "standard" or _has_entries(x)
        parts = parts or [canonical((table.nodes, 0))]
        return Encoded(canonical(sp.hstack(parts, "csr") if parts[1:] else parts[0]), described)


# The classes of which a fitted encoder consists.
PARTS = (TableEncoder, ColumnEncoder, Scaler, Scales, *get_args(Encoding))


def _placed(x: Matrix, rows: np.ndarray, count: int, scaler: Scaler | None, fit: bool) -> Matrix:
    """Scaled in the order of the nodes, so that rounding does not depend on the order of rows."""
    if not (np.diff(rows) > 0).all():
        x = x[rows.argsort()]
    if scaler:
        x = scaler.fit_transform(x) if fit else scaler.transform(x)
    return with_empty_rows(x, np.bincount(rows, minlength=count) > 0)


def _has_value(column: Column, matrix: Matrix) -> np.ndarray:
    """A word or a category that no other node has tells nothing."""
    return column.filled if isinstance(matrix, np.ndarray) else _has_entries(matrix)


def _has_entries(matrix: Matrix) -> np.ndarray:
    if isinstance(matrix, np.ndarray):
        return np.count_nonzero(matrix, axis=1) > 0
    return matrix.count_nonzero(axis=1) > 0


def _is_constant(matrix: Matrix) -> bool:
    if isinstance(matrix, np.ndarray):
        return bool((matrix == matrix[0]).all())
    lengths = np.diff(matrix.indptr)
    if (lengths != lengths[0]).any():
        return False
    matrix.sort_indices()
    return all(_is_constant(a.reshape(len(lengths), -1)) for a in (matrix.indices, matrix.data))


def _side_by_side(matrices: list[Matrix], dtype: type) -> sp.csr_array:
    """Dense neighbours are joined first, as thousands of sparse blocks would take long."""
    joined: list[Matrix] = []
    for is_dense, run in groupby(matrices, lambda matrix: isinstance(matrix, np.ndarray)):
        alike = list(run)
        joined += [np.hstack(alike, dtype=dtype)] if is_dense else alike
    return sp.hstack([canonical(matrix, dtype) for matrix in joined], format="csr")
