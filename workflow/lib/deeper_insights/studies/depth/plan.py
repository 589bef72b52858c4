"""Part of `snakemake studies`: accuracy by depth, and what happens within the layers."""

from collections.abc import Iterator

from deeper_insights.settings.config import Config
from deeper_insights.studies.per_graph import Question, on_every_graph, trials
from deeper_insights.studies.sources import Measured
from deeper_insights.studies.specs import Spec

# Each of their layers is one convolution, whose output the study reads.
STACKED_GCNS = ("gcn", "deep_gcn", "residual", "pairnorm", "dropedge")


def specs(config: Config) -> Iterator[Spec]:
    yield from on_every_graph(config, _questions)


def _questions(config: Config, dataset: str) -> Iterator[Question]:
    settings, runs = config["studies"], trials(config, dataset, "depth_runs")
    networks = [
        Measured(
            "depth.depth",
            dataset,
            name,
            [name],
            {"method": name, "depths": settings["depths"], **runs},
        )
        for name in settings["depth_methods"]
    ]
    yield Question(
        "depth",
        "accuracy (%) by depth, with the smoothness and cosine similarity of the logits.",
        networks,
    )
    if gcns := [each for each in networks if config.method(each.part).model.name in STACKED_GCNS]:
        yield Question(
            "depth_layers",
            f"the layers of a GCN that has {max(settings['depths'])}, before and after training. "
            "The Dirichlet energy is divided by the squared size, so only smoothing can lower it.",
            gcns,
            under="depth",
        )
    yield Question(
        "self_weight",
        "accuracy (%) by depth and by p, the weight of a node's neighbours, with the paper's "
        "recipe and with the deep one.",
        [
            Measured(
                "depth.self_weight",
                dataset,
                f"{name}_{layers}",
                [name],
                {"method": name, "layers": layers, **runs},
            )
            for name in ("self_weight", "self_weight_deep")
            for layers in settings["self_weight_depths"]
        ],
    )
