"""Examples for the student: nodes that are hidden with their edges while the method is refitted.

Their neighbours' outputs then owe nothing to them, just as for a node that arrives later.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph, canonical
from deeper_insights.graphs.target import Target
from deeper_insights.predicting.saved.arrivals import NEW, Arcs, Arrivals, Layers, Situation
from deeper_insights.predicting.saved.memory import Memory, Votes, Voting

FOLDS = 5
REFITTED_NODES = 400_000  # in all folds together; a larger graph gets fewer folds, and at least one


class Teacher(NamedTuple):
    """A method, fitted on a graph."""

    graph: Graph
    target: Target
    outputs: np.ndarray
    of_labelled_kind: np.ndarray
    refit: Callable[[Graph, Target], np.ndarray]

    def memory(self, layers: Layers) -> Memory:
        outputs = self.outputs.copy()
        outputs[self.target.rows] = self.target.outputs
        return Memory.of(self.graph, outputs, self.target.is_given, self.of_labelled_kind, layers)

    def without(self, is_hidden: np.ndarray) -> "Teacher":
        nodes, kept = np.flatnonzero(~is_hidden), ~is_hidden[self.target.rows]

        def among(matrix: sp.csr_array) -> sp.csr_array:
            return canonical(matrix[nodes][:, nodes], matrix.dtype)

        adjacency, *relations = map(among, (self.graph.adjacency, *self.graph.relations))
        features = canonical(self.graph.features[nodes])
        graph = Graph(adjacency, features, tuple(relations), self.graph.blocks)
        rows = nodes.searchsorted(self.target.rows[kept])
        target = Target(self.target.task, len(nodes), rows, self.target.values[kept])
        outputs = self.refit(graph, target)
        return Teacher(graph, target, outputs, self.of_labelled_kind[nodes], self.refit)


def hidden_examples(
    teacher: Teacher, layers: Layers, wanted: np.ndarray, most: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, Votes]]:
    """For each situation, hidden nodes and the votes on them: the `wanted`, and `most` others."""
    graph, folds = teacher.graph, _folds(teacher.target, rng)
    is_example, arcs = wanted.copy(), Arcs.of(graph)
    is_example[rng.permutation(np.flatnonzero(np.any(folds, axis=0)))[:most]] = True
    as_separate = Arrivals.of(graph.features, arcs, np.full(graph.nodes, NEW), layers)
    found: dict[Situation, list[tuple[np.ndarray, Votes]]] = {each: [] for each in Situation}
    for is_hidden in folds:
        rest, nodes = teacher.without(is_hidden), np.flatnonzero(is_hidden)
        memory, features = rest.memory(layers), graph.features[nodes]
        from_features = np.empty((2, *teacher.outputs.shape), np.float32)
        from_features[:, is_hidden] = memory.from_features(features)
        from_features[:, ~is_hidden] = memory.from_unseen_features(rest.graph, rng)

        positions = np.where(is_hidden, NEW, (~is_hidden).cumsum() - 1)
        arrivals = {
            Situation.LINKED: (Arrivals.of(features, arcs, positions, layers), nodes),
            Situation.APART: (as_separate, np.arange(graph.nodes)),
            Situation.ALONE: (Arrivals.of(features, Arcs.joined([]), positions, layers), nodes),
        }
        for situation, (new, members) in arrivals.items():
            rows = np.flatnonzero((is_example & is_hidden)[members] & (new.situations == situation))
            votes = Voting(memory, new, from_features[:, members]).on(rows)
            found[situation].append((members[rows], votes))
    for parts in found.values():
        numbers, cast = zip(*parts, strict=True)
        yield np.concatenate(numbers), Votes(*map(np.concatenate, zip(*cast, strict=True)))


def _folds(target: Target, rng: np.random.Generator) -> list[np.ndarray]:
    """Masks of the nodes to hide. A label that is the only one of its kind is never hidden."""
    fold = rng.permutation(target.nodes) % FOLDS
    for number, nodes in enumerate(target.folds(FOLDS, rng)):
        fold[nodes] = number
    fold[target.rows[np.bincount(target.strata)[target.strata] == 1]] = -1
    count = np.clip(REFITTED_NODES // target.nodes, 1, FOLDS)
    return [fold == number for number in range(count)]
