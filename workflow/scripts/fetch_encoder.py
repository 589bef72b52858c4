"""Download a pretrained sentence encoder, for jobs that have no network."""

from deeper_insights.core.logs import log_to
from deeper_insights.features.columns.pretrained import download

log_to(snakemake.log[0])
download(snakemake.params.model, snakemake.output.folder)
