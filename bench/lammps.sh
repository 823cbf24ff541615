#!/bin/sh
# SPDX-License-Identifier: MIT
# Usage: lammps.sh PROF MPIRUN
# The share of LAMMPS's pair forces by prof run, by its own timer and by perf, and the time to name it.
set -eu
prof=$1
mpirun=$2
melt=/usr/share/lammps/examples/melt/in.melt

if ! command -v lmp >/dev/null || ! [ -f $melt ]; then
	echo "LAMMPS: left out, as it needs lammps and lammps-examples"
	exit
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
sed 's/^run.*/run 3000/' $melt >in
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

on_ranks() {
	ranks=$1
	shift
	# shellcheck disable=SC2086 # it has variables and options
	env $mpirun -n "$ranks" "$@"
}

# Of the samples in LAMMPS's own processes.
share_by_perf() {
	# shellcheck disable=SC2016 # each rank has its own file
	on_ranks "$1" sh -c 'exec perf record -q -e task-clock -o perf.$$ lmp -in in -log none' \
		>/dev/null 2>&1 || return 0
	for file in perf.*; do
		perf script -i "$file" -F ip,sym && rm "$file"
	done | awk '/PairLJCut::compute/ { n++ } END { printf "%.1f%%", 100 * n / NR }'
}

echo "LAMMPS melt: the share of PairLJCut::compute (target: within 5 points)"
for ranks in 1 2; do
	own=$(on_ranks $ranks "$prof" run --prof-output=run.folded lmp -in in -log none |
		awk '/^Pair  *\|/ { print $NF }')
	sampled=$(awk '{ all += $NF } /PairLJCut::compute/ { ns += $NF }
		END { printf "%.1f", 100 * ns / all }' run.folded)
	echo "  on $ranks: prof $sampled%, its own timer $own%, perf $(share_by_perf $ranks)"
done

# Names are read after the last sample and before the file is written.
for run in 1 2 3 4 5 6 7; do
	on_ranks 1 "$prof" run --prof-output=run.json lmp -in $melt -log none >/dev/null
	end_us=$(sed -n 's/.*"end_date_us": \([0-9]*\).*/\1/p' run.json)
	echo "$((($(date -r run.json +%s%6N) - end_us) / 1000)) $run"
done | sort -n | awk 'NR == 4 { print "  from the end of the run to its profile: " $1 " ms (target 300)" }'
