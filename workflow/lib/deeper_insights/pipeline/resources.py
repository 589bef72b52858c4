"""What a job asks of a cluster."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from deeper_insights.settings.catalogue import PAPER
from deeper_insights.settings.methods import Method, Network, Step
from deeper_insights.studies.sources import Measured

SNAKEMAKE_MB = 400  # on a cluster, two Snakemake processes run around the script
CUDA_MB = 3000  # a guess at CUDA's libraries
# A run of the paper's network on a small graph, with a margin: compiled, and in any other way.
FUSED_SECONDS, OTHER_SECONDS = 0.4, 2
PAPERS_NETWORK = 200 * 2 * 16  # epochs × layers × hidden units
DOUBLING_MB = 2  # each so many megabytes of graph add that time again
BYTES_PER_NODE_AND_RUN = 150  # 30 for labels and predictions, and the rest for 12 classes' scores
USUAL_STUDY_RUNS = 10

Resource = Callable[..., int]


def networks(parts: Iterable[Step | Method]) -> list[Network]:
    methods = (each for part in parts if isinstance(part, Method) for each in part.variants)
    return [method.network for method in methods if method.network]


def gpus(parts: Iterable[Step | Method]) -> int:
    return int(any(network.device == "cuda" for network in networks(parts)))


def minutes(base: float, per_input_mb: float = 0) -> Resource:
    """A resource that grows with the size of the input files, and with each retry."""

    def amount(wildcards: Any, input: Any, attempt: int) -> int:
        return attempt * int(base + per_input_mb * _megabytes(input))

    return amount


def memory(base: float, per_input_mb: float = 0, device: str = "cpu") -> Resource:
    return minutes(base + SNAKEMAKE_MB + (CUDA_MB if device == "cuda" else 0), per_input_mb)


def batch_minutes(
    fixed: Resource, runs: Callable[[Any], int], parts: Callable[[Any], list[Step | Method]]
) -> Resource:
    """Adds the time of each of a job's runs."""

    def amount(wildcards: Any, input: Any, attempt: int) -> int:
        size = 1 + _megabytes([input.graph]) / DOUBLING_MB
        seconds = runs(wildcards) * size * sum(map(_seconds, parts(wildcards)))
        return attempt * (_without_runs(fixed, wildcards, input) + math.ceil(seconds / 60))

    return amount


def batch_memory(fixed: Resource, runs: Callable[[Any], int]) -> Resource:
    """Adds the room for the labels and the result of each of a job's runs."""

    def amount(wildcards: Any, input: Any, attempt: int) -> int:
        megabytes = runs(wildcards) * _nodes(Path(input.graph)) * BYTES_PER_NODE_AND_RUN / 2**20
        return attempt * (_without_runs(fixed, wildcards, input) + math.ceil(megabytes))

    return amount


def study_minutes(usual: Resource, measured: Callable[[Any], Measured]) -> Resource:
    def amount(wildcards: Any, input: Any, attempt: int) -> int:
        runs = measured(wildcards).arguments.get("runs", 0)
        return math.ceil(usual(wildcards, input, attempt) * max(1, runs / USUAL_STUDY_RUNS))

    return amount


def _without_runs(fixed: Resource, wildcards: Any, input: Any) -> int:
    """From the inputs that do not grow with the runs."""
    return fixed(wildcards, [input.graph, *input.embeddings], 1)


def _seconds(part: Step | Method) -> float:
    """Of one run on a small graph."""
    if isinstance(part, Step):
        return FUSED_SECONDS
    return sum(
        (FUSED_SECONDS if each.engine == "fused" else OTHER_SECONDS) * _size(each.network)
        for each in part.variants
    )


def _size(network: Network | None) -> float:
    """As a multiple of the paper's."""
    return network.epochs * network.layers * network.hidden / PAPERS_NETWORK if network else 1


def _megabytes(files: Iterable[str]) -> float:
    return sum(path.stat().st_size for path in map(Path, files) if path.is_file()) / 2**20


def _nodes(graph: Path) -> int:
    """From the length of one of its arrays, without reading any."""
    with suppress(OSError, BadZipFile), ZipFile(graph) as archive:
        return archive.getinfo("adjacency_indptr.npy").file_size // 4
    return PAPER["pubmed"].nodes  # in a dry run, before the graph is made
