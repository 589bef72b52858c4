"""What a table or figure can be made from. Each source is a file that loads as a data frame."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from deeper_insights.core.project import shipped
from deeper_insights.settings.config import Config

# The batch of a scope's own budgets. A selection that needs others has a batch of its own name.
ALL_BUDGETS = "all"


class Training(NamedTuple):
    """The wildcards of one job of the rule `train`, which runs a batch of budgets."""

    scope: str
    dataset: str
    batch: str
    method: str


@dataclass(frozen=True)
class Scores:
    """A row for each run of some methods at some budgets."""

    selection: str
    budgets: dict[str, list[str]]  # by data set
    trainings: list[Training]

    @property
    def path(self) -> str:
        return f"<results>/scores/{self.selection}.npz"

    @property
    def shares_trainings(self) -> bool:
        """Whether the scope's own target runs all of them anyway."""
        return {job.batch for job in self.trainings} == {ALL_BUDGETS}

    @property
    def cells(self) -> set[tuple[str, str, str]]:
        return {
            (dataset, budget, method)
            for _, dataset, _, method in self.trainings
            for budget in self.budgets[dataset]
        }


@dataclass(frozen=True)
class Measured:
    """What `measure(case, **arguments)` of a module in `studies` returns.

    Its job gets the settings and code of the methods that it `uses`, so no other reruns it.
    """

    module: str
    dataset: str
    part: str = "all"
    uses: Sequence[str] = ()
    arguments: dict[str, Any] = field(default_factory=dict)
    scope: str = ""  # whose splits it draws

    @property
    def study(self) -> str:
        return self.module.rpartition(".")[2]

    @property
    def wildcards(self) -> tuple[str, str, str]:
        return self.study, self.dataset, self.part

    @property
    def path(self) -> str:
        return f"<results>/measured/{self.study}/{self.dataset}/{self.part}.npz"


@dataclass(frozen=True)
class Timed(Measured):
    """A measurement that reads the clock, and so runs alone: `measure(case, threads, …)`.

    One that makes its own graphs has an empty `dataset`, and gets no `case`.
    """

    megabytes: int = 1500
    minutes: int = 20

    @property
    def wildcards(self) -> tuple[str, str, str]:
        return self.study, "", self.part

    @property
    def path(self) -> str:
        return f"<results>/timed/{self.study}/{self.part}.npz"


@dataclass(frozen=True)
class Facts:
    dataset: str
    part: str = "graph"  # or classes

    @property
    def path(self) -> str:
        return f"<results>/facts/{self.dataset}/{self.part}.npz"


@dataclass(frozen=True)
class Karate:
    part: str

    @property
    def path(self) -> str:
        return f"<results>/karate/{self.part}.npz"


@dataclass(frozen=True)
class Published:
    name: str

    @property
    def path(self) -> str:
        return shipped(f"data/published/{self.name}.csv")

    @property
    def cells(self) -> list[tuple[str, ...]]:
        """The data set, budget and method of each figure."""
        return [tuple(row[:3]) for row in csv.reader(Path(self.path).read_text().splitlines())]


Source = Scores | Measured | Facts | Karate | Published


def select(
    config: Config,
    selection: str,
    datasets: list[str],
    budgets: Callable[[str], list[str]],
    methods: list[str],
    scope: str = "",
) -> Scores:
    """A method that the scope's own target runs too is trained once for both."""
    wanted, trainings = {dataset: budgets(dataset) for dataset in datasets}, []
    for dataset, method in product(datasets, methods):
        usual, asked = config.budgets(dataset, scope), set(wanted[dataset])
        shared = method in config.section(scope)["methods"] and asked <= set(usual)
        if asked:
            trainings.append(Training(scope, dataset, ALL_BUDGETS if shared else selection, method))
    return Scores(selection, wanted, trainings)


def all_scores(config: Config, scope: str = "") -> dict[str, Scores]:
    """Every method and budget of a scope, by data set."""
    methods, folder = config.section(scope)["methods"], scope or "all/"
    return {
        name: select(
            config, folder + name, [name], lambda d: config.budgets(d, scope), methods, scope
        )
        for name in config.datasets(scope)
    }
