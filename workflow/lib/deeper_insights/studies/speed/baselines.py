"""The paper's GCN as others would train it. Each class has our engines' `train`."""

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.nn import GCNConv

from deeper_insights.graphs.filters import convolution
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import class_count, labelled
from deeper_insights.models.neural.sparse import SparseMatrix, dropout
from deeper_insights.settings.methods import Network


class TorchCSR:
    """The whole graph in every epoch, with all that plain PyTorch offers: CSR matrices whose
    transposes are built once, dropout on the non-zeros alone, and the fused Adam."""

    def __init__(self, graph: Graph, network: Network) -> None:
        self.network = network
        self.x, self.step = SparseMatrix(graph.inputs), SparseMatrix(convolution(graph.adjacency))

    def start(self, classes: int) -> list[Tensor]:
        shapes = (self.x.shape[1], self.network.hidden), (self.network.hidden, classes)
        self.weights = [
            torch.nn.init.xavier_uniform_(torch.empty(s)).requires_grad_() for s in shapes
        ]
        return self.weights

    def logits(self, training: bool) -> Tensor:
        rate = self.network.dropout
        hidden = (self.step @ (dropout(self.x, rate, training) @ self.weights[0])).relu()
        return self.step @ (dropout(hidden, rate, training) @ self.weights[1])

    def train(self, labels: np.ndarray, rng: np.random.Generator, validation: object) -> np.ndarray:
        torch.manual_seed(int(rng.integers(2**63)))
        network, nodes = self.network, torch.tensor(labelled(labels))
        wanted = torch.tensor(labels, dtype=torch.long)[nodes]
        optimiser = torch.optim.Adam(
            self.start(class_count(labels)),
            network.learning_rate,
            weight_decay=network.weight_decay,
            fused=True,
        )
        for _ in range(network.epochs):
            optimiser.zero_grad()
            F.cross_entropy(self.logits(True)[nodes], wanted).backward()
            optimiser.step()
        with torch.no_grad():
            return self.logits(False).softmax(dim=1).numpy()


class PyGDense(TorchCSR):
    """PyG's usual example: dense features, an edge list, and the normalisation cached."""

    def __init__(self, graph: Graph, network: Network) -> None:
        self.network = network
        self.features = torch.tensor(graph.inputs.toarray())
        links = sp.coo_array(graph.adjacency, dtype=np.float32)
        self.edges = (
            torch.tensor(np.array(links.coords), dtype=torch.long),
            torch.tensor(links.data),
        )

    def start(self, classes: int) -> list[Tensor]:
        shapes = (self.features.shape[1], self.network.hidden), (self.network.hidden, classes)
        self.layers = torch.nn.ModuleList(GCNConv(*s, cached=True, bias=False) for s in shapes)
        return list(self.layers.parameters())

    def logits(self, training: bool) -> Tensor:
        rate = self.network.dropout
        hidden = self.layers[0](F.dropout(self.features, rate, training), *self.edges).relu()
        return self.layers[1](F.dropout(hidden, rate, training), *self.edges)
