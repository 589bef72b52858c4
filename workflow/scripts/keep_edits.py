"""Keep a backup of any output of label_graph that the user has edited."""

import warnings
from pathlib import Path

from deeper_insights.core.logs import log_to
from deeper_insights.predicting.replacing import keep_edited

log_to(snakemake.log[0], show_warnings=True)
files = snakemake.params.files
for note in keep_edited(list(map(Path, files.values())), Path(files["page"])):
    warnings.warn(note, stacklevel=1)
