# snakemake --profile workflow/profiles/slurm
executor: slurm
jobs: 100
retries: 2  # each with more memory and time
latency-wait: 60  # for shared file systems
slurm-init-seconds-before-status-checks: 10  # most jobs take seconds

# Without these, the cluster's defaults apply. Or, on the command line:
#   --default-resources slurm_account=my_account slurm_partition=my_partition
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition

# A timed job has a whole node, and uses this many of its cores.
set-threads: { benchmark_speed: 4 }
