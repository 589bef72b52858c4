"""Download one data set, and keep it only if every hash matches."""

from pathlib import Path

from deeper_insights.config import Config
from deeper_insights.datasets.download import download
from deeper_insights.logs import log_to

log_to(snakemake.log[0])
config = Config(snakemake.config)
download(
    snakemake.wildcards.dataset, Path(snakemake.output[0]), config["sources"], config["mirror"]
)
