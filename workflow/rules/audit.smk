# How much of the gain is real, in the paper and in our own method: `snakemake audit`.

AUDIT = settings["audit"]
AUDITED = AUDIT["datasets"] or [name for name in DATASETS if name != "pubmed"] or DATASETS
NEW_METHOD = "cluster_expand"


def low_middle_high(dataset):
    budgets = ascending_budgets(dataset)
    return list(dict.fromkeys([budgets[0], budgets[(len(budgets) - 1) // 2], budgets[-1]]))


variations = [
    measurement(
        "audit",
        dataset,
        budget,
        ["gcn_noval", "gcn_last", "union"],
        budget=budget,
        runs=settings.runs(dataset),
    )
    for dataset in AUDITED
    for budget in low_middle_high(dataset)
]
FIGURES["audit"] = View(
    "Audit",
    "plots.audit.audit",
    "What each choice of the protocol is worth, by label rate, with 95% intervals over paired runs.",
    {"data": variations},
)
TABLES["audit"] = View(
    "Audit",
    "tables.studies.several_means",
    f"Test accuracy (%) with one choice of the protocol changed at a time, {INTERVAL}.",
    {"data": variations},
    {
        "by": ["dataset", "budget", "variant"],
        "forms": dict.fromkeys(["gcn_noval", "gcn_last", "union"], ".1f")
        | dict.fromkeys(["lead_over_gcn_noval", "lead_over_gcn_last"], "+z.1f"),
    },
)

favourite = "union" if "union" in settings["methods"] else settings["methods"][-1]
TABLES["paired"] = View(
    "Audit" if len(settings["methods"]) > 1 else "On request",
    "tables.audit.paired",
    f"{settings.titles[favourite]} minus each other method on the same splits, in points, "
    f"{INTERVAL}. *: significant (Wilcoxon, 5%, with Holm's correction over all pairs of a row). "
    "The CSV file has every pair.",
    {"scores": main_scores},
    {"shown": favourite},
)

TABLES["ablation"] = View(
    "Audit",
    "tables.audit.ablation",
    f"{settings.titles[NEW_METHOD]} without each of its parts: test accuracy (%) averaged over "
    f"the label rates, {INTERVAL}.",
    {
        "data": [
            measurement(
                "ablation", dataset, budget, [NEW_METHOD], budget=budget, runs=AUDIT["runs"]
            )
            for dataset in DATASETS
            for budget in ascending_budgets(dataset)
        ]
    },
)

confidences = [
    measurement(
        "calibration",
        dataset,
        name,
        [name],
        method=name,
        budgets=low_middle_high(dataset),
        runs=AUDIT["runs"],
    )
    for dataset in DATASETS
    for name in ("union", NEW_METHOD)
]
FIGURES["calibration"] = View(
    "Audit",
    "plots.audit.calibration",
    "Accuracy against confidence, over a low, a middle and a high label rate. The line is perfect.",
    {"data": confidences},
)
TABLES["calibration"] = View(
    "Audit",
    "tables.audit.calibration",
    f"Mean confidence beside accuracy, and the expected calibration error (%), {INTERVAL}.",
    {"data": confidences},
)
