"""What is kept of the known nodes, and the votes that it casts on a new node's outputs."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph, canonical, inverse
from deeper_insights.graphs.products import with_values
from deeper_insights.predicting.saved.arrivals import ALL, ARRIVING, Arrivals, Layers
from deeper_insights.predicting.saved.ridge import ridge

STEPS, RESTART = 6, 0.2  # of the walk among the new nodes
OTHER_KIND = 0.05  # the weight of a node of a kind that gets no labels, whose outputs mean little


class Votes(NamedTuple):
    """A row for each new node."""

    values: np.ndarray  # nodes × votes × outputs, each as a difference from the mean outputs
    counts: np.ndarray  # of the edges behind the votes, first all and then those to a given label


@dataclass(frozen=True)
class Memory:
    outputs: np.ndarray
    is_given: np.ndarray
    of_labelled_kind: np.ndarray
    degree: np.ndarray
    mean: np.ndarray  # of the outputs
    own_weights: np.ndarray  # features × outputs: what a node's features say of it
    neighbour_weights: np.ndarray  # and what they say of its neighbours
    # For each known node, what its features say of a neighbour, and what an edge to it says in
    # each direction. These also hold where neighbours are unlike each other.
    votes: np.ndarray

    @classmethod
    def of(
        cls,
        graph: Graph,
        outputs: np.ndarray,
        is_given: np.ndarray,
        of_labelled_kind: np.ndarray,
        layers: Layers,
    ) -> Self:
        weights = np.where(of_labelled_kind, 1, OTHER_KIND)
        mean = np.average(outputs, axis=0, weights=weights).astype(np.float32)
        centred, adjacency = (outputs - mean).astype(np.float32), canonical(graph.adjacency)
        own, on_neighbours = _regressions(graph, centred, weights)
        leaving = canonical(sum(graph.relations, start=sp.csr_array(adjacency.shape)))
        sides = [leaving, leaving.T.tocsr()] if layers.are_directed.any() else [adjacency]
        linked = [ridge([_unit_rows(side)], centred, weights) for side in sides]
        votes = np.stack([graph.features @ on_neighbours, *linked], axis=1, dtype=np.float16)
        known = outputs, is_given, of_labelled_kind, np.diff(adjacency.indptr)
        return cls(*known, mean, own, on_neighbours, votes)

    def from_features(self, features: sp.csr_array) -> np.ndarray:
        """Two arrays of nodes × outputs: what the features say of a node, and of its neighbours."""
        return np.array([features @ self.own_weights, features @ self.neighbour_weights])

    def from_unseen_features(self, graph: Graph, rng: np.random.Generator) -> np.ndarray:
        """The same for the memory's own graph, from regressions on the other half of its nodes."""
        centred = (self.outputs - self.mean).astype(np.float32)
        half = rng.permutation(graph.nodes) % 2
        found = np.empty((2, *centred.shape), np.float32)
        for unseen in (half == 0, half == 1):
            weights = np.where(self.of_labelled_kind, 1, OTHER_KIND) * ~unseen
            features = graph.features[np.flatnonzero(unseen)]
            found[:, unseen] = [features @ each for each in _regressions(graph, centred, weights)]
        return found


class Voting:
    """Collects the votes on any of some new nodes, in a time that only their edges determine."""

    def __init__(self, memory: Memory, new: Arrivals, from_features: np.ndarray) -> None:
        self.new, count, adjacency = new, new.count, new.adjacency
        self.own, on_neighbours = from_features
        stored = memory.votes[new.known].transpose(1, 0, 2)
        self.on_neighbours = np.vstack([on_neighbours, stored[0]])
        self.linked = [np.vstack([np.zeros_like(self.own), each]) for each in stored[1:]]
        self.degree = np.append(np.diff(adjacency.indptr), memory.degree[new.known] + 1)
        self.is_known = np.arange(len(self.degree)) >= count
        self.is_given, self.of_labelled_kind = (
            np.append(np.zeros(count, bool), marks[new.known])
            for marks in (memory.is_given, memory.of_labelled_kind)
        )
        # A walk ends at a known node, so new nodes pass on what lies two hops away and further.
        self.outputs = np.vstack([self.own, memory.outputs[new.known] - memory.mean], dtype="f")
        if (adjacency.indices < count).any():
            walk = _averaging(adjacency)
            for _ in range(STEPS):
                self.outputs[:count] = RESTART * self.own + (1 - RESTART) * (walk @ self.outputs)

    def on(self, nodes: np.ndarray) -> Votes:
        """`nodes` are in ascending order."""
        layers, edges = self.new.layers, self.new.edges
        if len(nodes) < self.new.count:
            edges = edges[(nodes[:, None] * layers.count + np.arange(layers.count)).ravel()]
        adjacency = edges[ALL :: layers.count] if layers.count > 1 else edges
        walk, unit_rows = _averaging(adjacency), _unit_rows(edges)
        shape, by_type = (len(nodes), layers.count), slice(ARRIVING + 1, None)
        means = (_averaging(edges) @ self.outputs).reshape(*shape, self.own.shape[1])
        trusts = inverse(self.degree), self.is_known, self.is_given  # a hub says less of each
        votes = [
            self.own[nodes],
            walk @ self.on_neighbours,
            means[:, ALL],
            *(_averaging(adjacency, trust) @ self.outputs for trust in trusts),
            *(
                (unit_rows @ linked)[layer :: layers.count]
                for layer, linked in zip(layers.directions, self.linked, strict=True)
            ),
            *means[:, by_type].transpose(1, 0, 2),
        ]
        marks = self.is_given, self.is_known, self.of_labelled_kind
        counts = [
            self.degree[nodes],
            *(_sums(adjacency, marked[adjacency.indices]) for marked in marks),
            np.expm1(walk @ np.log1p(self.degree)),
            np.diff(edges.indptr).reshape(shape)[:, by_type],
            _sums(edges, edges.data).reshape(shape),
        ]
        return Votes(np.stack(votes, axis=1), np.column_stack(counts))


def _regressions(graph: Graph, outputs: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """On a node's own features, and on the mean of its neighbours'."""
    walk = _averaging(canonical(graph.adjacency))
    return [ridge([*before, graph.features], outputs, weights) for before in ([], [walk])]


def _sums(edges: sp.csr_array, values: np.ndarray) -> np.ndarray:
    """Of a value for each entry, row by row."""
    rows = np.arange(edges.shape[0]).repeat(np.diff(edges.indptr))
    return np.bincount(rows, values, edges.shape[0])


def _averaging(edges: sp.csr_array, trust: np.ndarray | None = None) -> sp.csr_array:
    """Rows that sum to 1. `trust` weighs each column further."""
    weights = edges.data if trust is None else edges.data * trust[edges.indices]
    shares = weights * inverse(_sums(edges, weights)).repeat(np.diff(edges.indptr))
    return with_values(edges, shares.astype(np.float32))


def _unit_rows(edges: sp.csr_array) -> sp.csr_array:
    degree = np.diff(edges.indptr)
    return with_values(edges, inverse(np.sqrt(degree)).repeat(degree).astype(np.float32))
