# The checked config, and what all rules use.

import re
from pathlib import Path

from snakemake.exceptions import WorkflowError

from deeper_insights.core.errors import InputError
from deeper_insights.core.project import shipped
from deeper_insights.data.logins import set_logins_aside
from deeper_insights.pipeline.deployed import with_deployed_methods
from deeper_insights.pipeline.fingerprints import Fingerprints, code, import_paths
from deeper_insights.pipeline.launch import interpreter_advice
from deeper_insights.pipeline.own_graphs import encoder_to_download
from deeper_insights.pipeline.plan import PAGES, Plan
from deeper_insights.pipeline.resources import (
    batch_memory,
    batch_minutes,
    gpus,
    memory,
    minutes,
    study_minutes,
)
from deeper_insights.pipeline.stored import PROVENANCE, PUBLISHED, StoredResults
from deeper_insights.settings import budgets
from deeper_insights.settings.config import SURVEY, SURVEY_REAL, Config
from deeper_insights.settings.methods import with_needs
from deeper_insights.studies.sources import Facts, Karate, Published, Scores

set_logins_aside(config)
if advice := interpreter_advice():
    raise WorkflowError(advice)
try:
    settings = Config(with_deployed_methods(config))
    plan = Plan(settings)
    stored = StoredResults.of(plan)
except InputError as error:
    raise WorkflowError(f"Config error in {error}") from None
fingerprints = Fingerprints(plan, stored)
published = StoredResults(plan, PUBLISHED)

# Local jobs all use the first GPU, so they take turns. A profile cannot say this, because any
# --resources on the command line replaces all of a profile's.
if settings["device"] == "cuda":
    if "gpu" not in workflow.global_resources:
        workflow.register_resource("gpu", 1)

    resource_scopes:
        gpu="local",  # a cluster hands out its own


# The pages show a figure's PNG, and its CSV holds the plotted numbers.
FIGURE_FILES = sorted({*settings["figure_formats"], "png", "csv"})

# Snakemake sees a changed setting only through its records of past jobs. The first job of each
# chain reads this file, so results that are older than those records are made again.
RECORDS_SINCE = local(".snakemake/first_started")
if not Path(RECORDS_SINCE).exists():
    Path(RECORDS_SINCE).parent.mkdir(exist_ok=True)
    Path(RECORDS_SINCE).touch()


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    scope=one_of(["", SURVEY, SURVEY_REAL]),
    dataset=one_of([*settings.named, *settings["graphs"]]),
    batch=f"{one_of(sorted(plan.batches))}|{budgets.PATTERN}",


def not_ours(paths):
    """Files that no rule of ours makes, and that a module's prefix therefore does not move."""
    return local(paths) if isinstance(paths, str) else [local(path) for path in paths]


include: "job_functions.smk"
include: "result_functions.smk"
