# From predictions to a row of scores for each run.


rule score:
    """Score the runs that a table or figure selects, on their test nodes."""
    input:
        predictions=per_training("<results>/{scope}trained/{dataset}/{batch}/{method}.npz"),
        given=per_training("<results>/{scope}splits/{dataset}/{batch}/given.npz"),
        test=per_training("<results>/{scope}splits/{dataset}/{batch}/test.npz"),
        truth=per_training("data/graphs/{dataset}.truth.npz"),
    output:
        scores="<results>/scores/{selection}.npz",
    log:
        "<logs>/score/{selection}.log",
    wildcard_constraints:
        selection=one_of(plan.scores),
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(400, 1),
        runtime=minutes(5),
    params:
        selected=lambda w: plan.scoring(plan.scores[w.selection]),
        fingerprint=lambda w: fingerprints.source(plan.scores[w.selection]),
    script:
        "../scripts/score.py"


rule collect_runs:
    """Write one row for every run."""
    input:
        scores=lambda w: [scores.path for scores in plan.runs_files[w.scope]],
    output:
        runs="<results>/{scope}runs.csv",
    log:
        "<logs>/{scope}collect_runs.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        fingerprint=lambda w: fingerprints.runs_file(w.scope),
    script:
        "../scripts/collect_runs.py"
