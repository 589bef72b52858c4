"""Label propagation on every run of one label budget."""

from deeper_insights.graph import Graph
from deeper_insights.labels import load_labels
from deeper_insights.logs import log_to
from deeper_insights.predictions import Predictions
from deeper_insights.walks import Walks

log_to(snakemake.log[0])
walks = Walks(Graph.load(snakemake.input.graph), snakemake.params.absorption)
Predictions.of(map(walks.propagate, load_labels(snakemake.input.given))).save(snakemake.output[0])
