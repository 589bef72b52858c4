"""Constant sparse operands that keep their transpose, so the backward pass never rebuilds it."""

import copy
import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from torch import Tensor

from deeper_insights.graphs.graph import canonical

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")

LinearMap = Callable[[Tensor], Tensor]


class Product(torch.autograd.Function):
    """Apply a constant linear map, given together with its transpose."""

    @staticmethod
    def forward(context: Any, dense: Tensor, apply: LinearMap, transposed: LinearMap) -> Tensor:
        context.transposed = transposed
        return apply(dense.contiguous())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradients[0].contiguous()), None, None


class SparseMatrix:
    """Supports `@`, and stands in for a tensor in `F.linear` and `F.dropout`."""

    def __init__(self, matrix: sp.sparray, device: str = "cpu") -> None:
        matrix = canonical(matrix)
        positions = (np.arange(matrix.nnz, dtype=np.int32), matrix.indices, matrix.indptr)
        flipped = sp.csr_array(positions, shape=matrix.shape).T.tocsr()

        def tensor(array: np.ndarray) -> Tensor:
            return torch.tensor(array, device=device)

        self.shape = matrix.shape
        self.values = tensor(matrix.data)
        self.structure = tensor(matrix.indptr), tensor(matrix.indices)
        self.flipped_structure = tensor(flipped.indptr), tensor(flipped.indices)
        self.flipped_order = tensor(flipped.data)

    def tensor(self) -> Tensor:
        return _csr(self.structure, self.values, self.shape)

    def with_values(self, values: Tensor) -> Self:
        """The same pattern with other values."""
        changed = copy.copy(self)
        changed.values = values
        return changed

    def __matmul__(self, dense: Tensor) -> Tensor:
        return Product.apply(dense, self.times, self.transposed_times)

    def times(self, dense: Tensor) -> Tensor:
        return self.tensor() @ dense

    def transposed_times(self, dense: Tensor) -> Tensor:
        values = self.values.index_select(0, self.flipped_order)
        return _csr(self.flipped_structure, values, self.shape[::-1]) @ dense

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        return self @ weight.T if bias is None else self @ weight.T + bias

    def dropout(self, p: float, training: bool = True, inplace: bool = False) -> Self:
        return self.with_values(dropout(self.values, p, training))

    @classmethod
    def __torch_function__(cls, function: Any, _types: Any, args: Any, kwargs: Any = None) -> Any:
        methods: dict[Any, Any] = {F.linear: cls.linear, F.dropout: cls.dropout}
        return methods[function](*args, **(kwargs or {})) if function in methods else NotImplemented


def dropout(x: Any, p: float, training: bool) -> Any:
    """`F.dropout` from uniform numbers, which a CPU draws several times faster than Bernoullis."""
    if not (training and p):
        return x
    if isinstance(x, SparseMatrix):
        return x.dropout(p)
    return x * torch.rand_like(x).ge_(p).div_(1 - p)


def _csr(structure: tuple[Tensor, Tensor], values: Tensor, shape: tuple[int, ...]) -> Tensor:
    return torch.sparse_csr_tensor(*structure, values, shape, check_invariants=False)
