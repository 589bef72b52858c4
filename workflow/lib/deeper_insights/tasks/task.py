"""What a task does with the outputs of a method. A kind of target overrides what differs for it."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.graphs import target
from deeper_insights.tasks.wording import HOW_TO_CHECK
from deeper_insights.uncertainty.estimate import Estimate
from deeper_insights.uncertainty.sample import Evidence, Sample
from deeper_insights.uncertainty.selection import Difference, clearest

# What turns outputs into answers, such as a threshold. Named arrays, so that it can be stored.
Calibration: TypeAlias = Mapping[str, np.ndarray]
InGraph: TypeAlias = Callable[[], list[Difference]]

IF_RANDOM = "This holds if your labels are a random sample."
NOT_ACCEPTED = "those not sure enough to use unchecked"
LEAST_TO_REVIEW = 20  # nodes; a method that is sure of everything needs a look too


class Wishes(NamedTuple):
    """What a user asks of the answers, or knows of them. Each is between 0 and 1."""

    precision: float | None = None  # of the accepted predictions
    coverage: float | None = None  # of the intervals
    share: float | None = None  # of the nodes that a search looks for


NO_WISHES = Wishes()


@dataclass(frozen=True)
class Assessment:
    """How far to trust the predictions."""

    headline: str  # in words that need no statistics
    figure: str = ""  # the main estimate in a few words; empty if it is withheld
    details: list[str] = field(default_factory=list)  # each measure by its usual name
    estimates: dict[str, Estimate] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    acceptance: str = ""  # what came of the wishes
    by_class: pd.DataFrame = field(default_factory=pd.DataFrame)


class Task(target.Task):
    """A `table` has the columns of `answers`, and the `outputs` a row for each of its rows."""

    names: np.ndarray  # of the classes or tags
    title: ClassVar[str]  # what is predicted, for messages
    columns: ClassVar[tuple[str, ...]]  # the output's, between `node` and `source`
    answer: ClassVar[str]  # the one of them that a user would read first
    wishes: ClassVar[tuple[str, ...]]  # those that it can meet
    how_to_label: ClassVar[str] = ""  # completes "Fill in the column label"
    # Whether the next nodes to label are those to review, and not such as cover the graph.
    follows_ranking: ClassVar[bool] = False

    def check(self, wishes: Wishes) -> None:
        for name, value in wishes._asdict().items():
            if value is not None and name not in self.wishes:
                fitting = " and ".join(f"--{each}" for each in self.wishes)
                raise InputError(f"--{name} does not apply to {self.title}, but {fitting} does.")

    def can_learn(self, values: np.ndarray) -> bool:
        """Whether these labels are enough for a prediction."""
        return len(np.unique(values, axis=0)) > 1

    @abstractmethod
    def labels(self, values: np.ndarray) -> pd.Series:
        """The values in the user's own terms."""

    def as_written(self, values: np.ndarray) -> pd.Series:
        """The text that a file of labels would hold."""
        return self.labels(values).astype("str")

    def evidence(
        self, labels: np.ndarray, hidden: Sample, others: np.ndarray, in_graph: InGraph
    ) -> Evidence:
        """Whether the `hidden` ones among the `labels` stand for the nodes with the outputs
        `others`. `in_graph` compares the two by their place in the graph."""
        if unlike := clearest([*self.differences(labels, hidden, others), *in_graph()]):
            why = f"Your labels are no random sample: the labelled nodes {unlike}."
            return Evidence(hidden, None, others, note=why)
        return Evidence(hidden, hidden, others, note=IF_RANDOM)

    def differences(
        self, labels: np.ndarray, hidden: Sample, others: np.ndarray
    ) -> list[Difference]:
        """How the labelled nodes differ from the others in what is predicted for them."""
        return []

    @abstractmethod
    def calibrate(self, evidence: Evidence, wishes: Wishes) -> Calibration:
        """Learn how to turn outputs into answers."""

    @abstractmethod
    def answers(
        self, outputs: np.ndarray, calibration: Calibration, support: np.ndarray
    ) -> pd.DataFrame:
        """The `columns`, and any that follow `source`. Outputs of NaN get no answer."""

    def table(
        self,
        outputs: np.ndarray,
        calibration: Calibration,
        support: np.ndarray,
        given: target.Target,
    ) -> pd.DataFrame:
        """The answers for a whole graph, in which a given label is certain."""
        outputs = outputs.copy()
        outputs[given.rows] = given.outputs
        return self.answers(outputs, calibration, support)

    def with_sources(self, table: pd.DataFrame, sources: np.ndarray) -> pd.DataFrame:
        first = len(self.columns)
        return pd.concat(
            [table.iloc[:, :first].assign(source=sources), table.iloc[:, first:]], axis=1
        )

    def in_order(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows as they are written."""
        return table

    def members(self, table: pd.DataFrame) -> np.ndarray:
        """Rows × classes or tags: whether the row's answer names it."""
        return np.empty((len(table), 0), dtype=bool)

    def codes(self, table: pd.DataFrame) -> np.ndarray:
        """A class or tag for each row to be coloured by, and −1 for none."""
        return np.full(len(table), -1)

    def assess(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> Assessment:
        return replace(
            self.estimate(evidence, calibration, wishes),
            acceptance=self.about_wishes(evidence, calibration, wishes),
            by_class=self.by_class(evidence),
        )

    @abstractmethod
    def estimate(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> Assessment:
        """Figures that are true or withheld, beside a plain baseline."""

    def about_new(
        self, evidence: Evidence, calibration: Calibration, wishes: Wishes, table: pd.DataFrame
    ) -> str:
        """How far to trust a saved model's answers for some new nodes."""
        return self.estimate(evidence, calibration, wishes).headline

    @abstractmethod
    def about_wishes(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> str:
        """What came of them, in a sentence."""

    def by_class(self, evidence: Evidence) -> pd.DataFrame:
        """Each class's or tag's precision and recall."""
        return pd.DataFrame()

    @abstractmethod
    def score(self, table: pd.DataFrame, truth: np.ndarray) -> float:
        """The usual measure for this task, of which more is better."""

    @abstractmethod
    def losses(self, table: pd.DataFrame, truth: np.ndarray) -> np.ndarray:
        """How wrong each row's answer is. The table may have been read from a file as text."""

    @abstractmethod
    def suspects(self, evidence: Evidence, calibration: Calibration) -> pd.DataFrame:
        """The hidden labels that the rest contradict, by node, the most doubtful first.

        The first columns are `given` and `likelier`.
        """

    @abstractmethod
    def doubt(self, outputs: np.ndarray, table: pd.DataFrame) -> np.ndarray:
        """How much a label for each row is wanted, from 0 to 1."""

    def guesses(self, table: pd.DataFrame) -> tuple[pd.Series, pd.Series | float]:
        """What a user who is asked for a label is shown: the answer, and how sure it is."""
        return table[self.answer], table.get("confidence", np.nan)

    @abstractmethod
    def to_review(self, outputs: np.ndarray, table: pd.DataFrame) -> tuple[np.ndarray, str]:
        """Of these unlabelled nodes those that need a look, the most urgent first, and why."""

    @abstractmethod
    def changes(self, before: pd.DataFrame, now: pd.DataFrame) -> pd.Series:
        """How much each node's answer differs between two tables; 0 if that is not worth a look."""

    def share_changed(self, changes: pd.Series) -> float:
        return float((changes > 0).sum() / max(len(changes), 1))


def task_of(labelled: target.Target) -> Task:
    """A user's labels always come with a whole task."""
    assert isinstance(labelled.task, Task)
    return labelled.task


def withheld(what: str, evidence: Evidence) -> str:
    return f"{what} is not known. {evidence.note} For a figure, {HOW_TO_CHECK}."


def condition(evidence: Evidence) -> str:
    """The sentence that follows a figure."""
    return evidence.note or f"This is measured on {counted_source(evidence)}."


def counted_source(evidence: Evidence) -> str:
    return f"{len(evidence.sample or ()):,} {evidence.source}"


def most_doubtful(table: pd.DataFrame, doubt: np.ndarray | pd.Series, count: int) -> np.ndarray:
    """The rows' index. Those without an answer come last."""
    order = np.argsort(-np.asarray(doubt), kind="stable")
    return table.index.to_numpy()[order[: max(count, LEAST_TO_REVIEW)]]
