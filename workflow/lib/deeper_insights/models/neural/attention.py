"""Graph attention by sparse products, which never hold a value for every edge and channel."""

from typing import Any

import scipy.sparse as sp
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric import nn

from deeper_insights.graphs import filters
from deeper_insights.graphs.graph import Graph, canonical
from deeper_insights.models.neural.tapered import BagMatrix, Tapered, byte_dropout
from deeper_insights.settings.methods import Network
from deeper_insights.settings.options import Count


class Edges:
    """An operator's entries, each of which takes a message from its column to its row."""

    def __init__(self, operator: sp.csr_array, device: str) -> None:
        operator = canonical(operator)
        (rows, columns), (receivers, senders) = operator.tocoo().coords, operator.shape
        self.matrix = BagMatrix(operator, device)
        # Products with these look up each edge's end, and add up each row's edges.
        receiver = sp.eye_array(receivers, format="csr")[rows]
        self.sender = BagMatrix(sp.eye_array(senders, format="csr")[columns], device)
        self.receiver, self.total = BagMatrix(receiver, device), BagMatrix(receiver.T, device)

    def exponentials(self, scores: Tensor) -> Tensor:
        """The numerators of each row's softmax, times the edges' weights."""
        starts, edges = self.total.structure
        top = F.embedding_bag(edges, scores.detach(), starts, mode="max", include_last_offset=True)
        return (scores - self.receiver @ top).exp() * self.matrix.values[:, None]


class Weighted(torch.autograd.Function):
    """A sparse product whose matrix has learnt values."""

    @staticmethod
    def forward(context: Any, values: Tensor, dense: Tensor, pattern: BagMatrix) -> Tensor:
        context.matrix = pattern.with_values(values.detach().contiguous())
        context.dense = dense.detach().contiguous()
        return context.matrix.times(context.dense)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        matrix, gradient = context.matrix, gradients[0].contiguous()
        sampled = torch.sparse.sampled_addmm(matrix.tensor(), gradient, context.dense.T, beta=0)
        return sampled.values(), matrix.transposed_times(gradient), None


class GATConv(nn.GATConv):
    """As in the authors' code, dropout also thins the messages."""

    def forward(self, x: Any, edges: Edges) -> Tensor:
        h = self.lin(x).view(-1, self.heads, self.out_channels)
        sending = (h * self.att_src).sum(dim=2)
        receiving = (h[: edges.matrix.shape[0]] * self.att_dst).sum(dim=2)
        scores = edges.sender @ sending + edges.receiver @ receiving
        shares = edges.exponentials(F.leaky_relu(scores, self.negative_slope))
        kept, h = (byte_dropout(each, self.dropout, self.training) for each in (shares, h))
        heads = zip(kept.T.contiguous(), h.unbind(dim=1), strict=True)
        sums = torch.stack([Weighted.apply(*head, edges.matrix) for head in heads], dim=1)
        return (sums / (edges.total @ shares)[:, :, None]).flatten(1) + self.bias


class GAT(Tapered):
    """Veličković et al. 2018. `hidden` is the width of each head; the last layer has one head."""

    heads: Count = 8

    def stack(self, features: int, classes: int) -> list[torch.nn.Module]:
        network, heads = self.network, self.heads
        *inner, last = [features, *[heads * network.hidden] * (network.layers - 1)]
        hidden = [GATConv(width, network.hidden, heads, dropout=network.dropout) for width in inner]
        return [*hidden, GATConv(last, classes, dropout=network.dropout)]

    @staticmethod
    def operator(graph: Graph, network: Network) -> sp.csr_array:
        return filters.with_loops(graph.adjacency)

    @staticmethod
    def block(operator: sp.csr_array, network: Network) -> Any:
        return Edges(operator, network.device)

    def forward(self, x: Any, blocks: Any) -> Tensor:
        for depth, (layer, edges) in enumerate(zip(self.layers, blocks, strict=True)):
            x = layer(self.drop(F.elu(x) if depth else x), edges)
        return x
