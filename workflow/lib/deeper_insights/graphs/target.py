"""What is to be predicted: the labelled nodes, their values, and the kind of those values."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np


class Task(ABC):
    """A kind of target, as far as learning needs to know it. `tasks/` has one file for each.

    A method predicts *outputs*, nodes × columns, on the scale of `encode`.
    """

    name: ClassVar[str]
    # Outputs are probabilities that sum to one, probabilities each by itself, or any numbers.
    loss: ClassVar[Literal["softmax", "logistic", "squared"]]

    @abstractmethod
    def encode(self, values: np.ndarray) -> np.ndarray:
        """The outputs that would be exactly right for these values."""

    @abstractmethod
    def strata(self, values: np.ndarray) -> np.ndarray:
        """A group's number for each value. Every fold gets its share of each group."""

    def stakes(self, outputs: np.ndarray) -> np.ndarray:
        """For each row, in proportion to what a small error in these outputs costs the user."""
        return np.ones(len(outputs))

    def background(self, values: np.ndarray) -> int:
        """How many unlabelled nodes are to be learnt from as if their outputs were all zero."""
        return 0


@dataclass(frozen=True, eq=False)
class Target:
    task: Task
    nodes: int  # in the whole graph
    rows: np.ndarray  # the labelled nodes, in ascending order
    values: np.ndarray  # one for each of the rows

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def outputs(self) -> np.ndarray:
        return self.task.encode(self.values).astype(np.float32)

    @property
    def strata(self) -> np.ndarray:
        return self.task.strata(self.values)

    @property
    def is_given(self) -> np.ndarray:
        """For every node, whether it has a label."""
        return np.bincount(self.rows, minlength=self.nodes).astype(bool)

    def without(self, nodes: np.ndarray) -> Self:
        kept = ~np.isin(self.rows, nodes)
        return replace(self, rows=self.rows[kept], values=self.values[kept])

    def folds(self, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Groups of nodes that hide every label once."""
        order = rng.permutation(len(self))
        return [self.rows[order[fold]] for fold in assign_folds(self.strata[order], count)]


def assign_folds(strata: np.ndarray, count: int) -> list[np.ndarray]:
    """Positions in `strata`, dealt out in their order so that each stratum is spread evenly.

    There are none if fewer than two are asked for.
    """
    order = np.argsort(strata, kind="stable")
    return [order[start::count] for start in range(min(count, len(order)))] if count > 1 else []
