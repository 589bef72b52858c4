"""The nodes that a model was fitted on: their answers, and how they are recognised again."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.graphs.target import Target
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.saved.arrivals import NEW, Arcs
from deeper_insights.reading import ids

SOURCES = np.array(["features_only", "given", "predicted", "unreachable"])
MOSTLY = 0.8  # of the nodes with a known id; so many must be as they were


@dataclass(frozen=True)
class KnownNodes:
    ids: pd.Index
    target: Target
    source_codes: np.ndarray  # positions in `SOURCES`
    support: np.ndarray
    # These two tell a grown graph from another one that happens to use the same ids.
    checksums: np.ndarray  # of each node's features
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
            _checksums(graph.features),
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

    def have_their_edges(self, arcs: Arcs, positions: np.ndarray) -> bool:
        """Whether the nodes with a known id come with the edges that they had."""
        ends = positions[np.array([arcs.sources, arcs.targets])]
        ends = np.hstack([ends, ends[::-1]])[:, np.tile((ends != NEW).all(axis=0), 2)]
        confirmed = np.unique(ends[0, self.witnesses[ends[0]] == ends[1]])
        return len(confirmed) > MOSTLY * len(np.unique(ends[0]))

    def have_their_features(self, features: sp.csr_array, positions: np.ndarray) -> bool:
        same = np.isclose(_checksums(features), self.checksums[positions], rtol=1e-4, atol=1e-4)
        return bool(same.mean() > MOSTLY)

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {str(node): position for position, node in enumerate(self.ids.tolist())}


def _checksums(features: sp.csr_array) -> np.ndarray:
    """A weighted sum, which rounding changes little, unlike a hash."""
    return features @ np.cos(np.arange(features.shape[1]), dtype=np.float32)
