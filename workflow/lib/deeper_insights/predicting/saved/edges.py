"""Give the edges of new nodes the types, directions and units of the model's own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.graphs.graph import Graph
from deeper_insights.predicting.saved.arrivals import NEW, NO_RELATION, Arcs
from deeper_insights.reading import ids
from deeper_insights.reading.dataset import Settled
from deeper_insights.reading.edges.links import SharedValues
from deeper_insights.reading.edges.weights import MERGES, MOST_RELATIONS, WIDEST_RATIO
from deeper_insights.reading.parts import Edges


@dataclass(frozen=True)
class EdgeRules:
    relation_names: list[str]
    are_directed: np.ndarray  # for each relation, and last for an edge of an unknown type
    units: dict[str, float]  # of the weights, by the kind of input
    duplicates: str
    shared_values: list[SharedValues]

    @classmethod
    def of(cls, settled: Settled, graph: Graph) -> Self:
        directed = [(matrix != matrix.T).nnz > 0 for matrix in graph.relations]
        return cls(
            settled.relation_names,
            np.array([*directed, any(directed)]),
            settled.weight_units,
            settled.options.duplicates,
            settled.shared_values,
        )

    def arcs(self, graphs: list[tuple[Edges, np.ndarray]]) -> tuple[Arcs, list[str]]:
        """Each input comes with the numbers of its nodes. Also returns warnings."""
        parts, types = [], []
        for edges, numbers in (each for each in graphs if each[0].ends.size):
            count = edges.ends.shape[1]
            names = [edges.kind] if edges.types is None else list(map(str, edges.types.categories))
            codes = np.zeros(count, int) if edges.types is None else edges.types.codes
            weights = np.ones(count) if edges.weight is None else edges.weight
            weights = weights / self._unit(edges.kind)
            (sources, targets), relations = numbers[edges.ends], self._relations(names)[codes]
            parts.append(
                self._both_ways(Arcs(sources, targets, weights, relations), edges.directed)
            )
            types += names
        return self._merged(Arcs.joined(parts)), self._about_types(types)

    def arcs_of_tuples(self, edges: list[tuple]) -> tuple[Arcs, list[str]]:
        """Each is two node numbers, and perhaps a mapping with a `weight` and a `type`."""
        attributes: list[dict] = [edge[2] if edge[2:] else {} for edge in edges]
        types = [str(each.get("type", "")).casefold() for each in attributes]
        weights = np.array([each.get("weight", 1) for each in attributes], dtype=float)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError("edges: a weight is negative or not finite.")
        weights /= [self._unit(name) for name in types]
        sources, targets = np.array([edge[:2] for edge in edges], dtype=int).reshape(-1, 2).T
        arcs = self._both_ways(Arcs(sources, targets, weights, self._relations(types)))
        return self._merged(arcs), self._about_types(types)

    def with_links(
        self, arcs: Arcs, positions: np.ndarray, cells: pd.DataFrame
    ) -> tuple[Arcs, np.ndarray]:
        """Link the new nodes to those that share a value. That numbers further known nodes."""
        new, parts = np.flatnonzero(positions == NEW), [arcs]
        for shared in self.shared_values:
            if shared.column not in cells:
                raise InputError(f"The model links nodes by the column '{shared.column}'.")
            column = cells[shared.column].iloc[new].reset_index(drop=True)
            links = shared.links_from(column).tocoo()
            positions = np.append(positions, np.setdiff1d(links.col, positions))
            order = positions.argsort()
            partners = order[positions.searchsorted(links.col, sorter=order)]
            found = [(new[links.row], partners, links.data)]
            for each in _among_new(shared, column):
                found.append((new[each.ends[0]], new[each.ends[1]], each.weight))
            for sources, targets, weights in found:
                relations = self._relations([shared.column]).repeat(len(sources))
                weights = weights / self._unit(shared.column)
                parts.append(self._both_ways(Arcs(sources, targets, weights, relations)))
        return Arcs.joined(parts), positions

    def _relations(self, names: list[str]) -> np.ndarray:
        numbers = {name: number for number, name in enumerate(self.relation_names)}
        is_shared = len(numbers) in (1, MOST_RELATIONS)  # the last is for all other types
        other = len(numbers) - 1 if is_shared else NO_RELATION
        return np.array([numbers.get(name, other) for name in names], dtype=int)

    def _unit(self, kind: str) -> float:
        return self.units.get(kind, next(iter(self.units.values()), 1))

    def _both_ways(self, arcs: Arcs, directed: bool | np.ndarray = False) -> Arcs:
        """An edge is directed if those of its type were, unless the input says so of each edge."""
        one_way = self.are_directed[arcs.relations] & (directed if np.ndim(directed) else True)
        kept = (arcs.sources != arcs.targets) & (arcs.weights > 0)
        forth = arcs._replace(weights=arcs.weights.clip(1 / WIDEST_RATIO, WIDEST_RATIO))
        back = forth._replace(sources=arcs.targets, targets=arcs.sources)
        return Arcs.joined([forth.where(kept), back.where(kept & ~one_way)])

    def _merged(self, arcs: Arcs) -> Arcs:
        if self.duplicates == "max" or not len(arcs.weights):  # the student keeps the largest
            return arcs
        arcs = arcs.where(np.lexsort((arcs.sources, arcs.targets, arcs.relations)))
        keys = np.array([arcs.sources, arcs.targets, arcs.relations])
        starts = np.flatnonzero(np.append(True, np.diff(keys).any(axis=0)))
        weights = MERGES[self.duplicates][0].reduceat(arcs.weights, starts)
        if self.duplicates == "mean":
            weights /= np.diff(starts, append=len(arcs.weights))
        return arcs.where(starts)._replace(weights=weights)

    def _about_types(self, names: list[str]) -> list[str]:
        unknown = sorted({n for n, r in zip(names, self._relations(names), strict=True) if r < 0})
        if not (unknown and self.relation_names):
            return []
        return [
            f"Some edges have a type that the model does not know, or none: {ids.quoted(unknown)}. "
            f"They count as plain edges. Its types are {ids.quoted(self.relation_names, 10)}."
        ]


def _among_new(shared: SharedValues, cells: pd.Series) -> Iterator[Edges]:
    """A value that the model knows links new nodes to the known ones. Any other links them up."""
    if len(cells) > 1:
        own = SharedValues.of(shared.column, cells, cells.index, shared.separator)
        unseen = shared.values.get_indexer(own.values) < 0
        yield replace(own, values=own.values[unseen], members=own.members[unseen]).edges()
