#!/bin/sh
# SPDX-License-Identifier: MIT
# Prints each case, a tab, and its instructions per pair by callgrind, loop included.
# Usage: instructions.sh PROGRAM PAIRS [CASE]
set -eu
program=$1
shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# valgrind's processor does not claim an invariant counter, so ask for it.
if ! PROF_CLOCK=counter valgrind -q --tool=callgrind --instr-atstart=no --vgdb=no \
	--callgrind-out-file="$folder/dump" "$program" instructions "$@" >"$folder/cases" \
	2>"$folder/errors"; then
	cat "$folder/errors" >&2
	exit 1
fi

total() {
	sed -n 's/^totals: //p' "$folder/dump.$1"
}

dump=1
while IFS=$(printf '\t') read -r name pairs; do
	bare=$(total $dump)
	full=$(total $((dump + 1)))
	printf '%s\t%d\n' "$name" $(((${full:?} - ${bare:?} + pairs / 2) / pairs))
	dump=$((dump + 2))
done <"$folder/cases"
