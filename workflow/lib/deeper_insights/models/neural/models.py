"""The paper's networks. Each maps features and its own operator to logits."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor

from deeper_insights.graphs import filters
from deeper_insights.graphs.graph import Graph
from deeper_insights.models.neural.layers import ChebConv, Dense, GCNConv
from deeper_insights.models.neural.sparse import SparseMatrix, dropout
from deeper_insights.settings.methods import Network
from deeper_insights.settings.options import Count, Flag


class GCN(torch.nn.Module):
    """Layers with dropout before each and ReLU between them. Other models vary its parts, and
    declare their options as annotated class attributes."""

    def __init__(self, features: int, classes: int, network: Network) -> None:
        super().__init__()
        self.network = network
        self.layers = torch.nn.ModuleList(self.stack(features, classes))

    @classmethod
    def with_options(cls, options: dict[str, Any]) -> type["GCN"]:
        """A class and no instance, as the operator and the hops are needed before any weights."""
        return type(cls.__name__, (cls,), options)

    def stack(self, features: int, classes: int) -> list[torch.nn.Module]:
        return [self.layer(*pair) for pair in pairwise(self.widths(features, classes))]

    def widths(self, features: int, classes: int) -> list[int]:
        return [features, *[self.network.hidden] * (self.network.layers - 1), classes]

    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        return GCNConv(inputs, outputs)

    @staticmethod
    def operator(graph: Graph, network: Network) -> sp.csr_array:
        return filters.convolution(graph.adjacency)

    @staticmethod
    def hops(network: Network) -> int | None:
        """How far a node's output can see, or None if training needs the whole graph."""
        return network.layers

    @staticmethod
    def inputs(x: sp.csr_array, operator: sp.csr_array, network: Network) -> tuple[Any, ...]:
        """The arguments of `forward`."""
        return SparseMatrix(x, network.device), SparseMatrix(operator, network.device)

    @classmethod
    def pruned(
        cls, x: sp.csr_array, operator: sp.csr_array, distance: np.ndarray, network: Network
    ) -> tuple[np.ndarray, tuple[Any, ...]]:
        """The nodes at a finite distance from the labels, and the arguments of `forward` there."""
        nodes = np.flatnonzero(np.isfinite(distance))
        return nodes, cls.inputs(x[nodes], operator[nodes][:, nodes], network)

    def parameter_groups(self) -> list[dict[str, Any]]:
        """For the optimiser. A group may have a weight decay of its own."""
        return [{"params": self.parameters()}]

    def drop(self, x: Any) -> Any:
        return dropout(x, self.network.dropout, self.training)

    def outputs(self, x: Any, operator: Any) -> Iterator[Tensor]:
        """Each layer's output, before its ReLU."""
        for depth, layer in enumerate(self.layers):
            x = layer(self.drop(x.relu() if depth else x), operator)
            yield x

    def forward(self, x: Any, operator: Any) -> Tensor:
        return list(self.outputs(x, operator))[-1]

    def penalty(self, logits: Tensor, *inputs: Any) -> Tensor | float:
        """What the model adds to the cross-entropy."""
        return 0.0


class FCN(GCN):
    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        return Dense(inputs, outputs)

    @staticmethod
    def hops(network: Network) -> int | None:
        return 0


class Cheby(GCN):
    terms: Count = 3
    exact_eigenvalue: Flag = False

    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        return ChebConv(inputs, outputs, self.terms)

    @classmethod
    def operator(cls, graph: Graph, network: Network) -> sp.csr_array:
        return filters.rescaled_laplacian(graph.adjacency, cls.exact_eigenvalue)

    @classmethod
    def hops(cls, network: Network) -> int | None:
        return network.layers * (cls.terms - 1)
