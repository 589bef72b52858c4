"""Lay a graph and a network out for the compiled loop."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from deeper_insights.core.code import resolve
from deeper_insights.core.memory import aligned
from deeper_insights.core.vector import LANES
from deeper_insights.graphs.graph import Graph, canonical
from deeper_insights.graphs.labels import class_count, labelled
from deeper_insights.models.fused import layers
from deeper_insights.models.fused.field import field_of
from deeper_insights.models.fused.loop import CHECKPOINTS, infer, run_epochs
from deeper_insights.models.fused.passes import Batch
from deeper_insights.models.fused.products import RATE_BITS
from deeper_insights.settings.methods import Network, Step

# W₀ as terms × features × hidden, and W₁ as terms × hidden × classes.
Weights = tuple[np.ndarray, np.ndarray]


class FusedEngine:
    def __init__(self, graph: Graph, network: Network) -> None:
        self.network = network
        self.x = graph.inputs
        operator, self.terms = resolve(network.model.path)(graph, **network.options)
        self.operator = canonical(operator)
        self.blocks = math.ceil(network.hidden / LANES)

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

        return glorot(self.x.shape[1], self.network.hidden), glorot(self.network.hidden, classes)

    def fit(
        self,
        start: Weights,
        labels: np.ndarray,
        rng: np.random.Generator,
        validation: np.ndarray | None = None,
        further: np.ndarray | None = None,
    ) -> Weights:
        network, classes = self.network, start[1].shape[2]
        training = self.batch(labels, classes, further)
        packed = self.pack(start)
        memory = aligned(5, *packed.shape)  # weights, checkpoint, gradient, Adam's two moments
        memory[0] = packed
        run_epochs(
            training,
            training if validation is None else self.batch(validation, classes),
            memory,
            _state(rng),
            CHECKPOINTS.index(network.checkpoint),
            network.epochs,
            _kept(network.dropout),
            float(network.learning_rate),
            float(network.weight_decay),
            network.separate_accuracy_pass,
        )
        stacked = np.concatenate(memory[1].swapaxes(0, 1), axis=2)[:, :, : network.hidden]
        return stacked[:, :-classes], stacked[:, -classes:].swapaxes(1, 2)

    def probabilities(self, weights: Weights, rng: np.random.Generator | None = None) -> np.ndarray:
        """With dropout, if there is a generator for it."""
        whole = self.whole_graph
        whole = whole._replace(**self._outputs(weights[1].shape[2], len(whole.labels)))
        if rng is None:
            infer(whole, self.pack(weights), _kept(0), np.zeros(1, np.uint64))
        else:
            infer(whole, self.pack(weights), _kept(self.network.dropout), _state(rng))
        return whole.output[:, : self.x.shape[0]].T

    @cached_property
    def whole_graph(self) -> Batch:
        return self.batch(np.zeros(self.x.shape[0]), classes=0)

    def pack(self, weights: Weights) -> np.ndarray:
        """Padding units start at zero, get no gradient, and so stay at zero."""
        stacked = np.concatenate([weights[0], weights[1].swapaxes(1, 2)], axis=1)
        packed = aligned(len(self.terms), self.blocks, stacked.shape[1], LANES)
        for b in range(self.blocks):
            block = stacked[:, :, b * LANES : (b + 1) * LANES]
            packed[:, b, :, : block.shape[2]] = block
        return packed

    def batch(self, labels: np.ndarray, classes: int, further: np.ndarray | None = None) -> Batch:
        targets, last = labelled(labels), self.terms[-1]
        field = field_of(targets, self.operator, self.x, hops=2 * last)
        padded = np.full(math.ceil(len(targets) / LANES) * LANES, -1, dtype=np.float32)
        padded[: len(targets)] = labels[targets]
        others = aligned(0 if further is None else classes, len(padded))
        if further is not None:
            others[:, : len(targets)] = further[targets].T
        inner = field.sizes[last]
        feature_words = len(field.features.rows)
        mask = np.full(feature_words + math.ceil(self.blocks * inner / 4), -1, dtype=np.int64)
        hidden_mask = mask[feature_words:].view(np.uint16)[: self.blocks * inner]
        return Batch(
            field,
            padded,
            scratch=aligned(last + 1, field.sizes[-1], LANES),
            hidden=aligned(self.blocks, last + 1, inner, LANES),
            **self._outputs(classes, len(padded)),
            further=others,
            mask=mask,
            hidden_mask=hidden_mask.reshape(self.blocks, inner),
        )

    def _outputs(self, classes: int, targets: int) -> dict[str, Any]:
        active = aligned(classes if self.network.output_relu else 0, targets)
        return {"output": aligned(classes, targets), "active": active}


def _kept(dropout: float) -> int:
    return max(1, round((1 - dropout) * 2**RATE_BITS))


def _state(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(2**64, size=1, dtype=np.uint64)


def warm_up() -> None:
    """Compile every entry point by training on a graph of two nodes."""
    gcn = Step("model", "gcn", f"{layers.__name__}:gcn")
    engine = FusedEngine(Graph.of(np.ones((2, 2))), Network(id="warm_up", model=gcn, epochs=1))
    engine.train(np.arange(2), np.random.default_rng(0), None)
