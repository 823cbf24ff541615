#!/bin/sh
# SPDX-License-Identifier: MIT
# Fails if a pair misses the cache too often, or work grows faster than the steps of a program.
# Usage: counts.sh MISSES STEPS, which are those two programs
# shellcheck disable=SC2317 # judge calls the functions by name
set -eu
export LC_ALL=C
misses=$1 steps=$2
status=0

if ! command -v valgrind >/dev/null; then
	echo "Cache misses and growth: not checked, as valgrind is not installed"
	[ "${CI:-}" != true ]
	exit
fi

# Usage: count LABEL OPTION... PROGRAM...
# valgrind's processor does not claim an invariant counter, so ask for it.
count() {
	label=$1
	shift
	PROF_CLOCK=counter PROF_OUTPUT=none valgrind --tool=cachegrind --vgdb=no \
		--cachegrind-out-file=/dev/null "$@" 2>&1 | tr -d , |
		sed -n "s/^==[0-9]*== $label: *\([0-9]*\).*/\1/p"
}

misses_per_pair() {
	for rounds in 300 100; do
		count 'D1  misses' --cache-sim=yes --D1=32768,8,64 "$misses" "$rounds"
	done | awk 'NR == 1 { more = $1 } NR == 2 { print (more - $1) / 200000 }'
}

# Without the start of the process, which is what one step takes.
growth() {
	for count in 1 "$2" $((10 * $2)); do
		count 'I  *refs' --cache-sim=no "$steps" "$1" "$count"
	done | awk '{ n[NR] = $1 } NR == 3 { print (n[3] - n[1]) / (n[2] - n[1]) }'
}

# Usage: judge NAME CEILING FUNCTION
# Calls that are interrupted widen the histograms, which adds to both figures. And a query's work
# rises and falls as its groups of paths fill, and as the tick is measured again. So it tries again,
# at other lengths; what is quadratic fails at all of them.
judge() {
	for few in 400 500 630 450; do
		figure=$($3 "$1" $few)
		verdict=$(awk "BEGIN { print (${figure:-0} > 0 && ${figure:-0} <= $2) ? \"\" : \"  FAILED\" }")
		[ -n "$verdict" ] || break
	done
	printf '  %-26s %8.2f %8.1f%s\n' "$1" "${figure:-0}" "$2" "$verdict"
	[ -z "$verdict" ] || status=1
}

printf '%-28s %8s %8s\n' 'First-level data misses' 'a pair' ceiling
judge '1,000 events' 2.2 misses_per_pair

printf '%-28s %8s %8s\n' 'Instructions, 10 x the steps' ratio ceiling
cases=$("$steps")
while read -r name; do
	judge "$name" 12 growth
done <<EOF
$cases
EOF
exit "$status"
