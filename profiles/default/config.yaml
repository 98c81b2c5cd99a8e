# Snakemake reads a --configfile before the Snakefile can, so this is where to explain a bad one.
__use_yte__: true
__definitions__:
  - from lgt.cli.configfile import check_before_snakemake
  - check_before_snakemake()

# Resume with the same command after a kill. The workflow takes a lock of its own, which the
# operating system frees when the process dies.
rerun-incomplete: true
nolock: true
# Each job's spec.json changes with its config and its code, so no other trigger is needed.
rerun-triggers: [mtime]
show-failed-logs: true
scheduler: greedy
