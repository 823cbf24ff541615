#!/bin/sh
# SPDX-License-Identifier: MIT
# The comparison with peers. Usage: run.sh FOLDER TOOL..., with prof first.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
shift
tools=$*
unset PROF_ENABLE PROF_BUDGET

# Puts the tools' files of one name side by side. Each line of them is a label, a tab and a figure.
table() {
	title=$1 file=$2
	set --
	for tool in $tools; do
		set -- "$@" "$tool/$file"
	done
	awk -F '\t' -v title="$title" '
	!($1 in seen) { seen[$1]; labels[++count] = $1 }
	{ figure[FILENAME, $1] = $2 }
	END {
		heading["timer"] = "by hand"; heading["petsc"] = "PETSc"; heading["papi_hl"] = "PAPI"
		printf "\n%-22s", title
		for (i = 1; i < ARGC; i++) {
			split(ARGV[i], path, "/")
			printf " %9s", path[1] in heading ? heading[path[1]] : path[1]
		}
		for (row = 1; row <= count; row++) {
			printf "\n  %-20s", labels[row]
			for (i = 1; i < ARGC; i++)
				printf " %9s", (ARGV[i], labels[row]) in figure ? figure[ARGV[i], labels[row]] : "-"
		}
		print ""
	}' "$@"
}

set --
for tool in $tools; do
	set -- "$@" "$tool/worker"
done
./driver "$@"
echo "The solver's figures are what its events add. Only prof logs its bytes."

for tool in $tools; do
	# The sites are a thousand pairs and next to nothing else.
	size -A "$tool/sites.o" >"$tool/sections"
	awk '/^\.text/ { sum += $2 } END { printf "of code per pair\t%.0f\n", sum / 1000 }' \
		"$tool/sections" >"$tool/bytes"
	"$tool/worker" memory >>"$tool/bytes"
done
table Bytes bytes

if ! command -v valgrind >/dev/null; then
	echo "Instructions per pair: left out, as valgrind is not installed"
	exit 0
fi
counters=
for tool in $tools; do
	# As many as check.sh takes, which PAPI is too slow for.
	[ "$tool" = papi_hl ] && pairs=1000 || pairs=80000
	"$here/instructions.sh" "$tool/worker" "$pairs" >"$tool/counts" &
	counters="$counters $!"
done
for counter in $counters; do
	wait "$counter"
done
table "Instructions per pair" counts
echo "These leave out the kernel, where PAPI reads its counter, and also clock_gettime,"
echo "which valgrind turns into a system call."
