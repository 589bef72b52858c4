"""What makes wide and deep networks affordable on a CPU: each layer computes only the nodes that
later layers read, with cheaper products and dropout."""

from itertools import pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from torch import Tensor

from deeper_insights.models.neural.models import GCN
from deeper_insights.models.neural.sparse import SparseMatrix
from deeper_insights.settings.methods import Network

BYTE_VALUES = 256


class BagMatrix(SparseMatrix):
    """Multiplies by `embedding_bag`: three times as fast as a CSR tensor at 64 columns."""

    def times(self, dense: Tensor) -> Tensor:
        return _weighted_sums(self.structure, self.values, dense)

    def transposed_times(self, dense: Tensor) -> Tensor:
        values = self.values.index_select(0, self.flipped_order)
        return _weighted_sums(self.flipped_structure, values, dense)


def _weighted_sums(structure: tuple[Tensor, Tensor], values: Tensor, dense: Tensor) -> Tensor:
    starts, columns = structure
    return F.embedding_bag(
        columns, dense, starts, mode="sum", per_sample_weights=values, include_last_offset=True
    )


def byte_dropout(x: Any, p: float, training: bool) -> Any:
    """One random byte decides on each value, so `p` is rounded to a multiple of 1/256."""
    if not (training and p):
        return x
    if isinstance(x, BagMatrix):
        return x.with_values(byte_dropout(x.values, p, training))
    kept = max(1, round((1 - p) * BYTE_VALUES))
    words = torch.empty(x.numel() // 8 + 1, dtype=torch.int64, device=x.device)
    draws = words.random_(-(2**63), None).view(torch.uint8)[: x.numel()].view(x.shape)
    return x * draws.to(x.dtype).lt_(kept).mul_(BYTE_VALUES / kept)


class Tapered(GCN):
    """`forward` gets a block of the operator for each hop. Nodes are numbered by their distance
    from the labels, so a block's rows are the first of its columns."""

    @classmethod
    def hops(cls, network: Network) -> int:
        return network.layers

    @staticmethod
    def block(operator: sp.csr_array, network: Network) -> Any:
        return BagMatrix(operator, network.device)

    @classmethod
    def inputs(cls, x: sp.csr_array, operator: sp.csr_array, network: Network) -> tuple[Any, ...]:
        return BagMatrix(x, network.device), [cls.block(operator, network)] * cls.hops(network)

    @classmethod
    def pruned(
        cls, x: sp.csr_array, operator: sp.csr_array, distance: np.ndarray, network: Network
    ) -> tuple[np.ndarray, tuple[Any, ...]]:
        sizes = [int((distance <= hop).sum()) for hop in range(cls.hops(network), -1, -1)]
        nodes = np.argsort(distance, kind="stable")[: sizes[0]]
        operator, shapes = operator[nodes][:, nodes], list(pairwise(sizes))
        blocks = {(m, n): cls.block(operator[:n, :m], network) for m, n in set(shapes)}
        return nodes, (BagMatrix(x[nodes], network.device), [blocks[shape] for shape in shapes])

    def drop(self, x: Any) -> Any:
        return byte_dropout(x, self.network.dropout, self.training)
