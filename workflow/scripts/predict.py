"""Predict for one of the user's graphs: from all of its labels, or with a saved model."""

from pathlib import Path

from deeper_insights.core.logs import log_to
from deeper_insights.pipeline.own_graphs import GRAPH_FILES, PREDICTION_FILES
from deeper_insights.predicting.files import predict_files
from deeper_insights.settings.config import Config

log_to(snakemake.log[0])
settings = snakemake.params.settings
files = {
    role: paths
    for role in (*GRAPH_FILES, *PREDICTION_FILES)
    if (paths := snakemake.input.get(role))
}
predict_files(
    Path(snakemake.output.table),
    Config(settings["config"]),
    threads=snakemake.threads,
    save_model=settings["save_model"],
    **settings["options"] | files,
)
