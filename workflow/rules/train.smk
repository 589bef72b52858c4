# One job makes a method's predictions for every run of a batch of label budgets.


rule compile:
    """Compile the fused engine once, so that every later job finds it in the cache."""
    output:
        done=touch("<results>/.compiled"),
    log:
        "<logs>/compile.log",
    benchmark:
        "<logs>/compile.tsv"
    priority: 1
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(600),
        runtime=minutes(5),
    params:
        fingerprint=lambda w: code("compile"),
    script:
        "../scripts/compile.py"


rule start_keeping:
    """Jobs reuse the runs that they have kept since this ran, so --forceall trains them anew."""
    output:
        since="<results>/{scope}trained/{dataset}/kept_since.txt",
    log:
        "<logs>/{scope}start_keeping/{dataset}.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    shell:
        "date +%FT%T.%N > {output.since:q} 2> {log:q}"


rule train:
    """Train a method on the given labels, and on those that its expansion adds."""
    input:
        graph="data/graphs/{dataset}.npz",
        given="<results>/{scope}splits/{dataset}/{batch}/given.npz",
        validation=if_validated("<results>/{scope}splits/{dataset}/{batch}/validation.npz"),
        embeddings=needed("embedding", "<results>/embeddings/{dataset}/{embedding}.npz"),
        expansions=needed(
            "expansion", "<results>/{scope}expanded/{dataset}/{batch}/{expansion}.npz"
        ),
        compiled=if_fused(run_by),
        kept_since="<results>/{scope}trained/{dataset}/kept_since.txt",
    output:
        predictions="<results>/{scope}trained/{dataset}/{batch}/{method}.npz",
    log:
        "<logs>/{scope}train/{dataset}/{batch}/{method}.log",
    benchmark:
        "<logs>/{scope}train/{dataset}/{batch}/{method}.tsv"
    wildcard_constraints:
        method=one_of(name for name, each in plan.methods.items() if not each.predictions),
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=batch_memory(memory(1000, 60, settings["device"]), runs_of_job),
        runtime=batch_minutes(minutes(30, 2), runs_of_job, run_by),
        gpu=lambda w: gpus(run_by(w)),
    params:
        method=part_of,
        stage=stage_arguments,
        runs=lambda w: plan.runs(w.scope, w.dataset, w.method),
        fingerprint=lambda w: fingerprints.training(w.scope, w.dataset, w.batch, w.method),
    script:
        "../scripts/train.py"


rule read_predictions:
    """Take in the predictions of a method that ran elsewhere."""
    input:
        tables=lambda w: not_ours(plan.prediction_files(w.scope, w.dataset, w.batch, w.method)),
        truth="data/graphs/{dataset}.truth.npz",
        given="<results>/{scope}splits/{dataset}/{batch}/given.npz",
        validation="<results>/{scope}splits/{dataset}/{batch}/validation.npz",
        test="<results>/{scope}splits/{dataset}/{batch}/test.npz",
    output:
        predictions="<results>/{scope}trained/{dataset}/{batch}/{method}.npz",
    log:
        "<logs>/{scope}read_predictions/{dataset}/{batch}/{method}.log",
    wildcard_constraints:
        method=one_of(name for name, each in plan.methods.items() if each.predictions),
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(400, 20),
        runtime=minutes(5),
    params:
        runs=lambda w: plan.runs(w.scope, w.dataset, w.method),
        exported=exported_splits,
        fingerprint=lambda w: fingerprints.training(w.scope, w.dataset, w.batch, w.method),
    script:
        "../scripts/read_predictions.py"
