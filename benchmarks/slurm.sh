#!/usr/bin/env bash
# Run the smoke config on a one-node Slurm and without it, and compare the bytes.
# Needs root, Debian's slurm-wlm, munge and iproute2, and the extra lgt[slurm]:
#     uv run --extra slurm benchmarks/slurm.sh
set -euo pipefail

# In a network and mounts of its own, this cluster cannot meet a real one.
if [[ ${1-} != --inside ]]; then
    exec unshare --net --mount "$0" --inside
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, name look-ups fail

root=$(realpath "$(dirname "$0")/..")
work=$(mktemp --directory)
mkdir "$work"/{etc,state,spool,cluster,local}
chmod 755 "$work" # munged insists
echo "Working in $work"

node=$(hostname --short)
cat >"$work/etc/slurm.conf" <<CONF
ClusterName=trial
SlurmctldHost=$node(127.0.0.1)
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=trial Nodes=ALL Default=YES
SlurmdParameters=config_overrides
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
JobCompType=jobcomp/filetxt
JobCompLoc=$work/jobs.txt
# As on a real cluster, a job that passes its declared memory is killed.
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
CONF
# SLURM_CONF would not reach the srun inside a job.
mount --bind "$work/etc" /etc/slurm
unset "${!SLURM_@}"

daemons=()
start() {
    "$@" &>"$work/$1.log" &
    daemons+=($!)
}
await() {
    for _ in {1..30}; do
        "$@" && return
        sleep 1
    done
    echo "The cluster did not start; see the logs in $work" >&2
    exit 1
}
idle() { [[ $(sinfo --noheader --format %T) == idle ]]; }
stop() {
    set +e
    scancel --partition trial && timeout 30 sh -c 'while squeue --noheader | grep -q .; do sleep 1; done'
    kill "${daemons[@]}"
    wait
}
trap stop EXIT

mungekey --create --keyfile "$work/munge.key"
start munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munged.pid" --seed-file "$work/munge.seed"
await test -S "$work/munge.socket"
start slurmctld -D
start slurmd -D
await idle

smoke() {
    echo "Running in $work/$1"
    (cd "$work/$1" && snakemake --snakefile "$root/Snakefile" \
        --configfile "$root/config/smoke.yaml" "${@:2}" &>"$work/$1.log") ||
        { tail -n 30 "$work/$1.log" >&2 && exit 1; }
}
smoke local --cores 2
# This cluster keeps no accounts, and its jobs take seconds.
smoke cluster --profile "$root/profiles/slurm" --slurm-no-account --slurm-status-command squeue \
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2

jobs=$(grep --count JobState=COMPLETED "$work/jobs.txt")
diff --recursive --brief --exclude .snakemake --exclude job.log --exclude stamps.json \
    --exclude spec.json "$work/local" "$work/cluster"
files=$(find "$work"/cluster/{smoke,results} -type f ! -name job.log ! -name '*.json' ! -empty | wc --lines)
echo "Slurm ran $jobs jobs. All $files figures, documents and tables equal those of the local run."
