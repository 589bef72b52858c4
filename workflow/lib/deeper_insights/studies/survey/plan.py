"""`snakemake survey`: every method on every named graph."""

from collections.abc import Iterator
from dataclasses import replace

from deeper_insights.settings import budgets
from deeper_insights.settings.catalogue import NAMED
from deeper_insights.settings.config import SURVEY, Config
from deeper_insights.studies.sources import (
    Facts,
    Published,
    Scores,
    all_scores,
    select,
)
from deeper_insights.studies.specs import (
    CHOSEN,
    INTERVAL,
    MARKS,
    FigureSpec,
    Frames,
    Spec,
    TableSpec,
    only_if,
)

FEW = 5  # labels per class; the paper's gains are largest at about two to five


def runs_file(config: Config) -> list[Scores]:
    """The scores in the survey's runs.csv."""
    return [*all_scores(config, SURVEY).values(), *_ceiling_scores(config)]


def specs(config: Config) -> Iterator[Spec]:
    scores, page = list(all_scores(config, SURVEY).values()), ["survey"]
    facts = [Facts(dataset) for dataset in config.datasets(SURVEY)]
    with_facts: Frames = {"scores": scores, "facts": facts}
    own = _own_networks(config)
    rivals = only_if(len(config["survey"]["methods"]) > 1, *page)

    few = [budget for budget in config["survey"]["budgets"] if budgets.amount(budget) <= FEW]
    expansions = {name: config.method(name).expansion for name in own}
    unions = {m: own[m] for m, step in expansions.items() if step and step.path.endswith(":union")}
    yield TableSpec(
        "survey_verdict",
        only_if(few and unions, *page),
        "verdict",
        "The paper's main claim: expanding the labels helps when they are few. It holds on a graph "
        f"if the 95% interval of the paired gain in accuracy, at up to {FEW} labels per class, is "
        "above zero. A graph has like edges if the share that join nodes of one class is at least "
        "halfway from chance to all.",
        with_facts,
        {"baselines": unions, "budgets": few},
    )
    yield TableSpec(
        "survey_overview",
        page,
        "overview",
        "Means over the graphs, in percent: accuracy / balanced accuracy, which weighs all classes "
        "alike / the distance of a graph's mean confidence from its accuracy.",
        {"scores": scores},
    )
    caption = "Mean rank by accuracy over the graphs; 1 is the best."
    yield TableSpec("survey_ranks", rivals, "mean_ranks", caption, {"scores": scores})
    yield FigureSpec(
        "survey_ranks",
        rivals,
        "critical_differences",
        f"{caption} A bar joins methods that Nemenyi's test cannot tell apart at 5%. A method that "
        "some graph cannot have is left out.",
        {"scores": scores},
    )
    caption = "Points of accuracy behind the best method on a graph, on the runs that both share"
    yield TableSpec(
        "survey_shortfall",
        rivals,
        "shortfalls",
        f"{caption}: the mean / the worst. The CSV file has every graph.",
        {"scores": scores},
    )
    yield FigureSpec("survey_shortfall", rivals, "shortfalls", f"{caption}.", {"scores": scores})
    caption = "Each expansion's gain in accuracy over its own GCN on the same splits"
    yield TableSpec(
        "survey_gains",
        only_if(own, *page),
        "gains",
        f"{caption}, averaged over the graphs, {INTERVAL}. The CSV file has every graph.",
        {"scores": scores},
        {"baselines": own},
    )
    yield FigureSpec(
        "survey_gains",
        only_if(own, *page),
        "gains",
        f"{caption}, with 95% intervals. Each point is a graph.",
        with_facts,
        {"baselines": own},
    )
    yield FigureSpec(
        "survey_seconds",
        page,
        "seconds",
        "Accuracy against the CPU time of a run. That includes its expansion and its embedding, "
        "and a share of any other set-up.",
        {"scores": scores},
    )
    for budget in config["survey"]["budgets"]:
        yield TableSpec(
            f"survey_{budget}",
            page,
            "at_budget",
            f"Test accuracy (%) with {budgets.title(budget)}, {INTERVAL}. {MARKS}",
            with_facts,
            {"budget": budget},
        )
    yield TableSpec(
        "survey_later_work",
        only_if(_ceiling_scores(config), *page),
        "like_for_like",
        f"Test accuracy (%), {INTERVAL}, with ⌈class size × rate⌉ labels from each class, as Luan "
        "et al. 2019 draw them. Figures without an interval are quoted from them; they search "
        "their own methods' settings (Snowball, Krylov) per cell. Means are shown for complete "
        "columns.",
        {"scores": _ceiling_scores(config), "quoted": [Published("later_work")]},
        {"ours": config["survey"]["beside_later_work"]},
    )
    yield TableSpec(
        "survey_settings",
        only_if(any(config.method(m).candidates for m in config["survey"]["methods"]), *page),
        "accuracy.chosen",
        CHOSEN,
        {"scores": scores},
    )
    yield from _tuned(config)
    yield TableSpec(
        "survey_graphs",
        page,
        "plain.graphs",
        "The graphs. Like edges: the share that join nodes of one class. Like above chance: that "
        "share on a scale from chance (0) to all (1).",
        {"facts": facts},
        {"credits": {name: NAMED[name].credit for name in config.named}},
    )


def _tuned(config: Config) -> Iterator[Spec]:
    """`snakemake survey_tuned`: networks that choose their settings on the validation nodes."""
    survey = config["survey"]
    budget = max(survey["budgets"], key=budgets.amount)
    methods = list(dict.fromkeys([*survey["tuned"], "auto"]))
    datasets = config.datasets(SURVEY)
    scores = [select(config, "survey_tuned", datasets, lambda _: [budget], methods, SURVEY)]
    yield TableSpec(
        "survey_tuned",
        ["survey_tuned"],
        "at_budget",
        f"Test accuracy (%) with {budgets.title(budget)}, {INTERVAL}. {MARKS}",
        {"scores": scores, "facts": [Facts(dataset) for dataset in datasets]},
        {"budget": budget},
    )
    yield TableSpec(
        "survey_tuned_leads",
        only_if(len(methods) > 1, "survey_tuned"),
        "leads",
        f"Auto's accuracy minus each other method's on the same splits, in points, {INTERVAL}.",
        {"scores": scores},
        {"ours": "auto"},
    )
    yield TableSpec(
        "survey_tuned_settings", ["survey_tuned"], "accuracy.chosen", CHOSEN, {"scores": scores}
    )


def _ceiling_scores(config: Config) -> list[Scores]:
    """The cells of later work, on splits drawn as theirs were."""
    cells = dict.fromkeys(cell[:2] for cell in Published("later_work").cells)
    quoted = [dataset for dataset in config.datasets(SURVEY) if dataset in {c[0] for c in cells}]
    methods = config["survey"]["beside_later_work"]

    def rates(dataset: str) -> list[str]:
        return [f"{rate}ceil" for each, rate in cells if each == dataset]

    return (
        [select(config, "survey_later_work", quoted, rates, methods, SURVEY)]
        if quoted and methods
        else []
    )


def _own_networks(config: Config) -> dict[str, str]:
    """For each expanding method, the surveyed method that is the same without the expansion."""
    methods = [config.method(name) for name in config["survey"]["methods"]]
    return {
        method.id: other.id
        for method in methods
        for other in methods
        if method.expansion and replace(method, id=other.id, expansion=None, blend=0) == other
    }
