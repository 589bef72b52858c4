"""Networks that the survey compares the paper's with."""

from typing import Any

import scipy.sparse as sp
import torch
from torch import Tensor

from deeper_insights.graphs.graph import Graph, normalise_rows
from deeper_insights.models.neural import layers
from deeper_insights.models.neural.tapered import Tapered, byte_dropout
from deeper_insights.settings.methods import Network
from deeper_insights.settings.options import Amount, Count, PositiveShare, Rate


class GraphSAGE(Tapered):
    """Hamilton et al. 2017, with the mean of all neighbours in place of a sample's."""

    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        return layers.SAGEConv(inputs, outputs)

    @staticmethod
    def operator(graph: Graph, network: Network) -> sp.csr_array:
        return normalise_rows(graph.adjacency)

    def forward(self, x: Any, blocks: Any) -> Tensor:
        for depth, (layer, block) in enumerate(zip(self.layers, blocks, strict=True)):
            x = layer(self.drop(x.relu() if depth else x), block)
        return x


class GCNII(Tapered):
    """Chen et al. 2020: between two dense layers, `layers` convolutions that each mix the first
    layer's output back in, and whose weights count for less with depth."""

    teleport: PositiveShare = 0.1  # α
    strength: Amount = 0.5  # λ
    convolution_decay: Amount = 0.01

    def __init__(self, features: int, classes: int, network: Network) -> None:
        super().__init__(features, classes, network)
        self.convolutions = torch.nn.ModuleList(
            layers.GCN2Conv(
                network.hidden, self.teleport, self.strength, depth + 1, normalize=False
            )
            for depth in range(network.layers)
        )

    def widths(self, features: int, classes: int) -> list[int]:
        return [features, self.network.hidden, classes]

    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        return torch.nn.Linear(inputs, outputs)

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [
            {"params": self.layers.parameters()},
            {"params": self.convolutions.parameters(), "weight_decay": self.convolution_decay},
        ]

    def forward(self, x: Any, blocks: Any) -> Tensor:
        x = first = self.layers[0](self.drop(x)).relu_()
        for convolution, block in zip(self.convolutions, blocks, strict=True):
            x = convolution(self.drop(x), first, block).relu_()
        return self.layers[1](self.drop(x))


class GPRGNN(Tapered):
    """Chien et al. 2021: Σ γₖÂᵏ times a perceptron's logits. The γ start as PageRank's and are
    learnt, so they can turn negative where edges join unlike nodes."""

    teleport: PositiveShare = 0.1
    steps: Count = 10
    logit_dropout: Rate = 0.5

    def __init__(self, features: int, classes: int, network: Network) -> None:
        super().__init__(features, classes, network)
        shares = (1 - self.teleport) ** torch.arange(self.hops(network) + 1.0)
        shares[:-1] *= self.teleport
        self.shares = torch.nn.Parameter(shares)

    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        return torch.nn.Linear(inputs, outputs)

    @classmethod
    def hops(cls, network: Network) -> int:
        return cls.steps

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": self.layers.parameters()}, {"params": [self.shares], "weight_decay": 0}]

    def forward(self, x: Any, blocks: Any) -> Tensor:
        for depth, layer in enumerate(self.layers):
            x = layer(self.drop(x.relu() if depth else x))
        x = byte_dropout(x, self.logit_dropout, self.training)
        last, *others = self.shares.flip(0)
        total = last * x
        for share, block in zip(others, blocks, strict=True):  # Horner's rule
            total = block @ total + share * x[: block.shape[0]]
        return total
