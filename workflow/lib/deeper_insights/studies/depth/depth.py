"""Do deep networks over-smooth, over-fit, or fail to train?"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import torch

from deeper_insights.core.errors import InputError
from deeper_insights.core.seeds import generator
from deeper_insights.evaluation.scoring import accuracy
from deeper_insights.graphs.filters import convolution
from deeper_insights.graphs.labels import labelled
from deeper_insights.graphs.smoothing import class_similarity, dirichlet_energy
from deeper_insights.learning.calling import network_of
from deeper_insights.learning.learner import Run
from deeper_insights.settings.config import Config, merged
from deeper_insights.settings.methods import Method
from deeper_insights.settings.steps import MODELS
from deeper_insights.studies.case import Case
from deeper_insights.studies.depth.plan import STACKED_GCNS


def measure(case: Case, method: str, depths: list[int], budget: str, runs: int) -> pd.DataFrame:
    """Rows of the stage `logits` at each depth. The deepest GCN, by either recipe, also has a row
    for each layer in the stages `untrained` and `trained`."""
    torch.set_flush_denormal(True)  # weights that decay to nothing are otherwise very slow
    # Only the torch engine hands out logits.
    config = Config(merged(case.config, {"engine": "torch"}))
    base = config.method(method, checkpoint="last")
    if base.blend or base.candidates or not network_of(base):
        raise InputError(
            f"studies.depth_methods: {method} has no depth to vary. "
            "Allowed: a network, with any embedding or expansion, but without blend or search."
        )
    if base.model.name == "ppnp" or base.model.name not in MODELS:
        # PPNP is infinitely deep, and a user's network as deep as it is built.
        result = _at_depth(case, base, budget, runs, by_layer=False)
        return pd.concat(result.assign(layers=depth) for depth in depths)
    frames = []
    for depth in depths:
        deeper = config.method(method, checkpoint="last", **_with_depth(base, depth))
        frames.append(
            _at_depth(case, deeper, budget, runs, depth == max(depths)).assign(layers=depth)
        )
    return pd.concat(frames)


def _with_depth(method: Method, depth: int) -> dict[str, Any]:
    """A network that propagates in steps grows deeper by those."""
    options = method.model.options
    return {"options": options | {"steps": depth}} if "steps" in options else {"layers": depth}


def _at_depth(case: Case, method: Method, budget: str, runs: int, by_layer: bool) -> pd.DataFrame:
    engine, step = case.learner.engine(method), convolution(case.graph.adjacency)
    known, rows = labelled(case.truth.labels), []
    for number, run, test in case.runs(budget, runs):
        model, names = _network(case, method, run), {"method": method.id, "run": number}
        logits = engine.logits(model).double().numpy()
        logits -= logits.mean(axis=1, keepdims=True)  # a shift of a row means nothing to softmax
        within, between = class_similarity(logits[known], case.truth.labels[known])
        measured = {
            "stage": "logits",
            "accuracy": accuracy(logits.argmax(axis=1), test),
            "train_accuracy": accuracy(logits.argmax(axis=1), run.given),
            "dirichlet_energy": dirichlet_energy(step, logits),
            "similarity_within": within,
            "similarity_between": between,
        }
        rows.append(names | measured)
        if by_layer and method.model.name in STACKED_GCNS:
            untrained = _network(case, _untrained(method), run)
            for stage, network in (("untrained", untrained), ("trained", model)):
                rows += [
                    names | {"stage": stage} | row
                    for row in _layers(network, engine.whole_graph, step)
                ]
    return pd.DataFrame(rows)


def _untrained(method: Method) -> Method:
    return replace(method, network=method.network and replace(method.network, epochs=0))


def _network(case: Case, method: Method, run: Run) -> Any:
    labels = case.learner.labels(method, run)
    return case.learner.engine(method).trained(labels, generator(*run.seed, method.id))


@torch.no_grad()
def _layers(network: Any, inputs: tuple[Any, ...], step: Any) -> Iterator[dict[str, float]]:
    for layer, output in enumerate(network.eval().outputs(*inputs), start=1):
        values = output.cpu().double().numpy()
        yield {
            "layer": layer,
            "dirichlet_energy": dirichlet_energy(step, values),
            "size": np.sqrt(np.mean(values**2)),
        }
