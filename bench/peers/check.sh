#!/bin/sh
# SPDX-License-Identifier: MIT
# Fails if a case of prof's is over its ceiling, has none, or was not run. Usage: check.sh PROGRAM
set -eu
here=$(dirname "$0")
program=$1
unset PROF_ENABLE PROF_BUDGET

if ! command -v valgrind >/dev/null; then
	echo "Instructions per pair: not checked, as valgrind is not installed"
	[ "${CI:-}" != true ]
	exit
fi

# An event's history is updated ever more rarely as a run goes on, so a short run would count it.
usual=$("$here/instructions.sh" "$program" 80000)
off=$(PROF_ENABLE=0 "$here/instructions.sh" "$program" 8000 'one event')
# valgrind slows an empty event and prof's yardstick alike, so the event is still far too short
# for the budget, and its gaps are the longest. Their random lengths even out over many calls.
budget=$(PROF_BUDGET=1% "$here/instructions.sh" "$program" 200000 'one event')

printf '%s\n' "$usual" "PROF_ENABLE=0${off#one event}" "PROF_BUDGET=1%${budget#one event}" |
	awk -F '\t+' -v ci="${CI:-}" '
	BEGIN { printf "%-22s %8s %8s\n", "Instructions per pair", "count", "ceiling" }
	NR == FNR { if (!/^#/) ceiling[$1] = $2; next }
	{
		passed = $2 > 0 && $2 <= ceiling[$1] + 0
		printf "  %-20s %8d %8d%s\n", $1, $2, ceiling[$1], passed ? "" : "  FAILED"
		failed += !passed
		delete ceiling[$1]
	}
	END {
		for (name in ceiling) {
			printf "  %-20s was not run\n", name
			failed += ci == "true" || name !~ /^Fortran/
		}
		exit failed > 0
	}' "$here/ceilings.tsv" -
