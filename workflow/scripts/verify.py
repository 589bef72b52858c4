"""Compare the paper's runs with the shipped ones, and fail if a cell differs."""

import json
from pathlib import Path

from deeper_insights.core.errors import InputError
from deeper_insights.core.formulas import escaped
from deeper_insights.core.logs import log_to, logger
from deeper_insights.core.storage import save_text
from deeper_insights.evaluation.verifying import DIFFERENT, UNMATCHED, compare_cells
from deeper_insights.studies.paper.verifying import KARATE, in_words, runs_in_files

log_to(snakemake.log.text)
files = snakemake.input
machines = {
    title: json.loads(Path(paths[0]).read_bytes()) if paths else {"Machine": "not recorded"}
    for title, paths in (("The shipped runs", files.shipped_facts), ("These runs", files.facts))
}
ours = runs_in_files(files.scores, files.separation)
cells = compare_cells(ours, runs_in_files(files.shipped_scores, files.shipped_separation))
save_text(snakemake.log.table, escaped(cells.round(4)).to_csv(index=False, lineterminator="\n"))
logger.info(in_words(cells, machines))
if count := (cells["verdict"] == DIFFERENT).sum():
    raise InputError(f"{count} cell(s) differ from the shipped runs: see {snakemake.log.table}.")
if (cells["verdict"][cells["dataset"] != KARATE] == UNMATCHED).all():
    raise InputError("None of these data sets, budgets and methods has shipped runs.")
