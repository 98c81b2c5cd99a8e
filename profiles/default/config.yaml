# Resume with the same command after a kill. The workflow takes a lock of its own, which the
# operating system frees when the process dies.
rerun-incomplete: true
nolock: true
# Each result's path holds a digest of its spec, code and inputs, so no other trigger is needed.
rerun-triggers: [mtime]
show-failed-logs: true
scheduler: greedy
