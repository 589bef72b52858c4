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


rule provenance:
    """Note what made the scores, for whoever draws from them or compares with them."""
    input:
        scores=paths_of(plan.runs_files[""]),
    output:
        facts="<results>/provenance.json",
    log:
        "<logs>/provenance.log",
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(200),
        runtime=minutes(5),
    params:
        seed=settings["seed"],
        fingerprint=lambda w: fingerprints.runs_file(""),
    script:
        "../scripts/provenance.py"
