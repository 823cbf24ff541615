#!/bin/sh
# SPDX-License-Identifier: MIT
# How often the gate of prof diff is wrong, on real runs that take turns.
# Usage: gate.sh PROF WORKLOAD FOLDER
set -eu

prof=$1 workload=$2 folder=$3
trials=20
false_alarms=0 catches=0

# Usage: record SIDE PERCENT
record() {
	mkdir -p "$folder/$trial/$1"
	PROF_OUTPUT="$folder/$trial/$1/$run.json" "$workload" "$2" >/dev/null
}

# Usage: fails SIDE. Its report stays in the folder.
fails() {
	status=0
	"$prof" diff "$folder/$trial/old" "$folder/$trial/$1" --fail-above 10% \
		>"$folder/$trial/$1.txt" || status=$?
	[ "$status" -le 1 ] || exit "$status"
	[ "$status" -eq 1 ]
}

for trial in $(seq "$trials"); do
	for run in 1 2 3 4 5; do
		record equal 0
		record old 0
		record slower 30
	done
	if fails equal; then false_alarms=$((false_alarms + 1)); fi
	if fails slower; then catches=$((catches + 1)); fi
done

echo "prof diff --fail-above 10%, in $trials trials of 5 runs a side"
echo "  false alarms on equal programs:        $false_alarms (target: at most 1)"
echo "  catches of 30% more work in one event: $catches (target: $trials)"
