"""`snakemake compare`: the configured methods on the configured graphs, and nothing else."""

from collections.abc import Iterator

from deeper_insights.settings.config import Config
from deeper_insights.settings.methods import Method
from deeper_insights.studies.sources import all_scores
from deeper_insights.studies.specs import FigureSpec, Spec, TableSpec, only_if

METRICS = {"accuracy": "accuracy", "balanced_accuracy": "balanced accuracy", "macro_f1": "macro F1"}
SPREADS = {"interval": "half of the 95% interval", "deviation": "the standard deviation"}


def specs(config: Config) -> Iterator[Spec]:
    chosen, frames = config["compare"], {"scores": list(all_scores(config).values())}
    reference, metric = chosen["reference"] or config["methods"][0], METRICS[chosen["metric"]]
    settings = {"metric": chosen["metric"], "spread": chosen["spread"]}
    summary = f"mean ± {SPREADS[chosen['spread']]} over the runs"
    yield TableSpec(
        "compare",
        ["compare"],
        "ranked_means",
        f"Test {metric} (%), {summary}, with the rank in brackets. Bold: the best.",
        frames,
        settings,
    )
    yield TableSpec(
        "compare_tests",
        only_if(len(config["methods"]) > 1, "compare"),
        "paired_tests",
        f"Each method's {metric} minus that of {config.titles['method'][reference].rstrip(' †')} "
        f"on the same splits, in points, {summary}. p is from Wilcoxon's two-sided signed-rank "
        "test, with Holm's correction over the methods on one graph and budget.",
        frames,
        settings | {"reference": reference},
    )
    yield TableSpec(
        "compare_settings",
        only_if(len(config["methods"]) > 1, "compare"),
        "differences",
        "The settings in which the methods differ. A search lists its values, and a dash means "
        "that the workflow passes no such setting to the method.",
        {},
        {"methods": {name: _settings(config.method(name)) for name in config["methods"]}},
    )
    yield FigureSpec(
        "compare",
        ["compare"],
        "means",
        f"Test {metric} (%), {summary}.",
        frames,
        settings | {"axis": f"{metric[0].upper()}{metric[1:]} (%)", "size": chosen["figure_size"]},
    )


def _settings(method: Method) -> dict[str, str]:
    """Those that reach a step, as text. A search has each of its values."""
    values: dict[str, dict[str, None]] = {}
    for variant in method.variants:
        for key, value in variant.settings.items():
            text = str(value).lower() if isinstance(value, bool) else str(value)
            values.setdefault(key, {})[text.removesuffix(".0")] = None
    search = {"choose_on": method.choose_on} if method.candidates else {}
    return {key: ", ".join(texts) for key, texts in values.items()} | search
