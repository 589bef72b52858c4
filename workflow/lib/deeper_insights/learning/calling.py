"""Call a step, ours or a user's, and check what it returns."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from deeper_insights.core.code import resolve
from deeper_insights.core.errors import InputError
from deeper_insights.core.seeds import Seed
from deeper_insights.expansion.result import Expansion
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import UNKNOWN, class_count
from deeper_insights.graphs.target import Target
from deeper_insights.models.result import Fit
from deeper_insights.settings.methods import Method, Network, Step

RUNNING = "While running"


def network_of(method: Method) -> Network | None:
    """Whether a user's import path names a network or a function may show only on import."""
    network = method.network
    if network is None or network.engine == "fused":
        return network
    model, torch = resolve(method.model.path), sys.modules.get("torch")
    if not isinstance(model, type):
        if network.stated:
            raise InputError(
                f"definitions.{method.id}.{network.stated[0]} would have no effect: "
                f"{method.model.path} is no network, and its own settings belong under options."
            )
        return None
    if not (torch and issubclass(model, torch.nn.Module)):
        raise InputError(f"{method.model.path} is neither a torch.nn.Module class nor a function.")
    return network


@contextmanager
def naming(part: Step | Method, seed: Seed) -> Iterator[None]:
    """An error keeps its type and its traceback, and gains a note on what was running."""
    try:
        yield
    except Exception as error:
        if not any(note.startswith(RUNNING) for note in getattr(error, "__notes__", [])):
            name = part.id if isinstance(part, Method) else part.path
            error.add_note(f"{RUNNING} the {part.kind} {name} ({_in_words(seed)}).")
        raise


def _in_words(seed: Seed) -> str:
    number, *names = seed
    places = (f"run {name}" if isinstance(name, int) else name for name in names[:3] if name != "")
    return ", ".join([*places, f"seed {number}"])


def call(step: Step, rng: np.random.Generator, *arguments: Any, **needs: Any) -> Any:
    """`rng` goes to a function that asks for it."""
    function, keywords = resolve(step.path), needs | step.options
    try:
        signature = inspect.signature(function)
        if "rng" in signature.parameters:
            keywords["rng"] = rng
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise InputError(f"{step.path} cannot be called as the {step.kind}: {error}.") from error
    return function(*arguments, **keywords)


def as_embedding(step: Step, result: Any, graph: Graph) -> np.ndarray:
    result = np.asarray(result)
    if result.ndim != 2 or len(result) != graph.nodes or not _finite(result):
        raise _misfit(step, result, f"{graph.nodes} rows of finite numbers")
    return result


def as_expansion(step: Step, result: Any, given: np.ndarray) -> Expansion:
    """A user's expansion returns labels, of which the given ones cannot be changed."""
    if isinstance(result, Expansion):
        return result
    result, classes = np.asarray(result), np.arange(class_count(given))
    if result.shape != given.shape or not np.isin(result, [UNKNOWN, *classes]).all():
        raise _misfit(step, result, f"{len(given)} labels from {UNKNOWN} to {classes[-1]}")
    return Expansion(result[:, None] == classes)


def as_fit(step: Step, result: Any, target: Target) -> Fit:
    """Scores for classes that are no probabilities are taken for logits."""
    if isinstance(result, Fit):
        return result
    result, shape = np.asarray(result), (target.nodes, target.outputs.shape[1])
    if result.shape != shape or not _finite(result):
        columns = "classes" if target.task.loss == "softmax" else "outputs"
        raise _misfit(step, result, f"finite scores of shape {shape}, nodes by {columns}")
    if target.task.loss != "softmax" or _are_probabilities(result):
        return Fit(result)
    from scipy.special import softmax  # a slow import, which most jobs can do without

    return Fit(softmax(result.astype(float), axis=1))


def _are_probabilities(rows: np.ndarray) -> bool:
    return rows.dtype.kind == "f" and rows.min() >= 0 and np.allclose(rows.sum(axis=1), 1, 1e-3)


def _finite(values: np.ndarray) -> bool:
    return values.dtype.kind in "biuf" and bool(np.isfinite(values).all())


def _misfit(step: Step, result: np.ndarray, wanted: str) -> InputError:
    return InputError(
        f"{step.path} returned {result.dtype} values of shape {result.shape}. Allowed: {wanted}."
    )
