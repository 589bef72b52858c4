"""Turn a download into a sparse graph file and a file of true labels."""

from pathlib import Path

from deeper_insights.datasets.planetoid import read_dataset
from deeper_insights.logs import log_to

log_to(snakemake.log[0])
graph, truth = read_dataset(snakemake.wildcards.dataset, Path(snakemake.input.folder))
graph.save(snakemake.output.graph)
truth.save(snakemake.output.truth)
