"""`snakemake speed`: the benchmarks."""

from collections.abc import Iterator
from typing import Any

from deeper_insights.settings.config import Config
from deeper_insights.studies.sources import Timed
from deeper_insights.studies.specs import (
    FigureSpec,
    Frames,
    Spec,
    TableSpec,
    ascending_budgets,
)

METHODS = ["auto", "cluster_expand", "union"]
REAL_BUDGET = "1000uniform"
PEERS = {
    "pyg_gcn": "PyG's GCN",
    "pyg_smooth": "PyG's Correct and Smooth",
    "pyg_propagation": "PyG's label propagation",
    "gl_poisson": "graphlearning's Poisson",
}


def specs(config: Config) -> Iterator[Spec]:
    timings = [_training(config, dataset) for dataset in config["datasets"]]
    caption = f"CPU seconds for one training of {config['speed']['epochs']} epochs on one core"
    yield TableSpec(
        "speed",
        ["speed"],
        "speed",
        f"{caption}, and the ratio to fused. pyg_dense is scaled up from a fifth of the epochs.",
        {"data": timings},
    )
    yield FigureSpec("speed", ["speed"], "speed", f"{caption}.", {"data": timings})

    def timed(key: str, form: str) -> Frames:
        return {"data": [_prediction(config, nodes, form) for nodes in config["speed"][key]]}

    caption = (
        "Time and peak memory of predict, from {} files to its output, on generated graphs with "
        "5 edges per node, {} features and 10 classes."
    )
    of_csv = f"{caption.format('CSV', 100)} The peers give labels alone, and no estimate."
    titles = {"titles": config.titles | {"method": config.titles["method"] | PEERS}}
    forms: dict[str, Any] = titles | {"nodes": ",d", "seconds": ".1f", "accuracy": ".1f"}
    yield FigureSpec("scale", ["speed"], "scale", of_csv, timed("nodes", "csv"), titles)
    yield TableSpec("scale", ["speed"], "plain.rows", of_csv, timed("nodes", "csv"), forms)
    caption, frames = caption.format("Parquet", 32), timed("parquet_nodes", "parquet")
    yield TableSpec("scale_parquet", ["speed"], "plain.rows", caption, frames, forms)
    caption = (
        "Time and peak memory of predict with Auto on the real graphs, with its estimate and page. "
        "The labels are a random sample, and texts come already encoded."
    )
    frames = {"data": [_real(dataset) for dataset in config["survey_real"]["datasets"]]}
    yield TableSpec("scale_real", ["speed"], "plain.rows", caption, frames, forms)

    caption = "CPU seconds for one prediction, without files or the estimate, by shape and size."
    frames = {"data": [_shapes(config)]}
    yield FigureSpec("scale_shapes", ["speed"], "shapes", caption, frames)
    yield TableSpec("scale_shapes", ["speed"], "shapes", caption, frames)

    caption = (
        "CPU milliseconds for a saved model's answer for one new node with 10 edges and 32 "
        "features (the median of 200), and the size of the model's file."
    )
    forms = {"nodes": ",d", "milliseconds": ".1f", "file_megabytes": ".1f"}
    frames = {"data": [_new_node(config)]}
    yield TableSpec("new_node", ["speed"], "plain.rows", caption, frames, forms)


def _training(config: Config, dataset: str) -> Timed:
    budget = ascending_budgets(config, dataset)[:2][-1]
    arguments = {"budget": budget, "epochs": config["speed"]["epochs"]}
    return Timed("speed.training", dataset, dataset, ["gcn_last", "cotraining", "union"], arguments)


def _prediction(config: Config, nodes: int, form: str) -> Timed:
    compared = form == "csv" and nodes <= config["speed"]["compared_up_to"]
    methods = [*METHODS, *PEERS] if compared else METHODS[:1]
    return Timed(
        "speed.scale",
        "",
        f"{nodes}.{form}",
        METHODS,
        {"nodes": nodes, "form": form, "methods": methods},
        megabytes=1000 + nodes // (125 if form == "csv" else 500),
        minutes=10 + nodes // 25_000,
    )


def _real(dataset: str) -> Timed:
    arguments = {"budget": REAL_BUDGET, "method": METHODS[0]}
    return Timed("speed.scale_real", dataset, dataset, METHODS[:1], arguments, megabytes=3000)


def _new_node(config: Config) -> Timed:
    sizes = config["speed"]["shape_nodes"]
    return Timed(
        "speed.new_node",
        "",
        uses=METHODS[:1],
        arguments={"sizes": sizes},
        megabytes=1000 + max(sizes) // 200,
        minutes=10 + sum(sizes) // 10_000,
    )


def _shapes(config: Config) -> Timed:
    sizes = config["speed"]["shape_nodes"]
    return Timed(
        "speed.shapes",
        "",
        uses=METHODS,
        arguments={"sizes": sizes, "methods": [config.method(name) for name in METHODS]},
        megabytes=1000 + max(sizes) // 200,
        minutes=10 + sum(sizes) // 25_000,
    )
