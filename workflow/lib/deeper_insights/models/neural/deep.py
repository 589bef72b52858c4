"""A recipe with which deep networks train, and remedies for over-smoothing on top of it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric import nn

from deeper_insights.graphs import filters
from deeper_insights.graphs.graph import Graph
from deeper_insights.models.neural.models import GCN
from deeper_insights.models.neural.remedies import GIN, SelfWeight
from deeper_insights.models.neural.sparse import SparseMatrix
from deeper_insights.settings.methods import Network
from deeper_insights.settings.options import Rate, Share

# Adam moves every weight by about the learning rate, and the moves of successive layers multiply.
# More inner layers than this share the rate that this many would have.
LAYERS_AT_FULL_RATE = 4


class DeepGCN(GCN):
    """The inner layers, all but the first and the last, start at the identity, learn slowly and
    have no dropout. Only the first layer's weights decay."""

    def __init__(self, features: int, classes: int, network: Network) -> None:
        super().__init__(features, classes, network)
        for values in self.layers[1:-1].parameters():
            self.start(values)

    def start(self, values: Tensor) -> None:
        (torch.nn.init.eye_ if values.ndim == 2 else torch.nn.init.zeros_)(values)

    def parameter_groups(self) -> list[dict[str, Any]]:
        inner = self.layers[1:-1]
        rate = self.network.learning_rate / max(1, len(inner) / LAYERS_AT_FULL_RATE)
        return [
            {"params": self.layers[0].parameters()},
            {"params": inner.parameters(), "weight_decay": 0, "lr": rate},
            {"params": self.layers[1:][-1:].parameters(), "weight_decay": 0},
        ]

    def outputs(self, x: Any, operator: Any) -> Iterator[Tensor]:
        for depth, layer in enumerate(self.layers):
            x = self.activate(x) if depth else x
            inner = 0 < depth < len(self.layers) - 1
            x = self.inner(layer, x, operator) if inner else layer(self.drop(x), operator)
            yield x

    def activate(self, x: Tensor) -> Tensor:
        return x.relu()

    def inner(self, layer: torch.nn.Module, x: Tensor, operator: Any) -> Tensor:
        return layer(x, operator)


class DeepSelfWeight(DeepGCN, SelfWeight):
    p: Share = 0.5


class DeepGIN(DeepGCN, GIN):
    """Sums grow fastest around the hubs, so each node's vector is kept at unit length."""

    def activate(self, x: Tensor) -> Tensor:
        return F.normalize(x).relu()


class Residual(DeepGCN):
    """An inner layer gives H + ÂHW. It starts as the identity too, which here means W = 0."""

    def start(self, values: Tensor) -> None:
        torch.nn.init.zeros_(values)

    def inner(self, layer: torch.nn.Module, x: Tensor, operator: Any) -> Tensor:
        return x + layer(x, operator)


class PairNorm(DeepGCN):
    """Zhao and Akoglu 2020: between layers, centre the nodes and give each unit length."""

    def __init__(self, features: int, classes: int, network: Network) -> None:
        super().__init__(features, classes, network)
        self.norm = nn.PairNorm(scale_individually=True)

    @staticmethod
    def hops(network: Network) -> int | None:
        return None

    def activate(self, x: Tensor) -> Tensor:
        return self.norm(x).relu()


class DropEdge(DeepGCN):
    """Rong et al. 2020: each epoch trains on Â of the graph without a random share of its edges."""

    edge_dropout: Rate = 0.5

    @staticmethod
    def operator(graph: Graph, network: Network) -> sp.csr_array:
        return graph.adjacency

    @staticmethod
    def hops(network: Network) -> int | None:
        return None

    @staticmethod
    def inputs(x: sp.csr_array, operator: sp.csr_array, network: Network) -> tuple[Any, ...]:
        return SparseMatrix(x, network.device), sp.triu(operator, format="coo")

    def outputs(self, x: Any, edges: Any) -> Iterator[Tensor]:
        if self.training:
            kept = torch.rand(edges.nnz).numpy() >= self.edge_dropout
            edges = sp.coo_array((np.where(kept, edges.data, 0), edges.coords), edges.shape)
        step = filters.convolution(edges + edges.T)
        return super().outputs(x, SparseMatrix(step, self.network.device))
