"""`snakemake auto_audit`."""

from collections.abc import Iterator

from deeper_insights.settings.config import SURVEY, SURVEY_REAL, Config
from deeper_insights.studies.sources import Measured
from deeper_insights.studies.specs import Spec, TableSpec


def specs(config: Config) -> Iterator[Spec]:
    survey, real = (_measured(config, scope) for scope in (SURVEY, SURVEY_REAL))
    yield TableSpec(
        "auto_ablation",
        ["auto_audit"],
        "ablation",
        "Auto without each of its views: the change in accuracy, in points, averaged "
        "over the graphs that have the budget, and where it is worst. Confidence gap: the change "
        "in the distance of confidence from accuracy.",
        {"data": survey + real},
    )


def _measured(config: Config, scope: str) -> list[Measured]:
    """At the first two budgets and the last."""
    budgets = config.section(scope)["budgets"]
    arguments = {
        "runs": config["survey"]["study_runs"],
        "budgets": list(dict.fromkeys([*budgets[:2], budgets[-1]])),
    }
    return [
        Measured("auto.auto_parts", name, "all", ["auto"], arguments, scope)
        for name in config.datasets(scope)
    ]
