# The tables and figures of the default run. One that has nothing to show is left out of it.

DATASETS = settings["datasets"]
LI2018 = published("li2018")
KARATE = {
    part: f"<results>/karate/{part}.npz"
    for part in ("similarity", "points", "separation", "convergence")
}
INTERVAL = "mean ± half of the 95% interval"
MARKS = (
    "Bold: the best. Italic: not significantly worse (Wilcoxon with Holm's correction, 5%). "
    "†: not in the paper."
)


def paper_if(applies):
    return "Paper" if applies else "On request"


def has_budget(test):
    return any(test(budget) for dataset in DATASETS for budget in settings.budgets(dataset))


def figure1_rates(dataset):
    return [rate for rate in settings.budgets(dataset) if is_rate(rate) and 1 <= amount(rate) <= 5]


main_scores = list(MAIN_SCORES.values())
table1_methods = ["fcn_1layer", "fcn_2layer", "gcn_1layer", "gcn_2layer"]
table1_scores = scores("table1", ["cora"], lambda _: ["20perclass"], table1_methods)
figure1_methods = [m for m in ("lp", "gcn_val", "gcn_noval", "union") if m in settings["methods"]]
with_table1 = main_scores + [table1_scores] * ("cora" in DATASETS)
compared = {"scores": with_table1, "published": LI2018}
with open(LI2018) as figures:
    quoted = {tuple(line.split(",")[:3]) for line in figures}
comparable = any(
    tuple(cell.values()) in quoted for name in DATASETS for cell in SELECTIONS[f"all/{name}"]
)

TABLES["claims"] = View(
    "Paper",
    "tables.paper.claims",
    "The paper's claims. A verdict needs 95% intervals over the runs that all agree.",
    {
        "scores": with_table1,
        "separation": KARATE["separation"],
        "convergence": KARATE["convergence"],
    },
)
TABLES["paper_distance"] = View(
    paper_if(comparable),
    "tables.paper.distance",
    "How far our means are from the published ones, in points of accuracy.",
    compared,
)
for dataset in DATASETS:
    TABLES[dataset] = View(
        "Paper",
        "tables.accuracy.by_budget",
        f"{settings.titles[dataset]}: test accuracy (%), {INTERVAL}, with the published figure "
        f"in brackets where one is available. {MARKS}",
        {"scores": MAIN_SCORES[dataset], "published": LI2018},
    )
TABLES["twenty_per_class"] = View(
    paper_if(has_budget(lambda budget: budget == "20perclass")),
    "tables.accuracy.twenty_per_class",
    f"Test accuracy (%) with 20 labels per class, {INTERVAL}. The paper's own rows are not "
    f"available; the baselines are quoted from Li et al., CVPR 2019. {MARKS}",
    {"scores": main_scores, "baselines": published("baselines")},
)
TABLES["later_work"] = View(
    paper_if(comparable and "cluster_expand" in settings["methods"]),
    "tables.audit.later_work",
    f"Test accuracy (%), {INTERVAL}, beside later work without a validation set, as quoted by Luan "
    "et al. 2019. Their own rows (Snowball, Krylov) use class-balanced splits and settings "
    "searched per cell, both of which make the task easier. Means are shown for complete columns.",
    {"scores": main_scores, "quoted": published("later_work")},
)
TABLES["table1"] = View(
    paper_if("cora" in DATASETS),
    "tables.paper.table1",
    f"Table 1: networks with and without convolution on Cora, 20 labels per class, {INTERVAL}.",
    {"scores": table1_scores, "published": LI2018},
)
TABLES["datasets"] = View(
    "Paper",
    "tables.plain.rows",
    "The graphs, with duplicate edges merged and self-loops removed.",
    {"data": expand(rules.describe.output.facts, dataset=DATASETS)},
    {"eta": ".1f"},
)
TABLES["classes"] = View(
    "Paper",
    "tables.plain.rows",
    "The size of each class.",
    {"data": expand(rules.describe.output.classes, dataset=DATASETS)},
)
TABLES["pseudo_labels"] = View(
    paper_if(any(METHODS[name].expansion != "none" for name in settings["methods"])),
    "tables.paper.pseudo_labels",
    f"How many labels each expansion adds, and at what precision (%), {INTERVAL}.",
    {"scores": main_scores},
)
TABLES["karate_similarity"] = View(
    "Paper",
    "tables.plain.rows",
    "Mean cosine similarity of karate club members after k convolutions, within and between factions.",
    {"data": KARATE["similarity"]},
    {"same": ".3f", "different": ".3f"},
)
TABLES["paper_comparison"] = View(
    paper_if(comparable),
    "tables.paper.comparison",
    f"Our accuracy (%), {INTERVAL}, against the paper's, cell by cell.",
    compared,
)

FIGURES["figure1"] = View(
    paper_if("cora" in DATASETS and figure1_methods and figure1_rates("cora")),
    "plots.paper.figure1",
    "Figure 1: with few labels a GCN needs a validation set, or more labels. Bands are 95% intervals.",
    {"scores": scores("figure1", ["cora"], figure1_rates, figure1_methods), "published": LI2018},
)
FIGURES["figure2"] = View(
    "Paper",
    "plots.paper.figure2",
    "Figure 2: the karate club as seen by untrained GCNs, for one draw of the weights, and how "
    "well the factions separate over many draws.",
    {"points": KARATE["points"], "separation": KARATE["separation"]},
)
FIGURES["label_rates"] = View(
    paper_if(has_budget(lambda budget: budget != "public")),
    "plots.paper.label_rates",
    "Mean test accuracy against the number of labels. †: not in the paper.",
    {"scores": main_scores},
)
FIGURES["paper_comparison"] = View(
    paper_if(comparable),
    "plots.paper.comparison",
    "Our means, with 95% intervals, against the published figures. The line marks agreement.",
    {"scores": main_scores, "published": LI2018},
)


rule karate:
    input:
        code("karate"),
    output:
        **KARATE,
    log:
        "<logs>/karate.log",
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        settings={"seed": SEED, "draws": settings["karate_draws"]},
    script:
        "../scripts/karate.py"
