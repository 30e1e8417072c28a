#!/bin/bash
# Runs a command with a throwaway Slurm cluster: node1 to node4 on this machine, each with two pretended GPUs.
#
#   sudo tests/slurm/cluster.sh sinfo
#
# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. The cluster has a network of its own
# with nothing but loopback, and a process namespace of its own, so its daemons end with the command.
set -euo pipefail

if [ $$ != 1 ]; then
  exec unshare --net --pid --fork --kill-child --mount-proc "$0" "$@"
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, getaddrinfo() takes the machine to have no IPv4.

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
export SLURM_CONF=$state/slurm.conf CLGAUGE_TEST_CLUSTER=1
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmctldPidFile=$state/controller.pid
SlurmctldLogFile=$state/controller.log
SlurmdSpoolDir=$state/%n
SlurmdPidFile=$state/%n.pid
SlurmdLogFile=$state/%n.log
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
MpiDefault=none
GresTypes=gpu
NodeName=node[1-4] NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=[17001-17004] CPUs=2 Gres=gpu:2
PartitionName=all Nodes=ALL Default=YES
END
# Slurm wants a device file for each GPU, and never opens it.
printf 'Name=gpu File=%s\n' /dev/null /dev/zero >"$state/gres.conf"

mungekey --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" --pid-file "$state/munge.pid" \
  --log-file "$state/munge.log" --seed-file "$state/munge.seed"
slurmctld
for node in node{1..4}; do slurmd -N "$node"; done

until [ "$(sinfo --noheader --states=idle --format=%D)" = 4 ]; do
  if ((SECONDS > 60)); then
    tail "$state"/*.log >&2
    echo "the cluster did not start" >&2
    exit 2
  fi
  sleep 0.5
done
"$@"
