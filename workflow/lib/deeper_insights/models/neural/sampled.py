"""Train a user's model in batches of nodes, each with a sample of its neighbourhood.

PyG's `NeighborLoader` does the same, but needs a compiled package that PyPI does not have.
"""

import copy
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from torch import Tensor

from deeper_insights.graphs.labels import labelled
from deeper_insights.models.neural import models
from deeper_insights.models.neural.engine import TorchEngine
from deeper_insights.models.neural.plugin import as_tensors, has_weights


def neighbourhood(
    adjacency: sp.csr_array, targets: np.ndarray, hops: int, most: int, rng: np.random.Generator
) -> tuple[np.ndarray, sp.coo_array]:
    """The nodes, `targets` first, and edges from up to `most` neighbours to each inner node."""
    nodes, start, found = targets, 0, []
    for _ in range(hops):
        rows = adjacency[nodes[start:]]
        row = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
        shuffled = np.lexsort((rng.random(rows.nnz), row))
        kept = shuffled[np.arange(rows.nnz) - rows.indptr[row] < most]
        found.append((rows.indices[kept], start + row[kept], rows.data[kept]))
        start, nodes = len(nodes), np.append(nodes, np.setdiff1d(rows.indices[kept], nodes))
    sources, ends, weights = map(np.concatenate, zip(*found, strict=True))
    order = nodes.argsort()
    sources = order[nodes.searchsorted(sources, sorter=order)]
    return nodes, sp.coo_array((weights, (sources, ends)), shape=(len(nodes),) * 2)


class SampledEngine(TorchEngine):
    @torch.enable_grad()
    def fit(
        self,
        model: models.GCN,
        labels: np.ndarray,
        validation: np.ndarray | None = None,
        further: np.ndarray | None = None,
    ) -> None:
        """An epoch is one step for each batch. Its training accuracy is counted on the way."""
        optimiser, best, kept = self.optimiser(model), -1, None
        known, held_out = labelled(labels), None if validation is None else labelled(validation)
        for _ in range(self.network.epochs):
            right, order = 0, torch.randperm(len(known)).numpy()
            for batch, logits in self._passes(model.train(), known[order]):
                wanted = torch.tensor(labels[batch], dtype=torch.long, device=logits.device)
                right += int((logits.argmax(dim=1) == wanted).sum())
                optimiser.zero_grad()
                F.cross_entropy(logits, wanted).backward()
                optimiser.step()
            if validation is not None:
                predicted = self.predicted(model, held_out).argmax(dim=1).numpy()
                right = int((predicted == validation[held_out]).sum())
            if self.network.checkpoint != "last" and right > best:
                best, kept = right, copy.deepcopy(model.state_dict())
            if validation is None and best == len(known):
                break
        if kept is not None:
            model.load_state_dict(kept)

    @torch.no_grad()
    def predicted(self, model: models.GCN, nodes: np.ndarray | None = None) -> Tensor:
        nodes = np.arange(self.graph.nodes) if nodes is None else nodes
        return torch.cat([logits.cpu() for _, logits in self._passes(model.eval(), nodes)])

    def _passes(self, model: models.GCN, nodes: np.ndarray) -> Iterator[tuple[np.ndarray, Tensor]]:
        graph, network = self.graph, self.network
        rng = np.random.default_rng(int(torch.randint(2**62, ())))
        for start in range(0, len(nodes), network.batch_size):
            batch = nodes[start : start + network.batch_size]
            seen, edges = neighbourhood(graph.adjacency, batch, network.layers, network.fanout, rng)
            inputs = as_tensors(graph.inputs[seen], edges, self.weighted, network)
            yield batch, model(*inputs)[: len(batch)]

    @cached_property
    def weighted(self) -> bool:
        return has_weights(self.graph.adjacency)
