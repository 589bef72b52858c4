"""Part of `snakemake studies`: the limit of smoothing, its spectrum and its reach."""

from collections.abc import Iterator

from deeper_insights.settings.config import Config
from deeper_insights.studies.per_graph import Question, on_every_graph, trials
from deeper_insights.studies.sources import Measured
from deeper_insights.studies.specs import Spec


def specs(config: Config) -> Iterator[Spec]:
    yield from on_every_graph(config, _questions)


def _questions(config: Config, dataset: str) -> Iterator[Question]:
    yield Question(
        "smoothing_limit",
        "the distance to the limit of repeated smoothing, beside the bound from the spectrum.",
        [Measured("smoothing.smoothing_limit", dataset)],
    )
    yield Question(
        "spectrum",
        "eigenvalues of the normalised Laplacian, and the response of k convolutions and of "
        "PageRank to them.",
        [Measured("smoothing.spectrum", dataset)],
    )
    yield Question(
        "low_pass",
        "a perceptron's accuracy (%) on the lowest graph frequencies of the features, by the "
        "strength of added noise. Equal frequencies are kept together.",
        [Measured("smoothing.low_pass", dataset, "all", ["mlp"], trials(config, dataset))],
        shared_table="plain.means",
        table_settings={"down": ["noise"], "across": ["kept_percent"]},
    )
    arguments = {"budgets": config.budgets(dataset), "runs": config["studies"]["runs"]}
    yield Question(
        "receptive_field",
        "the share of nodes (%) within some hops of a node or a label, η's estimate of it, and "
        "a GCN's accuracy (%) at that distance.",
        [Measured("smoothing.receptive_field", dataset, "all", ["gcn_last"], arguments)],
        shared_table="plain.several_means",
        table_settings={
            "by": ["budget", "hops"],
            "forms": dict.fromkeys(["reached", "estimate", "accuracy"], ".1f"),
        },
    )
