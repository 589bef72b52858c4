"""The models beyond the paper, against PyG's own and dense formulas."""

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric import nn

from deeper_insights.features import deepwalk, structural
from deeper_insights.graphs.filters import convolution
from deeper_insights.models.neural.engine import TorchEngine
from deeper_insights.settings.config import Config
from graphs import communities, first_of_each, scattered

CONFIG = Config({"engine": "torch"})
GRAPH, TRUTH = communities()
X = torch.tensor(GRAPH.features.toarray())
EDGES = torch.tensor(np.array(GRAPH.adjacency.nonzero()), dtype=torch.long)
STEP = torch.tensor(convolution(GRAPH.adjacency).toarray(), dtype=torch.float32)


def untrained(name):
    torch.manual_seed(0)
    engine = TorchEngine(GRAPH, CONFIG.method(name).network)
    model = engine.new_model(3).eval()
    return model, model(*engine.whole_graph), engine


def perceptron(model):
    return model.layers[1](model.layers[0](X).relu())


def test_sgc():
    model, logits, _ = untrained("sgc")
    reference = nn.SGConv(30, 3, K=2)
    reference.lin.weight, reference.lin.bias = model.layers[0].lin.weight, model.bias
    torch.testing.assert_close(logits, reference(X, EDGES))


@pytest.mark.parametrize(("name", "steps"), [("appnp", 10), ("ppnp", 200)])
def test_pagerank_models_and_their_gradients(name, steps):
    model, logits, _ = untrained(name)
    wanted = nn.APPNP(steps, 0.1)(perceptron(model), EDGES)
    torch.testing.assert_close(logits, wanted)
    gradients = [torch.autograd.grad((z**2).sum(), model.parameters()) for z in (logits, wanted)]
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "join"),
    [
        ("jk_concat", lambda layers: torch.cat(layers, dim=1)),
        ("jk_mean", lambda layers: sum(layers) / 4),
        ("jk_max", lambda layers: torch.stack(layers).amax(dim=0)),
    ],
)
def test_jumping_knowledge(name, join):
    model, logits, _ = untrained(name)
    outputs = [X]
    for layer in model.layers:
        outputs.append((STEP @ layer.lin(outputs[-1])).relu())
    torch.testing.assert_close(logits, model.head(join(outputs[1:])))


def test_gin():
    model, logits, _ = untrained("gin")
    h = X
    for depth, layer in enumerate(model.layers):
        h = h.relu() if depth else h
        h = layer.sum.nn(layer.first(h + nn.SimpleConv()(h, EDGES)))
    torch.testing.assert_close(logits, h)


def test_laplacian_penalty():
    model, logits, engine = untrained("mlp_laplacian")
    f = (50 * logits).softmax(dim=1)
    wanted = ((f[EDGES[0]] - f[EDGES[1]]) ** 2).sum(dim=1).mean()
    torch.testing.assert_close(model.penalty(50 * logits, *engine.whole_graph), 0.3 * wanted)


@pytest.mark.parametrize("name", ["sgc", "appnp", "jk_max", "gin", "self_weight", "gcn_1layer"])
def test_pruning_changes_no_logit(name):
    graph, truth = communities(inside=0.04, between=0.002)
    engine, labels = TorchEngine(graph, CONFIG.method(name).network), first_of_each(truth, 1)
    model, batch = engine.new_model(3), engine.batch(labels)
    assert batch.inputs[0].shape[0] < graph.nodes
    pruned = engine.logits(model, batch.inputs)[batch.targets]
    torch.testing.assert_close(pruned, engine.logits(model)[labels >= 0])


@pytest.mark.parametrize("seed", range(3))
def test_structural_features_match_networkx(seed):
    graph = scattered(seed)
    network = nx.from_scipy_sparse_array(graph.adjacency)
    rank, centrality = (
        nx.pagerank(network, tol=1e-12, max_iter=500),
        nx.harmonic_centrality(network),
    )
    np.testing.assert_allclose(structural.pagerank(graph), [rank[n] for n in network], atol=1e-7)
    ours = structural.harmonic_centrality(graph, np.random.default_rng(0))
    np.testing.assert_allclose(ours, [centrality[n] for n in network])


def test_random_walks_follow_edges_by_weight():
    graph, rng = scattered(0), np.random.default_rng(0)
    walks = np.vstack([deepwalk.random_walks(graph, rng) for _ in range(300)])
    steps = np.zeros((30, 30))
    np.add.at(steps, (walks[:, :-1], walks[:, 1:]), 1)
    a = graph.adjacency.toarray()
    a += np.diag(a.sum(axis=1) == 0)
    np.testing.assert_allclose(steps.T / steps.sum(axis=1), a.T / a.sum(axis=1), atol=0.04)
