# What methods share: a graph's embeddings, and the labels that an expansion adds.


rule embed:
    """Describe every node by numbers that need no labels."""
    input:
        graph="data/graphs/{dataset}.npz",
        embeddings=needed("embedding", "<results>/embeddings/{dataset}/{embedding}.npz"),
    output:
        embedding="<results>/embeddings/{dataset}/{embedding}.npz",
    log:
        "<logs>/embed/{dataset}/{embedding}.log",
    benchmark:
        "<logs>/embed/{dataset}/{embedding}.tsv"
    wildcard_constraints:
        embedding=one_of(plan.embeddings),
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(500, 20),
        runtime=minutes(10, 2),
    params:
        step=part_of,
        seed=settings["seed"],
        fingerprint=lambda w: fingerprints.embedding(w.dataset, part_of(w)),
    script:
        "../scripts/embed.py"


rule expand_labels:
    """Add pseudo-labels to every run of a batch of label budgets."""
    input:
        graph="data/graphs/{dataset}.npz",
        given="<results>/{scope}splits/{dataset}/{batch}/given.npz",
        validation=if_validated("<results>/{scope}splits/{dataset}/{batch}/validation.npz"),
        embeddings=needed("embedding", "<results>/embeddings/{dataset}/{embedding}.npz"),
        expansions=needed(
            "expansion", "<results>/{scope}expanded/{dataset}/{batch}/{expansion}.npz"
        ),
        teachers=needed("method", "<results>/{scope}trained/{dataset}/{batch}/{method}.npz"),
        compiled=if_fused(run_by),
        kept_since="<results>/{scope}trained/{dataset}/kept_since.txt",
    output:
        expanded="<results>/{scope}expanded/{dataset}/{batch}/{expansion}.npz",
    log:
        "<logs>/{scope}expand/{dataset}/{batch}/{expansion}.log",
    benchmark:
        "<logs>/{scope}expand/{dataset}/{batch}/{expansion}.tsv"
    wildcard_constraints:
        expansion=one_of(plan.expansions),
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=batch_memory(memory(800, 20, settings["device"]), runs_of_job),
        runtime=batch_minutes(minutes(20, 2), runs_of_job, run_by),
        gpu=lambda w: gpus(run_by(w)),
    params:
        step=part_of,
        stage=stage_arguments,
        fingerprint=lambda w: fingerprints.stage(w.scope, w.dataset, w.batch, part_of(w)),
    script:
        "../scripts/expand.py"
