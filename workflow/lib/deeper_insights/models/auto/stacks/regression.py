"""The stacks for outputs that stand each by itself: a number, tags, or the score of a search."""

from collections.abc import Callable
from functools import partial

import numpy as np

from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.stacks import Loss, Stack

PRIOR = {"forest": 0.4, "linear": 0.3, "surroundings": 0.1, "walk": 0.1, "errors": 0.3}
DEVIATION = 0.15


def centred(sample: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    return partial(np.add, -sample.mean(axis=0), dtype=np.float32)


def by_least_squares(problem: Problem) -> Stack:
    from scipy.optimize import nnls

    names, outputs = list(problem.scores), problem.examples.outputs
    scores = np.stack([each.hidden for each in problem.scores.values()], axis=-1)
    bias, mean = scores.mean(axis=0), outputs.mean(axis=0)
    x, y = (scores - bias).reshape(-1, len(names)), (outputs - mean).ravel()
    prior, pull = np.array([PRIOR.get(n, 0) for n in names]), y.std() / DEVIATION
    w = nnls(np.vstack([x, pull * np.eye(len(names))]), np.append(y, pull * prior))[0]
    return Stack(
        dict(zip(names, w.tolist())),
        dict(zip(names, bias.T)),
        mean,
        np.asarray,
        (scores - bias) @ w + mean,
    )


def by_logistic(problem: Problem) -> Stack:
    from dataclasses import replace

    s = by_least_squares(problem)
    return replace(
        s,
        link=partial(np.clip, min=1e-4, max=1 - 1e-4),
        out_of_fold=s.out_of_fold.clip(1e-4, 1 - 1e-4),
    )


SQUARED = Loss(centred, by_least_squares, noise=3)
LOGISTIC = Loss(centred, by_logistic, noise=3)
