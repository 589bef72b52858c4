"""One training loop for every model: the reference that the fused engine is tested against."""

import copy
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from deeper_insights.core.code import resolve
from deeper_insights.core.errors import InputError
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import class_count, labelled
from deeper_insights.models.neural import models
from deeper_insights.models.neural.plugin import Plugin
from deeper_insights.settings.methods import Network

# MKL picks its kernels for exp, sqrt and the like at the first call. If several threads make that
# call, one may get four digits only (pytorch/pytorch#188792), so a single thread makes it here.
torch.ones(1, dtype=torch.float32, device="cpu").exp()


@contextmanager
def _float32() -> Iterator[None]:
    """Whatever default a caller has set, which is back afterwards."""
    theirs = torch.get_default_dtype()
    torch.set_default_dtype(torch.float32)
    try:
        yield
    finally:
        torch.set_default_dtype(theirs)


@contextmanager
def deterministic_kernels() -> Iterator[None]:
    """CUDA's quickest kernels add in any order. Where torch has no other, it warns.

    A caller's own setting is back afterwards.
    """
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # read at cuBLAS's first use
    asked = torch.are_deterministic_algorithms_enabled()
    warn_only = torch.is_deterministic_algorithms_warn_only_enabled()
    torch.use_deterministic_algorithms(True, warn_only=warn_only or not asked)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(asked, warn_only=warn_only)


class Batch(NamedTuple):
    """The part of the graph that some labelled nodes can see, and their place in it."""

    inputs: tuple[Any, ...]
    targets: Tensor
    labels: Tensor
    further: Tensor | None = None

    def right(self, logits: Tensor) -> int:
        return int((logits[self.targets].argmax(dim=1) == self.labels).sum())


class TorchEngine:
    def __init__(self, graph: Graph, network: Network) -> None:
        if network.device == "cuda" and not torch.cuda.is_available():
            raise InputError("device: cuda, but PyTorch finds no GPU here. Allowed: cpu.")
        self.graph, self.network = graph, network
        kind = resolve(network.model.path)
        self.kind = kind.with_options(network.options) if issubclass(kind, models.GCN) else Plugin
        self.operator = self.kind.operator(graph, network)

    @_float32()
    def train(
        self,
        labels: np.ndarray,
        rng: np.random.Generator,
        validation: np.ndarray | None,
        further: np.ndarray | None = None,
    ) -> np.ndarray:
        """`further` is nodes × classes, true where a labelled node has another label too."""
        with self._seeded(rng):
            model = self.new_model(class_count(labels))
            self.fit(model, labels, validation, further)
            return self.predicted(model).softmax(dim=1).numpy()

    def trained(
        self, labels: np.ndarray, rng: np.random.Generator, validation: np.ndarray | None = None
    ) -> models.GCN:
        with self._seeded(rng):
            model = self.new_model(class_count(labels))
            self.fit(model, labels, validation)
        return model

    @contextmanager
    def _seeded(self, rng: np.random.Generator) -> Iterator[None]:
        # A caller's own random state stays as it was. `torch.manual_seed` would reseed every GPU.
        on_gpu, seed = self.network.device == "cuda", int(rng.integers(2**63))
        with (
            torch.random.fork_rng(devices=[torch.cuda.current_device()] if on_gpu else []),
            deterministic_kernels() if on_gpu else nullcontext(),
        ):
            torch.default_generator.manual_seed(seed)
            if on_gpu:
                torch.cuda.manual_seed(seed)
            yield

    def new_model(self, classes: int) -> models.GCN:
        return self.kind(self.graph.inputs.shape[1], classes, self.network).to(self.network.device)

    def optimiser(self, model: models.GCN) -> torch.optim.Adam:
        network = self.network
        if not any(parameter.requires_grad for parameter in model.parameters()):
            raise InputError(
                f"definitions.{network.id}.model: {network.model.path} has no parameters to train. "
                "Allowed: a network with some, or a function from graph and labels to scores."
            )
        return torch.optim.Adam(
            model.parameter_groups(),
            network.learning_rate,
            weight_decay=network.weight_decay,
            fused=True,
        )

    @torch.enable_grad()
    def fit(
        self,
        model: models.GCN,
        labels: np.ndarray,
        validation: np.ndarray | None = None,
        further: np.ndarray | None = None,
    ) -> None:
        network, training = self.network, self.batch(labels, further)
        held_out = None if validation is None else self.batch(validation)
        optimiser, best, kept = self.optimiser(model), -1, None
        for steps in range(network.epochs + 1):
            # One pass with fresh dropout both measures the last step and begins the next.
            logits = self._output(model.train(), training.inputs)
            if steps and network.checkpoint != "last":
                if held_out is None and network.separate_accuracy_pass:
                    right = training.right(self._output(model, training.inputs))
                elif held_out is None:
                    right = training.right(logits)
                else:
                    right = held_out.right(self.logits(model, held_out.inputs).to(network.device))
                if right > best:
                    best, kept = right, copy.deepcopy(model.state_dict())
            if steps == network.epochs or (held_out is None and best == len(training.labels)):
                break
            optimiser.zero_grad()
            loss = F.cross_entropy(logits[training.targets], training.labels)
            if training.further is not None:  # TensorFlow's gradient: the softmax minus all labels
                loss = loss - (logits[training.targets] * training.further).sum(dim=1).mean()
            (loss + model.penalty(logits, *training.inputs)).backward()
            optimiser.step()
        if kept is not None:
            model.load_state_dict(kept)

    @torch.no_grad()
    def predicted(self, model: models.GCN) -> Tensor:
        """Every node's logits."""
        return self._output(model.train(self.network.prediction_dropout), self.whole_graph).cpu()

    @torch.no_grad()
    def logits(self, model: models.GCN, inputs: tuple[Any, ...] | None = None) -> Tensor:
        return self._output(model.eval(), inputs or self.whole_graph).cpu()

    def _output(self, model: models.GCN, inputs: tuple[Any, ...]) -> Tensor:
        return model(*inputs).relu() if self.network.output_relu else model(*inputs)

    @cached_property
    def whole_graph(self) -> tuple[Any, ...]:
        return self.kind.inputs(self.graph.inputs, self.operator, self.network)

    def batch(self, labels: np.ndarray, further: np.ndarray | None = None) -> Batch:
        targets, hops = labelled(labels), self.kind.hops(self.network)
        classes = torch.tensor(labels[targets], dtype=torch.long, device=self.network.device)
        others = None if further is None else torch.tensor(further[targets], device=classes.device)
        if hops is None:
            inputs = self.whole_graph
        else:
            distance = self.graph.hops_from(targets, limit=hops)
            nodes, inputs = self.kind.pruned(
                self.graph.inputs, self.operator, distance, self.network
            )
            targets = labelled(labels[nodes])
        return Batch(inputs, torch.tensor(targets, device=self.network.device), classes, others)
