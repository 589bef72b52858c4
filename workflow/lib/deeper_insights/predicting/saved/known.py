"""The nodes that a model was fitted on: their answers, and how they are recognised again."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.target import Target
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.saved.arrivals import NEW, Arcs
from deeper_insights.reading import ids

SOURCES = np.array(["features_only", "given", "predicted", "unreachable"])
CHECKSUMS = 4
MOSTLY = 0.8  # of the nodes with a known id; so many must be as they were


@dataclass(frozen=True)
class KnownNodes:
    ids: pd.Index
    target: Target
    source_codes: np.ndarray  # positions in `SOURCES`
    support: np.ndarray
    # These tell a grown graph from another one that happens to use the same ids.
    weights: sp.csr_array  # features × checksums
    checksums: np.ndarray  # of each node
    witnesses: np.ndarray  # one neighbour of each node, or −1

    @classmethod
    def of(cls, result: Result) -> Self:
        graph = result.data.graph
        starts, neighbours = graph.adjacency.indptr, np.append(graph.adjacency.indices, -1)
        return cls(
            result.data.nodes,
            result.target,
            SOURCES.searchsorted(result.sources).astype(np.int8),
            result.support.astype(np.int32),
            weights := _weights(graph),
            (graph.features @ weights).toarray(),
            np.where(np.diff(starts), neighbours[starts[:-1]], -1).astype(np.int32),
        )

    def sources(self, positions: np.ndarray) -> np.ndarray:
        return SOURCES[self.source_codes[positions]]

    def given_among(self, positions: np.ndarray) -> Target:
        """The labels of these nodes, numbered in their order."""
        rows = np.flatnonzero(self.sources(positions) == "given")
        values = self.target.values[self.target.rows.searchsorted(positions[rows])]
        return Target(self.target.task, len(positions), rows, values)

    def position(self, node: Any) -> int:
        return self._by_text.get(str(node), NEW)

    def positions(self, nodes: pd.Index) -> np.ndarray:
        return ids.positions(nodes, self.ids)

    def share_with_their_edges(self, arcs: Arcs, positions: np.ndarray) -> float:
        """Of the nodes at the ends of these arcs, all of which have known ids."""
        nodes = positions[np.append(arcs.sources, arcs.targets)]
        neighbours = positions[np.append(arcs.targets, arcs.sources)]
        return len(np.unique(nodes[self.witnesses[nodes] == neighbours])) / len(np.unique(nodes))

    def have_their_features(
        self, features: sp.csr_array, positions: np.ndarray, wholly: bool
    ) -> bool:
        """Unless `wholly`, a part of the features will do if it tells the nodes apart."""
        found = features @ self.weights
        are_same = np.isclose(found.toarray(), self.checksums[positions], atol=1e-4).mean(axis=0)
        by_chance = (self.checksums == np.roll(self.checksums, 1, axis=0)).mean(axis=0)
        is_told = ((are_same > MOSTLY) & (by_chance < 1 - MOSTLY)).any()
        return bool((are_same > MOSTLY).all() or (is_told and not wholly))

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {str(node): position for position, node in enumerate(self.ids.tolist())}


def _weights(graph: Graph) -> sp.csr_array:
    """Of the checksums: sums, which rounding changes little, over a few groups of columns."""
    features = np.arange(graph.features.shape[1])
    column = np.searchsorted([block.stop for block in graph.blocks], features, "right")
    entries = np.cos(features, dtype=np.float32), (features, column % CHECKSUMS)
    return sp.csr_array(entries, (len(features), min(len(graph.blocks) or 1, CHECKSUMS)))
