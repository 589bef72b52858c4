"""Ridge regression with a Gaussian kernel, in time and memory linear in the nodes and labels."""

from dataclasses import dataclass

import numpy as np

from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.inputs import COMMUNITIES, MOST_COMMUNITY_VALUES
from deeper_insights.models.auto.problem import Examples, Problem, Scores
from deeper_insights.models.auto.tables import Masked, Table, subsample

RIDGE = 0.3  # against a kernel whose diagonal is 1
MOST_LANDMARKS = 256  # up to so many labels the regression is exact
FOR_SMALL_COMMUNITIES = 1024  # landmarks; with fewer, a rare tag may have none among its nodes
MOST_PER_CLASS = 500  # further labels would cost time, and hardly move so few coefficients
JITTER = 1e-6  # two landmarks may be the same point


def own_features(problem: Problem) -> Scores | None:
    return _on(problem, problem.inputs.own) if problem.inputs.has_features else None


def neighbours_features(problem: Problem) -> Scores | None:
    inputs = problem.inputs
    return (
        _on(problem, inputs.of_neighbours) if inputs.has_features and inputs.graph.edges else None
    )


def surroundings(problem: Problem) -> Scores:
    return _on(problem, problem.inputs.surroundings, edges_alone=not problem.inputs.has_features)


def shared_neighbours(problem: Problem) -> Scores | None:
    inputs = problem.inputs
    return _on(problem, inputs.links, edges_alone=True) if inputs.graph.edges else None


def communities(problem: Problem) -> Scores | None:
    """Classes gain little from it, and do without where there are features or many nodes."""
    inputs, are_classes = problem.inputs, problem.examples.are_classes
    is_large = inputs.graph.nodes * COMMUNITIES > MOST_COMMUNITY_VALUES
    if not inputs.graph.edges or (are_classes and (inputs.has_features or is_large)):
        return None
    landmarks = MOST_LANDMARKS if are_classes or is_large else FOR_SMALL_COMMUNITIES
    return _on(problem, inputs.communities, edges_alone=True, landmarks=landmarks)


def role(problem: Problem) -> Scores | None:
    return _on(problem, problem.inputs.role) if problem.inputs.graph.edges else None


def _on(
    problem: Problem, space: Table, edges_alone: bool = False, landmarks: int = MOST_LANDMARKS
) -> Scores:
    """The edges alone say nothing about a component without labels."""
    components = problem.inputs.graph.components

    def fit(examples: Examples) -> Table:
        table = regress(space, examples, landmarks)
        return (
            Masked(table, np.isin(components, components[examples.nodes])) if edges_alone else table
        )

    return problem.cross_validate(fit)


@dataclass(frozen=True)
class KernelRidge:
    space: Table
    landmarks: np.ndarray
    coefficients: np.ndarray
    offset: np.ndarray

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return _kernel(self.space[nodes], self.landmarks) @ self.coefficients - self.offset


def regress(space: Table, examples: Examples, most_landmarks: int = MOST_LANDMARKS) -> KernelRidge:
    """The outputs less their mean, by Nyström's method, which scikit-learn's KernelRidge lacks."""
    rows, weights = _balanced(examples)
    nodes, roots = examples.nodes[rows], np.sqrt(weights)[:, None]
    landmarks = space[subsample(nodes, most_landmarks)]

    inputs = _kernel(space[nodes].astype(float), landmarks.astype(float))
    centre = weights @ inputs / len(nodes)
    inputs -= centre
    inputs *= roots
    penalty = RIDGE * examples.noise * _kernel(*[landmarks.astype(float)] * 2)
    gram = inputs.T @ inputs + penalty + JITTER * np.eye(len(landmarks))
    coefficients = np.linalg.solve(gram, inputs.T @ (roots * examples.outputs[rows]))
    offset = centre @ coefficients
    return KernelRidge(space, landmarks, coefficients.astype(np.float32), offset.astype(np.float32))


def _balanced(examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    """The rows to fit to and their weights. Each class weighs the same, however many it has."""
    if not examples.are_classes:
        # Those with outputs first, so that their share of the landmarks is no matter of luck.
        rows = np.argsort(~examples.outputs.any(axis=1), kind="stable")
        return rows, np.ones(len(rows))
    members = [subsample(np.flatnonzero(column), MOST_PER_CLASS) for column in examples.outputs.T]
    counts = np.array([len(each) for each in members])
    return np.concatenate(members), np.repeat(counts.mean() / counts, counts)


def _kernel(rows: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """exp(-distance² / 2). The spaces are scaled so that a typical distance² is 2."""
    exponent = rows @ landmarks.T
    exponent -= (rows**2).sum(axis=1, keepdims=True) / 2
    exponent -= (landmarks**2).sum(axis=1) / 2
    return np.exp(exponent, out=exponent)
