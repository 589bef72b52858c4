"""What a study works on."""

from collections.abc import Iterator
from typing import NamedTuple

from deeper_insights.config import Config
from deeper_insights.graph import Graph
from deeper_insights.seeds import Seed
from deeper_insights.splits import Split, draw_split
from deeper_insights.truth import Truth


class Case(NamedTuple):
    dataset: str
    graph: Graph
    truth: Truth
    config: Config

    def runs(self, budget: str, count: int) -> Iterator[tuple[int, Split, Seed]]:
        """The same splits and seeds as in the main tables."""
        for run in range(count):
            seed = self.config["seed"], self.dataset, budget, run
            yield run, draw_split(self.truth, *seed, **self.config["splits"]), seed
