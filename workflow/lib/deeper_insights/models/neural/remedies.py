"""Models from other papers: remedies for over-smoothing, and what GCNs were compared with."""

from typing import Any, Literal

import scipy.sparse as sp
import torch
from torch import Tensor
from torch_geometric.nn import JumpingKnowledge

from deeper_insights.graphs import filters
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.solvers import Solver
from deeper_insights.models.neural import layers
from deeper_insights.models.neural.models import FCN, GCN
from deeper_insights.models.neural.sparse import Product, SparseMatrix, dropout
from deeper_insights.settings.methods import Network
from deeper_insights.settings.options import Amount, Count, PositiveShare, Rate, Share


class SelfWeight(GCN):
    p: Share = 0.5

    @classmethod
    def operator(cls, graph: Graph, network: Network) -> sp.csr_array:
        return filters.self_weighted(graph.adjacency, cls.p)


class SGC(GCN):
    """Wu et al. 2019: ÂᵏXW + b with k = `layers`, computed as Âᵏ(XW) to keep X sparse."""

    def __init__(self, features: int, classes: int, network: Network) -> None:
        super().__init__(features, classes, network)
        self.bias = torch.nn.Parameter(torch.zeros(classes))

    def widths(self, features: int, classes: int) -> list[int]:
        return [features, classes]

    def forward(self, x: Any, operator: Any) -> Tensor:
        x = super().forward(x, operator)
        for _ in range(self.network.layers - 1):
            x = operator @ x
        return x + self.bias


class Perceptron(GCN):
    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        return layers.Dense(inputs, outputs, bias=True)


class APPNP(Perceptron):
    """Gasteiger et al. 2019: a perceptron's logits, spread by steps of personalised PageRank."""

    teleport: PositiveShare = 0.1
    steps: Count = 10
    edge_dropout: Rate = 0

    @classmethod
    def hops(cls, network: Network) -> int | None:
        return cls.steps

    def forward(self, x: Any, operator: Any) -> Tensor:
        spread = logits = super().forward(x, operator)
        for _ in range(self.steps):
            thinned = dropout(operator, self.edge_dropout, self.training)
            spread = torch.lerp(thinned @ spread, logits, self.teleport)
        return spread


class PPNP(Perceptron):
    """APPNP's limit, α(I − (1 − α)Â)⁻¹, by sparse solves on the CPU."""

    teleport: PositiveShare = 0.1

    @staticmethod
    def hops(network: Network) -> int | None:
        return None

    @classmethod
    def inputs(cls, x: sp.csr_array, operator: sp.csr_array, network: Network) -> tuple[Any, ...]:
        system = sp.eye_array(operator.shape[0]) - (1 - cls.teleport) * operator
        solver = Solver(system / cls.teleport)

        def solve(dense: Tensor) -> Tensor:
            return torch.from_numpy(solver(dense.detach().cpu().numpy())).to(dense)

        return SparseMatrix(x, network.device), solve

    def forward(self, x: Any, operator: Any) -> Tensor:
        return Product.apply(super().forward(x, operator), operator, operator)


class JumpingKnowledgeNet(GCN):
    """Xu et al. 2018: a linear classifier on the outputs of all the convolutions."""

    combine: Literal["concat", "mean", "max"] = "concat"

    def __init__(self, features: int, classes: int, network: Network) -> None:
        super().__init__(features, classes, network)
        mode = "cat" if self.combine == "concat" else self.combine
        self.jump = None if mode == "mean" else JumpingKnowledge(mode)
        width = network.hidden * (network.layers if mode == "cat" else 1)
        self.head = layers.Dense(width, classes, bias=True)

    def widths(self, features: int, classes: int) -> list[int]:
        return [features, *[self.network.hidden] * self.network.layers]

    def forward(self, x: Any, operator: Any) -> Tensor:
        outputs = [output.relu() for output in self.outputs(x, operator)]
        joined = torch.stack(outputs).mean(dim=0) if self.jump is None else self.jump(outputs)
        return self.head(self.drop(joined))


class GINLayer(torch.nn.Module):
    """A perceptron on the sum over a node and its neighbours. Its first weights commute with
    that sum, and go before it to keep the features sparse."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.first = layers.Dense(inputs, hidden)
        rest = torch.nn.Sequential(torch.nn.ReLU(), layers.Dense(hidden, outputs, bias=True))
        self.sum = layers.GINConv(rest)

    def forward(self, x: Any, operator: Any) -> Tensor:
        return self.sum(self.first(x), operator)


class GIN(GCN):
    """Xu et al. 2019, with ε = 0."""

    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        return GINLayer(inputs, self.network.hidden, outputs)

    @staticmethod
    def operator(graph: Graph, network: Network) -> sp.csr_array:
        return graph.adjacency


class LaplacianPerceptron(FCN):
    """The loss gains `strength` · Σ Aᵢⱼ‖f(xᵢ) − f(xⱼ)‖² / Σ Aᵢⱼ, with f the probabilities."""

    strength: Amount = 0.3

    @staticmethod
    def operator(graph: Graph, network: Network) -> sp.csr_array:
        return 2 * filters.laplacian(graph.adjacency) / (graph.adjacency.sum() or 1)

    @staticmethod
    def hops(network: Network) -> int | None:
        return None

    def penalty(self, logits: Tensor, *inputs: Any) -> Tensor | float:
        f = logits.softmax(dim=1)
        return self.strength * (f * (inputs[1] @ f)).sum()
