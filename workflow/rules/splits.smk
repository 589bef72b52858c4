# Three files for each batch of label budgets, so that a job gets only the labels it may see.


rule split:
    """Draw the given, validation and test nodes of every run."""
    input:
        truth="data/graphs/{dataset}.truth.npz",
        own=lambda w: not_ours(plan.own_splits(w.scope, w.dataset, w.batch)),
    output:
        given="<results>/{scope}splits/{dataset}/{batch}/given.npz",
        validation="<results>/{scope}splits/{dataset}/{batch}/validation.npz",
        test="<results>/{scope}splits/{dataset}/{batch}/test.npz",
    log:
        "<logs>/{scope}split/{dataset}/{batch}.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(200, 200),
        runtime=minutes(5),
    params:
        draws=lambda w: plan.draws(w.scope, w.dataset, w.batch),
        fingerprint=lambda w: fingerprints.splits(w.scope, w.dataset, w.batch),
    script:
        "../scripts/split.py"


rule split_table:
    """Export one budget's splits with the graph's own ids, for a method that runs elsewhere."""
    input:
        truth="data/graphs/{dataset}.truth.npz",
        given="<results>/{scope}splits/{dataset}/{batch}/given.npz",
        validation="<results>/{scope}splits/{dataset}/{batch}/validation.npz",
        test="<results>/{scope}splits/{dataset}/{batch}/test.npz",
    output:
        table="<results>/{scope}splits/{dataset}/{batch}.csv",
    log:
        "<logs>/{scope}split_table/{dataset}/{batch}.log",
    wildcard_constraints:
        batch=budgets.PATTERN,
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(300, 200),
        runtime=minutes(5),
    params:
        fingerprint=lambda w: code("split_table") + fingerprints.splits(w.scope, w.dataset, w.batch),
    script:
        "../scripts/split_table.py"
