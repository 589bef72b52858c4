"""Turn a user's files into a graph file and a file of true labels."""

from deeper_insights.core.logs import log_to
from deeper_insights.data.truth import Truth
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset

log_to(snakemake.log[0])
files = {role: paths or None for role, paths in snakemake.input.items()}
options = Options(**snakemake.params.options | {"encoder": files["encoder"]})
data = read_dataset(files["edges"], files["labels"], files["features"], options, files["nodes"])
print(*data.summary, *data.warnings, sep="\n")
data.graph.save(snakemake.output.graph)
Truth.of(data.labels, list(data.classes), nodes=data.nodes).save(snakemake.output.truth)
