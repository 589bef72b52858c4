"""Gather tables, figures, run times and provenance on one HTML page."""

import base64
from pathlib import Path

import jinja2
import yaml

from deeper_insights.core.logs import log_to
from deeper_insights.core.storage import save_text
from deeper_insights.reporting.own_steps import own_sources
from deeper_insights.reporting.provenance import provenance
from deeper_insights.reporting.run_times import run_times

log_to(snakemake.log[0])
files, captions, record = snakemake.input, snakemake.params.captions, snakemake.params.record
template, own_steps = Path(files.template), own_sources(record["steps"])
templates = jinja2.Environment(loader=jinja2.FileSystemLoader(template.parent), autoescape=True)
html = templates.get_template(template.name).render(
    tables=[(path.stem, path.read_text("utf-8")) for path in map(Path, files.tables)],
    figures=[
        (path.stem, captions[path.stem], base64.b64encode(path.read_bytes()).decode())
        for path in map(Path, files.figures)
    ],
    run_times=run_times(Path(snakemake.log[0]).parent).to_html(index=False, border=0),
    provenance={"Runs": record["origin"]}
    | provenance([*files.graphs, *files.outside, files.runs], own_steps),
    own_steps=own_steps,
    config=yaml.safe_dump(
        record["config"], allow_unicode=True, default_flow_style=None, sort_keys=False
    ),
)
save_text(snakemake.output.page, html)
