#!/bin/sh
# SPDX-License-Identifier: MIT
# Instructions per pair, loop included, by callgrind. Usage: instructions.sh PAIRS-PROGRAM
set -eu
program=$1

if ! command -v valgrind >/dev/null; then
	echo "Instructions per pair: left out, as valgrind is not installed"
	exit 0
fi

# valgrind's processor does not claim an invariant counter, so ask for it.
count() {
	PROF_CLOCK=counter valgrind --tool=callgrind --callgrind-out-file=/dev/null \
		"$program" "$1" "$2" 2>&1 | sed -n 's/.*Collected : //p'
}

# The difference between two lengths of run leaves out start-up and the first calls.
row() {
	short=$(count "$2" 100000)
	long=$(count "$2" 300000)
	printf '%-22s %8d\n' "$1" $(((${long:?} - ${short:?} + 100000) / 200000))
}

echo "Instructions per pair"
"$program" --list | while read -r name; do
	row "$name" "$name"
done
export PROF_ENABLE=0
row "PROF_ENABLE=0" "one event"
