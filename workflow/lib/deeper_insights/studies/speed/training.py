"""Time the same training in four implementations."""

import math
import time
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import torch

from deeper_insights.core.errors import InputError
from deeper_insights.core.seeds import generator
from deeper_insights.evaluation.scoring import accuracy
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import labelled
from deeper_insights.models.fused.engine import FusedEngine
from deeper_insights.models.neural.engine import TorchEngine
from deeper_insights.settings.config import Config
from deeper_insights.studies.case import Case
from deeper_insights.studies.speed.baselines import PyGDense, TorchCSR

IMPLEMENTATIONS: dict[str, Any] = {
    "pyg_dense": PyGDense,
    "torch_csr": TorchCSR,
    "torch": TorchEngine,
    "fused": FusedEngine,
}
REPEATS = 5
# Forty epochs fit well over half of the training labels; an untrained network gets one in k.
EPOCHS_TO_LEARN, LEARNED = 40, 60
DENSE_SHARE = 0.2  # of the epochs; a whole training of PyG's example takes up to a minute


def measure(case: Case, threads: int, budget: str, epochs: int) -> pd.DataFrame:
    """With the given labels of the first run, and with two expanded sets."""
    _, run, _ = next(case.runs(budget, 1))
    methods = map(case.config.method, ["gcn_last", "cotraining", "union"])
    times = [time_trainings(case.graph, case.learner.labels(each, run), epochs) for each in methods]
    return pd.concat(times).assign(dataset=case.dataset)


def check_learned(name: str, probabilities: np.ndarray, labels: np.ndarray, epochs: int) -> None:
    """A time means nothing if the training did nothing."""
    fitted = accuracy(probabilities.argmax(axis=1), labels)
    if epochs >= EPOCHS_TO_LEARN and fitted < LEARNED:
        raise InputError(f"{name} fits only {fitted:.0f}% of its labels, so it is not timed.")


def time_trainings(graph: Graph, labels: np.ndarray, epochs: int) -> pd.DataFrame:
    """Median CPU seconds from the labels to every node's probabilities, on one core."""
    torch.set_num_threads(1)
    engines = {}
    for name, kind in IMPLEMENTATIONS.items():
        config = Config(
            {"engine": "fused" if name == "fused" else "torch", "methods": ["gcn_last"]}
        )
        network: Any = config.method("gcn_last").network
        engines[name] = kind(graph, replace(network, epochs=1))
        engines[name].train(labels, generator(name), None)  # leaves set-up out of the timing
        shortened = max(math.ceil(epochs * DENSE_SHARE), min(epochs, EPOCHS_TO_LEARN))
        engines[name].network = replace(network, epochs=shortened if kind is PyGDense else epochs)

    seconds = defaultdict(list)
    for repeat in range(REPEATS):  # in turns, so that a busy spell slows all alike
        for name, engine in engines.items():
            if name != "pyg_dense" or not repeat:
                start = time.process_time()
                probabilities = engine.train(labels, generator(name, repeat), None)
                seconds[name].append((time.process_time() - start) * epochs / engine.network.epochs)
                check_learned(name, probabilities, labels, engine.network.epochs)
    rows = [(len(labelled(labels)), name, np.median(times)) for name, times in seconds.items()]
    return pd.DataFrame(rows, columns=["labels", "implementation", "seconds"])
