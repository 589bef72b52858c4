"""Lay a graph and a network out for the compiled loop."""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np

from deeper_insights.core.code import resolve
from deeper_insights.core.memory import aligned, keep_freed_memory
from deeper_insights.core.vector import LANES
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import UNKNOWN, class_count, labelled
from deeper_insights.models.fused import layers
from deeper_insights.models.fused.dropout import KEEP_ALL
from deeper_insights.models.fused.field import Field, Fields
from deeper_insights.models.fused.loop import CHECKPOINTS, Settings, run_epochs
from deeper_insights.models.fused.passes import Batch
from deeper_insights.models.fused.products import SPARE
from deeper_insights.settings.methods import Network, Step

Weights = list[np.ndarray]  # of each layer, as terms × inputs × outputs


class FusedEngine:
    def __init__(self, graph: Graph, network: Network) -> None:
        keep_freed_memory()
        self.network = network
        self.nodes, self.features = graph.inputs.shape
        operator, self.terms = resolve(network.model.path)(graph, **network.options)
        self.fields = Fields(operator, graph.inputs, hops=network.layers * self.terms[-1])

    def train(
        self,
        labels: np.ndarray,
        rng: np.random.Generator,
        validation: np.ndarray | None,
        further: np.ndarray | None = None,
    ) -> np.ndarray:
        start = self.initial_weights(class_count(labels), rng)
        weights = self.fit(start, labels, rng, validation, further)
        return self.probabilities(weights, rng if self.network.prediction_dropout else None)

    def initial_weights(self, classes: int, rng: np.random.Generator) -> Weights:
        def glorot(inputs: int, outputs: int) -> np.ndarray:
            uniform = rng.random((len(self.terms), inputs, outputs), dtype=np.float32)
            return (2 * uniform - 1) * math.sqrt(6 / (inputs + outputs))

        widths = [self.features, *[self.network.hidden] * (self.network.layers - 1), classes]
        return [glorot(*pair) for pair in pairwise(widths)]

    def fit(
        self,
        start: Weights,
        labels: np.ndarray,
        rng: np.random.Generator,
        validation: np.ndarray | None = None,
        further: np.ndarray | None = None,
    ) -> Weights:
        network, memory = self.network, _packed(start)
        targets, field = self.fields.of(labelled(labels), network.dropout, backward=True)
        others = None if further is None else further[targets]
        held_out = training = self._batch(field, labels[targets], start, others)
        if validation is not None:
            targets, field = self.fields.of(labelled(validation))
            held_out = self._batch(field, validation[targets], start)
        settings = Settings(
            _kept(network.dropout),
            network.epochs,
            CHECKPOINTS.index(network.checkpoint),
            float(network.learning_rate),
            float(network.weight_decay),
            network.separate_accuracy_pass,
        )
        run_epochs(training, held_out, memory, _state(rng), settings)
        stacked = np.concatenate(memory[1].swapaxes(0, 1), axis=2)[:, SPARE:, : start[0].shape[2]]
        lower, upper = stacked[:, : self.features], stacked[:, self.features :]
        return [lower, upper.swapaxes(1, 2)][: network.layers]

    def probabilities(self, weights: Weights, rng: np.random.Generator | None = None) -> np.ndarray:
        """With dropout, if there is a generator for it."""
        position, field = self._whole_graph
        whole = self._batch(field, np.full(self.nodes, UNKNOWN), weights)
        state = np.zeros(1, np.uint64) if rng is None else _state(rng)
        keep = KEEP_ALL if rng is None else _kept(self.network.dropout)
        run_epochs(whole, whole, _packed(weights), state, Settings(keep))
        return whole.output.take(position, axis=1).T

    @cached_property
    def _whole_graph(self) -> tuple[np.ndarray, Field]:
        """Each node's place in the field of all nodes, and that field."""
        nodes, field = self.fields.of(np.arange(self.nodes))
        return nodes.argsort(), field

    def _batch(
        self,
        field: Field,
        labels: np.ndarray,
        weights: Weights,
        further: np.ndarray | None = None,
    ) -> Batch:
        """`labels` and `further` have a row for each target of the field."""
        blocks, classes = math.ceil(weights[0].shape[2] / LANES), weights[-1].shape[2]
        last, targets = self.terms[-1], math.ceil(len(labels) / LANES) * LANES
        padded = np.full(targets, UNKNOWN, dtype=np.float32)
        padded[: len(labels)] = labels
        others = aligned(0 if further is None else classes, targets)
        if further is not None:
            others[:, : len(labels)] = further.T
        upper = (self.network.layers - 1) * last
        inner, outer = max(field.sizes[upper], targets), max(field.sizes[-1], targets)
        feature_words = len(field.features.pieces)
        mask = np.full(feature_words + math.ceil(blocks * inner / 4), -1, dtype=np.int64)
        hidden_mask = mask[feature_words:].view(np.uint16)[: blocks * inner]
        return Batch(
            field,
            self.network.layers,
            padded,
            scratch=aligned(last + 2, outer, LANES),
            hidden=aligned(blocks, upper + 1, inner, LANES),
            output=aligned(classes, targets),
            active=aligned(classes if self.network.output_relu else 0, targets),
            further=others,
            mask=mask,
            hidden_mask=hidden_mask.reshape(blocks, inner),
        )


def _packed(weights: Weights) -> np.ndarray:
    """The weights, and room for their checkpoint, their gradient and Adam's two moments.

    Units that fill up a block start at zero, get no gradient, and so stay at zero.
    """
    terms, _, units = weights[0].shape
    identity = np.broadcast_to(np.eye(units, dtype=np.float32), (terms, units, units))
    upper = weights[1].swapaxes(1, 2) if len(weights) == 2 else identity
    stacked = np.concatenate([weights[0], upper], axis=1)
    memory = aligned(5, terms, math.ceil(units / LANES), SPARE + stacked.shape[1], LANES)
    for b, start in enumerate(range(0, units, LANES)):
        block = stacked[:, :, start : start + LANES]
        memory[0, :, b, SPARE:, : block.shape[2]] = block
    return memory


def _kept(dropout: float) -> int:
    return max(1, round((1 - dropout) * KEEP_ALL))


def _state(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(2**64, size=1, dtype=np.uint64)


def warm_up() -> None:
    """Compile every entry point by training on a graph of two nodes."""
    gcn = Step("model", "gcn", f"{layers.__name__}:gcn")
    engine = FusedEngine(Graph.of(np.ones((2, 2))), Network(id="warm_up", model=gcn, epochs=1))
    engine.train(np.arange(2), np.random.default_rng(0), None)
