"""Both engines against each other, and against plain PyG on the whole graph."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise

import networkx as nx
import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch_geometric import nn

from deeper_insights.core.errors import InputError
from deeper_insights.expansion.result import Expansion
from deeper_insights.graphs.filters import rescaled_laplacian
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import labelled, one_hot
from deeper_insights.learning.learner import Learner
from deeper_insights.models.fused.engine import FusedEngine
from deeper_insights.models.fused.products import has_equal_values
from deeper_insights.models.neural.engine import TorchEngine, deterministic_kernels
from deeper_insights.models.neural.sparse import SparseMatrix, dropout
from deeper_insights.settings.config import Config
from graphs import communities, first_of_each, of

LAYERS = {
    "gcn": lambda i, o: nn.GCNConv(i, o, bias=False),
    "cheby": lambda i, o: nn.ChebConv(i, o, K=3, bias=False),
    "fcn": lambda i, o: nn.ChebConv(i, o, K=1, bias=False),
}


def defined(model="gcn", options=None, engine="auto", device="cpu", **training):
    definition = {"model": model, "options": options or {}, **training}
    return Config({"engine": engine, "device": device, "definitions": {"m": definition}}).method(
        "m"
    )


def network(*arguments, **settings):
    return defined(*arguments, **settings).network


def trainer(graph, method):
    return partial(Learner(graph).fit, method)


def start_from(model, weights):
    with torch.no_grad():
        for parameter, value in zip(model.parameters(), chain(*weights), strict=True):
            parameter.copy_(torch.tensor(value.T))


def flat(weights):
    return np.concatenate([matrix.T.ravel() for layer in weights for matrix in layer])


def flat_parameters(model):
    return torch.cat([p.detach().flatten() for p in model.parameters()]).numpy()


def loss(probabilities, labels):
    nodes = labelled(labels)
    return -np.log(probabilities[nodes, labels[nodes]]).mean()


def log_odds(probabilities):
    return np.log(probabilities[:, 1:] / probabilities[:, :1])


def plain_pyg(graph, method, start, labels, further=None):
    """Each epoch's weights and probabilities, with no pruning and PyG's own normalisation."""
    x = torch.tensor(graph.features.toarray())
    edges = torch.tensor(np.array(graph.adjacency.nonzero()), dtype=torch.long)
    make = LAYERS[method.model.name]
    widths = [x.shape[1], *[method.hidden] * (method.layers - 1), int(labels.max()) + 1]
    model = torch.nn.ModuleList(make(*pair) for pair in pairwise(widths))
    start_from(model, start)
    extra = {} if method.model.name == "gcn" else {"lambda_max": 2.0}

    def logits():
        output = model[0](x, edges, **extra)
        if method.layers == 2:
            output = model[1](output.relu(), edges, **extra)
        return output.relu() if method.output_relu else output

    optimiser = torch.optim.Adam(model.parameters(), method.learning_rate)
    for _ in range(method.epochs):
        optimiser.zero_grad()
        penalty = method.weight_decay / 2 * sum((p**2).sum() for p in model.parameters())
        error = F.cross_entropy(logits(), torch.tensor(labels).long(), ignore_index=-1)
        if further is not None:  # a loss whose gradient is the softmax minus all the labels
            slope = logits().softmax(dim=1).detach() - 1.0 * torch.tensor(one_hot(labels) | further)
            error = (slope * logits())[labels >= 0].sum(dim=1).mean()
        (error + penalty).backward()
        optimiser.step()
        yield flat_parameters(model), logits().softmax(dim=1).detach().numpy()


def both_engines(graph, method, labels, validation=None, further=None):
    same = network(method.model.name, method.options, engine="torch")
    fused = FusedEngine(graph, method)
    reference = TorchEngine(graph, replace(method, model=same.model))
    start = fused.initial_weights(labels.max() + 1, np.random.default_rng(1))
    weights = fused.fit(start, labels, np.random.default_rng(2), validation, further)
    model = reference.new_model(int(labels.max()) + 1)
    start_from(model, start)
    reference.fit(model, labels, validation, further)
    return start, [
        (flat(weights), fused.probabilities(weights)),
        (flat_parameters(model), reference.logits(model).softmax(dim=1).numpy()),
    ]


@pytest.mark.parametrize("model", LAYERS)
@pytest.mark.parametrize(
    ("shape", "classes", "count", "weighted"),
    [
        ({"hidden": 16}, 3, 1, False),
        ({"hidden": 5}, 2, 9, True),
        ({"hidden": 37}, 19, 2, False),
        ({"layers": 1}, 3, 7, False),
        ({"layers": 1}, 19, 1, True),
    ],
)
def test_engines_match_plain_pyg(model, shape, classes, count, weighted):
    words = 600 if classes == 2 else 60
    graph, truth = communities(classes=classes, size=25, words=words, inside=0.09, between=0.002)
    features = graph.features.toarray() * (np.arange(graph.nodes) % 7 > 0)[:, None]
    if weighted:
        features *= np.random.default_rng(0).uniform(0.5, 2, features.shape)
    graph, labels = Graph.of(graph.adjacency, features), first_of_each(truth, count)
    method = network(model, checkpoint="last", dropout=0, epochs=15, **shape)
    assert has_equal_values(graph.features) != weighted
    start, results = both_engines(graph, method, labels)
    *_, (wanted_weights, wanted) = plain_pyg(graph, method, start, labels)
    assert np.abs(wanted_weights - flat(start)).max() > 0.1
    for weights, probabilities in results:
        np.testing.assert_allclose(weights, wanted_weights, atol=5e-4)
        np.testing.assert_allclose(probabilities, wanted, atol=1e-4)
        assert loss(probabilities, labels) == pytest.approx(loss(wanted, labels), rel=1e-4)


@pytest.mark.parametrize("checkpoint", ["train_accuracy", "val_accuracy"])
def test_the_first_best_epoch_is_kept(checkpoint):
    graph, truth = communities()
    labels, validation = first_of_each(truth, 6), first_of_each(truth, 20, skip=6)
    method = network(checkpoint=checkpoint, dropout=0, epochs=25)
    judged = validation if checkpoint == "val_accuracy" else labels
    start, results = both_engines(
        graph, method, labels, validation if judged is validation else None
    )
    epochs = list(plain_pyg(graph, method, start, labels))
    best = np.argmax([(p.argmax(axis=1) == judged).sum() for _, p in epochs])
    assert 0 < best < 24
    for weights, _ in results:
        np.testing.assert_allclose(weights, epochs[best][0], atol=5e-4)


@pytest.mark.parametrize("output_relu", [False, True])
def test_engines_match_on_the_authors_loss(output_relu):
    graph, truth = communities()
    claims = np.random.default_rng(0).random((120, 3)) < 0.45
    given = first_of_each(truth, 2)
    labels, further = Expansion(claims).with_contested(given)
    assert further.sum(axis=1).max() == 2
    assert np.array_equal(
        one_hot(labels) | further, np.where(given[:, None] < 0, claims, one_hot(given))
    )
    method = network(checkpoint="last", dropout=0, epochs=15, output_relu=output_relu)
    start, results = both_engines(graph, method, labels, further=further)
    *_, (wanted_weights, wanted) = plain_pyg(graph, method, start, labels, further)
    for weights, probabilities in results:
        np.testing.assert_allclose(weights, wanted_weights, atol=5e-4)
        np.testing.assert_allclose(probabilities, wanted, atol=1e-4)


@pytest.mark.parametrize("engine", ["fused", "torch"])
@pytest.mark.parametrize("key", ["separate_accuracy_pass", "prediction_dropout"])
def test_further_dropout_passes_change_only_what_dropout_does(engine, key):
    graph, truth = communities()
    labels = first_of_each(truth, 6)
    for rate in (0, 0.5):
        methods = (defined(engine=engine, dropout=rate, **{key: on}) for on in (False, True))
        assert np.array_equal(*(trainer(graph, m)(labels, (0,)) for m in methods)) == (rate == 0)


def test_the_exact_eigenvalue_stretches_the_spectrum_to_one():
    values = np.linalg.eigvalsh(
        rescaled_laplacian(of(nx.karate_club_graph()).adjacency, True).toarray()
    )
    np.testing.assert_allclose(values[[0, -1]], [-1, 1])


def test_engines_match_on_a_directed_operator():
    graph, truth = communities()
    method = network("self_weight", {"p": 0.3}, checkpoint="last", dropout=0, epochs=15)
    _, (fused, reference) = both_engines(graph, method, first_of_each(truth, 2))
    np.testing.assert_allclose(fused[0], reference[0], atol=5e-4)


@pytest.mark.parametrize("rate", [0, 0.1, 0.5, 0.83])
def test_dropout_rate_and_scale_in_torch(rate):
    torch.manual_seed(0)
    matrix = SparseMatrix(np.ones((400, 500)))
    for values in (dropout(matrix, rate, True).values, dropout(matrix.values, rate, True)):
        assert (values == 0).float().mean() == pytest.approx(rate, abs=0.005)
        assert values.max() == pytest.approx(1 / (1 - rate))
    assert (dropout(matrix, rate, False).values == 1).all()


@pytest.mark.parametrize("rate", [0, 0.1, 0.5, 0.83])
def test_dropout_rate_and_scale_in_fused(rate):
    """One class's logit is 0, and the other's the sum of all the features that two layers kept."""
    nodes = 100_000
    engine = FusedEngine(
        Graph.of((nodes, nodes), np.ones((nodes, 1))), network("fcn", hidden=1, dropout=rate)
    )
    weights = [np.full((1, 1, 1), 0.1), np.array([[[0, 1.0]]])]
    np.testing.assert_allclose(log_odds(engine.probabilities(weights)), 0.1, rtol=1e-4)
    logits = log_odds(engine.probabilities(weights, np.random.default_rng(0)))
    assert np.mean(logits > 0.01) == pytest.approx((1 - rate) ** 2, abs=0.005)
    assert logits.max() == pytest.approx(0.1 / (1 - rate) ** 2, rel=1e-3)


@pytest.mark.parametrize("weighted", [False, True])
def test_both_passes_drop_the_same_independent_entries(weighted):
    """With one layer and a class for each feature, the logits are the features that were kept."""
    rng, nodes, words = np.random.default_rng(0), 3000, 70
    x = 1.0 * (rng.random((nodes, words)) < rng.random((nodes, 1)))
    x *= rng.uniform(0.5, 1, (nodes, words if weighted else 1))
    method = network("fcn", layers=1, checkpoint="last", epochs=1, weight_decay=0)
    engine, start = (
        FusedEngine(Graph.of((nodes, nodes), x), method),
        [np.eye(words, words + 1, 1)[None]],
    )
    logits = log_odds(engine.probabilities(start, rng))
    kept = logits > 0.1
    np.testing.assert_allclose(logits, 2 * x * kept, atol=1e-4)
    signs = (2 * kept - 1) * (x > 0)
    assert np.abs(signs.sum(axis=0)).max() < 4 * np.sqrt(nodes / 2)
    assert np.abs(np.triu(signs.T @ signs, 1)).max() < 5 * np.sqrt(nodes / 3)

    # With one label, the same seed drops the same entries, and only kept ones get a gradient.
    alone = FusedEngine(Graph.of((1, 1), x[[(x > 0).sum(axis=1).argmax()]]), method)
    kept = log_odds(alone.probabilities(start, np.random.default_rng(1)))[0] > 0.1
    [trained] = alone.fit(start, np.zeros(1, int), np.random.default_rng(1))
    assert 0 < kept.sum() < words
    assert np.array_equal(trained[0, :, 0] > 0, kept)


@pytest.mark.slow
def test_a_cpu_without_avx2_trains_alike(tmp_path):
    graph, truth = communities()
    features = graph.features.toarray() * np.random.default_rng(0).uniform(0.5, 2, 30)
    cases = [(each, network(epochs=10)) for each in (graph, Graph.of(graph.adjacency, features))]
    (tmp_path / "cases").write_bytes(pickle.dumps((cases, first_of_each(truth, 9))))
    program = """if True:
        import pickle, sys, numpy as np
        from deeper_insights.models.fused.engine import FusedEngine
        cases, labels = pickle.load(open("cases", "rb"))
        rng = np.random.default_rng(0)
        np.save(sys.argv[1], [FusedEngine(*case).train(labels, rng, None) for case in cases])
    """
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    for name, settings in {"generic": generic, "host": {}}.items():
        command = [sys.executable, "-c", program, name]
        subprocess.run(command, cwd=tmp_path, env=os.environ | settings, check=True)
    results = (np.load(tmp_path / f"{name}.npy") for name in ("generic", "host"))
    np.testing.assert_allclose(*results, atol=1e-4)


def test_engines_learn_alike_with_dropout():
    graph, truth = communities()
    labels, losses = first_of_each(truth, 10), {}
    for engine in ("fused", "torch"):
        train = trainer(graph, defined(checkpoint="last", epochs=40, engine=engine))
        losses[engine] = np.mean([loss(train(labels, (run,)), labels) for run in range(20)])
    without = trainer(graph, defined(checkpoint="last", epochs=40, dropout=0))
    assert losses["fused"] == pytest.approx(losses["torch"], rel=0.1)
    assert loss(without(labels, (0,)), labels) < 0.75 * losses["fused"]


@pytest.mark.parametrize("engine", ["fused", "torch"])
def test_a_seed_fixes_the_result(engine):
    graph, truth = communities()
    train, labels = trainer(graph, defined(engine=engine)), first_of_each(truth, 2)
    first, other, again = (train(labels, (seed,)) for seed in (0, 1, 0))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("layers", [1, 2])
def test_a_run_does_not_depend_on_the_runs_before(layers):
    graph, truth = communities()
    method, labels = network(layers=layers, epochs=20), first_of_each(truth, 2)
    fresh, used = FusedEngine(graph, method), FusedEngine(graph, method)
    used.train(np.arange(graph.nodes) % 19, np.random.default_rng(1), None)
    assert np.array_equal(*(e.train(labels, np.random.default_rng(0), None) for e in (fresh, used)))


@pytest.mark.parametrize("seed", range(12))
def test_engines_match_on_tiny_graphs_with_gaps(seed):
    """Nodes without edges or features, negative features, and fewer nodes than a vector holds."""
    rng = np.random.default_rng(seed)
    nodes = rng.integers(2, 20)
    edges = rng.random((nodes, nodes)) * (rng.random((nodes, nodes)) < 0.05 * (seed % 5))
    x = rng.normal(size=(nodes, 130)) * (
        rng.random((nodes, 130)) < rng.choice([0, 0.5, 1], (nodes, 1))
    )
    model, options = [("gcn", {}), ("cheby", {"terms": 2}), ("cheby", {"terms": 4})][seed % 3]
    method = network(model, options, layers=1 + seed % 2, checkpoint="last", dropout=0, epochs=4)
    labels = np.append([0, 1], rng.integers(-1, 2, nodes - 2))
    _, (fused, reference) = both_engines(Graph.of(edges, x), method, labels)
    np.testing.assert_allclose(fused[0], reference[0], atol=2e-3)
    np.testing.assert_allclose(fused[1], reference[1], atol=2e-3)


@pytest.mark.parametrize("strict", [False, True])
def test_deterministic_kernels_leave_the_callers_choice(strict, monkeypatch, request):
    monkeypatch.setattr(os, "environ", {})
    request.addfinalizer(lambda: torch.use_deterministic_algorithms(False))
    torch.use_deterministic_algorithms(strict)
    with deterministic_kernels():
        assert torch.get_deterministic_debug_mode() == (2 if strict else 1)  # errors, or warnings
        assert os.environ["CUBLAS_WORKSPACE_CONFIG"] == ":4096:8"
    assert torch.get_deterministic_debug_mode() == (2 if strict else 0)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu_is_named():
    with pytest.raises(InputError, match="device: cuda"):
        Learner(communities()[0]).engine(defined(device="cuda"))
