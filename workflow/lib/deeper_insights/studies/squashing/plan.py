"""Part of `snakemake studies`: influence by distance, rewiring, and a bottleneck in trees."""

from collections.abc import Iterator

from deeper_insights.settings.config import Config
from deeper_insights.studies.per_graph import Question, answer, on_every_graph, studied, trials
from deeper_insights.studies.sources import Measured
from deeper_insights.studies.specs import Spec


def specs(config: Config) -> Iterator[Spec]:
    yield from on_every_graph(config, _questions)
    yield from answer(config, _bottleneck(config))


def _questions(config: Config, dataset: str) -> Iterator[Question]:
    arguments = trials(config, dataset)
    measured = [Measured("squashing.over_squashing", dataset, "all", ["gcn_last"], arguments)]
    yield Question(
        "over_squashing",
        "one node's influence on another through an untrained GCN, beside its bound, by their "
        "distance and their effective resistance. Influences and bounds are medians over pairs.",
        measured,
    )
    yield Question(
        "rewiring",
        "random edges, added as a share (%) of the graph's own: the median resistance and "
        "influence between far nodes, the share (%) of a random signal that the same layers leave "
        "unsmoothed, and a two-layer GCN's accuracy (%).",
        measured,
        under="over_squashing",
    )


def _bottleneck(config: Config) -> Question:
    """It makes its own trees, so no other graph has a copy of it."""
    main, runs = studied(config)[0], config["studies"]["depth_runs"]
    return Question(
        "bottleneck",
        "Accuracy (%) at fetching one leaf's class through the root of a binary tree, by the "
        "tree's radius, the network's width and its last layer. Guessing scores 25.",
        [
            Measured(
                "squashing.bottleneck", main, str(radius), [], {"radius": radius, "runs": runs}
            )
            for radius in config["studies"]["radii"]
        ],
        under="over_squashing",
        shared_table="plain.means",
        table_settings={"down": ["last_layer", "width"], "across": ["radius"]},
    )
