"""Gather the tables and figures of one target on one Markdown page."""

from pathlib import Path

from deeper_insights.core.logs import log_to
from deeper_insights.core.storage import save_text
from deeper_insights.reporting.escaping import markdown

log_to(snakemake.log[0])
params = snakemake.params
parts = [f"# Results: {params.title}"]
parts += [markdown(params.origin)]
for path in map(Path, snakemake.input.tables):
    parts += [f"## Table `{path.stem}`", path.read_text(encoding="utf-8").strip()]
for name, caption in params.captions.items():
    parts += [f"## Figure `{name}`", markdown(caption), f"![{name}](figures/{name}.png)"]
save_text(snakemake.output.page, "\n\n".join(parts) + "\n")
