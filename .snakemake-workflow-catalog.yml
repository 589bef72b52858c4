# For https://snakemake.github.io/snakemake-workflow-catalog
usage:
  mandatory-flags:
    desc: >-
      No flag is needed, but the library must be installed beside Snakemake, from the same release
      as the workflow: run `pip install .` in a checkout of it. docs/cluster.md has the details.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
