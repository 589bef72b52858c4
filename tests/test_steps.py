"""One set of checks for every registered step, and for the steps that users bring."""

import importlib.util
import re
from dataclasses import replace

import numpy as np
import pytest
import torch

from deeper_insights import InputError, predict
from deeper_insights.core.project import ROOT
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import UNKNOWN
from deeper_insights.learning.learner import Learner, Run
from deeper_insights.settings.config import Config
from deeper_insights.settings.steps import EMBEDDINGS, EXPANSIONS, MODELS
from graphs import communities, first_of_each

CONFIG = Config()
GRAPH, TRUTH = communities()
GIVEN, VALIDATION = first_of_each(TRUTH, 8), first_of_each(TRUTH, 8, skip=8)
STEPS = [
    *({"embedding": name} for name in EMBEDDINGS),
    *({"expansion": name} for name in [*EXPANSIONS, "my_steps:neighbours"]),
    *({"model": name} for name in [*MODELS, "my_steps:spread", "my_model:Sage"]),
    {"model": "my_model:Sage", "batch_size": 16, "fanout": 3},
    {"model": "lp", "expansion": "union"},
    {"model": "gcn", "layers": 3},
]


@pytest.fixture(autouse=True)
def examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "data" / "example")


def defined(training_epochs=60, **definition):
    training = {"checkpoint": "last", "epochs": training_epochs}
    return Config({"training": training, "definitions": {"m": definition}}).method("m")


def outcome(method, given=GIVEN, validation=VALIDATION, seed=0):
    """On a graph of its own, so that nothing is remembered from an earlier call."""
    learner = Learner(Graph(GRAPH.adjacency, GRAPH.features))
    return learner.outcome(method, Run(given, (seed,), validation))


def skip_without_gensim(method):
    if (
        method.embedding
        and method.embedding.name == "deepwalk"
        and not importlib.util.find_spec("gensim")
    ):
        pytest.skip("gensim has no build for this Python")


@pytest.mark.parametrize("step", STEPS, ids=lambda step: "-".join(map(str, step.values())))
def test_every_step(step):
    method, given = defined(4, **step), GIVEN.copy()
    skip_without_gensim(method)
    first = outcome(method, given)
    assert first.outputs.shape == (120, 3)
    np.testing.assert_allclose(first.outputs.sum(axis=1), 1, rtol=1e-4)
    assert np.array_equal(given, GIVEN)
    assert np.array_equal(first.trained_on[GIVEN != UNKNOWN], GIVEN[GIVEN != UNKNOWN])
    assert ((first.trained_on != GIVEN).sum() > 0) == ("expansion" in step)

    # The seed fixes the result, and the validation labels, which alone could leak, do not.
    again = outcome(method, validation=np.where(GIVEN == UNKNOWN, (TRUTH + 1) % 3, UNKNOWN))
    assert np.array_equal(again.outputs, first.outputs)
    assert np.array_equal(again.trained_on, first.trained_on)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (CONFIG.method(name).engine == "torch"))
        for name in CONFIG["definitions"]
    ],
)
def test_every_method_learns(name):
    method = CONFIG.method(name)
    if method.validated:  # a whole search takes long, and has a test of its own
        method = method.variants[0]
    if method.network:
        method = replace(
            method, network=replace(method.network, epochs=min(method.network.epochs, 100))
        )
    skip_without_gensim(method)
    predicted = outcome(method).outputs.argmax(axis=1)
    assert np.mean((predicted == TRUTH)[GIVEN < 0]) > 0.6


def test_a_validated_method_does_see_the_validation_labels():
    method, wrong = (
        defined(checkpoint="val_accuracy"),
        np.where(VALIDATION < 0, -1, (TRUTH + 1) % 3),
    )
    assert not np.allclose(outcome(method).outputs, outcome(method, validation=wrong).outputs)


def test_a_search_follows_the_validation_labels():
    method = defined(weight_decay=[100, 5e-4], model="cheby", options={"terms": [1, 2]})
    assert len(method.candidates) == 4
    right = {
        text: np.sum(outcome(each).outputs.argmax(axis=1) == VALIDATION)
        for text, each in method.candidates.items()
    }
    assert (
        outcome(method).chosen
        == max(right, key=right.get)
        == "weight_decay=0.0005, options.terms=2"
    )
    worst = outcome(method.candidates["weight_decay=100, options.terms=1"]).outputs.argmax(axis=1)
    assert outcome(method, validation=worst).chosen == "weight_decay=100, options.terms=1"
    with pytest.raises(InputError, match="needs validation labels"):
        outcome(method, validation=None)


def test_a_list_among_a_plug_ins_options_is_one_value():
    assert defined(model="my_steps:spread", options={"hops": [1, 2]}).model.options == {
        "hops": [1, 2]
    }
    assert len(defined(model="my_steps:spread", options=[{"hops": 1}, {"hops": 2}]).candidates) == 2


def test_an_expansion_takes_its_own_options():
    few, many = (defined(expansion="union", expansion_options={"added": n}) for n in (3, 6))
    assert few.expansion.name != many.expansion.name
    assert (outcome(few).trained_on >= 0).sum() < (outcome(many).trained_on >= 0).sum()


FAULTY = """
import torch

class Fixed(torch.nn.Module):
    def __init__(self, in_channels, out_channels):
        super().__init__()

class Other:
    pass

def one_column(graph, labels):
    return labels[:, None]

def new_class(graph, labels):
    return labels + 1

def no_labels(graph):
    pass
"""


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"model": "faulty:Fixed"}, "has no parameters to train"),
        ({"model": "faulty:Other"}, "neither a torch.nn.Module class nor a function"),
        ({"model": "faulty:absent"}, "Cannot import faulty:absent"),
        ({"model": "faulty:one_column"}, "Allowed: finite scores of shape (120, 3)"),
        ({"model": "faulty:no_labels"}, "cannot be called as the model"),
        ({"expansion": "faulty:new_class"}, "Allowed: 120 labels from -1 to 2"),
    ],
)
def test_a_faulty_step_is_named(tmp_path, monkeypatch, step, message):
    (tmp_path / "faulty.py").write_text(FAULTY)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=re.escape(message)):
        outcome(defined(**step))


@pytest.mark.parametrize("dtype", [torch.float64, torch.float16])
def test_predict_leaves_torch_as_it_was(dtype):
    arguments = GRAPH.adjacency, GIVEN, GRAPH.features
    wanted, state = predict(*arguments, method="sgc", folds=0), torch.get_rng_state()
    torch.set_default_dtype(dtype)
    try:
        assert predict(*arguments, method="sgc", folds=0, seed=0).equals(wanted)
        predict(*arguments, method="sgc", folds=0, seed=1)
        assert torch.get_default_dtype() == dtype
    finally:
        torch.set_default_dtype(torch.float32)
    assert torch.equal(torch.get_rng_state(), state)
