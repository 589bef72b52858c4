"""The stack for classes. Scores are views × classes × nodes here, so that sums over the classes
run along memory."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.stacks import Loss, Stack
from deeper_insights.models.auto.stacks.counts import chance_of_chosen, class_bias, log_counts
from deeper_insights.models.auto.stacks.priors import prior_weights
from deeper_insights.models.auto.tables import ROUNDING, subsample

# The priors' deviations: of a weight, of a class's intercept, and of the factor on all of them.
WEIGHT_DEVIATION, INTERCEPT_DEVIATION, SCALE_DEVIATION = 0.3, 0.3, 0.6
SIZES = 0.5  # the weight of the log counts of a random sample; some views know them too
KEPT_SHARE = 0.01  # of its prior weight, so that a ranking is left when every view fails
SCALES = np.linspace(0, 3, 31)  # the inverse temperatures that are weighed; 0 is "no idea"
MOST_FITTED = 4000  # hidden labels; more would hardly move a dozen weights
ABSENT = -100  # the logit of a class that a fold has no label of
TOLERANCE = 1e-4


class Hidden(NamedTuple):
    """Labelled nodes, each scored without its fold."""

    scores: np.ndarray
    offsets: np.ndarray  # classes × nodes, from the counts outside its fold
    labels: np.ndarray
    importance: np.ndarray
    folds: np.ndarray

    def part(self, nodes: np.ndarray) -> "Hidden":
        return Hidden(*(np.take(values, nodes, axis=-1) for values in self))

    def log_likelihood(self, logs: np.ndarray) -> float:
        return float(self.importance @ logs[self.labels, np.arange(len(self.labels))])


class Weighing:
    """The weights and intercepts if the numbers of labels were chosen with this probability."""

    def __init__(self, problem: Problem, chosen: float) -> None:
        self.problem, self.chosen = problem, chosen
        self.labels = problem.examples.outputs.argmax(axis=1)
        counts = np.bincount(self.labels)
        sample = np.stack([scores.sample.T for scores in problem.scores.values()])
        self.biases = class_bias(sample.mean(axis=2), counts, chosen)
        self.sample, self.sizes = sample - self.biases[..., None], _log_sizes(counts, chosen)
        self.prior = prior_weights(problem, dict(zip(problem.scores, self.sample, strict=True)))
        self.parameters = np.append(self.prior, np.zeros(len(counts), dtype=np.float32))
        if problem.folds:
            self.hidden = _hidden(problem, self.labels, chosen)
            # The views had no chance at a class's only label.
            self.fair = subsample(np.flatnonzero(counts[self.labels] > 1), MOST_FITTED)
            self.parameters = _fit(self.hidden.part(self.fair), self.prior, self.parameters)

    def uncalibrated(self) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities of the labelled nodes and of the sample."""
        hidden = _logits(self.parameters, self.hidden.scores) + self.hidden.offsets
        sample = _logits(self.parameters, self.sample) + self.sizes[:, None]
        return softmax(hidden, axis=0), softmax(sample, axis=0)

    def calibrated(self) -> Stack:
        parameters, names = self.parameters, list(self.problem.scores)
        if self.problem.folds:
            fair = self.hidden.part(self.fair)
            logits = _cross_fitted(self.hidden, fair, self.prior, parameters)
            scale = _inverse_temperature(fair, logits[:, self.fair])
            parameters, logits = scale * parameters, scale * logits + self.hidden.offsets
        else:
            # Each label is its class's only one, so the others would know nothing of it.
            logits = np.float32(ABSENT) * self.problem.examples.outputs.T
        # Chosen counts hide the sizes of the classes. One step of EM estimates them.
        on_sample = _logits(parameters, self.sample) + self.sizes[:, None]
        shares = softmax(on_sample.astype(float), axis=0).mean(axis=1)
        resizing = (self.chosen * np.log(shares)).astype(np.float32)
        return Stack(
            dict(zip(names, parameters[: len(names)].tolist(), strict=True)),
            dict(zip(names, self.biases, strict=True)),
            parameters[len(names) :] + self.sizes + resizing,
            _probabilities,
            softmax(logits + resizing[:, None], axis=0).T,
        )


def stack(problem: Problem) -> Stack:
    weighing = Weighing(problem, 1)
    if np.ptp(np.bincount(weighing.labels)):
        weighing = Weighing(problem, chance_of_chosen(weighing.labels, *weighing.uncalibrated()))
    return weighing.calibrated()


def standardiser(sample: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """To a mean of 0 at each node, and a deviation of 1 on the sample."""
    deviation = float(_centred(1, sample).std())
    return partial(_centred, 1 / deviation if deviation > ROUNDING else 0)


def _centred(factor: float, scores: np.ndarray) -> np.ndarray:
    scores = np.ascontiguousarray(scores.T, dtype=np.float32)
    return (factor * (scores - scores.mean(axis=0))).T


def _probabilities(logits: np.ndarray) -> np.ndarray:
    return softmax(np.ascontiguousarray(logits.T), axis=0).T


def _log_sizes(counts: np.ndarray, chosen: float) -> np.ndarray:
    """What the counts add to each class's logit, as far as they were drawn."""
    return np.where(counts > 0, SIZES * (1 - chosen) * log_counts(counts), ABSENT)


def _logits(parameters: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`parameters` are a weight for each view, then an intercept for each class."""
    weights, intercepts = np.split(parameters.astype(np.float32), [len(scores)])
    return np.tensordot(weights, scores, 1) + intercepts[:, None]


def _hidden(problem: Problem, labels: np.ndarray, chosen: float) -> Hidden:
    scores = np.stack([each.hidden.T for each in problem.scores.values()])
    means = np.stack([each.means for each in problem.scores.values()], axis=1)
    counts, folds, sizes = np.bincount(labels), np.empty(len(labels), dtype=int), []
    for number, fold in enumerate(problem.folds):
        outside = counts - np.bincount(labels[fold], minlength=len(counts))
        scores[..., fold] -= class_bias(means[number], outside, chosen)[..., None]
        folds[fold] = number
        sizes.append(_log_sizes(outside, chosen))
    # If the counts were chosen, every class weighs as one with their geometric mean.
    importance = np.exp(-log_counts(counts)) ** chosen
    return Hidden(scores, np.column_stack(sizes)[:, folds], labels, importance[labels], folds)


def _fit(hidden: Hidden, prior: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The likeliest parameters under a Gaussian prior. No weight is negative."""
    views, classes, count = hidden.scores.shape
    means = np.append(prior, np.zeros(classes, dtype=np.float32))
    if not count:
        return means
    truth = np.arange(classes)[:, None] == hidden.labels
    deviations = np.repeat([WEIGHT_DEVIATION, INTERCEPT_DEVIATION], [views, classes])

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(_logits(parameters, hidden.scores) + hidden.offsets, axis=0)
        errors = (np.exp(logs) - truth) * hidden.importance
        pull = (parameters - means) / deviations**2
        value = pull @ (parameters - means) / 2 - hidden.log_likelihood(logs)
        return value, pull + np.append(np.tensordot(hidden.scores, errors), errors.sum(axis=1))

    bounds = [(KEPT_SHARE * weight, None) for weight in prior] + [(None, None)] * classes
    best = minimize(loss, start.astype(float), jac=True, bounds=bounds, options={"ftol": TOLERANCE})
    return best.x.astype(np.float32)


def _cross_fitted(hidden: Hidden, fair: Hidden, prior: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Some view fits a few labels by luck, so each fold gets the weights of the other folds."""
    logits = np.empty_like(hidden.offsets)
    for fold in np.unique(hidden.folds):
        others, nodes = fair.part(np.flatnonzero(fair.folds != fold)), hidden.folds == fold
        logits[:, nodes] = _logits(_fit(others, prior, start), hidden.scores[..., nodes])
    return logits


def _inverse_temperature(hidden: Hidden, logits: np.ndarray) -> float:
    """The factor on the logits that calibrates the confidence, as its posterior mean."""
    evidence = -(((SCALES - 1) / SCALE_DEVIATION) ** 2) / 2
    if len(hidden.labels):
        scaled = (np.float32(scale) * logits + hidden.offsets for scale in SCALES)
        evidence += [hidden.log_likelihood(log_softmax(each, axis=0)) for each in scaled]
    return float(softmax(evidence) @ SCALES)


SOFTMAX = Loss(standardiser, stack)
