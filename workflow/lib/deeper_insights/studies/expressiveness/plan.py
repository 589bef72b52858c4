"""Part of `snakemake studies`: networks beside colour refinement."""

from collections.abc import Iterator

from deeper_insights.settings.config import Config
from deeper_insights.studies.per_graph import Question, on_every_graph
from deeper_insights.studies.sources import Measured
from deeper_insights.studies.specs import Spec


def specs(config: Config) -> Iterator[Spec]:
    yield from on_every_graph(config, _questions)


def _questions(config: Config, dataset: str) -> Iterator[Question]:
    yield Question(
        "weisfeiler_lehman",
        "which pairs of graphs colour refinement (WL), an untrained GIN and an untrained GCN "
        "tell apart. Drawn nodes carry their final WL colours.",
        [Measured("expressiveness.weisfeiler_lehman", dataset)],
    )
