"""How a study's plan describes a table or a figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from deeper_insights.settings.budgets import amount, is_rate
from deeper_insights.settings.config import Config
from deeper_insights.studies.sources import Source

INTERVAL = "mean ± half of the 95% interval"
CHOSEN = "The settings that each search chose, and in how many runs."
MARKS = "Bold: the best. Italic: not significantly worse (Wilcoxon with Holm's correction, 5%)."

Frames = Mapping[str, Sequence[Source]]


@dataclass(frozen=True)
class Spec:
    name: str
    pages: Sequence[str]  # none if it is made only on request
    # A function in the study's `tables.py` or `figures.py`, or `module.function` in `reporting`.
    # It gets the frames, the settings and `titles` by name.
    maker: str
    caption: str
    frames: Frames
    settings: dict[str, Any] = field(default_factory=dict)
    study: str = ""  # its folder, which the pipeline fills in

    kind: ClassVar[str]

    @property
    def sources(self) -> list[Source]:
        return [source for frame in self.frames.values() for source in frame]

    @property
    def function(self) -> str:
        shared, _, name = self.maker.rpartition(".")
        module = f"reporting.{shared}" if shared else f"studies.{self.study}.{self.kind}s"
        return f"deeper_insights.{module}:{name}"


class TableSpec(Spec):
    kind = "table"


class FigureSpec(Spec):
    kind = "figure"


def only_if(applies: object, *pages: str) -> tuple[str, ...]:
    """What has nothing to show is left off its pages."""
    return pages if applies else ()


def ascending_budgets(config: Config, dataset: str) -> list[str]:
    """The label rates from low to high, or else the budgets as they are listed."""
    configured = config.budgets(dataset)
    return sorted(filter(is_rate, configured), key=amount) or configured
