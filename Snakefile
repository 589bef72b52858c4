# The workflow is in workflow/, where Snakemake's catalogue looks for it.


include: "workflow/Snakefile"


rule default:
    """The same as `all`. An included file cannot name the default target."""
    default_target: True
    input:
        rules.all.input,
