"""Edges, labels and features by node id, each remembering where its rows came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.column import Column, Matrix
from deeper_insights.reading import ids


@dataclass
class Origin:
    name: str
    unit: str = "line"
    how: list[str] = field(default_factory=list)  # how it was read, for the summary
    warnings: list[str] = field(default_factory=list)
    is_file: bool = True
    role: str = ""
    id_name: str = ""  # of the column of ids

    def copy(self) -> Self:
        return replace(self, how=list(self.how), warnings=list(self.warnings))

    def error(self, line: object, cause: str) -> InputError:
        cause = " ".join(cause.splitlines())  # it may quote a cell
        return InputError(f"{self.name}, {self.unit} {line}: {cause}")

    def refuse(self, wrong: pd.Series, cause: str | Callable[[Any], str]) -> None:
        """Raise for the first line that is `wrong`, if any."""
        if wrong.any():
            line = wrong.idxmax()
            raise self.error(line, cause if isinstance(cause, str) else cause(line))

    def warn(self, text: str) -> None:
        self.warnings.append(f"{self.name}: {text}")


@dataclass
class Edges:
    nodes: pd.Index
    ends: np.ndarray  # 2 × edges, positions in `nodes`
    weight: np.ndarray | None
    origin: Origin
    lines: pd.Index | None = None  # of a table; other formats list their nodes, in an order
    may_have_header: bool = False  # the first edge, which nothing proved to be one
    directed: bool | np.ndarray = False  # of all edges, or of each
    types: pd.Categorical | None = None
    type_column: str = ""
    header: tuple[str, ...] = ()  # the names of the two ends
    kind: str = ""  # what tells these edges from those of other inputs
    lone: tuple[Any, Any] = ((), ())  # the sources and targets of rows that lack their other end

    @classmethod
    def none_among(cls, nodes: Any, origin: Origin) -> Self:
        return cls(ids.index(nodes), np.zeros((2, 0), dtype=int), None, origin)

    def with_nodes(self, names: Any) -> "Edges":
        """Rows that bring their own ids follow those."""
        return self if names is None else Edges.none_among(names, self.origin)

    def side(self, end: int) -> np.ndarray:
        """Whether each node occurs among the sources (0), or among the targets (1)."""
        return marked(len(self.nodes), self.ends[end], np.array(self.lone[end], dtype=int))

    def without_unused_nodes(self) -> Self:
        kept = self.side(0) | self.side(1)
        nodes, position = self.nodes[kept], kept.cumsum(dtype=np.int32) - 1
        sources, targets = (position[np.array(each, dtype=int)] for each in self.lone)
        nodes = ids.compact(nodes) if self.origin.is_file else nodes
        return replace(self, nodes=nodes, ends=position[self.ends], lone=(sources, targets))

    def line(self, edge: Any) -> object:
        return edge + 1 if self.lines is None else self.lines[edge]

    @cached_property
    def doubtful_names(self) -> list[str]:
        """The cells of a first row that may be a header, if no other edge has either."""
        rest = self.ends[:, 1:]
        if not (self.may_have_header and rest.size) or any(end in rest for end in self.ends[:, 0]):
            return []
        return list(map(str, self.nodes[self.ends[:, 0]]))

    def count_known(self, cells: list[str]) -> int:
        """How many of these distinct cells name a node."""
        names = ids.respelled(pd.Index(cells, dtype="str"))
        return self._names[self._names.isin(names)].nunique()

    def by_position(self, count: int, origin: Origin) -> pd.Series:
        """The ids of rows that have none: the graph's own order, or 0 to n − 1 for an edge list."""
        nodes = self.nodes if self.lines is None else np.arange(count)
        if count != len(nodes):
            raise InputError(f"{origin.name}: {count} rows for {len(nodes)} nodes.")
        return pd.Series(nodes, index=range(1, count + 1))

    @cached_property
    def positions(self) -> int | None:
        """How many rows without ids the graph needs at least; None if its ids are no positions."""
        if self.lines is None:
            return len(self.nodes)
        numbers = self.nodes if self.nodes.dtype.kind in "iu" else ids.compact(self._names)
        return int(numbers.max()) + 1 if numbers.dtype.kind in "iu" and len(numbers) else None

    @cached_property
    def _names(self) -> pd.Index:
        return ids.respelled(self.nodes)


class Labels(NamedTuple):
    nodes: pd.Series  # the index holds line numbers
    labels: pd.Series  # as the user wrote them; a list of tags is a frozenset
    origin: Origin
    name: str = ""  # of their column
    role: str = "labels"  # or corrections, or check labels
    held_out: np.ndarray | bool = False  # the rows that a split keeps for validation or testing
    repeated: np.ndarray | bool = False  # the rows of our own output that were given before
    kind: str | None = None  # of target, if the source tells


class Features(NamedTuple):
    """As they were given: a `matrix` of plain numbers, or else a node table's `columns`."""

    nodes: pd.Series  # one for each row
    origin: Origin
    matrix: Matrix | None = None
    names: pd.Index = pd.Index([])  # of the matrix's columns
    is_long: bool = False  # each node lists the features that it has
    columns: Sequence[Column] = ()
    roles: Mapping[str, str] = {}  # what each column of the node table is, for the summary


Placed = tuple[Features, np.ndarray]  # with the node number of each row


class Kept(NamedTuple):
    nodes: pd.Series
    columns: pd.DataFrame  # to copy into the output, or to link the rows
    origin: Origin


def marked(count: int, *groups: np.ndarray) -> np.ndarray:
    marks = np.zeros(count, dtype=bool)
    for rows in groups:
        marks[rows] = True
    return marks
