#!/usr/bin/env bash
# Start a one-node Slurm on loopback, run a sweep through it, and compare its figures with a serial run.
# Needs root, Debian's slurmctld, slurmd, slurm-client, munge and iproute2, and fr-bench[slurm] on PATH.
set -euo pipefail

# In a network namespace of its own there is no interface but loopback to bind to.
if [[ ${1:-} != --inside ]]; then
    exec unshare --net "$0" --inside
fi
ip link set lo up
# Slurm resolves no IPv4 name on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

scratch=$(mktemp -d)
chmod 755 "$scratch"
trap 'kill $(jobs -p) 2> /dev/null; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir state spool
export SLURM_CONF=$scratch/slurm.conf FR_BENCH_CACHE=$scratch/cache

cat > slurm.conf <<CONF
ClusterName=check
SlurmctldHost=$(hostname -s)(127.0.0.1)
AuthInfo=socket=$scratch/munge.socket
SlurmUser=root
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
echo "CgroupPlugin=cgroup/v1" > cgroup.conf

mungekey --create --keyfile munge.key
munged --foreground --force --key-file munge.key --socket "$scratch/munge.socket" \
    --pid-file munged.pid --seed-file munged.seed 2> munged.log &
sleep 1
slurmctld -D 2> slurmctld.log &
slurmd -D 2> slurmd.log &
for _ in $(seq 30); do
    [[ $(sinfo --noheader --format=%T 2> /dev/null) == idle ]] && ready=yes && break
    sleep 1
done
if [[ -z ${ready:-} ]]; then
    tail ./*.log
    echo "Slurm did not start. hydra/launcher=submitit_local runs the same code without it." >&2
    exit 1
fi

fr-bench -m method=pca,fld,edfl output_dir=serial | grep ' demo ' > serial.txt
timeout 300 fr-bench -m method=pca,fld,edfl output_dir=slurm hydra/launcher=submitit_slurm | grep ' demo ' | tee slurm.txt
scontrol show jobs | grep -o 'JobState=[A-Z]*' | uniq -c
diff serial.txt slurm.txt
echo "Slurm gives the serial figures."
