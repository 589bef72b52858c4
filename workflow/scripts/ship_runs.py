"""Replace the shipped runs by those that were made here."""

import shutil
from pathlib import Path

from deeper_insights.core.logs import log_to

log_to(snakemake.log[0])
results, shipped = Path(snakemake.input.facts).parent, Path(snakemake.params.folder)
shutil.rmtree(shipped, ignore_errors=True)
for path in map(Path, snakemake.input):
    copy = shipped / path.relative_to(results)
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, copy)
