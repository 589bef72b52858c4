"""Note the seed, the commit, the machine and the versions that made the scores."""

import json

from deeper_insights.core.logs import log_to
from deeper_insights.core.storage import save_text
from deeper_insights.reporting.provenance import machine

log_to(snakemake.log[0])
facts = {"Seed": str(snakemake.params.seed), **machine()}
save_text(snakemake.output.facts, json.dumps(facts, indent=2) + "\n")
