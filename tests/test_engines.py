"""Both engines against each other, and against plain PyG on the whole graph."""

from dataclasses import replace
from functools import partial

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
from deeper_insights.models.fused.loop import infer
from deeper_insights.models.fused.products import RATE_BITS
from deeper_insights.models.neural.engine import TorchEngine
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
        for parameter, value in zip(model.parameters(), [*weights[0], *weights[1]], strict=True):
            parameter.copy_(torch.tensor(value.T))


def flat(weights):
    return np.concatenate([matrix.T.ravel() for layer in weights for matrix in layer])


def flat_parameters(model):
    return torch.cat([p.detach().flatten() for p in model.parameters()]).numpy()


def loss(probabilities, labels):
    nodes = labelled(labels)
    return -np.log(probabilities[nodes, labels[nodes]]).mean()


def plain_pyg(graph, method, start, labels, further=None):
    """Dense features, no pruning, and PyG's own normalisation."""
    x = torch.tensor(graph.features.toarray())
    edges = torch.tensor(np.array(graph.adjacency.nonzero()), dtype=torch.long)
    make = LAYERS[method.model.name]
    first, second = model = torch.nn.ModuleList(
        [make(x.shape[1], method.hidden), make(method.hidden, int(labels.max()) + 1)]
    )
    start_from(model, start)
    extra = {} if method.model.name == "gcn" else {"lambda_max": 2.0}

    def logits():
        output = second(first(x, edges, **extra).relu(), edges, **extra)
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
    return flat_parameters(model), logits().softmax(dim=1).detach().numpy()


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
@pytest.mark.parametrize(("hidden", "classes", "count"), [(16, 3, 1), (5, 2, 9), (37, 19, 2)])
def test_engines_match_plain_pyg(model, hidden, classes, count):
    graph, truth = communities(
        classes=classes, size=25, words=600 if hidden == 5 else 60, inside=0.09, between=0.002
    )
    labels = first_of_each(truth, count)
    method = network(model, checkpoint="last", hidden=hidden, dropout=0, epochs=15)
    start, results = both_engines(graph, method, labels)
    wanted_weights, wanted = plain_pyg(graph, method, start, labels)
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
    epochs = [plain_pyg(graph, replace(method, epochs=n), start, labels) for n in range(1, 26)]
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
    wanted_weights, wanted = plain_pyg(graph, method, start, labels, further)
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
    engine = FusedEngine(Graph.of((nodes, nodes), np.ones((nodes, 1))), network("fcn", hidden=1))
    weights = engine.pack((np.full((1, 1, 1), 0.1), np.array([[[0, 1.0]]])))
    batch = engine.batch(np.zeros(nodes, dtype=int), classes=2)
    infer(batch, weights, 2**RATE_BITS, np.ones(1, np.uint64))
    np.testing.assert_allclose(np.log(batch.output[1] / batch.output[0]), 0.1, rtol=1e-4)
    infer(batch, weights, round((1 - rate) * 2**RATE_BITS), np.ones(1, np.uint64))
    logits = np.log(batch.output[1] / batch.output[0])
    assert np.mean(logits > 0.01) == pytest.approx((1 - rate) ** 2, abs=0.005)
    assert logits.max() == pytest.approx(0.1 / (1 - rate) ** 2, rel=1e-3)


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


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu_is_named():
    with pytest.raises(InputError, match="device: cuda"):
        Learner(communities()[0]).engine(defined(device="cuda"))
