"""What the picture and the page need from any kind of target."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.predicting.result import Result


class Groups(NamedTuple):
    """The entries of the legend, in their order: classes, tags, or ranges of values or ranks."""

    names: list[str]
    colours: list[str]
    codes: np.ndarray  # for each node the group that gives its colour, or −1
    members: sp.csr_array  # nodes × groups

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.members.indices, minlength=len(self.names))


@dataclass
class Display(ABC):
    result: Result

    scripts: ClassVar[tuple[str, ...]]  # in this folder; they complete `task` of web/task.js
    noun: ClassVar[str]  # for a group
    plural: ClassVar[str]
    achievement: ClassVar[str]  # completes "1,000 nodes …"
    caption: ClassVar[str]  # says what a colour means
    first_list: ClassVar[str] = "Unsure"
    advice: ClassVar[str] = "{:,} unsure"  # given the length of the first list

    @property
    @abstractmethod
    def groups(self) -> Groups: ...

    @property
    def names(self) -> list[str]:
        """Those that labels are made of."""
        return list(map(str, self.result.task.names))

    @abstractmethod
    def node_data(self, nodes: np.ndarray) -> dict[str, Any]:
        """What the scripts read. `labels` has each node's as in a file of labels, or None."""

    @abstractmethod
    def describe(self, outputs: np.ndarray) -> list[str]:
        """The answer of one of the method's views, for each row of its outputs."""
