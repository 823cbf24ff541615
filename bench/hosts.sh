#!/bin/sh
# SPDX-License-Identifier: MIT
# Usage: hosts.sh RUNS FOLDER MPI MPIEXEC
# Runs jobs over TCP between two hosts that are namespaces of this machine, with no way out of it.
# The second one's clock is 10 s ahead.
set -eu

case $1 in
--agent) # As ssh, with the process that holds the second host's namespaces.
	holder=$2
	shift 3
	exec nsenter --target "$holder" --net --uts --time sh -c "$*"
	;;
--inside) shift ;;
*)
	if [ "$3" = openmpi ] && command -v ip >/dev/null &&
		unshare --map-root-user --net --uts --time --fork true 2>/dev/null; then
		exec unshare --map-root-user --net --uts "$0" --inside "$@"
	fi
	echo "Two hosts: left out, as it needs Open MPI, ip, and leave to make namespaces"
	exit
	;;
esac

ahead_s=10
hostname alpha
unshare --net --uts --time --monotonic $ahead_s --boottime $ahead_s --kill-child sleep infinity &
parent=$!
trap 'kill -KILL $parent' EXIT
until holder=$(tr -d ' ' <"/proc/$parent/task/$parent/children") && [ -n "$holder" ]; do sleep 0.1; done

ip link set lo up
ip link add wire type veth peer name wire netns "$holder"
ip address add 10.0.0.1/24 dev wire
ip link set wire up
"$0" --agent "$holder" beta 'hostname beta && ip link set lo up &&
	ip address add 10.0.0.2/24 dev wire && ip link set wire up'

# The processor's counter would be the same on both.
export PROF_CLOCK=monotonic OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm_rsh_agent="$PWD/$0 --agent $holder" OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp
export OMPI_MCA_btl_tcp_if_include=wire OMPI_MCA_oob_tcp_if_include=wire OMPI_MCA_mpi_yield_when_idle=1
mpiexec="$4 --bind-to none -x PROF_CLOCK --host 10.0.0.1:2,10.0.0.2:2"

echo "Over TCP between two hosts, whose clocks are $ahead_s s apart"
$mpiexec --map-by node -n 2 "$2/waits" ${ahead_s}e9
"$2/findings" "$1" "$mpiexec" "$2" slow_host slow_rank slow_event moving_imbalance healthy_reductions
"$2/findings" "$1" "$mpiexec --map-by node" "$2" late_sender drift_inside healthy_halo
