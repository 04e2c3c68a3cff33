#!/bin/sh
# one_node.sh STATE COMMAND...: runs COMMAND beside a one-node Slurm, whose files and logs go in the folder STATE.
#
# All of it lives in namespaces of its own. The only network there is a loopback that nothing else can reach, which is
# why it may go without authentication. /etc/slurm is covered, not changed. The daemons end when COMMAND does.
set -eu
PATH=$PATH:/usr/sbin:/sbin

if [ $$ -ne 1 ]; then
    [ "$(id -u)" -eq 0 ] || user="--map-current-user --keep-caps"
    exec unshare ${user:-} --net --mount --uts --pid --fork --kill-child --mount-proc sh "$0" "$@"
fi

state=$(realpath "$1")
shift
mkdir -p "$state/etc" "$state/controller" "$state/node"
cat > "$state/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
GresTypes=gpu
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000 Gres=gpu:1
PartitionName=test Nodes=localhost Default=YES
CONF
# A GPU in name only, so that a request for one can be scheduled.
echo "Name=gpu File=/dev/null" > "$state/etc/gres.conf"

unset SLURM_CONF SLURM_CONF_SERVER
mount --bind "$state/etc" /etc/slurm
hostname localhost
ip link set lo up
# Slurm's daemons cannot bind a port unless the machine has some address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
slurmctld
slurmd

tries=0
until [ "$(sinfo --noheader --format %T)" = idle ]; do
    [ $((tries += 1)) -lt 30 ] || { cat "$state"/*.log >&2; exit 1; }
    sleep 1
done
"$@"
