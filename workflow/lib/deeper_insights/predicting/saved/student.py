"""What answers for new nodes. It learns to repeat any method's outputs from a node's surroundings.

It learns from nodes that were hidden with their edges while the method was fitted again. So the
neighbours' outputs owe nothing to the node itself, just as for a node that arrives later.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.threads import blocks
from deeper_insights.features.relevance import fullest
from deeper_insights.graphs.graph import Graph, canonical
from deeper_insights.graphs.target import Target
from deeper_insights.predicting.saved.arrivals import NEW, Arcs, Arrivals, Layers
from deeper_insights.predicting.saved.ensemble import NETWORKS, Ensemble
from deeper_insights.predicting.saved.memory import OTHER_KIND, Ballot, Memory, Poll

FOLDS = 5
REFITTED_NODES = 400_000  # in all folds together; a larger graph gets fewer folds, and at least one
MOST_EXAMPLES, MOST_EXAMPLE_OUTPUTS = 20_000, 1_000_000  # nodes to learn from, and × outputs
MOST_TYPED_VOTES = 400  # layers × outputs
COLUMNS = 64  # of a node's own features, which the networks see besides the votes


class Situation(IntEnum):
    LINKED = 0  # within two edges of a known node
    APART = 1  # with edges to new nodes only, as in a separate graph
    ALONE = 2  # without edges


class Guesses(NamedTuple):
    """A row for each of some new nodes."""

    outputs: np.ndarray  # NaN if there were too few nodes to learn from
    support: np.ndarray  # as in `uncertainty.sample`
    of_labelled_kind: np.ndarray
    columns: np.ndarray

    def rows(self, rows: np.ndarray) -> "Guesses":
        return Guesses(*(array[rows] for array in self))


@dataclass(frozen=True)
class Student:
    memory: Memory
    layers: Layers
    columns: np.ndarray
    # For each situation that there were nodes for. The second are None if all are of one kind.
    ensembles: list[Ensemble | None]
    kinds: list[Ensemble | None]

    @classmethod
    def of(
        cls,
        graph: Graph,
        target: Target,
        outputs: np.ndarray,
        of_labelled_kind: np.ndarray,
        refit: Callable[[Graph, Target], np.ndarray],
        wanted: np.ndarray,
        rng: np.random.Generator,
    ) -> tuple[Self, list[tuple[np.ndarray, Guesses]]]:
        """Also returns the hidden nodes of each situation, with its held-out guesses for them.

        Of the hidden nodes, the `wanted` ones are always among those.
        """
        layers = Layers.of(graph, np.clip(MOST_TYPED_VOTES // outputs.shape[1], 4, 16))
        columns = fullest(graph.features, COLUMNS)
        outputs = _with_labels(outputs, target)
        most = min(MOST_EXAMPLES, MOST_EXAMPLE_OUTPUTS // outputs.shape[1])
        practice = _practice(graph, target, of_labelled_kind, layers, refit, wanted, most, rng)

        ensembles, kinds, held_out = [], [], []
        for nodes, ballot in practice:
            own, is_kind = graph.features[nodes][:, columns].toarray(), of_labelled_kind[nodes]
            ensemble = kind = None
            guessed = np.full((len(nodes), outputs.shape[1]), np.nan, np.float32)
            if len(nodes) >= NETWORKS:
                examples = outputs[nodes].astype(np.float32), np.where(is_kind, 1, OTHER_KIND)
                ensemble, guessed = Ensemble.trained(target.task.loss, ballot, own, *examples, rng)
            if ensemble and not is_kind.all():
                examples = is_kind[:, None].astype(np.float32), np.ones(len(nodes))
                kind, _ = Ensemble.trained("logistic", _blank(ballot), own, *examples, rng)
            ensembles.append(ensemble)
            kinds.append(kind)
            held_out.append((nodes, Guesses(guessed, ballot.counts[:, :2], is_kind, own)))
        memory = Memory.of(graph, outputs, target.is_given, of_labelled_kind, layers)
        return cls(memory, layers, columns, ensembles, kinds), held_out

    def guess(self, new: Arrivals) -> tuple[np.ndarray, Guesses]:
        """Also returns each node's situation."""
        poll = Poll(self.memory, new, self.memory.from_features(new.features))
        situations, own = _situations(new), new.features[:, self.columns].toarray()
        practised = np.array([ensemble is not None for ensemble in self.ensembles])
        situations[~practised[situations]] = Situation.ALONE
        outputs = np.full((new.count, len(self.memory.mean)), np.nan, np.float32)
        found = Guesses(outputs, np.zeros((new.count, 2)), np.ones(new.count, bool), own)
        for situation, (ensemble, kind) in enumerate(zip(self.ensembles, self.kinds, strict=True)):
            members = np.flatnonzero(situations == situation)
            for nodes in (members[block] for block in blocks(len(members))):
                if ensemble and len(nodes):
                    ballot = poll.ballot(nodes)
                    outputs[nodes] = ensemble(ballot, own[nodes])
                    found.support[nodes] = ballot.counts[:, :2]
                    if kind:
                        found.of_labelled_kind[nodes] = kind(_blank(ballot), own[nodes])[:, 0] > 0.5
        return situations, found


def _practice(
    graph: Graph,
    target: Target,
    of_labelled_kind: np.ndarray,
    layers: Layers,
    refit: Callable[[Graph, Target], np.ndarray],
    wanted: np.ndarray,
    most: int,
    rng: np.random.Generator,
) -> Iterator[tuple[np.ndarray, Ballot]]:
    """For each situation, hidden nodes and the votes on them."""
    folds, arcs, no_arcs = _folds(target, rng), Arcs.of(graph), Arcs.joined([])
    hidden = np.flatnonzero(np.any(folds, axis=0))
    is_example = wanted.copy()
    is_example[rng.permutation(hidden)[:most]] = True
    found: dict[Situation, list[tuple[np.ndarray, Ballot]]] = {each: [] for each in Situation}
    from_features = None
    for is_hidden in folds:
        rest, rest_target = _without(graph, target, is_hidden)
        outputs = _with_labels(refit(rest, rest_target), rest_target)
        marks = rest_target.is_given, of_labelled_kind[~is_hidden]
        memory, nodes = Memory.of(rest, outputs, *marks, layers), np.flatnonzero(is_hidden)
        features, positions = (
            graph.features[nodes],
            np.where(is_hidden, NEW, (~is_hidden).cumsum() - 1),
        )
        if from_features is None:
            from_features = memory.from_features(graph.features)
        from_features[:, nodes] = memory.from_features(features)
        for situation, edges in ((Situation.LINKED, arcs), (Situation.ALONE, no_arcs)):
            new = Arrivals.of(features, edges, positions, layers)
            rows = np.flatnonzero(is_example[nodes] & (_situations(new) == situation))
            ballot = Poll(memory, new, from_features[:, nodes]).ballot(rows)
            found[situation].append((nodes[rows], ballot))

    # The whole graph stands for a separate one. What its features say was learnt without them.
    new = Arrivals.of(graph.features, arcs, np.full(graph.nodes, NEW), layers)
    rows = hidden[(is_example & (_situations(new) == Situation.APART))[hidden]]
    found[Situation.APART].append((rows, Poll(memory, new, from_features).ballot(rows)))
    for parts in found.values():
        nodes, ballots = zip(*parts, strict=True)
        yield np.concatenate(nodes), Ballot(*map(np.concatenate, zip(*ballots, strict=True)))


def _folds(target: Target, rng: np.random.Generator) -> list[np.ndarray]:
    """Masks of the nodes to hide. A label that is the only one of its kind is never hidden."""
    fold = rng.permutation(target.nodes) % FOLDS
    for number, nodes in enumerate(target.folds(FOLDS, rng)):
        fold[nodes] = number
    fold[target.rows[np.bincount(target.strata)[target.strata] == 1]] = -1
    count = np.clip(REFITTED_NODES // target.nodes, 1, FOLDS)
    return [fold == number for number in range(count)]


def _without(graph: Graph, target: Target, is_hidden: np.ndarray) -> tuple[Graph, Target]:
    nodes, kept = np.flatnonzero(~is_hidden), ~is_hidden[target.rows]

    def among(matrix: sp.csr_array) -> sp.csr_array:
        return canonical(matrix[nodes][:, nodes], matrix.dtype)

    relations = tuple(map(among, graph.relations))
    rest = Graph(among(graph.adjacency), canonical(graph.features[nodes]), relations, graph.blocks)
    rows = nodes.searchsorted(target.rows[kept])
    return rest, Target(target.task, len(nodes), rows, target.values[kept])


def _with_labels(outputs: np.ndarray, target: Target) -> np.ndarray:
    outputs = outputs.copy()
    outputs[target.rows] = target.outputs
    return outputs


def _situations(new: Arrivals) -> np.ndarray:
    adjacency = new.adjacency
    near = np.arange(adjacency.shape[1]) >= new.count
    for _ in range(2):
        near[: new.count] = adjacency @ near > 0
    others = np.where(np.diff(adjacency.indptr), Situation.APART, Situation.ALONE)
    return np.where(near[: new.count], Situation.LINKED, others)


def _blank(ballot: Ballot) -> Ballot:
    """A node's kind is told by its edges and columns, without any vote."""
    return ballot._replace(votes=np.zeros((len(ballot.votes), 1, 1), np.float32))
