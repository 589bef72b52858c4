"""Measure numbers, tags or a search on one graph, beside the rivals."""

from deeper_insights.core.frames import save_frame
from deeper_insights.core.logs import log_to
from deeper_insights.core.threads import using_threads
from deeper_insights.studies.tasks.trials import measure

log_to(snakemake.log[0])
settings = snakemake.params.settings
files = {role: paths for role, paths in snakemake.input.items() if role != "records"}
with using_threads(snakemake.threads):
    runs = measure(snakemake.params.options | files, settings["config"], **settings["arguments"])
save_frame(snakemake.output.measured, runs)
