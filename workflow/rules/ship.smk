# For maintainers: the runs behind `from_results=published` and `verify`.


rule ship_runs:
    """Run the paper, and replace the shipped runs by these."""
    input:
        sources=shipped_sources,
        facts="<results>/provenance.json",
    # The copies are no outputs, or `verify` would remake what it is to compare with.
    log:
        "<logs>/ship_runs.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(200),
        runtime=minutes(5),
    params:
        folder=lambda w: str(published.folder),
    script:
        "../scripts/ship_runs.py"
