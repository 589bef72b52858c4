"""A user's own `torch.nn.Module`, named by import path and called as PyG's models are."""

import inspect
from collections.abc import Callable
from functools import cache
from inspect import Parameter
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor

from deeper_insights.core.code import resolve
from deeper_insights.core.errors import InputError
from deeper_insights.graphs.graph import Graph
from deeper_insights.models.neural.models import GCN
from deeper_insights.settings.methods import Network

MAX_DENSE_VALUES = 500_000_000


class Plugin(GCN):
    """Its one layer is `Model(in_channels=…, out_channels=…, **options)`."""

    def widths(self, features: int, classes: int) -> list[int]:
        return [features, classes]

    def layer(self, inputs: int, outputs: int) -> torch.nn.Module:
        key = f"definitions.{self.network.id}"
        model = resolve(self.network.model.path)
        arguments = {"in_channels": inputs, "out_channels": outputs, **self.network.options}
        try:
            inspect.signature(model).bind(**arguments)
        except TypeError as error:
            raise InputError(f"{key}: the model was given {arguments}, and {error}") from error
        return model(**arguments)

    @staticmethod
    def operator(graph: Graph, network: Network) -> sp.csr_array:
        return graph.adjacency

    @staticmethod
    def hops(network: Network) -> int | None:
        return None

    @staticmethod
    def inputs(x: sp.csr_array, operator: sp.csr_array, network: Network) -> tuple[Any, ...]:
        return as_tensors(x, operator.tocoo(), has_weights(operator), network)

    def forward(self, x: Any, edge_index: Any, edge_weight: Any = None) -> Tensor:
        model = self.layers[0]
        parameter = _weights_parameter(type(model).forward)
        if parameter and edge_weight is None and _is_required(parameter):
            edge_weight = x.new_ones(edge_index.shape[1])
        if parameter is None or edge_weight is None:
            return model(x, edge_index)
        if parameter.name == "edge_weight":
            return model(x, edge_index, edge_weight=edge_weight)
        return model(x, edge_index, edge_weight)


@cache
def _weights_parameter(forward: Callable[..., Any]) -> Parameter | None:
    """`edge_weight`, or else the third of a user's `forward`. In PyG that means something else."""
    parameters = inspect.signature(forward).parameters
    if "edge_weight" in parameters or forward.__module__.startswith("torch_geometric."):
        return parameters.get("edge_weight")
    positional = [p for p in parameters.values() if p.kind not in (p.KEYWORD_ONLY, p.VAR_KEYWORD)]
    after_edges = positional[3:] or [p for p in positional if p.kind == p.VAR_POSITIONAL]
    return after_edges[0] if after_edges else None


def _is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL


def has_weights(adjacency: sp.csr_array) -> bool:
    return bool((adjacency.data != 1).any())


def as_tensors(
    x: sp.csr_array, edges: sp.coo_array, weighted: bool, network: Network
) -> tuple[Tensor, ...]:
    if x.shape[0] * x.shape[1] > MAX_DENSE_VALUES:
        raise InputError(
            f"{network.id} gets dense features, and {x.shape[0]:,} × {x.shape[1]:,} values exceed "
            f"the limit of {MAX_DENSE_VALUES:,}. Give it a batch_size, or a smaller one."
        )
    arrays = [x.toarray(), np.array(edges.coords, dtype=np.int64)]
    if weighted:
        arrays.append(edges.data.astype(np.float32))
    return tuple(torch.tensor(array, device=network.device) for array in arrays)
